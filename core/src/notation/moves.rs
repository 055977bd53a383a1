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
        self.read_move(position, &text.trim().to_ascii_lowercase())
            .map_err(|reason| Error::input(format!("illegal move {}: {reason}", quoted(text))))
    }

    fn read_move(&self, position: &Position, text: &str) -> Result<Move, String> {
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
        match (self.captures_owed(position, from, to), taken.len()) {
            (owed, given) if owed == given => {}
            (0, _) if position.other().is_empty() => return Err("there is no man to take".into()),
            (0, _) => return Err("it closes no mill, so it cannot capture".into()),
            (1, _) => return Err("it closes a mill, so it must capture one man".into()),
            (owed, _) => {
                return Err(format!("it closes {owed} mills, so it must capture {owed} men"));
            }
        }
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
        Ok(Move::new(from, to, position.other() - victims))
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
        let (side, name) = (position.side(), |point| self.board().name(point));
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
