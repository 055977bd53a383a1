//! Matches against shell scripts that answer as Sanmill does, or misbehave.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use super::outside::DOUBLE_MILL;
use crate::support::{MORRIS, run_alone};

const OFFERED: &str = "SkillLevel DeveloperMode DrawOnHumanExperience IDSEnabled MoveTimeMs \
                       StrictRefereeProfile BoardFullAction PiecesCount HasDiagonalLines \
                       MayMoveInPlacingPhase NMoveRule";

/// A player that echoes its options to stderr, and refuses seven men.
fn mock(on_go: &str) -> String {
    let script = format!(
        r#"while read a b; do case "$a $b" in
            "uci ") for o in {OFFERED}; do echo option name $o; done; echo uciok;;
            *"PiecesCount value 7") echo info string unsupported setoption: $a $b;;
            setoption*) echo $b >&2;;
            isready*) echo readyok;;
            position*) position=$b;;
            go*) {on_go};;
            quit*) exit;;
        esac; done"#
    );
    format!("uci:sh -c '{script}'")
}

/// Plays one game from the first move, with the mock as White.
fn play(on_go: &str, options: &[&str]) -> (i32, String, String) {
    let args = ["match", &mock(on_go), "random", "--games=1", "--opening-plies=0", "--json"];
    run_alone(&[&args, options].concat(), "")
}

#[test]
fn an_engine_that_misbehaves_forfeits_each_game_and_the_match_goes_on() {
    let long = format!("echo info string sanmill_error {} and so on", "because ".repeat(20));
    for (on_go, grace, cause) in [
        (":", "50", "it gave no"),
        ("exit", "200000", "it ended before bestmove"),
        ("echo bestmove z9", "200000", "there is no point"),
        ("echo info score 1 bestmove d6", "200000", "d6 is occupied"),
        ("echo bestmove draw", "200000", "a draw that the rules do not give"),
        (&long, "200000", "because and so on'\n"),
    ] {
        let player = mock(on_go);
        let args = ["match", "random", &player, "--games=3", "--depth=1", "--opening-plies=0"];
        let (status, out, err) = run_alone(&[&args[..], &["--grace-ms", grace]].concat(), "");
        assert_eq!(status, 0, "{err}");
        assert!(out.contains("3 won, 0 drawn, 0 lost") && out.contains("forfeited 3"), "{out}");
        assert_eq!(err.matches(cause).count(), 3, "{err}");
    }
}

#[test]
fn sanmill_is_set_to_full_strength_and_keeps_its_database() {
    let (_, _, told) = play("exit", &["--nodes=1000"]);
    for option in [
        "SkillLevel value 30",
        "DeveloperMode value false",
        "DrawOnHumanExperience value false",
        "IDSEnabled value true",
        "StrictRefereeProfile value mif-stable-moving-v1",
        "NMoveRule value 200",
    ] {
        assert!(told.contains(&format!("name {option}\n")), "{option}: {told}");
    }
    assert!(!told.contains("name BoardFullAction"), "{told}");
    assert!(play("exit", &["--variant=twelve"]).2.contains("name BoardFullAction value 4\n"));
}

#[test]
fn the_grace_grows_with_the_time() {
    let (_, _, err) = play(":", &["--time-ms=100", "--grace-ms=1000"]);
    assert!(err.contains("it gave no bestmove in 1300 ms"), "{err}");
}

#[test]
fn rules_that_it_refuses_or_lacks_refuse_the_match() {
    for (option, cause) in [
        ("--rule=men=7", "unsupported setoption: setoption name PiecesCount value 7"),
        ("--variant=mobius", "its option HasDiagonalLines"),
        ("--variant=lasker", "fly-in-hand=false"),
    ] {
        let (status, out, err) = play("exit", &[option]);
        assert!(status == 2 && out.is_empty() && err.contains(cause), "{status} {err}");
    }
}

#[test]
fn no_capture_is_asked_for_after_the_one_that_wins() {
    let on_go = "case $position in *x*) exit;; *g7) echo bestmove xd3;; *) echo bestmove g7;; esac";
    let (_, out, err) = play(on_go, &["--rule=multiple-mills=true", "--from", DOUBLE_MILL]);
    assert!(out.contains(r#""wins":1"#), "{out} {err}");
}

#[test]
fn a_block_at_the_limit_wins_unless_the_program_calls_it_a_draw() {
    let from = "BWB/.W./.../.W...W/.../.../BWB w 0 0";
    for (answer, result) in [("draw", r#""draws":1"#), ("none", r#""wins":1"#)] {
        let on_go = format!(
            "case $position in *b4-a4) echo bestmove {answer};; *) echo bestmove b4-a4;; esac"
        );
        let (_, out, err) = play(&on_go, &["--rule=no-progress=1", "--from", from]);
        assert!(out.contains(result) && !err.contains("forfeit"), "{out} {err}");
    }
}

#[test]
fn a_signal_gives_the_results_so_far_whoever_is_thinking() {
    // The mock loses the first game at once. In the second, one of the players never answers.
    let once = "if [ -e lost ]; then echo thinking >&2; else : >lost; exit; fi";
    let cases = [("-INT", "random", "thinking"), ("-TERM", "engine:depth=40", "forfeits: ")];
    for (signal, opponent, cue) in cases {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(MORRIS);
        command.current_dir(&folder).env("MORRIS_TABLES", folder.path());
        command.args(["match", &mock(once), opponent, "--threads=1", "--grace-ms=99999999"]);
        command.args(["--records=games.pgn", "--json"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut err = BufReader::new(child.stderr.take().unwrap());
        assert!(err.by_ref().lines().any(|line| line.unwrap().contains(cue)));
        let kill = format!("kill {signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());

        let output = child.wait_with_output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!([&report["games"], &report["losses"]], [1, 1]);
        assert!(std::io::read_to_string(err).unwrap().contains("stopped after 1 of 100 games"));
        let records = std::fs::read_to_string(folder.path().join("games.pgn")).unwrap();
        assert_eq!(records.matches("[Round ").count(), 1);
    }
}
