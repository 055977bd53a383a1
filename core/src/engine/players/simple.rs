//! Players that do not search.

use rand::seq::IndexedRandom;

use super::{Choice, Player, no_move};
use crate::engine::random::{Generator, generator};
use crate::game::History;
use crate::{Game, Move, Position, Result};

/// Plays any legal move, each as likely as the next.
#[derive(Clone, Debug)]
pub struct Random(Generator);

impl Random {
    /// A player whose choices follow from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(generator(seed, 0))
    }

    fn pick(&mut self, moves: &[Move]) -> Result<Choice> {
        moves.choose(&mut self.0).copied().map(Choice::Move).ok_or_else(no_move)
    }
}

impl Player for Random {
    fn start_game(&mut self, seed: u64) -> Result<()> {
        *self = Self::new(seed);
        Ok(())
    }

    fn choose(&mut self, history: &History) -> Result<Choice> {
        self.pick(&history.game().moves(&history.position()))
    }
}

/// The one-ply heuristic of Boyd and Hirunthanakorn. It breaks ties, and captures, at random.
#[derive(Clone, Debug)]
pub struct Scorer(Random);

impl Scorer {
    /// A player whose choices among equal moves follow from `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Random::new(seed))
    }

    /// The worth of the point where a move ends, once its man is lifted: +1 for each neighbour that
    /// is empty or its own, −1 for each opposing one, and for each mill line through it, +2 for
    /// making two, +2 for blocking two, and +3 for closing it.
    pub fn score(game: &Game, position: &Position, mv: Move) -> i32 {
        let Some(to) = mv.to() else { return 0 };
        let own = position.mover() - mv.from();
        let other = position.other();
        let neighbours = game.board().neighbours(to);
        let lines = game.board().mill_partners(to).iter();
        let mills = lines.map(|&pair| match ((pair & own).len(), (pair & other).len()) {
            (2, _) => 3,
            (1, 0) | (_, 2) => 2,
            _ => 0,
        });
        (neighbours - other).len() as i32 - (neighbours & other).len() as i32 + mills.sum::<i32>()
    }
}

impl Player for Scorer {
    fn start_game(&mut self, seed: u64) -> Result<()> {
        self.0.start_game(seed)
    }

    fn choose(&mut self, history: &History) -> Result<Choice> {
        let game = history.game();
        let position = history.position();
        let score = |mv: &Move| Self::score(game, &position, *mv);
        let mut moves = game.moves(&position);
        let best = moves.iter().map(score).max();
        moves.retain(|mv| Some(score(mv)) == best);
        self.0.pick(&moves)
    }
}
