//! Loading a game, and saving one beside those that a file already holds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::common::{Common, bad_input, note, read_to_update};
use crate::cli::files;
use crate::notation::{Record, Transcript};

/// The most bytes in a file of games.
const RECORD_BYTES: u64 = 16 << 20;

/// The last game in a file.
pub fn load(common: &Common, path: &Path) -> Result<Transcript> {
    let name = path.display();
    let record = common.records(&read_to_update(path, RECORD_BYTES)?)?.last();
    let record = record.ok_or_else(|| bad_input(format!("{name} holds no game")))?;
    for warning in record.warnings() {
        note(format_args!("warning: {name}, {warning}"));
    }
    match record.fault() {
        Some(fault) if record.lacks_rules() => return Err(bad_input(format!("{name}, {fault}"))),
        Some(fault) => note(format_args!("{name}: {fault}. The moves before it are kept.")),
        None => {}
    }
    Ok(record.transcript().clone())
}

/// The text of the current game, as it was last saved in each file.
#[derive(Default)]
pub struct Saves(HashMap<PathBuf, String>);

impl Saves {
    /// Adds the game to the end of a file, in place of an earlier save of it that still ends it.
    /// Gives the number of other games there.
    pub fn save(&mut self, record: &Record, path: &Path) -> Result<usize> {
        let output = files::repeatable_output(path)?;
        let old = if path.is_file() && !output.is_standard_output() {
            read_to_update(path, RECORD_BYTES)?
        } else {
            String::new()
        };
        let earlier = self.0.get(path).and_then(|earlier| old.strip_suffix(earlier));
        let others = earlier.unwrap_or(&old).trim_end();
        let own = record.to_string();
        let mut count = 0;
        if others.is_empty() {
            output.write(&own)?;
        } else {
            let text = format!("{others}\n\n{own}");
            count = games_before(record, &text).ok_or_else(|| {
                let name = path.display();
                bad_input(format!("{name} holds something other than games; choose another name"))
            })?;
            output.write(text)?;
        }
        self.0.insert(path.to_owned(), own);
        Ok(count)
    }
}

/// How many games `text` has before `record`, if one of them is sound and `load` would find it.
fn games_before(record: &Record, text: &str) -> Option<usize> {
    let history = record.history();
    let mut games = history.game().parse_records(text).ok()?;
    let found = games.pop()?.history().positions() == history.positions();
    let is_game = |game: &Record| game.fault().is_none() || game.lacks_rules();
    (found && games.iter().any(is_game)).then_some(games.len())
}
