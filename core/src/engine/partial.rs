//! Moves whose captures are still to be chosen.

use crate::game::{Game, Move, PointSet, Position};

impl Game {
    /// The legal moves that begin with this text: a placement or slide, with none, some or all of
    /// its captures. People and protocols give a capture as a step of its own. An empty text
    /// begins every move.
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
        let text = text.to_ascii_lowercase();
        let mut parts = text.split('x').map(str::trim);
        let (path, mut victims) = (parts.next().unwrap_or_default(), position.other());
        for name in parts {
            match self.board().point(name) {
                Some(man) if self.capturable(victims).contains(man) => victims ^= man,
                _ => return Vec::new(),
            }
        }
        let (taken, mut moves) = (position.other() - victims, self.moves(position));
        moves.retain(|mv| {
            self.format_move(position, Move::new(mv.from(), mv.to(), PointSet::EMPTY)) == path
                && mv.captures().contains(taken)
                && self.capture_order(victims, mv.captures() - taken).is_some()
        });
        moves
    }
}
