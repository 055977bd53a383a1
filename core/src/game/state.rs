//! A position together with all that the draw rules remember of its past.

use std::collections::HashMap;

use super::{Ending, Game, History, Move, Position};

/// All that the rest of a game depends on: the position, the clock, and the positions since the last
/// placement or capture.
#[derive(Clone, Debug)]
pub struct GameState {
    game: Game,
    position: Position,
    clock: usize,
    /// How often each position has occurred, the current one included.
    seen: HashMap<Position, usize>,
    /// Those that would draw the game if they came once more.
    barred: Vec<Position>,
}

impl GameState {
    /// A position that came `clock` plies after a placement or capture, by moves that are not known.
    pub fn new(game: &Game, position: Position, clock: usize) -> Self {
        let mut state =
            Self { game: game.clone(), position, clock, seen: HashMap::new(), barred: Vec::new() };
        state.note_position();
        state
    }

    /// The board and rules.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The current position.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The plies since the last placement or capture.
    pub fn clock(&self) -> usize {
        self.clock
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: Move) {
        self.position = self.position.play(mv);
        self.clock += 1;
        if mv.is_progress() {
            self.clock = 0;
            self.seen = HashMap::new();
            self.barred.clear();
        }
        self.note_position();
    }

    /// The state after a legal move.
    #[must_use]
    pub fn after(&self, mv: Move) -> Self {
        if mv.is_progress() {
            return Self::new(&self.game, self.position.play(mv), 0);
        }
        let mut after = self.clone();
        after.play(mv);
        after
    }

    fn note_position(&mut self) {
        let count = self.seen.entry(self.position).or_default();
        *count += 1;
        if *count + 1 == usize::from(self.game.rules().repetition) {
            self.barred.push(self.position);
        }
    }

    /// How often a position has occurred since the last placement or capture.
    pub fn count(&self, position: &Position) -> usize {
        self.seen.get(position).copied().unwrap_or(0)
    }

    /// Whether the game would be drawn if this position came once more.
    pub fn bars(&self, position: &Position) -> bool {
        let repetition = usize::from(self.game.rules().repetition);
        repetition != 0 && self.count(position) + 1 >= repetition
    }

    /// The positions that it [bars](Self::bars). The current one is left out, as a shortest win never
    /// returns to it.
    pub fn barred(&self) -> impl Iterator<Item = &Position> {
        self.barred.iter().filter(|&barred| *barred != self.position)
    }

    /// Whether neither a move limit nor an earlier position has a say in the value.
    pub fn is_free(&self) -> bool {
        self.game.rules().move_limits().is_none() && self.barred().next().is_none()
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        self.game.ending(&self.position, self.count(&self.position), self.clock)
    }

    /// The legal moves. A game that has ended has none.
    pub fn moves(&self) -> Vec<Move> {
        if self.ending().is_some() { Vec::new() } else { self.game.moves(&self.position) }
    }
}

impl History {
    /// The state of its current position.
    pub fn state(&self) -> GameState {
        let quiet = self.quiet_plies();
        let first = self.moves().len() - quiet;
        let mut state = GameState::new(self.game(), self.positions()[first], self.clock() - quiet);
        for &mv in &self.moves()[first..] {
            state.play(mv);
        }
        state
    }
}
