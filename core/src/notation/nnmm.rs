//! The notation of the NNMM datasets (Chesani, Galassi, Lippi and Mello, 2018).
//!
//! A state is `M` (mover), `E` (enemy) or `O` for each point in reading order, then four digits:
//! the mover's and the enemy's men in hand, and their men on the board. It has no colours.

use crate::game::{Game, Move, Point, PointSet, Position};
use crate::words::quoted;
use crate::{Error, Result, Subspace};

/// Whether a word is meant as a state, right or wrong.
pub(super) fn is_state(word: &str) -> bool {
    word.len() > 8 && word.bytes().take(8).all(|mark| b"MEO".contains(&mark.to_ascii_uppercase()))
}

impl Game {
    /// Reads an NNMM state. The mover is White, unless the men in hand show Black's turn.
    ///
    /// ```
    /// let game = morris_tb_core::Game::standard();
    /// let position = game.parse_nnmm("OOOOMOOOOOOOOEOOOOOOOOOO8811")?;
    /// let mv = game.parse_nnmm_move(&position, "d2")?;
    /// assert_eq!(game.format_nnmm(&position.play(mv))?, "OOOOEOOOOOOOOMOOOOOEOOOO8712");
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    pub fn parse_nnmm(&self, state: &str) -> Result<Position> {
        let state = state.trim();
        let wrong = |reason: &str| Error::input(format!("the state {} {reason}", quoted(state)));
        let board = state.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = <[u8; 4]>::try_from(&state.as_bytes()[board.len()..])
            .map_err(|_| wrong("does not end in four digits"))?;
        let [mover_hand, other_hand, mover, other] = digits.map(|digit| digit - b'0');
        let men = self.read_board(board, *b"MEO")?;
        if men.map(PointSet::len) != [mover, other].map(usize::from) {
            return Err(wrong("counts other numbers of men than its board has"));
        }
        let position = Subspace::new(mover, other, mover_hand, other_hand).position(self, men);
        self.position(position.setup())
    }

    /// The state of a line that may go on with `-` and a move.
    pub(super) fn read_nnmm_line(&self, line: &str) -> Result<Position> {
        let Some((state, mv)) = line.split_once('-') else {
            return self.parse_nnmm(line);
        };
        let position = self.parse_nnmm(state)?;
        self.parse_nnmm_move(&position, mv)?;
        Ok(position)
    }

    /// Writes an NNMM state, which cannot count more than nine men in one place, or hold a ban.
    pub fn format_nnmm(&self, position: &Position) -> Result<String> {
        if position.has_ban() {
            return Err(Error::input("an NNMM state has no place for a ban"));
        }
        let mark = |point: Point| {
            if position.mover().contains(point) {
                'M'
            } else if position.other().contains(point) {
                'E'
            } else {
                'O'
            }
        };
        let mut state = String::with_capacity(self.board().size() + 4);
        state.extend(self.board().points().map(mark));
        let Subspace { mover, other, mover_hand, other_hand } = Subspace::of(position);
        for count in [mover_hand, other_hand, mover, other] {
            let too_many = || Error::input(format!("an NNMM state counts to 9 men, not {count}"));
            state.push(char::from_digit(count.into(), 10).ok_or_else(too_many)?);
        }
        Ok(state)
    }

    /// Reads an NNMM move: from, to and capture run together, with no from for a placement.
    ///
    /// The move may be illegal, as some in the published data are. [`Game::moves`] tells.
    pub fn parse_nnmm_move(&self, position: &Position, text: &str) -> Result<Move> {
        let wrong = || Error::input(format!("{} is not an NNMM move here", quoted(text)));
        let mut rest = text.trim();
        let mut points = Vec::new();
        while !rest.is_empty() {
            let digits = rest.bytes().skip(1).take_while(u8::is_ascii_digit).count();
            let (name, tail) = rest.split_at_checked(1 + digits).ok_or_else(wrong)?;
            points.push(self.board().point(name).ok_or_else(wrong)?);
            rest = tail;
        }
        if let [man] = points[..]
            && self.must_remove(position)
        {
            return Ok(Move::removal(man));
        }
        let begins_on_own_man =
            points.first().is_some_and(|&first| position.mover().contains(first));
        let has_from = position.mover_hand() == 0 || (self.rules().lasker && begins_on_own_man);
        let mut points = points.into_iter();
        let from = if has_from { points.next() } else { None };
        let to = points.next().ok_or_else(wrong)?;
        if points.len() > 1 && !self.rules().multiple_mills {
            return Err(wrong());
        }
        Ok(self.completed(position, Move::new(from, to, points.collect())))
    }

    /// Writes an NNMM move.
    pub fn format_nnmm_move(&self, mv: Move) -> String {
        let points = mv.from().into_iter().chain(mv.to()).chain(mv.captures());
        points.map(|point| self.board().name(point)).collect()
    }
}
