//! What several of the tests need.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::{Game, Tables};
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

/// A built-in variant followed by changed rules, as in `five lasker=true`.
pub fn game(words: &str) -> Game {
    let mut words = words.split_whitespace();
    let base = Game::named(words.next().unwrap()).unwrap();
    words.fold(base, |game, rule| game.with_rule(rule).unwrap())
}

pub fn folder() -> TempDir {
    tempfile::tempdir().unwrap()
}

pub fn up_to(total: usize) -> Scope {
    let mut scope = Scope::default();
    scope.max_total = Some(total);
    scope
}

pub fn build(game: &Game, scope: Scope, detail: Detail, folder: &Path) -> Tables {
    Build::new(Plan::new(game, scope, detail).unwrap(), folder).unwrap().run().unwrap();
    Tables::open(game, folder).unwrap().without_embedded()
}

/// The length and hash of every file under a folder.
pub fn contents(root: &Path) -> BTreeMap<PathBuf, (usize, u64)> {
    let mut files = BTreeMap::new();
    let mut open = vec![root.to_owned()];
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else {
            let bytes = fs::read(&path).unwrap();
            let summary = (bytes.len(), xxhash_rust::xxh3::xxh3_64(&bytes));
            files.insert(path.strip_prefix(root).unwrap().to_owned(), summary);
        }
    }
    assert!(!files.is_empty(), "{} is empty", root.display());
    files
}

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override these, for a longer hunt.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}

/// The program, with its tables in `folder`.
#[cfg(feature = "cli")]
pub fn morris(folder: &Path) -> std::process::Command {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_morris"));
    command.env("MORRIS_TABLES", folder);
    command
}

/// Runs a command with this input, and gives its status, stdout and stderr.
#[cfg(feature = "cli")]
pub fn run(command: std::process::Command, input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let output = assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The stdout of a command that must succeed.
#[cfg(feature = "cli")]
pub fn stdout(command: &mut std::process::Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
