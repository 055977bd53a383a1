//! Between positions and the bytes of numpy arrays. `arrays.py` has the same layouts.
//!
//! A point of a board holds 1 for the mover's man, -1 for the other side's, or 0. A swing ban marks its
//! man with 2 and the point that it bars with 3, or for the other side with -2 and -3.

use morris_tb::game::{Ban, MAX_POINTS, PointSet};
use morris_tb::{Error, Game, Job, Position, Result};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;
use rayon::prelude::*;

const MAN: i8 = 1;
const BANNED_MAN: i8 = 2;
const BARRED_POINT: i8 = 3;
/// The rows that one thread takes at a time.
pub const PART: usize = 1 << 11;

/// The bytes of some boards, and those of their hands.
#[derive(FromPyObject)]
pub struct Rows(PyBackedBytes, PyBackedBytes);

/// `N` arrays, in parts that follow each other.
pub type Parts<const N: usize> = Vec<[Vec<u8>; N]>;
pub type Arrays<'py> = Vec<Bound<'py, PyByteArray>>;

pub fn joined<const N: usize>(py: Python, parts: Parts<N>) -> PyResult<Arrays> {
    let array = |number: usize| {
        let length = parts.iter().map(|part| part[number].len()).sum();
        PyByteArray::new_with(py, length, |bytes| {
            let mut start = 0;
            for piece in parts.iter().map(|part| &part[number]) {
                py.check_signals()?;
                bytes[start..][..piece.len()].copy_from_slice(piece);
                start += piece.len();
            }
            Ok(())
        })
    };
    (0..N).map(array).collect()
}

pub fn in_row(row: usize, error: Error) -> Error {
    Error::Input(format!("row {row}: {error}"))
}

impl Rows {
    /// An error names the first bad row.
    pub fn positions(&self, game: &Game, job: &Job) -> Result<Vec<Position>> {
        let Self(boards, hands) = self;
        let points = game.board().size();
        let hands = hands.as_chunks().0;
        let mut positions = vec![game.start(); hands.len()];
        let fill = |(part, slots): (usize, &mut [Position])| {
            job.go_on()?;
            for (row, slot) in (part * PART..).zip(slots) {
                let board = &boards[row * points..][..points];
                *slot = position(game, board, hands[row]).map_err(|error| in_row(row, error))?;
            }
            Ok(())
        };
        let fault = positions.par_chunks_mut(PART).enumerate().map(fill).find_first(Result::is_err);
        fault.unwrap_or(Ok(())).map(|()| positions)
    }
}

#[inline(always)]
fn holding(board: &[u8], mark: i8) -> PointSet {
    let add = |bits: u32, held: &u8| bits << 1 | u32::from(held.cast_signed() == mark);
    PointSet::from_bits(board.iter().rfold(0, add))
}

fn position(game: &Game, board: &[u8], hands: [u8; 2]) -> Result<Position> {
    let mut men = [holding(board, MAN), holding(board, -MAN)];
    let mut bans = Vec::new();
    let largest = board.iter().fold(0, |most, held| held.cast_signed().unsigned_abs().max(most));
    if largest > BARRED_POINT.unsigned_abs() {
        return Err(wrong_mark());
    }
    if largest > MAN.unsigned_abs() {
        for (men, sign) in men.iter_mut().zip([1, -1]) {
            let from = Vec::from_iter(holding(board, sign * BANNED_MAN));
            let to = Vec::from_iter(holding(board, sign * BARRED_POINT));
            match (&from[..], &to[..]) {
                ([], []) => {}
                (&[from], &[to]) => {
                    *men |= from;
                    bans.push(Ban { from, to });
                }
                _ => return Err(wrong_mark()),
            }
        }
    }
    if hands.iter().any(|&hand| usize::from(hand) > board.len()) {
        return Err(Error::Input("a hand is negative, or has too many men".into()));
    }
    let position = game.position_for_mover(men, hands)?;
    bans.into_iter().try_fold(position, |position, ban| game.with_ban(position, ban))
}

fn wrong_mark() -> Error {
    Error::Input("a point holds 1, -1 or 0, but for a swing ban's 2 and 3, or -2 and -3".into())
}

/// Adds a position's row to some boards and hands.
#[inline]
pub fn write(game: &Game, position: &Position, boards: &mut Vec<u8>, hands: &mut Vec<u8>) {
    let mover = position.mover().bits();
    let other = position.other().bits();
    let mut board: [i8; MAX_POINTS] =
        std::array::from_fn(|point| (mover >> point & 1) as i8 - (other >> point & 1) as i8);
    for (ban, sign) in [(position.mover_ban(), 1), (position.other_ban(), -1)] {
        if let Some(Ban { from, to }) = ban {
            board[from.index()] = sign * BANNED_MAN;
            board[to.index()] = sign * BARRED_POINT;
        }
    }
    boards.extend_from_slice(&board.map(i8::cast_unsigned)[..game.board().size()]);
    hands.extend([position.mover_hand(), position.other_hand()]);
}

/// Refuses the one kind of position that has no row. Text can give it, but play never does.
pub fn check_has_row(position: &Position) -> Result<()> {
    match (position.mover_ban(), position.other_ban()) {
        (Some(one), Some(other)) if one.to == other.to => {
            Err(Error::Input("an array has no place for two bans on one point".into()))
        }
        _ => Ok(()),
    }
}
