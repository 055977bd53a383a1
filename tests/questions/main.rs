//! Searches, reports, opening trees, and work on whole folders.
#![cfg(feature = "cli")]

mod find;
mod folders;
mod malom;
mod openings;
mod pack;
mod reports;
mod sector_values;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use morris_tb::{Game, Tables};
use serde_json::Value as Json;

/// Runs the program on a folder of tables, and gives its status, stdout and stderr.
fn run(folder: &Path, arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_morris"));
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    let output =
        command.env("MORRIS_TABLES", folder).args(arguments).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The output of a command that must succeed. Its arguments are parted by spaces.
fn text(folder: &Path, arguments: &str, input: &str) -> String {
    let arguments = shlex::split(arguments).unwrap();
    let (status, out, err) =
        run(folder, &Vec::from_iter(arguments.iter().map(String::as_str)), input);
    assert_eq!(status, 0, "{arguments:?}: {err}");
    out
}

/// The message of a command that must end with this status.
#[track_caller]
fn refusal(folder: &Path, arguments: &str, wanted: i32) -> String {
    let arguments = shlex::split(arguments).unwrap();
    let (status, _, err) = run(folder, &Vec::from_iter(arguments.iter().map(String::as_str)), "");
    assert_eq!(status, wanted, "{arguments:?}: {err}");
    err
}

fn json(folder: &Path, arguments: &str, input: &str) -> Json {
    serde_json::from_str(&text(folder, &format!("{arguments} --json"), input)).unwrap()
}

fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

/// A folder with all of Five Men's Morris, which has derived tables. No test changes it.
fn five() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("questions");
        let _ = std::fs::remove_dir_all(&folder);
        text(&folder, "build --variant five", "");
        folder
    })
}

fn five_tables() -> Tables {
    Tables::open(&Game::named("five").unwrap(), five()).unwrap()
}
