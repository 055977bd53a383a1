//! Datasets, opening theory and the learners.
#![cfg(feature = "cli")]

mod datasets;
mod export;
#[cfg(unix)]
mod files;
mod matchbox;
#[cfg(feature = "network")]
mod network;
#[cfg(feature = "plots")]
mod plots;
mod reference;
mod theory;
mod words;

use std::path::{Path, PathBuf};
use std::process::Output;
use std::sync::LazyLock;

use assert_cmd::Command;
use morris_tb::{Game, Position, Tables};
use serde_json::Value as Json;

const THREE: &str = "--variant three";
/// The smallest game here with captures that do not end it.
const FOUR: &str = "--variant five --rule men=4";

/// Whole tables of those two games.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("study-tables");
    let _ = std::fs::remove_dir_all(&folder);
    for variant in [THREE, FOUR] {
        command(&folder, &format!("build {variant}")).assert().success();
    }
    folder
});

fn command(tables: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_morris"));
    command.env("MORRIS_TABLES", tables).args(words.split_whitespace());
    command
}

fn three() -> Tables {
    Tables::open(&Game::named("three").unwrap(), &*FOLDER).unwrap()
}

fn four() -> Tables {
    Tables::open(&Game::named("five").unwrap().with_rule("men=4").unwrap(), &*FOLDER).unwrap()
}

/// A scratch folder to run `morris` in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn run(&self, words: &str, status: i32) -> Output {
        let mut command = command(&FOLDER, words);
        command.current_dir(&self.0).assert().code(status).get_output().clone()
    }

    fn text(&self, words: &str) -> String {
        String::from_utf8(self.run(words, 0).stdout).unwrap()
    }

    fn json(&self, words: &str) -> Json {
        serde_json::from_str(&self.text(&format!("{words} --json"))).unwrap()
    }

    #[track_caller]
    fn refuses(&self, words: &str, status: i32, cause: &str) {
        let message = String::from_utf8(self.run(words, status).stderr).unwrap();
        assert!(message.contains(cause), "{message}");
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// What symmetric positions share, found the slow way.
fn class(game: &Game, position: &Position) -> [u32; 4] {
    let key = |p: Position| {
        [p.mover().bits(), p.other().bits(), p.mover_hand().into(), p.other_hand().into()]
    };
    game.board().symmetries().iter().map(|s| key(position.image(s))).min().unwrap()
}

/// `part` over `whole` in the first and the last held-out scores of a learning curve.
fn first_and_last(report: &Json, part: &str, whole: &str) -> [f64; 2] {
    let curve = report["curve"].as_array().unwrap();
    [&curve[0], curve.last().unwrap()].map(|point| {
        point["held_out"][part].as_f64().unwrap() / point["held_out"][whole].as_f64().unwrap()
    })
}
