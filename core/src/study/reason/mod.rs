//! Why a move is a mistake, in one sentence that is true of its refutation.

mod judged;
mod tactics;

pub(super) use judged::explain;
use serde::Serialize;
pub(super) use tactics::Slip;

use crate::game::{Move, PointSet};

/// Why a move is a mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// Which fact it states.
    pub kind: ReasonKind,
    /// One sentence, such as `It leaves a mill open: Black closes it with g4-g7xb6.`
    pub text: String,
    /// The points that it is about.
    pub points: PointSet,
}

/// The facts that a [`Reason`] can state. The *opponent* is that of the side that made the mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReasonKind {
    /// The refutation is a mill at once, which the better move prevents.
    OpenMill,
    /// The opponent comes to threaten mills on several points, and no move stops them all.
    Fork,
    /// The opponent comes to threaten one mill, and no move stops it.
    UnstoppableMill,
    /// The opponent comes to move a man from one mill into another.
    DoubleMill,
    /// The same move with another capture keeps the outcome.
    WrongMan,
    /// The better move closes a mill, and this one does not.
    MissedMill,
    /// The refutation ends with no move left for the side that made the mistake.
    Blockade,
    /// That side comes to suffer from having to move.
    Zugzwang,
    /// After the better move, the opponent would have suffered from having to move.
    MissedZugzwang,
    /// A rule draws the game: repetition, a move limit or the full board.
    DrawRule,
    /// None of those. The text says what first happens in the refutation, and when.
    Other,
}

/// A reason, and the play after the mistake up to the move that bears it out.
pub(super) struct Explanation {
    pub refutation: Vec<Move>,
    pub reason: Reason,
}
