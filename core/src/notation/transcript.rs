//! A game that is entered in parts, as people and protocols give a capture as a step of its own.

use super::moves::{MoveStart, illegal};
use crate::game::{History, Move, PointSet};
use crate::{Error, Result};

/// The moves played, and the unfinished turn after them: a move that still owes a capture.
///
/// [`Game::parse_transcript`](crate::Game::parse_transcript) reads one from a position and its
/// moves, and [`Transcript::read`] adds moves to one.
///
/// ```
/// let mut transcript = morris_tb_core::Game::standard().parse_transcript("start moves a1 d6 d1 d2")?;
/// transcript.enter("g1")?;
/// assert_eq!(transcript.unfinished(), Some("g1"));
/// assert_eq!(transcript.choices().len(), 2);
/// transcript.enter("xd6")?;
/// assert_eq!(transcript.history().moves().len(), 5);
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Transcript {
    history: History,
    turn: BegunTurn,
}

/// How far the last turn has come. The texts hold its parts so far, in the order given.
#[derive(Clone, Debug)]
enum BegunTurn {
    Finished,
    Owing(String),
    /// It owes a capture but has already won, so the history holds it with any capture at all.
    /// Sanmill stops here, while our own records go on to name that capture.
    Won(String),
}

impl From<History> for Transcript {
    fn from(history: History) -> Self {
        Self { history, turn: BegunTurn::Finished }
    }
}

impl Transcript {
    /// The finished turns.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The same game, with this clock in its first position.
    #[must_use]
    pub fn with_clock(self, first_clock: u16) -> Self {
        Self { history: self.history.with_clock(first_clock), ..self }
    }

    /// The history, for callers that cannot use an unfinished turn. One is an error.
    pub fn into_history(self) -> Result<History> {
        match self.unfinished() {
            None => Ok(self.history),
            Some(begun) => Err(Error::input(format!(
                "the position is from the middle of a turn: {begun} closes a mill, so it must \
                 capture one man more"
            ))),
        }
    }

    /// The parts so far of a move that still owes a capture, such as `g1` or `d6xf4`.
    pub fn unfinished(&self) -> Option<&str> {
        match &self.turn {
            BegunTurn::Owing(begun) => Some(begun),
            _ => None,
        }
    }

    /// The legal moves, or those that complete the unfinished turn.
    pub fn choices(&self) -> Vec<Move> {
        let begun = self.unfinished().unwrap_or_default();
        self.history.game().moves_beginning(&self.history.position(), begun)
    }

    /// Enters a move with none, some or all of its captures, or a capture alone, as in `xa1`.
    /// An error changes nothing. A capture that leaves too few men finishes its turn.
    pub fn enter(&mut self, part: &str) -> Result<()> {
        let lower = part.trim().to_ascii_lowercase();
        let is_capture = lower.starts_with('x');
        let is_removal = self.history.game().must_remove(&self.history.position());
        let text = match &self.turn {
            BegunTurn::Finished if is_removal => lower,
            BegunTurn::Finished if is_capture => return Err(illegal(part, "no capture is owed")),
            BegunTurn::Owing(begun) | BegunTurn::Won(begun) if is_capture => {
                format!("{begun}{lower}")
            }
            BegunTurn::Owing(begun) => {
                let reason = format!("{begun} closes a mill, so it must capture one man first");
                return Err(illegal(part, &reason));
            }
            BegunTurn::Finished | BegunTurn::Won(_) => lower,
        };
        // A turn that has won is in the history already, and is played again with this capture.
        let reopens = is_capture && matches!(self.turn, BegunTurn::Won(_));
        let game = self.history.game();
        let position = self.history.positions()[self.history.moves().len() - usize::from(reopens)];
        let MoveStart { begun, owed } =
            game.read_move_start(&position, &text).map_err(|reason| illegal(&text, &reason))?;
        let has_won =
            begun.men_taken() > 0 && game.rules().too_few(position.play(begun).mover_total());
        let mut whole_move = None;
        if owed == 0 {
            whole_move = Some(begun);
            self.turn = BegunTurn::Finished;
        } else if has_won {
            whole_move = game.moves_beginning(&position, &text).first().copied();
            self.turn = BegunTurn::Won(text);
        } else {
            self.turn = BegunTurn::Owing(text);
        }
        if reopens {
            self.history.undo();
        }
        if let Some(mv) = whole_move {
            self.history.play(mv)?;
        }
        Ok(())
    }

    /// Plays a whole move, in place of any unfinished turn.
    pub fn play(&mut self, mv: Move) -> Result<()> {
        self.history.play(mv)?;
        self.turn = BegunTurn::Finished;
        Ok(())
    }

    /// Takes back the unfinished turn, or else the last move. Says whether there was either.
    pub fn undo(&mut self) -> bool {
        match std::mem::replace(&mut self.turn, BegunTurn::Finished) {
            BegunTurn::Owing(_) => true,
            _ => self.history.undo().is_some(),
        }
    }

    /// What to enter next on the way to one of the [`Transcript::choices`]: its placement or
    /// slide, or else one capture. `None` if the unfinished turn cannot lead to it.
    pub fn next_part(&self, mv: Move) -> Option<String> {
        let game = self.history.game();
        let position = self.history.position();
        let Some(begun) = self.unfinished() else {
            let path = mv.to().map_or(mv, |to| Move::new(mv.from(), to, PointSet::EMPTY));
            return Some(game.format_move(&position, path));
        };
        let mut parts = mv.captures().map(|man| format!("x{}", game.board().name(man)));
        parts.find(|part| game.moves_beginning(&position, &format!("{begun}{part}")).contains(&mv))
    }
}
