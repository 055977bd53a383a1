//! A test of a player against the tables.

use morris_tb_core::engine::{Choice, Player};
use serde::Serialize;

use super::sample;
use crate::game::History;
use crate::{Game, Job, Move, Outcome, Position, Result, Subspace, Tables};
use morris_tb_core::internal::Resolver;

/// Positions from seeded games, in each of which some legal move loses value.
#[derive(Clone, Debug)]
pub struct Exam {
    game: Game,
    /// Each position with the moves that keep its value.
    questions: Vec<(Position, Vec<Move>)>,
}

/// How a player did in one phase of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Marks {
    /// The positions set.
    pub positions: usize,
    /// Those in which its move kept the value.
    pub kept: usize,
}

/// How often a player kept the value.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ExamResult {
    /// In both phases.
    #[serde(flatten)]
    pub all: Marks,
    /// With men in hand.
    pub placing: Marks,
    /// Without.
    pub moving: Marks,
}

impl Exam {
    /// Draws `count` distinct positions, or fewer where the tables do not hold so many.
    pub fn new(tables: &Tables, count: usize, seed: u64) -> Result<Self> {
        let game = tables.game().clone();
        let resolver = Resolver::new(tables);
        let questions = sample::positions(tables, count, seed, |position, outcome| {
            if outcome == Outcome::Loss {
                return Ok(None);
            }
            let state = tables.fresh_state(position);
            let moves = state.moves();
            let mut sound = Vec::new();
            for &mv in &moves {
                match resolver.move_outcome(&state, mv)? {
                    Some(after) if after == outcome => sound.push(mv),
                    Some(_) => {}
                    None => return Ok(None),
                }
            }
            Ok((sound.len() < moves.len()).then_some((*position, sound)))
        })?;
        Ok(Self { game, questions })
    }

    /// The positions.
    pub fn positions(&self) -> impl ExactSizeIterator<Item = Position> + '_ {
        self.questions.iter().map(|&(position, _)| position)
    }

    /// Asks for a move in each position, as a new game. The job counts the positions.
    pub fn sit(&self, player: &mut dyn Player, job: &Job) -> Result<ExamResult> {
        job.begin(self.questions.len() as u64, "positions");
        let mut result = ExamResult::default();
        for ((position, sound), number) in self.questions.iter().zip(0..) {
            job.go_on()?;
            player.start_game(number)?;
            let choice = player.choose(&History::new(&self.game, *position))?;
            let is_kept = matches!(choice, Choice::Move(mv) if sound.contains(&mv));
            let is_placing = Subspace::of(position).in_hand() > 0;
            let phase = if is_placing { &mut result.placing } else { &mut result.moving };
            for marks in [phase, &mut result.all] {
                marks.positions += 1;
                marks.kept += usize::from(is_kept);
            }
            job.advance(1);
        }
        Ok(result)
    }
}
