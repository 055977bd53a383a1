//! What is said of a mistake.

use serde::Serialize;

use crate::game::{Game, Position};
use crate::study::{self, ReasonKind, ReviewedPly};

/// Why a move is a mistake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reason {
    /// Which fact it states.
    pub kind: ReasonKind,
    /// One sentence.
    pub text: String,
    /// The points that it is about.
    pub points: Vec<String>,
}

/// What was wrong with a move. It is empty unless the move is a mistake.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Lesson {
    /// The play after the move, as far as the reason takes.
    pub refutation: Vec<String>,
    /// What that play shows.
    pub reason: Option<Reason>,
}

/// The engine's opinion of a move that no table covers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Estimate {
    /// The [score](crate::engine::Score::number) of the position, for the side that moved.
    pub before: i32,
    /// That of the move.
    pub after: i32,
    /// Whether the move seems a mistake.
    pub mistake: bool,
    /// If so, the play that the engine prefers.
    pub better: Vec<String>,
    /// And why.
    #[serde(flatten)]
    pub lesson: Lesson,
}

impl Lesson {
    pub(super) fn of(game: &Game, ply: &ReviewedPly) -> Self {
        Self::new(game, &ply.position.play(ply.mv), &ply.refutation, ply.reason.as_ref())
    }

    fn new(
        game: &Game,
        after: &Position,
        refutation: &[crate::Move],
        reason: Option<&study::Reason>,
    ) -> Self {
        let reason = reason.map(|reason| Reason {
            kind: reason.kind,
            text: reason.text.clone(),
            points: reason.points.map(|point| game.board().name(point).to_owned()).collect(),
        });
        Self { refutation: game.format_line(after, refutation), reason }
    }
}

impl Estimate {
    pub(super) fn of(game: &Game, ply: &ReviewedPly) -> Option<Self> {
        let estimate = ply.estimate.as_ref()?;
        let after = ply.position.play(ply.mv);
        Some(Self {
            before: estimate.before,
            after: estimate.after,
            mistake: estimate.reason.is_some(),
            better: game.format_line(&ply.position, &estimate.better),
            lesson: Lesson::new(game, &after, &estimate.refutation, estimate.reason.as_ref()),
        })
    }
}
