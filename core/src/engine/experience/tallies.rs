//! A tally for each position of past games.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::game::{History, Side};
use crate::{Game, Position};

/// The lowest tally.
pub(super) const WORST: i8 = -20;
/// The most positions kept. Those latest in the game, which recur least, are dropped first.
const MOST: usize = 200_000;

pub(super) type Tallies = HashMap<Position, i8>;

/// A tally for each position of past games, shared by its images under the board's symmetries.
///
/// ```
/// use morris_tb_core::engine::Experience;
/// use morris_tb_core::game::{History, Side};
///
/// let game = morris_tb_core::Game::standard();
/// let after = |text| game.parse_move(&game.start(), text);
/// let mut history = History::new(&game, game.start());
/// history.play(after("a1")?)?;
/// let experience = Experience::new(&game);
/// experience.learn(&history, Side::Black);
/// assert_eq!(experience.tally(&game.start().play(after("g7")?)), -1);
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Experience {
    pub(super) game: Game,
    pub(super) path: Option<PathBuf>,
    pub(super) state: Mutex<State>,
}

#[derive(Debug, Default)]
pub(super) struct State {
    pub tallies: Tallies,
    /// Those that are not yet in the file.
    pub unsaved: Vec<Lesson>,
}

/// A position of a finished game.
#[derive(Debug, PartialEq)]
pub(super) struct Lesson {
    position: Position,
    /// Whether the side that moved into it won.
    won: bool,
}

impl Experience {
    /// No experience, kept in memory only.
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), path: None, state: Mutex::default() }
    }

    /// The number of positions remembered.
    pub fn positions(&self) -> usize {
        self.state().tallies.len()
    }

    /// How moving into this position has turned out: below 0 for losses, and above for a win.
    pub fn tally(&self, position: &Position) -> i8 {
        self.state().tallies.get(&self.representative(position)).copied().unwrap_or(0)
    }

    /// Remembers a game that `winner` won.
    pub fn learn(&self, history: &History, winner: Side) {
        let lesson = |position: &Position| Lesson {
            position: self.representative(position),
            won: position.side() != winner,
        };
        let mut lessons: Vec<_> = history.positions()[1..].iter().map(lesson).collect();
        lessons.sort_by_key(|lesson| order(&lesson.position));
        lessons.dedup();
        let mut state = self.state();
        apply(&mut state.tallies, &lessons);
        if self.path.is_some() {
            state.unsaved.extend(lessons);
        }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn representative(&self, position: &Position) -> Position {
        let images = self.game.board().symmetries().iter().map(|symmetry| position.image(symmetry));
        images.min_by_key(order).unwrap_or(*position)
    }
}

/// A total order, with positions early in the game first.
fn order(p: &Position) -> impl Ord + use<> {
    let men = (p.mover_hand() + p.other_hand(), p.mover_total() + p.other_total());
    (std::cmp::Reverse(men), p.mover().bits(), p.other().bits(), p.mover_hand(), p.side())
}

pub(super) fn sorted(tallies: &Tallies) -> Vec<(Position, i8)> {
    let mut entries: Vec<_> = tallies.iter().map(|(&position, &tally)| (position, tally)).collect();
    entries.sort_by_key(|(position, _)| order(position));
    entries
}

/// One loss outweighs any number of wins, so that a line is left as soon as it fails.
pub(super) fn apply(tallies: &mut Tallies, lessons: &[Lesson]) {
    for &Lesson { position, won } in lessons {
        let tally = tallies.entry(position).or_default();
        let changed = if won { *tally + 1 } else { (*tally).min(0) - 1 };
        *tally = changed.clamp(WORST, 1);
    }
    if tallies.len() > MOST {
        *tallies = sorted(tallies).into_iter().take(MOST * 3 / 4).collect();
    }
}
