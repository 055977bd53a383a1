//! Moves as text: `d6`, `d2-d3`, `d6xf4xg7`.

use super::quoted;
use crate::game::{Game, Move, Point, PointSet, Position};
use crate::{Error, Result};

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
        match self.read_part(position, &text.trim().to_ascii_lowercase()) {
            Ok((mv, 0)) => Ok(mv),
            Ok((begun, owed)) => Err(illegal(text, &must_capture(begun.captures().len() + owed))),
            Err(reason) => Err(illegal(text, &reason)),
        }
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
        let Ok((begun, _)) = self.read_part(position, &text.to_ascii_lowercase()) else {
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

    /// Reads the legal beginning of a move, in lower case, and counts the captures still owed.
    pub(super) fn read_part(
        &self,
        position: &Position,
        text: &str,
    ) -> Result<(Move, usize), String> {
        let point = |name: &str| {
            self.board()
                .point(name.trim())
                .ok_or_else(|| format!("there is no point {}", quoted(name)))
        };
        let mut parts = text.split('x');
        let path = parts.next().unwrap_or_default();
        let (from, to) = match path.split_once('-') {
            Some((from, to)) => (Some(point(from)?), point(to)?),
            None => (None, point(path)?),
        };
        self.check_path(position, from, to)?;
        let taken = parts.map(point).collect::<Result<Vec<_>, _>>()?;
        let owed = match self.captures_owed(position, from, to) {
            all if all >= taken.len() => all - taken.len(),
            0 if position.other().is_empty() => return Err("there is no man to take".into()),
            0 => return Err("it closes no mill, so it cannot capture".into()),
            all => return Err(must_capture(all)),
        };
        let mut victims = position.other();
        for man in taken {
            let name = self.board().name(man);
            if !victims.contains(man) {
                return Err(format!("{name} holds no opposing man"));
            }
            if !self.capturable(victims).contains(man) {
                return Err(format!("the man on {name} is safe in a mill"));
            }
            victims ^= man;
        }
        Ok((Move::new(from, to, position.other() - victims), owed))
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
        let side = position.side();
        let name = |point| self.board().name(point);
        Err(match (from, reach) {
            (_, Some(targets)) if targets.contains(to) => return Ok(()),
            _ if self.verdict(position).is_some() => "the game is over".into(),
            (None, None) => format!("{side} has no men in hand"),
            (Some(from), _) if !position.mover().contains(from) => {
                format!("{side} has no man on {}", name(from))
            }
            (Some(_), None) => format!("{side} must place a man"),
            (Some(from), _) if !position.occupied().contains(to) => {
                format!("{} is not next to {}", name(to), name(from))
            }
            _ => format!("{} is occupied", name(to)),
        })
    }

    /// Writes a move of `position`, with its captures in an order that is legal there.
    pub fn format_move(&self, position: &Position, mv: Move) -> String {
        let name = |point| self.board().name(point);
        let mut text = mv.from().map_or_else(String::new, |from| format!("{}-", name(from)));
        text.push_str(name(mv.to()));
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
        let write = |&mv| {
            let text = self.format_move(&position, mv);
            position = position.play(mv);
            text
        };
        moves.iter().map(write).collect()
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
