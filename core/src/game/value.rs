//! What a position or a move is worth.

use std::cmp::Ordering;
use std::ops::Neg;

/// The result of perfect play, ordered from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// The other side can force a win.
    Loss,
    /// Neither side can.
    Draw,
    /// This side can force a win.
    Win,
}

impl Outcome {
    /// The value with this distance. A draw has none.
    #[inline]
    pub const fn in_plies(self, plies: u16) -> Value {
        match self {
            Self::Draw => Value::DRAW,
            outcome => Value { outcome, plies: Some(plies) },
        }
    }
}

impl Neg for Outcome {
    type Output = Self;

    /// The same result, seen by the other side.
    #[inline]
    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// An outcome with its distance: plies to the end when the winner hurries and the loser delays.
///
/// Better values are greater, and an unknown distance counts as the longest.
///
/// ```
/// use morris_tb_core::Value;
///
/// assert!(Value::win(3) > Value::win(9) && Value::loss(8) > Value::loss(2));
/// assert_eq!(Value::loss(2).before(), Value::win(3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    outcome: Outcome,
    plies: Option<u16>,
}

impl Value {
    /// A draw, which has no distance.
    pub const DRAW: Self = Self { outcome: Outcome::Draw, plies: None };

    /// A win in `plies`.
    #[inline]
    pub const fn win(plies: u16) -> Self {
        Self { outcome: Outcome::Win, plies: Some(plies) }
    }

    /// A loss in `plies`; 0 if the side has already lost.
    #[inline]
    pub const fn loss(plies: u16) -> Self {
        Self { outcome: Outcome::Loss, plies: Some(plies) }
    }

    /// The value of a finished game.
    #[inline]
    pub const fn ended(outcome: Outcome) -> Self {
        outcome.in_plies(0)
    }

    /// Win, draw or loss.
    #[inline]
    pub const fn outcome(self) -> Outcome {
        self.outcome
    }

    /// The distance. `None` for a draw, and where only the outcome is known.
    #[inline]
    pub const fn plies(self) -> Option<u16> {
        self.plies
    }

    /// The value of the move that leads to a position of this value, for the side that makes it.
    #[inline]
    #[must_use]
    pub fn before(self) -> Self {
        Self { outcome: -self.outcome, plies: self.plies.map(|plies| plies.saturating_add(1)) }
    }
}

impl From<Outcome> for Value {
    /// An outcome whose distance is unknown.
    #[inline]
    fn from(outcome: Outcome) -> Self {
        Self { outcome, plies: None }
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |value: &Self| {
            let plies = value.plies.map_or(i32::MAX, i32::from);
            (value.outcome, if value.outcome == Outcome::Win { -plies } else { plies })
        };
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
