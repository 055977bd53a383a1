//! Sanmill's FEN: `BOARD SIDE PHASE ACTION`, each side's men on the board and in hand, captures
//! owed, and then fields about the game's past, which a position does not need.

use super::position::{read_hand, read_side};
use super::quoted;
use crate::game::{Game, Point, PointSet, Position, Setup, Side};
use crate::{Error, Result};

/// The points of the three squares, in reading order.
const NAMES: [&str; 24] = [
    "a7", "d7", "g7", "b6", "d6", "f6", "c5", "d5", "e5", "a4", "b4", "c4", "e4", "f4", "g4", "c3",
    "d3", "e3", "b2", "d2", "f2", "a1", "d1", "g1",
];

/// A FEN's order, as places in `NAMES`: the rings from the inside, each clockwise from its top.
const RINGS: [usize; 24] =
    [7, 8, 12, 17, 16, 15, 11, 6, 4, 5, 13, 20, 19, 18, 10, 3, 1, 2, 14, 23, 22, 21, 9, 0];

/// Whether a field is a FEN's board, and not one in another notation.
pub(super) fn is_board(field: &str) -> bool {
    field.starts_with(['*', '@', 'O', 'o', 'X', 'x']) && field.contains('/')
}

impl Game {
    /// Whether the points are those of the three squares, as other programs' notations assume.
    fn has_standard_points(&self) -> bool {
        self.board().points().map(|point| self.board().name(point)).eq(NAMES)
    }

    /// Writes Sanmill's FEN, as of a game with no past. `None` unless the board has the 24 points
    /// of the three squares.
    pub fn format_fen(&self, position: &Position) -> Option<String> {
        let Setup { men: [white, black], hands, side } = position.setup();
        let mark = |&place: &usize| match PointSet::from(Point::new(place)) {
            point if white.contains(point) => 'O',
            point if black.contains(point) => '@',
            _ => '*',
        };
        let rings: Vec<String> = RINGS.chunks(8).map(|r| r.iter().map(mark).collect()).collect();
        let side = if side == Side::White { 'w' } else { 'b' };
        let phase = if position.mover_hand() > 0 { "p p" } else { "m s" };
        let counts = format!("{} {} {} {}", white.len(), hands[0], black.len(), hands[1]);
        self.has_standard_points().then(|| {
            format!("{} {side} {phase} {counts} 0 0 -1 -1 -1 -1 0 0 1 ids:nodes", rings.join("/"))
        })
    }

    pub(super) fn read_fen(&self, fields: &[&str]) -> Result<Position> {
        let wrong = |reason: String| Err(Error::input(format!("the FEN {reason}")));
        let &[board, side, _, action, white, white_hand, black, black_hand, ref rest @ ..] = fields
        else {
            return wrong(format!("has {} fields, and needs at least 8", fields.len()));
        };
        if !self.has_standard_points() {
            return wrong(format!("is for the board of three squares, not for {}", self.name()));
        }
        if !board.split('/').map(str::len).eq([8; 3]) {
            return wrong(format!("has the board {}, not three rings of 8 points", quoted(board)));
        }
        let mut men = [PointSet::EMPTY; 2];
        for (mark, place) in board.chars().filter(|&mark| mark != '/').zip(RINGS) {
            match mark {
                'O' | 'o' => men[0] |= Point::new(place),
                '@' => men[1] |= Point::new(place),
                '*' | 'X' | 'x' => {}
                _ => return wrong(format!("has the point {mark:?}, not O, @, * or X")),
            }
        }
        for ((name, count), men) in [("White", white), ("Black", black)].into_iter().zip(men) {
            if count.parse() != Ok(men.len()) {
                let (count, found) = (quoted(count), men.len());
                return wrong(format!("counts {count} men for {name}, but its board has {found}"));
            }
        }
        // The oldest form, of 11 fields, has one count of captures owed; later ones have two.
        let mut owed = rest.iter().take(if fields.len() < 12 { 1 } else { 2 });
        if action.eq_ignore_ascii_case("r") || owed.any(|&count| count != "0") {
            return wrong("is from the middle of a turn; make the capture that is owed".into());
        }
        let hands = [read_hand(white_hand)?, read_hand(black_hand)?];
        self.position(Setup { men, hands, side: read_side(side)? })
    }
}
