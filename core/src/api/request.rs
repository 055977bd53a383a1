//! A question, and its answer.

use serde::Serialize;

use super::Query;
use crate::{Error, Job, Result};

/// What a request asks for. `docs/reference/api.md` describes each under its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Topic {
    Probe,
    Mainline,
    Analysis,
    Search,
    Svg,
    Board,
    Record,
    Document,
    Review,
    Summary,
    Annotate,
    Find,
    Drills,
    Drill,
    Openings,
}

impl Topic {
    /// The topic of this name.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "probe" => Self::Probe,
            "mainline" => Self::Mainline,
            "analysis" => Self::Analysis,
            "search" => Self::Search,
            "svg" => Self::Svg,
            "board" => Self::Board,
            "record" => Self::Record,
            "document" => Self::Document,
            "review" => Self::Review,
            "summary" => Self::Summary,
            "annotate" => Self::Annotate,
            "find" => Self::Find,
            "drills" => Self::Drills,
            "drill" => Self::Drill,
            "openings" => Self::Openings,
            _ => return None,
        })
    }

    /// Whether it can be asked with a body, or without one.
    pub fn allows(self, has_body: bool) -> bool {
        match self {
            Self::Record | Self::Document => true,
            Self::Review | Self::Summary | Self::Annotate => has_body,
            _ => !has_body,
        }
    }
}

/// A question to a [`Service`](super::Service).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The name of a variant; `None` is the service's own.
    pub variant: Option<String>,
    /// What it asks for.
    pub topic: Topic,
    /// Its parameters.
    pub query: Query,
    /// Game records, or for [`Topic::Record`] a document.
    pub body: Option<String>,
    /// Once this is stopped, the work ends soon.
    pub job: Job,
}

impl Request {
    /// A request about the service's own variant, with no body.
    pub fn new(topic: Topic, query: Query) -> Self {
        Self { variant: None, topic, query, body: None, job: Job::new() }
    }
}

/// An answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// That of the text.
    pub media_type: &'static str,
    /// JSON, a game record or a drawing.
    pub text: String,
    /// Names the parameters that were ignored.
    pub warning: Option<String>,
    /// Whether it is a probe's, to which more tables could add nothing.
    pub is_complete: bool,
}

const JSON: &str = "application/json";

impl Reply {
    pub(super) fn new(media_type: &'static str, text: String) -> Self {
        Self { media_type, text, warning: None, is_complete: false }
    }

    pub(super) fn plain(text: String) -> Self {
        Self::new("text/plain; charset=utf-8", text)
    }

    /// An answer as JSON. It must be an object with a field.
    pub fn json(answer: &impl Serialize) -> Result<Self> {
        let text =
            serde_json::to_string(answer).map_err(|error| Error::input(error.to_string()))?;
        Ok(Self::new(JSON, text))
    }

    /// Whether the text is JSON.
    pub fn is_json(&self) -> bool {
        self.media_type == JSON
    }

    /// Warns of the parameters that are left in `query`; in JSON also by the field `warning`.
    #[must_use]
    pub fn warning_of(mut self, query: &Query) -> Self {
        self.warning = query.warning();
        if self.is_json()
            && let Some(warning) = self.warning.as_deref()
        {
            self.text.insert_str(1, &format!("\"warning\":{},", serde_json::Value::from(warning)));
        }
        self
    }
}
