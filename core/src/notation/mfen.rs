//! MFEN, the position of Sanmill's interchange format:
//! `MFEN/1.0 mill24-state-v1 BOARD SIDE PHASE ACTION WHITE_HAND,BLACK_HAND OWED CLOCK PLIES OUTCOME`.

use super::fen::{FenTail, read_phase};
use super::parse_clock;
use super::position::{read_hand, read_side};
use super::transcript::Transcript;
use crate::game::{Game, History, PointSet, Setup, Side};
use crate::words::quoted;
use crate::{Error, Result};

/// The board's order: the rings from the outside, each clockwise from its top left corner.
pub(super) const RINGS: [&str; 24] = [
    "a7", "d7", "g7", "g4", "g1", "d1", "a1", "a4", "b6", "d6", "f6", "f4", "f2", "d2", "b2", "b4",
    "c5", "d5", "e5", "e4", "e3", "d3", "c3", "c4",
];

/// Whether a field begins an MFEN of any version.
pub(super) fn is_signature(field: &str) -> bool {
    field.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("MFEN/"))
}

fn wrong(reason: String) -> Error {
    Error::input(format!("the MFEN {reason}"))
}

impl Game {
    /// The comma between the hands has parted them into two of the `fields`.
    pub(super) fn read_mfen(&self, fields: &[&str]) -> Result<Transcript> {
        let ["MFEN/1.0", "mill24-state-v1", rest @ ..] = fields else {
            return Err(wrong("must begin with MFEN/1.0 mill24-state-v1".into()));
        };
        let &[board, side, phase, action, white_hand, black_hand, owed, clock, plies, outcome] =
            rest
        else {
            return Err(wrong(match rest.get(10) {
                Some(extra) => format!(
                    "goes on with {}; extensions are not supported, and moves follow the word moves",
                    quoted(extra)
                ),
                None => "needs BOARD SIDE PHASE ACTION HANDS OWED CLOCK PLIES OUTCOME".into(),
            }));
        };
        if !self.has_standard_points() {
            return Err(wrong(format!(
                "is for the board of three squares, not for {}",
                self.name()
            )));
        }
        let men = self.read_mfen_board(board)?;
        let hands = [read_hand(white_hand)?, read_hand(black_hand)?];
        let clock = parse_clock(clock)?;
        let plies: u64 =
            plies.parse().map_err(|_| wrong(format!("has {} for its plies", quoted(plies))))?;
        let position = match (phase, action, owed, outcome) {
            ("p" | "m", "p" | "m", "-", "-") => {
                self.position(Setup { men, hands, side: read_side(side)? })?
            }
            ("p" | "m", "r", _, "-") => {
                let now = self.position(Setup { men, hands, side: read_side(side)? })?;
                let tail = FenTail::owing(now.side(), captures_for_mill(owed, side)?);
                return self.unfinished_turn(&now, &tail, read_phase(phase));
            }
            // A finished game names no side to move.
            ("o", "o", "-", _) => {
                let side = if plies.is_multiple_of(2) { Side::White } else { Side::Black };
                self.with_loser_to_move(self.position(Setup { men, hands, side })?)?
            }
            _ => return Err(wrong("has a phase, action and outcome that do not agree".into())),
        };
        Ok(History::new(self, position).with_clock(clock).into())
    }

    /// White's and Black's men.
    fn read_mfen_board(&self, board: &str) -> Result<[PointSet; 2]> {
        if !board.split('/').map(str::len).eq([8; 3]) {
            return Err(wrong(format!("has the board {}, not three rings of 8", quoted(board))));
        }
        let mut men = [PointSet::EMPTY; 2];
        for (mark, name) in board.chars().filter(|&mark| mark != '/').zip(RINGS) {
            match mark {
                'W' => men[0] |= self.board().point(name),
                'B' => men[1] |= self.board().point(name),
                '.' => {}
                // A small letter is no live man, and belongs to rules that we lack.
                _ => return Err(wrong(format!("has the point {mark:?}, not W, B or '.'"))),
            }
        }
        Ok(men)
    }
}

/// The count in `ACTOR:CAUSE:ZONE:OWNER:COUNT:TARGETS:NEXT`, where a mill takes from the board.
fn captures_for_mill(owed: &str, mover: &str) -> Result<u8> {
    let fields: Vec<&str> = owed.split(':').collect();
    if let [actor, "mill", "b", owner, count, _, _] = fields[..]
        && actor == mover
        && owner != mover
        && let Ok(count @ 1..) = count.parse::<u8>()
    {
        return Ok(count);
    }
    Err(wrong(format!("owes {}, which is no capture for a mill", quoted(owed))))
}
