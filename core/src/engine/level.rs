//! Playing strengths for people.

use std::fmt;
use std::time::Duration;

use super::Limits;
use crate::{Error, Result};

/// For each level: the depth, and the largest random error in a move's score.
const LEVELS: [(u8, i32); Level::MAX as usize] = [
    (1, 250),
    (1, 100),
    (2, 50),
    (3, 25),
    (5, 10),
    (8, 5),
    (Limits::MAX_DEPTH, 2),
    (Limits::MAX_DEPTH, 2),
];

/// A strength from 1, a beginner, to [`Level::MAX`], the only one that reads the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

impl Level {
    /// The strongest level.
    pub const MAX: u8 = 8;

    /// The level with this number.
    pub fn new(number: u8) -> Result<Self> {
        match number {
            1..=Self::MAX => Ok(Self(number)),
            _ => Err(Error::input(format!("a level is from 1 to {}, not {number}", Self::MAX))),
        }
    }

    /// Reads a level's number, or `perfect`, which gives `None`.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        if text.eq_ignore_ascii_case("perfect") {
            return Ok(None);
        }
        let level = text.parse().ok().and_then(|number| Self::new(number).ok());
        let wrong = || format!("a level is from 1 to {}, or perfect, not {text:?}", Self::MAX);
        level.map(Some).ok_or_else(|| Error::input(wrong()))
    }

    /// Its number.
    pub fn number(self) -> u8 {
        self.0
    }

    /// How far it searches. No level takes more than a second.
    pub fn limits(self) -> Limits {
        Limits::default().depth(LEVELS[usize::from(self.0 - 1)].0).time(Duration::from_secs(1))
    }

    pub(super) fn noise(self) -> i32 {
        LEVELS[usize::from(self.0 - 1)].1
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
