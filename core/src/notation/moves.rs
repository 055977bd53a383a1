//! Moves as text: `d6`, `d2-d3`, `d6xf4xg7`, and `xd6` for a removal from a full board.

use crate::game::{Ban, Game, Move, Point, PointSet, Position};
use crate::words::quoted;
use crate::{Error, Result};

/// The legal beginning of a move: its path, with none, some or all of its captures.
pub(super) struct MoveStart {
    pub begun: Move,
    /// The captures that it still owes.
    pub owed: usize,
}

impl Game {
    /// Reads a legal move, in any letter case. An error says why the move is illegal.
    ///
    /// ```
    /// let game = morris_tb_core::Game::standard();
    /// let mv = game.parse_move(&game.start(), "D6")?;
    /// assert_eq!(game.format_move(&game.start(), mv), "d6");
    /// assert!(game.parse_move(&game.start(), "d6xf4").is_err());
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    pub fn parse_move(&self, position: &Position, text: &str) -> Result<Move> {
        let MoveStart { begun, owed } = self
            .read_move_start(position, &text.trim().to_ascii_lowercase())
            .map_err(|reason| illegal(text, &reason))?;
        if owed > 0 {
            return Err(illegal(text, &must_capture(begun.captures().len() + owed)));
        }
        Ok(begun)
    }

    /// The legal moves that begin with this text: a placement or slide, with none, some or all of
    /// its captures. An empty text begins every move.
    ///
    /// ```
    /// let game = morris_tb_core::Game::standard();
    /// let position = game.parse_position("WW./BB./.../....../.../.../... w 7 7")?;
    /// assert_eq!(game.moves_beginning(&position, "g7").len(), 2);
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    pub fn moves_beginning(&self, position: &Position, text: &str) -> Vec<Move> {
        if text.is_empty() {
            return self.moves(position);
        }
        let Ok(MoveStart { begun, .. }) =
            self.read_move_start(position, &text.to_ascii_lowercase())
        else {
            return Vec::new();
        };
        let taken = begun.captures();
        let mut moves = self.moves(position);
        moves.retain(|mv| {
            (mv.from(), mv.to()) == (begun.from(), begun.to())
                && mv.captures().contains(taken)
                && self.capture_order(position.other() - taken, mv.captures() - taken).is_some()
        });
        moves
    }

    /// Reads the legal beginning of a move, in lower case. The error says why it is illegal.
    pub(super) fn read_move_start(
        &self,
        position: &Position,
        text: &str,
    ) -> Result<MoveStart, String> {
        let point = |name: &str| {
            self.board()
                .point(name.trim())
                .ok_or_else(|| format!("there is no point {}", quoted(name)))
        };
        let mut parts = text.split('x');
        let path = parts.next().unwrap_or_default();
        if self.must_remove(position) {
            let (Some(name), "", None) = (parts.next(), path, parts.next()) else {
                let side = position.side();
                return Err(format!(
                    "the board is full, so {side}'s turn is to take a man, as in xd6"
                ));
            };
            let man = point(name)?;
            self.check_capture(position.other(), man)?;
            return Ok(MoveStart { begun: Move::removal(man), owed: 0 });
        }
        let (from, to) = match path.split_once('-') {
            Some((from, to)) => (Some(point(from)?), point(to)?),
            None => (None, point(path)?),
        };
        self.check_path(position, from, to)?;
        let taken = parts.map(point).collect::<Result<Vec<_>, _>>()?;
        let due = self.captures_owed(position, from, to);
        let Some(owed) = due.checked_sub(taken.len()) else {
            return Err(match due {
                0 if self.is_capture(position, from, to) => {
                    "it captures from the hand, which is not written".into()
                }
                0 if position.other().is_empty() => "there is no man to take".into(),
                0 => "it closes no mill, so it cannot capture".into(),
                _ => must_capture(due),
            });
        };
        let mut victims = position.other();
        for man in taken {
            self.check_capture(victims, man)?;
            victims ^= man;
        }
        let begun = self.completed(position, Move::new(from, to, position.other() - victims));
        Ok(MoveStart { begun, owed })
    }

