//! Every released command, flag, value and environment variable, with its status and its JSON.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use super::FIXTURES;
use super::transcript::{self, Answer};
use crate::support::{MORRIS, copy_folder, finish};

/// The command of a line such as `MORRIS_CPU=scalar morris build`, with `folder` as its working and
/// home folder. The program is on its `PATH`.
pub fn command(folder: &Path, line: &str) -> Command {
    let words = shlex::split(line).unwrap();
    let program = words.iter().position(|word| word == "morris").unwrap();
    let mut command = Command::new(MORRIS);
    command
        .args(&words[program + 1..])
        .current_dir(folder)
        .env("HOME", folder)
        .env("XDG_DATA_HOME", folder)
        .env("PATH", Path::new(MORRIS).parent().unwrap())
        .env("MORRIS_TABLES", "tables")
        .env_remove("MORRIS_EXPERIENCE")
        .envs(words[..program].iter().map(|word| word.split_once('=').unwrap()));
    command
}

/// Runs a transcript in a copy of the fixtures.
fn replay(transcript: &str) {
    let folder = TempDir::new().unwrap();
    copy_folder(Path::new(FIXTURES), folder.path());
    transcript::replay(transcript, |request, input| {
        let command = command(folder.path(), request.strip_prefix("$ ").unwrap());
        let (status, text, messages) = finish(command, input);
        Answer { status, media_type: None, text, messages }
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
fn plots() {
    replay(include_str!("transcripts/plots.txt"));
}

#[test]
fn parquet() {
    replay(include_str!("transcripts/parquet.txt"));
}

#[test]
#[cfg(feature = "network")]
fn network() {
    replay(include_str!("transcripts/network.txt"));
}

#[test]
#[ignore = "runs the whole benchmark"]
fn bench() {
    replay(include_str!("transcripts/bench.txt"));
}
