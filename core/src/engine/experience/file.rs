//! Experience that is kept in a folder.
//!
//! A file is text. Its first line is `morris-tb experience 1`, where 1 is the version. The second
//! is `rules` and a hash of the board and rules, which also names the file. Each further line is a
//! position and its tally, and the last is `end`.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::tallies::{Experience, State, Tallies, WORST, apply, sorted};
use crate::draft::Draft;
use crate::{Error, Game, Result};

const HEADER: &str = "morris-tb experience 1";

impl Experience {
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

    /// Adds what was learned to the file, atomically. What other runs have saved is kept.
    pub fn save(&self) -> Result<()> {
        let mut state = self.state();
        let Some(path) = &self.path else { return Ok(()) };
        if state.unsaved.is_empty() {
            return Ok(());
        }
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
}

fn rule_set(game: &Game) -> String {
    let rules = game.rules();
    let [white, black] = rules.men.map(u16::from);
    let mut words = vec![white, black, rules.repetition, rules.no_progress];
    // Only where it is on, so that files from before this rule keep their name.
    if rules.endgame_no_progress != 0 {
        words.push(rules.endgame_no_progress);
    }
    let bytes: Vec<u8> = words.into_iter().flat_map(u16::to_le_bytes).collect();
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, game.identity()))
}

fn read(game: &Game, path: &Path) -> Result<Tallies> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Tallies::new()),
        result => result.map_err(Error::io(path))?,
    };
    let corrupt =
        |cause: &str| Error::corrupt(path, format!("{cause}; resetting the experience drops it"));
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
