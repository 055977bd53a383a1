//! A game in progress, with the draw rules that depend on its past.

use super::{Game, Move, Outcome, Position, Side};
use crate::{Error, Result};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// This side lost with fewer than three men.
    TooFewMen(Side),
    /// This side lost for want of a move.
    Blocked(Side),
    /// Drawn on a full board.
    FullBoard,
    /// Drawn by the `repetition` rule.
    Repetition,
    /// Drawn by the `no-progress` or `endgame-no-progress` rule.
    NoProgress,
}

impl Ending {
    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Side> {
        match self {
            Self::TooFewMen(loser) | Self::Blocked(loser) => Some(!loser),
            _ => None,
        }
    }
}

/// The legal moves played from some position. It knows the draws that depend on earlier moves.
///
/// ```
/// use morris_tb_core::Game;
/// use morris_tb_core::game::{Ending, History};
///
/// let game = Game::standard();
/// let first = game.parse_position("W../.W./W../B...../.../BBB/..W w 0 0")?;
/// let mut history = History::new(&game, first);
/// for text in ["a7-d7", "a4-a1", "d7-a7", "a1-a4"].repeat(2) {
///     history.play(game.parse_move(&history.position(), text)?)?;
/// }
/// assert_eq!(history.ending(), Some(Ending::Repetition));
///
/// history.undo();
/// assert_eq!(history.ending(), None);
/// assert_eq!(history.clock(), 7);
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct History {
    game: Game,
    /// One more than `moves`.
    positions: Vec<Position>,
    moves: Vec<Move>,
    /// The clock in the first position.
    first_clock: u16,
}

impl History {
    /// A game about to be played from `first`.
    pub fn new(game: &Game, first: Position) -> Self {
        Self { game: game.clone(), positions: vec![first], moves: Vec::new(), first_clock: 0 }
    }

    /// The same game, if its first position came this many plies after a placement or capture.
    #[must_use]
    pub fn with_clock(self, first_clock: u16) -> Self {
        Self { first_clock, ..self }
    }

    /// The clock in the first position, as [`History::with_clock`] set it.
    pub fn first_clock(&self) -> u16 {
        self.first_clock
    }

    /// The board and rules.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The current position.
    pub fn position(&self) -> Position {
        self.positions[self.moves.len()]
    }

    /// Every position so far, the current one last.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move, or refuses an illegal one. Play may go on after a draw by repetition or
    /// no progress, as it does in records made under other draw rules.
    pub fn play(&mut self, mv: Move) -> Result<()> {
        let position = self.position();
        let Some(mv) = self.game.legal_move(&position, mv) else {
            return Err(Error::input("the move is not legal here"));
        };
        self.positions.push(position.play(mv));
        self.moves.push(mv);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// Plies since the last placement or capture, with those before the first position.
    pub fn clock(&self) -> usize {
        let quiet = self.quiet_plies();
        if quiet == self.moves.len() { quiet + usize::from(self.first_clock) } else { quiet }
    }

    /// The clock in each position, the current one last.
    pub fn clocks(&self) -> impl Iterator<Item = usize> {
        let first = usize::from(self.first_clock);
        let later = self.moves.iter().scan(first, |clock, mv| {
            *clock = if mv.is_progress() { 0 } else { *clock + 1 };
            Some(*clock)
        });
        std::iter::once(first).chain(later)
    }

    /// How many of the last moves neither place nor capture.
    pub fn quiet_plies(&self) -> usize {
        self.moves.iter().rev().take_while(|mv| !mv.is_progress()).count()
    }

    /// Fails if the game has ended, for a caller that lets no play go on after a draw.
    #[doc(hidden)]
    pub fn check_going_on(&self) -> Result<()> {
        match self.ending() {
            Some(ending) => Err(Error::input(format!("the game is over: {ending}"))),
            None => Ok(()),
        }
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        let position = self.position();
        let recent = self.positions.iter().rev().take(self.quiet_plies() + 1);
        let count = recent.filter(|&&earlier| earlier == position).count();
        self.game.ending(&position, count, self.clock())
    }
}

impl Game {
    /// How a game ends in a position that has occurred `count` times, and has this clock.
    pub(super) fn ending(&self, position: &Position, count: usize, clock: usize) -> Option<Ending> {
        let rules = self.rules();
        if let Some(outcome) = self.final_outcome(position) {
            return Some(if outcome == Outcome::Draw {
                Ending::FullBoard
            } else if rules.too_few(position.mover_total()) {
                Ending::TooFewMen(position.side())
            } else {
                Ending::Blocked(position.side())
            });
        }
        if rules.repetition != 0 && count >= usize::from(rules.repetition) {
            Some(Ending::Repetition)
        } else if rules.plies_left(position.on_board(), clock) == 0 {
            Some(Ending::NoProgress)
        } else {
            None
        }
    }
}
