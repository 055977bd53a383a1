//! The commands that take a position with moves, one at a time and in batches.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value as Json;

use crate::support::{WIN_IN_ONE, folder, morris, pasted, run_alone};

/// The exit status, and stdout followed by stderr.
fn run(args: &[&str], input: &str) -> (i32, String) {
    let (status, out, err) = run_alone(args, input);
    (status, out + &err)
}

fn json(args: &[&str]) -> Json {
    let (status, out) = run(&[args, &["--json"]].concat(), "");
    assert_eq!(status, 0, "{out}");
    serde_json::from_str(&out).unwrap()
}

#[test]
fn moves_are_read_as_records_are() {
    assert_eq!(
        json(&["probe", "--moves", "1. d6 f4"]),
        json(&["probe", &pasted("fen-moves-dropped")])
    );
    assert_eq!(
        json(&["probe", "--moves", "a7 b6 d7 d6 g7 xb6"]),
        json(&["probe", "start moves a7 b6 d7 d6 g7", "--moves", "-(2,8)"])
    );
    let (status, out) = run(&["search", "--moves", "1. d6 f4 2. f4"], "");
    assert!(status == 2 && out.contains("ply 3, White's move 2"), "{out}");
}

#[test]
fn an_unfinished_turn_has_only_its_captures() {
    let begun = "start moves a1 d6 d1 d2 g1";
    assert_eq!(json(&["perft", "1", begun])["count"], 2);
    let found = json(&["search", begun, "--depth", "2"]);
    assert!(found["move"].as_str().unwrap().starts_with("g1x"));
    let report = json(&["probe", WIN_IN_ONE, "--moves", "g4-g7"]);
    assert_eq!((&report["plies"], &report["unfinished"]), (&1.into(), &"g4-g7".into()));
    assert_eq!(report["moves"].as_array().unwrap().len(), 3);
}

#[test]
fn a_batch_takes_moves_and_any_line_end() {
    let lines = ["# mine", "P moves g4-g7xb6", "", "P moves g4-g7", "P g4-g7", "P"];
    for end in ["\n", "\r\n", "\r"] {
        let (status, out) =
            run(&["probe", "--batch", "-"], &lines.join(end).replace('P', WIN_IN_ONE));
        assert!(status == 2 && out.starts_with("loss 0\nwin 1\nerror -\nwin 1\nline 5:"), "{out}");
    }
}

#[test]
fn a_batch_answers_whatever_has_arrived() {
    let folder = folder();
    let mut command = morris(folder.path());
    command.args(["probe", "--batch", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let output = BufReader::new(child.stdout.take().unwrap());
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    // Each write ends in the middle of the next line.
    let (head, tail) = WIN_IN_ONE.split_at(9);
    write!(input, "{head}").unwrap();
    for count in [1, 500, 1] {
        input.write_all(format!("{tail}\n{head}").repeat(count).as_bytes()).unwrap();
        for _ in 0..count {
            assert_eq!(answers.recv_timeout(Duration::from_secs(60)).unwrap(), "win 1");
        }
    }
    write!(input, "{tail}").unwrap();
    drop(input);
    assert_eq!(answers.iter().collect::<Vec<_>>(), ["win 1"]);
    assert!(child.wait().unwrap().success());
}
