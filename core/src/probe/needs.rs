//! Which tables a position's value comes from.

use std::collections::BTreeSet;
use std::path::Path;

use super::Tables;
use crate::game::{Game, Position, Subspace};
use crate::table::{Detail, Label, derivable};
use crate::{Error, Result};

impl Tables {
    /// The names, in a [`Source`](crate::table::source::Source), of all the files that a probe of this
    /// position may read at this detail. It reads nothing itself.
    ///
    /// To rank the moves, ask also for the position after each of them.
    pub fn files_needed(&self, position: &Position, detail: Detail) -> Vec<String> {
        let name =
            |subspace, file| Label::new(&self.index, subspace, file).name_in(self.rule_set());
        let subspaces = self.subspaces_needed(position).into_iter();
        subspaces
            .flat_map(|subspace| detail.files().map(move |file| name(subspace, file)))
            .collect()
    }

    /// The first table whose absence leaves a position's outcome unknown. For a position of a
    /// derived table, that may be one that its moves lead to.
    pub fn missing_table(&self, position: &Position) -> Result<Option<Subspace>> {
        if self.read_outcome(position)?.is_none() {
            for subspace in self.subspaces_needed(position) {
                if self.open.get(&self.index, subspace)?.is_none() {
                    return Ok(Some(subspace));
                }
            }
        }
        Ok(None)
    }

    /// The error for work that cannot go on without the outcomes of these positions.
    #[doc(hidden)]
    pub fn missing(&self, who: &str, positions: impl IntoIterator<Item = Position>) -> Error {
        let missing = positions.into_iter().find_map(|p| self.missing_table(&p).transpose());
        let command = self.build_command(self.game());
        Error::Missing(match missing {
            Some(Ok(subspace)) => format!("{who} needs the table {subspace}; `{command}` makes it"),
            Some(Err(error)) => return error,
            None if self.game().rules().move_limits().is_some() => {
                format!("{who} needs the tables of the move limit; `{command}` makes them")
            }
            None => format!("{who} needs more tables; `{command}` makes them"),
        })
    }

    /// `morris build`, with the options that put the tables of `game` into the folder of these.
    #[doc(hidden)]
    pub fn build_command(&self, game: &Game) -> String {
        let root = if self.is_usual_folder { None } else { self.folder().and_then(Path::parent) };
        build_command(game, &[], root)
    }

    /// The position's own subspace, and then the others that its probe reads.
    fn subspaces_needed(&self, position: &Position) -> Vec<Subspace> {
        let own = Subspace::of(position);
        let mut later = BTreeSet::new();
        self.add_searched(position, &mut later);
        later.remove(&own);
        let has_table = |subspace: &Subspace| !subspace.is_decided(self.game());
        [own].into_iter().chain(later).filter(has_table).collect()
    }

    /// Adds the subspaces that a search reaches from a position that has a ban, or may be derived.
    fn add_searched(&self, position: &Position, subspaces: &mut BTreeSet<Subspace>) {
        if position.has_ban() || derivable(&self.index, Subspace::of(position)) {
            for after in self.game().moves(position).into_iter().map(|mv| position.play(mv)) {
                subspaces.insert(Subspace::of(&after));
                self.add_searched(&after, subspaces);
            }
        }
    }
}

/// `morris build` with these options, for a game and any folder of tables but the usual one.
pub fn build_command(game: &Game, options: &[&str], root: Option<&Path>) -> String {
    let mut command = "morris build".to_owned();
    for option in options {
        command += &format!(" {option}");
    }
    if game.name() != "standard" {
        command += &format!(" --variant {}", for_a_shell(game.name()));
    }
    for rule in game.changed_rules() {
        command += &format!(" --rule {}", for_a_shell(&rule));
    }
    if let Some(root) = root {
        command += &format!(" --tables {}", for_a_shell(&root.to_string_lossy()));
    }
    command
}

/// A word as a shell reads it back. Unlike most libraries, this leaves `men=5,3` without quotes.
fn for_a_shell(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_=,./".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
