//! Building small tables.

use std::path::Path;

use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::{Game, Job, Outcome, Position, Subspace, Tables, open_tables};
use tempfile::TempDir;

use super::{folder, text};

pub const THREE: &str = "--variant three";
/// The smallest game here with captures that do not end it.
pub const FOUR: &str = "--variant five --rule men=4";
pub const SMALL_ENDINGS: &str = "--variant six --phase moving --max-total 8";

pub fn up_to(total: usize) -> Scope {
    let mut scope = Scope::default();
    scope.max_total = Some(total);
    scope
}

pub fn build(game: &Game, scope: Scope, detail: Detail, folder: &Path) -> Tables {
    Build::new(Plan::new(game, scope, detail).unwrap(), folder).unwrap().run(&Job::new()).unwrap();
    open_tables(game, folder).unwrap().without_embedded()
}

pub fn build_limited(game: &Game, scope: Scope, folder: &Path) -> Tables {
    Build::new(Plan::limited(game, scope).unwrap(), folder).unwrap().run(&Job::new()).unwrap();
    open_tables(game, folder).unwrap()
}

/// A new folder with the tables of `morris build`, run with each of these options.
pub fn built(builds: &[&str]) -> TempDir {
    let folder = folder();
    for options in builds {
        text(folder.path(), &format!("build {options}"), "");
    }
    folder
}

/// Won positions of the moving phase, each with the last clock at which it is still won.
pub fn last_chances(tables: &Tables, subspace: Subspace, count: usize) -> Vec<(Position, u16)> {
    let game = tables.game();
    let limited = tables.limited(game.rules()).unwrap();
    let entries = tables.index().len(subspace);
    let spread = (0..entries).map(|number| number * 7_368_787 % entries);
    let last_chance = |rank| {
        let position = tables.index().unrank(subspace, rank).unwrap();
        let value = limited.value(&position, 0).unwrap().filter(|v| v.outcome() == Outcome::Win)?;
        Some((position, subspace.move_limit(game).unwrap() as u16 - value.plies().unwrap()))
    };
    let found: Vec<_> = spread.filter_map(last_chance).take(count).collect();
    assert_eq!(found.len(), count);
    found
}
