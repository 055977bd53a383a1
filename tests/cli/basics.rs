//! `build`, `probe`, `stats` and `perft` as users meet them, with bad input above all.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use morris_tb::open_tables;
use serde_json::{Value, json};

use crate::support::{contents, folder, morris, run, stdout};

const WIN_1: &str = "WW./.../.../B.B.B./.../.../..W w 0 0";

#[test]
fn bad_input_gets_its_cause_and_status_2() {
    let folder = folder();
    for (args, cause) in [
        (&["probe", "WW. w 0 0"][..], "wrong length"),
        (&["probe", "WWWWWWWWWWBBB........... w 0 0"], "too many men"),
        (&["probe", "WWWBBB.................. w 7 0"], "too many men"),
        (&["probe", "WWWBBQ.................. w 0 0"], "'Q'"),
        (&["probe", "WWWBBB.................. z 0 0"], "side to move"),
        (&["probe", "WWWBBB.................. w 0 999"], "men in hand"),
        (&["probe", "WWWBBB.................. w"], "2 fields"),
        (&["probe", "start", "--moves", "d6 d6"], "d6 is occupied"),
        (&["probe", "start", "--moves", "d6 f4 d6-d5"], "must place"),
        (&["probe", "start", "--moves", "d6 f4xd6"], "closes no mill"),
        (&["probe", "start", "--moves", "d4"], "no point"),
        (&["probe", WIN_1, "--moves", "g1-g7 a4-a1"], "must capture"),
        (&["probe", "--rule", "castling=true"], "unknown rule"),
        (&["probe", "--rule", "flying"], "KEY=VALUE"),
        (&["probe", "--rule", "flying=maybe"], "true or false"),
        (&["probe", "--rule", "men=13"], "do not fit"),
        (&["probe", "--rule", "men=2"], "at least 3"),
        (&["probe", "--variant", "chess"], "unknown variant"),
        (&["probe", "--variant", "absent.toml"], "absent.toml"),
        (&["probe", "--batch", "absent.txt"], "absent.txt"),
        (&["perft", "2", "nonsense"], "nonsense"),
        (&["build", "--only", "3-3"], "M-O-MH-OH"),
        (&["build", "--only", "12-3-0-0"], "no subspace"),
        (&["build", "--max-total", "5"], "no subspace"),
        (&["build", "--memory", "plenty"], "3GiB"),
        (&["build", "--threads", "0"], "--threads"),
    ] {
        let (status, out, err) = run(folder.path(), args, "");
        assert!(status == 2 && out.is_empty() && err.contains(cause), "{args:?}: {status} {err}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn work_that_cannot_be_done_gets_status_1() {
    let folder = folder();
    for (args, cause) in [
        (&["build", "--variant", "five", "--only", "5-5-0-0"][..], "has not been built"),
        (&["build", "--memory", "1M"], "--max-total"),
    ] {
        let (status, _, err) = run(folder.path(), args, "");
        assert!(status == 1 && err.contains(cause), "{args:?}: {status} {err}");
    }
}

#[test]
fn a_batch_may_be_typed_loosely() {
    let folder = folder();
    let lines = [
        "\u{feff}# a title".to_owned(),
        WIN_1.to_owned(),
        String::new(),
        WIN_1.to_lowercase(),
        format!("  {}\t # a note", WIN_1.to_uppercase().replace(' ', "   ")),
        WIN_1.replace('/', "").replace(' ', ","),
        ",,,".to_owned(),
        "START".to_owned(),
    ];
    for ending in ["\n", "\r\n"] {
        let found = run(folder.path(), &["probe", "--batch", "-"], lines.join(ending));
        assert_eq!(found, (0, "win 1\n".repeat(4) + "unknown -\n", String::new()));
    }
}

#[test]
fn a_bad_line_keeps_its_place_in_a_batch() {
    let folder = folder();
    let input = [WIN_1.as_bytes(), b"", b"WW w 0 0", "é".as_bytes(), WIN_1.as_bytes()].join(&b'\n');
    let (status, out, err) = run(folder.path(), &["probe", "--batch", "-"], input);
    assert_eq!((status, out.as_str()), (2, "win 1\nerror -\nerror -\nwin 1\n"));
    assert!(err.contains("line 3: ") && err.contains("line 4: "), "{err}");

    let (status, _, err) = run(folder.path(), &["probe", "--batch", "-"], "W".repeat(1 << 20));
    assert!(status == 2 && err.contains("line 1 is longer"), "{err}");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = folder();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    for args in ["probe --batch -", "probe start", "probe --json", "stats --tsv", "perft 1"] {
        let mut command = morris(folder.path());
        command.args(args.split(' ')).stdin(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.stdout(writer.try_clone().unwrap()).spawn().unwrap();
        // Most of these end without reading.
        let _ = child.stdin.take().unwrap().write_all(WIN_1.as_bytes());
        let output = child.wait_with_output().unwrap();
        let err = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && !err.contains("pipe"), "{args}: {err}");
    }
}

#[test]
fn build_then_probe_and_count() {
    let folder = folder();
    let three =
        |args: &str| stdout(morris(folder.path()).arg("--variant=three").args(args.split(' ')));
    let json = |args: &str| serde_json::from_str::<Value>(&three(args)).unwrap();
    assert_eq!(json("probe start --json")["value"], "unknown");
    assert!(three("build --no-distances").ends_with("start: win ?\n"));
    assert!(three("build").ends_with("start: win 9\n"));
    assert_eq!(json("build --json")["built"], json!([]));

    let report = json("probe start --json");
    assert_eq!((&report["value"], &report["plies"]), (&json!("win"), &json!(9)));
    assert_eq!(
        report["moves"][0],
        json!({ "move": "b2", "value": "win", "plies": 9, "limited": null })
    );
    assert_eq!(json("probe start --moves B2 --json")["plies"], 8);
    assert!(three("stats --tsv").contains("\n0\t0\t3\t3\t1\t1\t0\t0\t9\t-1\n"));
    assert_eq!(three("perft 3"), "504\n");
}

#[test]
fn damage_is_reported_and_repaired() {
    let folder = folder();
    stdout(morris(folder.path()).args(["build", "--variant", "three"]));
    let whole = contents(folder.path());
    let file = folder.path().join(whole.keys().find(|p| p.ends_with("3-3-0-0.wdl")).unwrap());
    let mut bytes = fs::read(&file).unwrap();
    bytes.truncate(bytes.len() - 3);
    fs::write(&file, bytes).unwrap();
    let probe = ["probe", "--variant", "three", "WW./BB./.WB w 0 0"];
    let (status, _, err) = run(folder.path(), &probe, "");
    assert!(status == 1 && err.contains("3-3-0-0.wdl"), "{status} {err}");
    stdout(morris(folder.path()).args(["build", "--variant", "three", "--repair"]));
    assert_eq!(contents(folder.path()), whole);
}

#[test]
fn tables_of_other_rules_are_refused() {
    let folder = folder();
    stdout(morris(folder.path()).args(["build", "--variant", "three"]));
    let own = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let (status, _, err) = run(&own, &["probe", "--variant", "nine-holes"], "");
    assert!(status == 2 && err.contains("other rules"), "{status} {err}");

    // Files that were moved into another rule set's folder.
    let other = open_tables(&crate::support::game("nine-holes"), folder.path());
    fs::rename(&own, other.unwrap().folder().unwrap()).unwrap();
    let (status, out, err) = run(folder.path(), &["probe", "--variant", "nine-holes"], "");
    assert!(status != 0 && out.is_empty() && err.contains("other rules"), "{status} {err}");
}
