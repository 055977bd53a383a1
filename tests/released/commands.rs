//! Every released command, flag, value and environment variable, with its status and its JSON.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::FIXTURES;
use crate::transcript::{self, Answer};

const PROGRAM: &str = env!("CARGO_BIN_EXE_morris");

/// The command of a line such as `MORRIS_CPU=scalar morris build`, with `folder` as its working and
/// home folder. The program is on its `PATH`.
pub fn command(folder: &Path, line: &str) -> Command {
    let words = shlex::split(line).unwrap();
    let program = words.iter().position(|word| word == "morris").unwrap();
    let mut command = Command::new(PROGRAM);
    command
        .args(&words[program + 1..])
        .current_dir(folder)
        .env("HOME", folder)
        .env("XDG_DATA_HOME", folder)
        .env("PATH", Path::new(PROGRAM).parent().unwrap())
        .env("MORRIS_TABLES", "tables")
        .env_remove("MORRIS_EXPERIENCE")
        .envs(words[..program].iter().map(|word| word.split_once('=').unwrap()));
    command
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

/// Runs a transcript in a copy of the fixtures.
fn replay(transcript: &str) {
    let folder = TempDir::new().unwrap();
    copy_folder(Path::new(FIXTURES), folder.path());
    transcript::replay(transcript, |request, input| {
        let command = command(folder.path(), request.strip_prefix("$ ").unwrap());
        let output = assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap();
        Answer {
            status: output.status.code().unwrap(),
            media_type: None,
            text: String::from_utf8(output.stdout).unwrap(),
            messages: String::from_utf8(output.stderr).unwrap(),
        }
    });
}

#[test]
fn tables() {
    replay(include_str!("transcripts/tables.txt"));
}

#[test]
fn engine() {
    replay(include_str!("transcripts/engine.txt"));
}

#[test]
fn study() {
    replay(include_str!("transcripts/study.txt"));
}

#[test]
#[cfg(feature = "plots")]
fn plots() {
    replay(include_str!("transcripts/plots.txt"));
}

#[test]
#[cfg(feature = "parquet")]
fn parquet() {
    replay(include_str!("transcripts/parquet.txt"));
}

#[test]
#[cfg(all(feature = "network", feature = "plots"))]
fn network() {
    replay(include_str!("transcripts/network.txt"));
}

#[test]
#[ignore = "runs the whole benchmark"]
fn bench() {
    replay(include_str!("transcripts/bench.txt"));
}
