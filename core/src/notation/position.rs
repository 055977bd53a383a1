//! Positions as text: `BOARD SIDE WHITE_HAND BLACK_HAND`, and then any bans, as in `ban:d6-d7`.

use crate::game::{Ban, Game, Point, PointSet, Position, Setup, Side};
use crate::words::{counted, is_blank, quoted};
use crate::{Error, Result};

const BAN: &str = "ban:";

/// Whether a field is meant as a ban, right or wrong.
pub(super) fn is_ban(field: &str) -> bool {
    field.get(..BAN.len()).is_some_and(|start| start.eq_ignore_ascii_case(BAN))
}

impl Game {
    /// The position with the ban that a field gives.
    pub(super) fn read_ban(&self, position: Position, field: &str) -> Result<Position> {
        let wrong =
            || Error::input(format!("a ban is written as ban:d6-d7, not {}", quoted(field)));
        let path = field.get(BAN.len()..).filter(|_| is_ban(field));
        let (from, to) = path.and_then(|path| path.split_once('-')).ok_or_else(wrong)?;
        let point = |name| self.board().point(name).ok_or_else(wrong);
        self.with_ban(position, Ban { from: point(from)?, to: point(to)? })
    }

    /// Writes the move that a ban bars.
    pub fn format_ban(&self, ban: Ban) -> String {
        format!("{}-{}", self.board().name(ban.from), self.board().name(ban.to))
    }

    pub(super) fn read_position(
        &self,
        board: &str,
        side: &str,
        hands: [&str; 2],
    ) -> Result<Position> {
        let men = self.read_board(board, *b"WB.")?;
        let side = read_side(side)?;
        let hands = [read_hand(hands[0])?, read_hand(hands[1])?];
        self.position(Setup { men, hands, side })
    }

    /// Reads two sides' men from a board that has one mark for each point, in reading order.
    /// `marks` are those of the first side, of the second, and of an empty point.
    pub(super) fn read_board(&self, board: &str, marks: [u8; 3]) -> Result<[PointSet; 2]> {
        // No branch depends on a mark: in a batch of positions it could not be predicted.
        let mut bits = [0u32; 2];
        let mut found = 0u32;
        let mut strange = false;
        let mut stray_slash = None;
        for mark in board.bytes() {
            if mark == b'/' {
                if !self.is_row_end(found as usize) {
                    stray_slash.get_or_insert(found);
                }
                continue;
            }
            let equals = marks.map(|wanted| mark.to_ascii_uppercase() == wanted);
            bits = [0, 1].map(|side| bits[side] | u32::from(equals[side]).wrapping_shl(found));
            strange |= !(equals[0] | equals[1] | equals[2]);
            found = found.saturating_add(1);
        }
        let known = |mark: &char| {
            *mark == '/' || marks.map(char::from).contains(&mark.to_ascii_uppercase())
        };
        if strange && let Some(mark) = board.chars().find(|mark| !known(mark)) {
            let [first, second, empty] = marks.map(char::from);
            return Err(Error::input(format!(
                "a point is {first}, {second} or {empty:?}, not {mark:?}"
            )));
        }
        let wanted = self.board().size();
        if found as usize != wanted {
            return Err(Error::input(format!(
                "the board {} has the wrong length: {found} points, where {} has {wanted}",
                quoted(board),
                self.name()
            )));
        }
        if let Some(points) = stray_slash {
            let start = self.format_position(&self.start());
            return Err(Error::input(format!(
                "the board {} has a / after {}, where no row ends; points go row by row from the \
                 top, not ring by ring, as in {start:?}",
                quoted(board),
                counted(points, "point")
            )));
        }
        Ok(bits.map(PointSet::from_bits))
    }

    /// Whether a row of the board ends after so many points in reading order.
    fn is_row_end(&self, points: usize) -> bool {
        let board = self.board();
        let height = |index| Point::new(index).map(|point| board.coordinates(point).1);
        points >= board.size() || (points > 0 && height(points - 1) != height(points))
    }

    /// Writes a position, with a `/` between the board's rows.
    pub fn format_position(&self, position: &Position) -> String {
        let mut text = String::new();
        for (index, point) in self.board().points().enumerate() {
            if self.is_row_end(index) {
                text.push('/');
            }
            text.push(mark(position, point));
        }
        let side = if position.side() == Side::White { 'w' } else { 'b' };
        text += &format!(" {side} {} {}", position.hand(Side::White), position.hand(Side::Black));
        for ban in [Side::White, Side::Black].into_iter().filter_map(|side| position.ban(side)) {
            text += &format!(" {BAN}{}", self.format_ban(ban));
        }
        text
    }
}

/// Spreadsheets put commas or semicolons between fields, and quotes around them. Links use `_`.
pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| is_blank(c) || matches!(c, ',' | ';' | '"' | '_'))
        .filter(|field| !field.is_empty())
}

pub(super) fn read_side(text: &str) -> Result<Side> {
    match text {
        "w" | "W" => Ok(Side::White),
        "b" | "B" => Ok(Side::Black),
        _ => Err(Error::input(format!("the side to move is w or b, not {}", quoted(text)))),
    }
}

pub(super) fn read_hand(text: &str) -> Result<u8> {
    text.parse()
        .map_err(|_| Error::input(format!("{} is not a number of men in hand", quoted(text))))
}

pub(super) fn mark(position: &Position, point: Point) -> char {
    if position.men(Side::White).contains(point) {
        'W'
    } else if position.men(Side::Black).contains(point) {
        'B'
    } else {
        '.'
    }
}
