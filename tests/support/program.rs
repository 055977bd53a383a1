//! Running `morris`.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::Value as Json;

use super::folder;

pub const MORRIS: &str = env!("CARGO_BIN_EXE_morris");

/// A program that runs for longer has hung.
const PATIENCE: Duration = Duration::from_secs(900);

/// The program, with its tables in `folder`.
pub fn morris(folder: &Path) -> Command {
    let mut command = Command::new(MORRIS);
    command.env("MORRIS_TABLES", folder).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// Runs a command with this input, and gives its status, stdout and stderr.
pub fn finish(command: Command, input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let mut command = assert_cmd::Command::from_std(command);
    let output = command.timeout(PATIENCE).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The stdout of a command that must succeed.
pub fn stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Runs the program on a folder of tables, and gives its status, stdout and stderr.
pub fn run(folder: &Path, arguments: &[&str], input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let mut command = morris(folder);
    command.args(arguments);
    finish(command, input)
}

/// As [`run`], with the arguments written as in a shell.
pub fn run_line(folder: &Path, line: &str, input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let mut command = morris(folder);
    command.args(shlex::split(line).unwrap());
    finish(command, input)
}

/// The stdout of a line that must succeed.
#[track_caller]
pub fn text(folder: &Path, line: &str, input: &str) -> String {
    let (status, out, err) = run_line(folder, line, input);
    assert_eq!(status, 0, "{line}: {err}");
    out
}

/// What a line that must succeed prints with `--json`.
#[track_caller]
pub fn json(folder: &Path, line: &str, input: &str) -> Json {
    serde_json::from_str(&text(folder, &format!("{line} --json"), input)).unwrap()
}

/// The message of a line that must end with this status.
#[track_caller]
pub fn refusal(folder: &Path, line: &str, wanted: i32) -> String {
    let (status, _, err) = run_line(folder, line, "");
    assert_eq!(status, wanted, "{line}: {err}");
    err
}

/// A path as one word of a line.
pub fn quoted(path: &Path) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
}

/// As [`run`], with `folder` also as the working folder and the place for experience files.
pub fn run_in(folder: &Path, arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = morris(folder);
    command.current_dir(folder).env("MORRIS_EXPERIENCE", folder).args(arguments);
    finish(command, input)
}

/// As [`run_in`], in an empty folder.
pub fn run_alone(arguments: &[&str], input: &str) -> (i32, String, String) {
    run_in(folder().path(), arguments, input)
}

/// What a command that must succeed prints with `--json`, under [`run_in`].
#[track_caller]
pub fn json_in(folder: &Path, arguments: &[&str]) -> Json {
    let (status, out, err) = run_in(folder, &[arguments, &["--json"]].concat(), "");
    assert_eq!(status, 0, "{arguments:?}: {err}");
    serde_json::from_str(&out).unwrap()
}
