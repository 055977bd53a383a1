//! Errors, as people read them and as Sanmill's strict clients do.

use std::fmt::Display;

use anyhow::Result;
use serde::Serialize;

use crate::cli::common::say;

/// Reports an error to people.
pub fn complain(message: impl Display) -> Result<()> {
    say(format!("info string error: {}", message.to_string().replace(char::is_control, " ")))
}

/// An error with the fields of Sanmill's `sanmill_error`.
#[derive(Serialize)]
pub struct Refusal {
    protocol_version: u32,
    status: &'static str,
    code: &'static str,
    command: String,
    pub message: String,
    /// Which token after `moves` is wrong, from 0, and its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    action_index: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
}

impl Refusal {
    pub fn new(code: &'static str, command: &str, message: impl Display) -> Self {
        Self {
            protocol_version: 1,
            status: "error",
            code,
            command: command.to_owned(),
            message: format!("{message:#}"),
            action_index: None,
            token: None,
        }
    }

    pub fn at_token(self, index: usize, token: &str) -> Self {
        Self { action_index: Some(index), token: Some(token.to_owned()), ..self }
    }

    pub fn report(&self, strict: bool) -> Result<()> {
        if strict {
            say(format!("info string sanmill_error {}", serde_json::to_string(self)?))
        } else {
            complain(&self.message)
        }
    }
}