    /// Says why this one of `victims` cannot be taken, if it cannot.
    fn check_capture(&self, victims: PointSet, man: Point) -> Result<(), String> {
        let name = self.board().name(man);
        if !victims.contains(man) {
            return Err(format!("{name} holds no opposing man"));
        }
        if !self.capturable(victims).contains(man) {
            return Err(format!("the man on {name} is safe in a mill"));
        }
        Ok(())
    }

    /// Says why the move of a ban is illegal.
    pub(crate) fn ban_reason(&self, ban: Ban) -> String {
        let from = self.board().name(ban.from);
        let to = self.board().name(ban.to);
        format!(
            "the man on {from} has just come from {to} to close a mill, so the swing ban bars it \
             from going straight back to close another"
        )
    }

    /// Says why the mover cannot bring a man from `from` to `to`, if it cannot.
    fn check_path(
        &self,
        position: &Position,
        from: Option<Point>,
        to: Point,
    ) -> Result<(), String> {
        let mut reach = None;
        self.for_each_origin(position, |origin, targets| {
            if origin == from {
                reach = Some(targets);
            }
        });
        if reach.is_some_and(|targets| targets.contains(to)) {
            return Ok(());
        }
        if let Some(ban) = position.mover_ban().filter(|ban| (Some(ban.from), ban.to) == (from, to))
        {
            return Err(self.ban_reason(ban));
        }
        if self.final_outcome(position).is_some() {
            return Err("the game is over".into());
        }
        let side = position.side();
        let name = |point| self.board().name(point);
        Err(match from {
            None if reach.is_none() => format!("{side} has no men in hand"),
            Some(from) if !position.mover().contains(from) => {
                format!("{side} has no man on {}", name(from))
            }
            Some(_) if reach.is_none() => format!("{side} must place a man"),
            Some(from) if !position.occupied().contains(to) => {
                format!("{} is not next to {}", name(to), name(from))
            }
            _ => format!("{} is occupied", name(to)),
        })
    }

    /// Writes a move of `position`, with its captures in an order that is legal there.
    pub fn format_move(&self, position: &Position, mv: Move) -> String {
        let name = |point| self.board().name(point);
        let mut text = String::new();
        if let Some(from) = mv.from() {
            text.push_str(name(from));
            text.push('-');
        }
        text.extend(mv.to().map(name));
        let order = self.capture_order(position.other(), mv.captures());
        for man in order.unwrap_or_else(|| mv.captures().collect()) {
            text.push('x');
            text.push_str(name(man));
        }
        text
    }

    /// Writes moves that are played one after another from `position`.
    pub fn format_line(&self, position: &Position, moves: &[Move]) -> Vec<String> {
        let mut position = *position;
        let mut texts = Vec::with_capacity(moves.len());
        for &mv in moves {
            texts.push(self.format_move(&position, mv));
            position = position.play(mv);
        }
        texts
    }

    /// An order in which `taken` can be captured from `victims`, if there is one.
    pub(crate) fn capture_order(&self, victims: PointSet, taken: PointSet) -> Option<Vec<Point>> {
        if taken.is_empty() {
            return Some(Vec::new());
        }
        (self.capturable(victims) & taken).find_map(|first| {
            let mut order = self.capture_order(victims - first, taken - first)?;
            order.insert(0, first);
            Some(order)
        })
    }
}

pub(super) fn illegal(text: &str, reason: &str) -> Error {
    Error::input(format!("illegal move {}: {reason}", quoted(text)))
}

fn must_capture(men: usize) -> String {
    match men {
        1 => "it closes a mill, so it must capture one man".into(),
        _ => format!("it closes {men} mills, so it must capture {men} men"),
    }
}
