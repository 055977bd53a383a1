//! The structures that C sees, and their conversions.

use std::ffi::c_char;

use morris_tb_core::game::{Ending, History, PointSet, Side};
use morris_tb_core::{Error, Game, Move, Outcome, Position, Result, Value};

/// The bytes of an error's message, with its final 0.
pub const MORRIS_MESSAGE_SIZE: usize = 512;
/// The origin of a placement.
pub const MORRIS_HAND: i8 = -1;
/// The origin and the target of a removal from a full board.
pub const MORRIS_NO_POINT: i8 = -2;
/// In place of a clock: it is taken to be 0, and the value's plies are those to the end.
pub const MORRIS_NO_CLOCK: i32 = -1;

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum MorrisStatus {
    /// It succeeded.
    Ok,
    /// A null pointer, a closed handle, or a wrong position or rule.
    BadInput,
    /// A table is damaged.
    Corrupt,
    /// The system refused a read.
    Io,
    /// Any other failure.
    Failed,
    /// The perfect player needs a table that is not there.
    Missing,
}

/// Where a call that fails puts its reason.
#[repr(C)]
#[derive(Debug)]
pub struct MorrisError {
    /// In UTF-8.
    pub message: [c_char; MORRIS_MESSAGE_SIZE],
}

/// A position at the start of a turn, with no swing ban.
/// Bit n is point n in reading order: a7, d7, g7, b6 and so on.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct MorrisPosition {
    /// The men of the side to move.
    pub mover: u32,
    /// Those of the other side.
    pub other: u32,
    /// The mover's men in hand.
    pub mover_hand: u8,
    /// The other side's.
    pub other_hand: u8,
}

/// A result for the side to move.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum MorrisOutcome {
    /// The tables do not decide it.
    Unknown = -2,
    /// It loses.
    Loss = -1,
    /// It draws.
    Draw = 0,
    /// It wins.
    Win = 1,
}

/// An outcome and its distance.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct MorrisValue {
    /// The outcome.
    pub outcome: MorrisOutcome,
    /// The plies to the end, or with a clock to the next placement, capture or end; -1 if there are none.
    pub plies: i32,
}

/// A whole turn.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct MorrisMove {
    /// A point, `MORRIS_HAND` or `MORRIS_NO_POINT`.
    pub from: i8,
    /// A point, or `MORRIS_NO_POINT`.
    pub to: i8,
    /// The men taken from the board, as bits.
    pub captures: u32,
    /// The men after it, for the opponent. They show no swing ban: a `MorrisGame` keeps that.
    pub after: MorrisPosition,
    /// For the side that makes it, counting its ply.
    pub value: MorrisValue,
}

/// White moves first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum MorrisSide {
    /// White.
    White,
    /// Black.
    Black,
}

/// How a game has ended.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub enum MorrisEnding {
    /// It goes on.
    None,
    /// The side to move has lost, with fewer than three men.
    TooFewMen,
    /// The side to move has lost, as it has no move.
    Blocked,
    /// It is drawn on a full board.
    FullBoard,
    /// It is drawn by repetition.
    Repetition,
    /// It is drawn by the move limit.
    NoProgress,
}

/// Where a game stands.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct MorrisGameState {
    /// The men, with those of the side to move first.
    pub position: MorrisPosition,
    /// The side to move.
    pub side: MorrisSide,
    /// How it has ended, if it has.
    pub ending: MorrisEnding,
    /// The plies that have been played.
    pub plies: usize,
    /// The plies since the last placement or capture.
    pub clock: usize,
}

impl MorrisGameState {
    pub(crate) fn new(history: &History) -> Self {
        let position = history.position();
        let side = match position.side() {
            Side::White => MorrisSide::White,
            Side::Black => MorrisSide::Black,
        };
        let ending = match history.ending() {
            None => MorrisEnding::None,
            Some(Ending::TooFewMen(_)) => MorrisEnding::TooFewMen,
            Some(Ending::Blocked(_)) => MorrisEnding::Blocked,
            Some(Ending::FullBoard) => MorrisEnding::FullBoard,
            Some(Ending::Repetition) => MorrisEnding::Repetition,
            Some(_) => MorrisEnding::NoProgress,
        };
        let position = MorrisPosition::new(&position);
        Self { position, side, ending, plies: history.moves().len(), clock: history.clock() }
    }
}

impl MorrisStatus {
    pub(crate) fn of(error: &Error) -> Self {
        match error {
            Error::Input(_) => Self::BadInput,
            Error::Corrupt { .. } => Self::Corrupt,
            Error::Io { .. } => Self::Io,
            Error::Missing(_) => Self::Missing,
            _ => Self::Failed,
        }
    }
}

impl MorrisError {
    /// A long message is cut between two characters.
    pub(crate) fn new(text: &str) -> Self {
        let fits =
            (0..MORRIS_MESSAGE_SIZE).rev().find_map(|end| text.get(..end)).unwrap_or_default();
        let mut message = [0; MORRIS_MESSAGE_SIZE];
        for (slot, byte) in message.iter_mut().zip(fits.bytes()) {
            *slot = byte as c_char;
        }
        Self { message }
    }
}

impl MorrisPosition {
    fn new(position: &Position) -> Self {
        Self {
            mover: position.mover().bits(),
            other: position.other().bits(),
            mover_hand: position.mover_hand(),
            other_hand: position.other_hand(),
        }
    }

    #[inline]
    pub(crate) fn checked(&self, game: &Game) -> Result<Position> {
        let men = [self.mover, self.other].map(PointSet::from_bits);
        game.position_for_mover(men, [self.mover_hand, self.other_hand])
    }
}

impl MorrisOutcome {
    #[inline]
    pub(crate) fn new(outcome: Option<Outcome>) -> Self {
        match outcome {
            None => Self::Unknown,
            Some(Outcome::Loss) => Self::Loss,
            Some(Outcome::Draw) => Self::Draw,
            Some(Outcome::Win) => Self::Win,
        }
    }
}

impl MorrisValue {
    pub(crate) fn new(value: Option<Value>) -> Self {
        let plies = value.and_then(Value::plies).map_or(-1, i32::from);
        Self { outcome: MorrisOutcome::new(value.map(Value::outcome)), plies }
    }
}

impl MorrisMove {
    pub(crate) fn new(position: &Position, mv: Move, value: Option<Value>) -> Self {
        let no_origin = if mv.is_placement() { MORRIS_HAND } else { MORRIS_NO_POINT };
        Self {
            from: mv.from().map_or(no_origin, |point| point.index() as i8),
            to: mv.to().map_or(MORRIS_NO_POINT, |point| point.index() as i8),
            captures: mv.captures().bits(),
            after: MorrisPosition::new(&position.play(mv)),
            value: MorrisValue::new(value),
        }
    }

    /// The legal move that has its origin, target and captures.
    pub(crate) fn legal(&self, game: &Game, position: &Position) -> Result<Move> {
        let points = |mv: &Self| (mv.from, mv.to, mv.captures);
        let is_same = |&mv: &Move| points(&Self::new(position, mv, None)) == points(self);
        let found = game.moves(position).into_iter().find(is_same);
        found.ok_or_else(|| Error::Input("the move is not legal here".into()))
    }
}
