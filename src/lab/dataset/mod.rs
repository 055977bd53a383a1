//! Training data: the NNMM formats graded and expanded, samples, self-play, and a policy's regret.

mod expand;
mod grade;
mod reader;
mod regret;
mod sample;
mod self_play;
mod split;

pub use expand::{Changes, Expander, Expansion, Images};
pub use grade::{Counts, DatasetGrades, Grade, Graded, grade};
pub use reader::{ExampleLine, Reader};
pub use regret::{Regret, Regrets};
pub use sample::{Labelled, Sampler, Source};
pub use self_play::{PlayedPly, self_play};
pub use split::{Split, SplitPart};

use crate::Result;
use crate::game::{Game, Move, Position};

/// A position, and in the Good Moves format the move chosen there, which may be illegal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// The position.
    pub position: Position,
    /// The move. The States format has none.
    pub mv: Option<Move>,
}

impl Example {
    /// A position with or without a move.
    pub fn new(position: Position, mv: Option<Move>) -> Self {
        Self { position, mv }
    }

    /// The move, if there is one and it is legal.
    pub fn legal_move(&self, game: &Game) -> Option<Move> {
        self.mv.filter(|mv| game.moves(&self.position).contains(mv))
    }

    /// The NNMM line, without its line end.
    pub fn format(&self, game: &Game) -> Result<String> {
        let state = game.format_nnmm(&self.position)?;
        Ok(match self.mv {
            Some(mv) => state + "-" + &game.format_nnmm_move(mv),
            None => state,
        })
    }
}
