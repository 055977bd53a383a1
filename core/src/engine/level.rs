//! Playing strengths for people.

use std::fmt;
use std::str::FromStr;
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

/// The opponent that a person asks for: the engine at a level, or the perfect player.
///
/// ```
/// use morris_tb_core::engine::{Level, Strength};
///
/// assert_eq!("3".parse::<Strength>()?, Strength::Level(Level::new(3)?));
/// assert_eq!("perfect".parse::<Strength>()?, Strength::Perfect);
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// The [`Engine`](super::Engine) at this level.
    Level(Level),
    /// The [`Perfect`](super::Perfect) player.
    Perfect,
}

impl FromStr for Strength {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("perfect") {
            return Ok(Self::Perfect);
        }
        if let Ok(number) = text.parse()
            && let Ok(level) = Level::new(number)
        {
            return Ok(Self::Level(level));
        }
        Err(Error::input(format!("a level is from 1 to {}, or perfect, not {text:?}", Level::MAX)))
    }
}
