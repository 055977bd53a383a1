//! What the draw rules make of a game's past.

use std::collections::HashMap;

use crate::game::History;
use crate::{Game, Move, Position, Value};

/// The part of a game that the draw rules look at.
pub struct Past {
    /// How often each position has occurred since the last placement or capture.
    seen: HashMap<Position, u16>,
    /// The count at which a position would draw if it came again.
    fatal: Option<u16>,
    /// The quiet ply from now that would draw.
    pub plies_left: usize,
    /// No move limit can draw a game that ends within so many plies, whatever is captured.
    safe_plies: usize,
}

impl Past {
    pub fn new(history: &History) -> Self {
        let (rules, quiet, mut seen) =
            (history.game().rules(), history.quiet_plies(), HashMap::new());
        for &position in history.positions().iter().rev().take(quiet + 1) {
            let count: &mut u16 = seen.entry(position).or_default();
            *count = count.saturating_add(1);
        }
        let plies_left = match rules.move_limit(history.position().on_board()) {
            None => usize::MAX,
            Some(limit) => limit.saturating_sub(history.clock()).max(1),
        };
        let safe_plies =
            rules.move_limits().map_or(plies_left, |[_, least]| plies_left.min(least.into()));
        Self { seen, fatal: rules.repetition.checked_sub(1), plies_left, safe_plies }
    }

    pub fn count(&self, position: &Position) -> u16 {
        self.seen.get(position).copied().unwrap_or(0)
    }

    /// Whether the game would be drawn if this position came once more.
    pub fn bars(&self, position: &Position) -> bool {
        self.fatal.is_some_and(|fatal| self.count(position) >= fatal)
    }

    pub fn barred(&self) -> impl Iterator<Item = &Position> {
        self.seen.keys().filter(|position| self.bars(position))
    }

    /// Whether a win or loss of this distance comes before any move limit can.
    pub fn outruns_limit(&self, value: Value) -> bool {
        value.plies().map_or(usize::MAX, usize::from) <= self.safe_plies
    }

    /// Whether the draw rules end the game with this move.
    pub fn ends(&self, game: &Game, position: &Position, mv: Move) -> bool {
        let after = position.play(mv);
        !mv.is_progress()
            && (self.plies_left == 1 || self.bars(&after))
            && game.verdict(&after).is_none()
    }
}
