//! What the engine remembers of won and lost games.
//!
//! A file is text. Its first line is `morris-tb experience 1`, where 1 is the version. The second
//! is `rules` and a hash of the board and rules, which also names the file. Each further line is a
//! position and its tally, and the last is `end`.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::draft::Draft;
use crate::game::{History, Side};
use crate::{Error, Game, Position, Result};

const HEADER: &str = "morris-tb experience 1";
/// The lowest tally.
const WORST: i8 = -20;
/// The most positions kept. Those latest in the game, which recur least, are dropped first.
const MOST: usize = 200_000;

type Tallies = HashMap<Position, i8>;

/// A tally for each position of past games, shared by its images under the board's symmetries.
///
/// ```
/// use morris_tb::engine::Experience;
/// use morris_tb::game::{History, Side};
///
/// let game = morris_tb::Game::standard();
/// let after = |text| game.parse_move(&game.start(), text);
/// let mut history = History::new(&game, game.start());
/// history.play(after("a1")?)?;
/// let experience = Experience::new(&game);
/// experience.learn(&history, Side::Black);
/// assert_eq!(experience.tally(&game.start().play(after("g7")?)), -1);
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Debug)]
pub struct Experience {
    game: Game,
    path: Option<PathBuf>,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    tallies: Tallies,
    /// Lessons not yet in the file: a position, and whether the side that moved into it won.
    unsaved: Vec<(Position, bool)>,
}

impl Experience {
    /// No experience, kept in memory only.
    pub fn new(game: &Game) -> Self {
        Self { game: game.clone(), path: None, state: Mutex::default() }
    }

    /// The experience of these rules that is kept in a folder, which need not exist yet.
    pub fn open(game: &Game, folder: impl AsRef<Path>) -> Result<Self> {
        let path = Self::file(game, folder);
        let state = Mutex::new(State { tallies: read(game, &path)?, unsaved: Vec::new() });
        Ok(Self { game: game.clone(), path: Some(path), state })
    }

    /// The file in which a folder keeps the experience of these rules.
    pub fn file(game: &Game, folder: impl AsRef<Path>) -> PathBuf {
        folder.as_ref().join(format!("{}.experience", rule_set(game)))
    }

    /// Deletes what a folder keeps for these rules, even if it is damaged.
    pub fn reset(game: &Game, folder: impl AsRef<Path>) -> Result<()> {
        let path = Self::file(game, folder);
        match fs::remove_file(&path) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::io(&path)(error)),
            _ => Ok(()),
        }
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
        let lesson =
            |position: &Position| (self.representative(position), position.side() != winner);
        let mut lessons: Vec<_> = history.positions()[1..].iter().map(lesson).collect();
        lessons.sort_by_key(|(position, _)| order(position));
        lessons.dedup();
        let mut state = self.state();
        apply(&mut state.tallies, &lessons);
        if self.path.is_some() {
            state.unsaved.extend(lessons);
        }
    }

    /// Adds what was learned to the file, atomically. What other runs have saved is kept.
    pub fn save(&self) -> Result<()> {
        let mut state = self.state();
        let Some(path) = self.path.as_ref().filter(|_| !state.unsaved.is_empty()) else {
            return Ok(());
        };
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder).map_err(Error::io(folder))?;
        let lock_path = path.with_extension("lock");
        let lock = File::create(&lock_path).map_err(Error::io(&lock_path))?;
        lock.lock().map_err(Error::io(&lock_path))?;
        let mut tallies = read(&self.game, path)?;
        apply(&mut tallies, &state.unsaved);
        let mut text = format!("{HEADER}\nrules {}\n", rule_set(&self.game));
        for (position, tally) in sorted(&tallies) {
            text += &format!("{} {tally}\n", self.game.format_position(&position));
        }
        text += "end\n";
        Draft::replace(path, text.as_bytes()).map_err(Error::io(path))?;
        *state = State { tallies, unsaved: Vec::new() };
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn representative(&self, position: &Position) -> Position {
        let images = self.game.board().symmetries().iter().map(|symmetry| position.image(symmetry));
        images.min_by_key(order).unwrap_or(*position)
    }
}

fn rule_set(game: &Game) -> String {
    let rules = game.rules();
    let [white, black] = rules.men.map(u16::from);
    let bytes = [white, black, rules.repetition, rules.no_progress].map(u16::to_le_bytes);
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64_with_seed(bytes.as_flattened(), game.identity()))
}

/// A total order, with positions early in the game first.
fn order(p: &Position) -> impl Ord + use<> {
    let men = (p.mover_hand() + p.other_hand(), p.mover_total() + p.other_total());
    (std::cmp::Reverse(men), p.mover().bits(), p.other().bits(), p.mover_hand(), p.side())
}

fn sorted(tallies: &Tallies) -> Vec<(Position, i8)> {
    let mut entries: Vec<_> = tallies.iter().map(|(&position, &tally)| (position, tally)).collect();
    entries.sort_by_cached_key(|(position, _)| order(position));
    entries
}

/// One loss outweighs any number of wins, so that a line is left as soon as it fails.
fn apply(tallies: &mut Tallies, lessons: &[(Position, bool)]) {
    for &(position, won) in lessons {
        let tally = tallies.entry(position).or_default();
        *tally = if won { *tally + 1 } else { (*tally).min(0) - 1 }.clamp(WORST, 1);
    }
    if tallies.len() > MOST {
        *tallies = sorted(tallies).into_iter().take(MOST * 3 / 4).collect();
    }
}

fn read(game: &Game, path: &Path) -> Result<Tallies> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Tallies::new()),
        result => result.map_err(Error::io(path))?,
    };
    let corrupt = |cause: &str| {
        Error::corrupt(path, format!("{cause}; `morris experience --reset` drops it"))
    };
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text.lines();
    if lines.next() != Some(HEADER) {
        return Err(corrupt("it is not an experience file of version 1"));
    }
    if lines.next() != Some(&format!("rules {}", rule_set(game))) {
        return Err(corrupt("it is the experience of other rules"));
    }
    if lines.next_back() != Some("end") {
        return Err(corrupt("it is cut short"));
    }
    let entry = |line: &str| {
        let (position, tally) = line.rsplit_once(' ')?;
        let tally = tally.parse().ok().filter(|tally| (WORST..=1).contains(tally))?;
        Some((game.parse_position(position).ok()?, tally))
    };
    let damaged = |number| corrupt(&format!("line {number} is damaged"));
    lines.zip(3..).map(|(line, number)| entry(line).ok_or_else(|| damaged(number))).collect()
}
