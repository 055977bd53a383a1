//! Telling the forms of a position apart, and the position from the moves after it.

use super::position::{fields, is_ban, read_side};
use super::transcript::Transcript;
use super::{fen, mfen, nnmm};
use crate::game::{Game, History, Position};
use crate::words::{counted, quoted};
use crate::{Error, Result};

/// A position alone, or one with the clock or unfinished turn that only a FEN can give.
pub(super) enum FirstPosition {
    Position(Position),
    Fen(Transcript),
}

impl FirstPosition {
    pub fn read(game: &Game, text: &str) -> Result<Self> {
        let mut rest = own_fields(text);
        // Five fields tell the forms apart. They are in an array, as a batch cannot afford a `Vec`.
        let first_fields: [Option<&str>; 5] = std::array::from_fn(|_| rest.next());
        let all_fields = || own_fields(text).collect::<Vec<_>>();
        let position = match first_fields {
            [Some(word), None, ..] if is_start(word) => game.start(),
            [Some(word), None, ..] if nnmm::is_state(word) => game.read_nnmm_line(word)?,
            [Some(word), ..] if mfen::is_signature(word) => {
                return game.read_mfen(&all_fields()).map(Self::Fen);
            }
            [Some(board), .., Some(_)] if fen::is_board(board) => {
                return game.read_fen(&all_fields()).map(Self::Fen);
            }
            [Some(board), Some(side), Some(white), Some(black), None] => {
                game.read_position(board, side, [white, black])?
            }
            [Some(board), Some(side), Some(white), Some(black), Some(ban)] if is_ban(ban) => {
                let mut position = game.read_position(board, side, [white, black])?;
                for field in [ban].into_iter().chain(rest) {
                    position = game.read_ban(position, field)?;
                }
                position
            }
            _ => {
                return Err(Error::input(format!(
                    "a position is BOARD SIDE WHITE_HAND BLACK_HAND or start, and any moves follow \
                     the word moves; but {} has {}",
                    quoted(text),
                    counted(fields(text).count(), "field")
                )));
            }
        };
        Ok(Self::Position(position))
    }

    pub fn into_transcript(self, game: &Game) -> Transcript {
        match self {
            Self::Position(position) => History::new(game, position).into(),
            Self::Fen(transcript) => transcript,
        }
    }
}

/// The fields of a position, without the words that UCI puts before them.
fn own_fields(text: &str) -> impl Iterator<Item = &str> {
    fields(text)
        .skip_while(|field| is_any(field.trim_end_matches(':'), ["position", "fen", "mfen"]))
}

fn is_any<const N: usize>(word: &str, known: [&str; N]) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn is_start(word: &str) -> bool {
    is_any(word, ["start", "startpos"])
}

/// The text before the word `moves`, and the text after it if the word is there.
pub(super) fn split_moves(text: &str) -> (&str, Option<&str>) {
    match fields(text).find(|field| is_any(field, ["moves", "moves:"])) {
        Some(word) => {
            let at = word.as_ptr().addr() - text.as_ptr().addr();
            (&text[..at], Some(&text[at + word.len()..]))
        }
        None => (text, None),
    }
}

/// Whether a line of a record is meant as a position, right or wrong.
pub(super) fn is_position(line: &str) -> bool {
    let mut words = own_fields(line);
    let board = words.next().unwrap_or_default();
    let next = words.next().unwrap_or_default();
    let ours = board.len() >= 6 && board.bytes().all(|mark| b"WBwb./".contains(&mark));
    nnmm::is_state(board)
        || mfen::is_signature(board)
        || board.eq_ignore_ascii_case("startpos")
        || (is_start(board) && next.eq_ignore_ascii_case("moves"))
        || ((ours || fen::is_board(board)) && read_side(next).is_ok())
}

/// Whether any word of a line looks like a board, in rows or in rings.
pub(super) fn holds_board(line: &str) -> bool {
    let is_board = |word: &str| {
        word.len() >= 9
            && word.matches('/').count() >= 2
            && word.contains(['.', '*'])
            && word.bytes().all(|mark| b"WBwb.OoXx@*/".contains(&mark))
    };
    fields(line).any(is_board)
}
