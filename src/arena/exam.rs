//! A test of a player against the tables.

use super::{Choice, Player, sample};
use crate::game::History;
use crate::probe::Resolver;
use crate::{Game, Move, Outcome, Position, Result, Subspace, Tables};

/// Positions from seeded games, in each of which some legal move loses value.
#[derive(Clone, Debug)]
pub struct Exam {
    game: Game,
    /// Each position with the moves that keep its value.
    questions: Vec<(Position, Vec<Move>)>,
}

/// How a player did in one phase of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Marks {
    /// The positions set.
    pub positions: usize,
    /// Those in which its move kept the value.
    pub kept: usize,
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
                    Some(after) => sound.extend((after == outcome).then_some(mv)),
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

    /// Asks for a move in each position, as a new game, and then calls `answered`.
    /// Gives the marks with men in hand, and without.
    pub fn sit(&self, player: &mut dyn Player, mut answered: impl FnMut()) -> Result<[Marks; 2]> {
        let mut marks = [Marks::default(); 2];
        for ((position, sound), number) in self.questions.iter().zip(0..) {
            player.start_game(number)?;
            let choice = player.choose(&History::new(&self.game, *position))?;
            let phase = &mut marks[usize::from(Subspace::of(position).in_hand() == 0)];
            phase.positions += 1;
            phase.kept += usize::from(matches!(choice, Choice::Move(mv) if sound.contains(&mv)));
            answered();
        }
        Ok(marks)
    }
}
