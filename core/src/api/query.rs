//! A request's parameters.

use std::str::FromStr;

use crate::notation::{Transcript, parse_clock};
use crate::words::quoted;
use crate::{Error, Game, Result};

/// The most parameters that one warning names.
const MOST_NAMED: usize = 8;

/// Names with their values. Each is taken out as it is read, so those that are left are unknown.
#[derive(Clone, Debug, Default)]
pub struct Query(Vec<(String, String)>);

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Query {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl Query {
    pub(super) fn all(&mut self, name: &str) -> Vec<String> {
        self.0.extract_if(.., |pair| pair.0 == name).map(|(_, value)| value).collect()
    }

    /// The value of a parameter that may be given once.
    pub fn text(&mut self, name: &str) -> Result<Option<String>> {
        let mut values = self.all(name);
        match values.len() {
            0 | 1 => Ok(values.pop()),
            _ => Err(Error::input(format!("the parameter {name} is given more than once"))),
        }
    }

    pub(super) fn required(&mut self, name: &str) -> Result<String> {
        self.text(name)?.ok_or_else(|| Error::input(format!("the parameter {name} is missing")))
    }

    /// The value of a number or a switch.
    pub fn parse<T: FromStr>(&mut self, name: &str) -> Result<Option<T>> {
        let wrong =
            |text: &str| Error::input(format!("the parameter {name} cannot be {}", quoted(text)));
        self.text(name)?.map(|text| text.parse().map_err(|_| wrong(&text))).transpose()
    }

    /// The game up to its `position` and `clock`, and the text of its `moves`.
    pub(super) fn start_and_moves(&mut self, game: &Game) -> Result<(Transcript, String)> {
        let position = match (self.text("position")?, self.text("fen")?) {
            (Some(_), Some(_)) => return Err(Error::input("give position or fen, not both")),
            (position, fen) => position.or(fen),
        };
        let mut transcript = game.parse_transcript(position.as_deref().unwrap_or("start"))?;
        if let Some(clock) = self.text("clock")? {
            transcript = transcript.with_clock(parse_clock(&clock)?);
        }
        let moves = self.text("moves")?.unwrap_or_default();
        Ok((transcript, moves))
    }

    /// The game that `position`, `clock` and `moves` give.
    pub fn transcript(&mut self, game: &Game) -> Result<Transcript> {
        let (mut transcript, moves) = self.start_and_moves(game)?;
        transcript.read(&moves)?;
        Ok(transcript)
    }

    /// Names the parameters that have not been read, in ASCII.
    pub(super) fn warning(&self) -> Option<String> {
        let quoted =
            |(name, _): &(String, _)| format!("\"{:.60}\"", name.escape_default().to_string());
        let names = Vec::from_iter(self.0.iter().take(MOST_NAMED).map(quoted)).join(", ");
        (!names.is_empty()).then(|| format!("unknown parameters are ignored: {names}"))
    }
}
