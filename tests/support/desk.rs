//! Commands that read and write files.

use std::path::PathBuf;
use std::process::Output;

use assert_cmd::Command;
use serde_json::Value as Json;

use super::{morris, small_folder};

/// A scratch folder to run `morris` in, with the tables of [`small_folder`].
pub struct Desk(pub tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn run(&self, words: &str, status: i32) -> Output {
        let mut command = Command::from_std(morris(small_folder()));
        command.args(words.split_whitespace());
        command.current_dir(&self.0).assert().code(status).get_output().clone()
    }

    pub fn text(&self, words: &str) -> String {
        String::from_utf8(self.run(words, 0).stdout).unwrap()
    }

    pub fn json(&self, words: &str) -> Json {
        serde_json::from_str(&self.text(&format!("{words} --json"))).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, words: &str, status: i32, cause: &str) {
        let message = String::from_utf8(self.run(words, status).stderr).unwrap();
        assert!(message.contains(cause), "{message}");
    }
}
