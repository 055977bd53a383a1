//! What to say of a folder that has nothing to check.

use std::fs;
use std::path::{Path, PathBuf};

use crate::table::rule_set_name;
use crate::{Error, Game};

/// The error for a rule set's folder with no tables. It lists the rule sets that lie beside it.
pub(super) fn no_tables(folder: &Path) -> Error {
    let root = folder.parent().unwrap_or(folder);
    let mut others: Vec<PathBuf> = entries(root).filter(|other| has_tables(other)).collect();
    if others.is_empty() {
        let path = folder.display();
        return Error::Missing(format!("{path} has no tables; `morris build` makes them"));
    }
    others.sort();
    let variants: Vec<Game> = Game::variant_names().flat_map(Game::named).collect();
    let mut message = format!("{} has no tables of these rules, but of others:", root.display());
    for other in others {
        let name = other.file_name().unwrap_or_default();
        let is_user = |game: &&Game| name == rule_set_name(game).as_str();
        let users: Vec<&str> = variants.iter().filter(is_user).map(Game::name).collect();
        message += &match users.is_empty() {
            true => format!("\n  {}", name.display()),
            false => format!("\n  {} (variant {})", name.display(), users.join(" or ")),
        };
    }
    Error::Missing(message)
}

fn has_tables(folder: &Path) -> bool {
    entries(folder).any(|file| file.extension().is_some_and(|ending| ending == "wdl"))
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
