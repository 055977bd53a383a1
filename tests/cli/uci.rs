use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use morris_tb::{Game, open_tables};

use crate::support::uci::{best, repetitions};
use crate::support::{MORRIS, WIN_IN_ONE, run_alone, run_in};

fn talk(input: &str) -> Vec<String> {
    let (status, out, err) = run_alone(&["uci", "--no-tables", "--threads=1"], input);
    assert_eq!(status, 0, "{err}");
    out.lines().map(str::to_owned).collect()
}

#[test]
fn the_handshake_lists_options_that_it_takes() {
    let lines = talk("uci\r\nisready\r\n");
    assert!(lines[0].starts_with("id name morris-tb"));
    assert_eq!(lines[lines.len() - 2..], ["uciok", "readyok"]);
    let defaults = lines.iter().filter(|line| line.starts_with("option ")).map(|line| {
        let words: Vec<_> = line.split(' ').collect();
        format!("setoption name {} value {}\n", words[2], words[6])
    });
    assert_eq!(talk(&(defaults.collect::<String>() + "uci\nisready\n")), lines);
}

#[test]
fn a_capture_is_a_token_of_its_own() {
    let moves = "position startpos moves a7 b6 d7 d6";
    let lines = talk(&format!("{moves} g7\ngo depth 4\n{moves} g7 xb6\nd\n"));
    assert!(["xb6", "xd6"].contains(&best(&lines[0])));
    assert_eq!(lines.last().unwrap(), "WWW/.B./.../....../.../.../... b 6 7");

    let fen = "********/@******@/OO*****O w p r 3 6 2 7 1 0 -1 -1 -1 -1 0 0 3 ids:nodes";
    let from_fen =
        talk(&format!("position fen {fen}\ngo depth 4\nposition fen {fen} moves xb6\nd\n"));
    assert_eq!(from_fen, lines);
}

#[test]
fn scores_are_for_white() {
    let game = Game::standard();
    let fen = game.format_fen(&game.parse_position(WIN_IN_ONE).unwrap()).unwrap();
    let black = WIN_IN_ONE.replace('W', "x").replace('B', "W").replace('x', "B").replace('w', "b");
    let lines = talk(&format!(
        "position fen {fen}\ngo movetime 50\nposition fen {black}\ngo wtime 900 btime 900\n\
         position fen {fen} moves g4-g7 xb6\ngo\n"
    ));
    assert!(lines[0].contains("score mate 1 ") && lines[1].contains("score mate -1 "), "{lines:?}");
    assert_eq!([0, 1, 2].map(|n| best(&lines[n])), ["g4-g7", "g4-g7", "none"]);
}

#[test]
fn a_bad_command_gets_a_reason_and_changes_nothing() {
    for (command, cause) in [
        ("position startpos moves d6 f4 d6 a1", "d6 is occupied"),
        ("position startpos moves d6 f4 xd6", "no capture is owed"),
        ("position fen nonsense", "a position is"),
        ("setoption name PiecesCount value 13", "do not fit"),
        ("setoption name Wings value true", "unknown option"),
        ("setoption name UsePerfectDatabase value true", "can only be false"),
        ("g\0o\0", "UTF-16"),
        ("dance", "unknown command"),
    ] {
        let lines = talk(&format!("position startpos moves d6 f4\n{command}\nd\n"));
        assert!(lines[0].starts_with("info string ") && lines[0].contains(cause), "{lines:?}");
        assert_eq!(lines.last().unwrap(), ".../.W./.../....B./.../.../... w 8 8");
    }
}

#[test]
fn every_go_gets_a_move() {
    let lines = talk(include_str!("../fixtures/pasted/uci-go-words.txt"));
    let (ranked, answers) = lines.split_at(5);
    let mut tokens = Vec::new();
    for (rank, line) in (1..).zip(ranked) {
        let rest = line.strip_prefix(&format!("info topn rank {rank} move ")).unwrap();
        tokens.push(rest.split_once(" score cp ").unwrap().0);
    }
    assert_eq!(std::collections::HashSet::<_>::from_iter(&tokens).len(), 5);
    assert_eq!((best(&answers[0]), best(&answers[1])), (tokens[0], "a1"));
    assert_eq!((best(&answers[2]).len(), answers.len()), (2, 3));

    for words in ["depth 2 sideways", "depth x nodes 9", "searchmoves z9 depth 2"] {
        let lines = talk(&format!("go {words}\n"));
        assert!(lines[0].starts_with("info string error: "), "{lines:?}");
        assert_eq!((best(&lines[1]).len(), lines.len()), (2, 2));
    }
    let capture = "position startpos moves a7 b6 d7 d6 g7\ngo searchmoves xb6 mate 1\n";
    assert_eq!(best(&talk(capture)[0]), "xb6");
    assert_eq!(best(&talk("go ponder\nponderhit\n")[0]).len(), 2);
}

#[test]
fn a_strict_client_gets_sanmills_fields() {
    let script = include_str!("../fixtures/pasted/uci-bridge.txt").to_owned()
        + "position startpos moves d6-d\nposition fen x\n";
    let errors = talk(&script).into_iter().map(|line| {
        let json = line.strip_prefix("info string sanmill_error ").expect(&line);
        serde_json::from_str::<serde_json::Value>(json).unwrap()
    });
    let errors = Vec::from_iter(errors);
    let wanted = [
        ["unsupported_command", "statejson"],
        ["unsupported_command", "eval"],
        ["unsupported_command", "go logical"],
        ["position_history_illegal_action", "position"],
        ["position_unavailable", "go"],
        ["position_history_truncated", "position"],
        ["invalid_fen", "position"],
    ];
    assert_eq!(errors.len(), wanted.len());
    for (error, wanted) in errors.iter().zip(wanted) {
        assert_eq!([&error["code"], &error["command"]], wanted);
        assert!(error["status"] == "error" && error["protocol_version"] == 1, "{error}");
    }
    assert!(errors[3]["action_index"] == 1 && errors[3]["token"] == "a7");
    let shown = talk(&format!("{script}d\n"));
    assert_eq!(shown.last().unwrap(), ".../.W./.../....B./.../.../... w 8 8");
}

#[test]
fn a_folder_of_tables_that_does_not_exist_is_an_error() {
    let (status, out, err) = run_alone(&["uci", "--tables=no-such-folder"], "go depth 1\n");
    assert!(status == 2 && out.is_empty() && err.contains("no-such-folder"), "{err}");
}

#[test]
fn an_infinite_search_answers_when_it_is_stopped() {
    let lines = talk("setoption name Hash value 1\ngo infinite\nisready\nstop\ngo nodes 500\n");
    assert_eq!((&*lines[0], lines.len()), ("readyok", 3));
    assert_eq!(best(&lines[1]).len(), 2);
    assert!(lines[2].contains(" nodes 500 "));
}

#[test]
fn stop_and_quit_are_heard_behind_other_commands() {
    for (script, answers) in [
        ("go depth 60\nposition startpos\nstop\nquit\n", 1),
        ("go movetime 99999999\nucinewgame\nquit\ngo\n", 1),
        ("go nodes 999999999999\ngo depth 60\nstop\n", 2),
        ("go infinite\n", 1),
        ("go depth 60\n", 1),
    ] {
        let lines = talk(&format!("setoption name Hash value 1\n{script}"));
        assert_eq!(Vec::from_iter(lines.iter().map(|line| best(line).len())), [2].repeat(answers));
    }
}

#[test]
fn the_quit_of_a_script_does_not_cut_its_earlier_searches_short() {
    let lines = talk("go depth 5\ngo depth 4\ngo infinite\nquit\n");
    assert!(lines[0].starts_with("info depth 5 ") && lines[1].starts_with("info depth 4 "));
}

#[test]
fn repetitions_count_as_in_sanmill() {
    for (script, drawn) in repetitions() {
        assert_eq!(best(&talk(&script)[0]) == "draw", drawn, "{script}");
    }
}

#[test]
fn the_move_limits_count_every_ply_and_a_fens_clock() {
    let fen = "@*******/***@***@/O*O****O w m s 3 0 3 0 0 0 -1 -1 -1 -1 0 7 30 ids:nodes";
    for option in ["NMoveRule", "EndgameNMoveRule"] {
        let go = |moves| format!("position fen {fen} moves {moves}\ngo depth 2\n");
        let script = go("a7-a4 b6-b4") + &go("a7-a4 b6-b4 a4-a1");
        let lines = talk(&format!("setoption name {option} value 10\n{script}"));
        assert_eq!([0, 1].map(|n| best(&lines[n]) == "draw"), [false, true], "{lines:?}");
    }
}

#[test]
fn sanmills_spellings_of_options_and_limits_are_taken() {
    let options = [
        "MoveTime value 2",
        "Clear Hash",
        "Shuffling value 1",
        "May Fly value off",
        "SearchShuffleSeed value 0xFF",
        "Skill Level value 3",
        "DeveloperMode value false",
        "OneTimeUseMill value false",
    ];
    let script = options.map(|option| format!("setoption name {option}\n")).concat();
    let lines = talk(&(script + "go depth 0\nuci\n"));
    assert!(lines[0].starts_with("info depth 3 "), "{lines:?}");
    for listed in [
        "MoveTimeMs type spin default 2000 ",
        "Shuffling type check default true",
        "MayFly type check default false",
        "SearchShuffleSeed type spin default 255 ",
    ] {
        assert!(lines.iter().any(|line| line.contains(listed)), "{listed}");
    }
}

#[test]
fn a_position_that_new_rules_drop_is_not_dropped_in_silence() {
    let script = "position startpos moves d6\nsetoption name PiecesCount value 10\n";
    let lines = talk(&format!("{script}d\n"));
    assert!(lines[0].starts_with("info string the rules have changed"), "{lines:?}");
    assert!(lines.last().unwrap().ends_with(" w 10 10"));
    assert_eq!(talk(&format!("{script}position startpos\ngo depth 1\n")).len(), 1);
}

#[test]
fn moves_in_ring_notation_are_played() {
    let position = include_str!("../fixtures/pasted/ring-moves-uci.txt");
    let ring = talk(&format!("{position}\ngo depth 3\nd\n"));
    assert_eq!(ring, talk("position startpos moves c3 d2 b4\ngo depth 3\nd\n"));
    assert!(ring.last().unwrap().ends_with(" b 7 8"));
}

#[test]
fn new_and_repaired_tables_reach_a_running_engine() {
    let folder = tempfile::tempdir().unwrap();
    let build = |repair: &[&str]| {
        let (status, _, err) =
            run_in(folder.path(), &[&["build", "--variant=three"], repair].concat(), "");
        assert_eq!(status, 0, "{err}");
    };
    let mut command = Command::new(MORRIS);
    command.args(["uci", "--variant=three"]).env("MORRIS_TABLES", folder.path());
    let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = engine.stdin.take().unwrap();
    let mut lines = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut go = |before: &str| {
        writeln!(input, "{before}\ngo depth 1").unwrap();
        lines.find(|line| line.contains("bestmove")).unwrap()
    };
    assert!(go("").contains("score cp"));
    build(&[]);
    assert!(go("").contains("score mate 5"));

    let tables = open_tables(&Game::named("three").unwrap(), folder.path()).unwrap();
    for file in std::fs::read_dir(tables.folder().unwrap()).unwrap() {
        let path = file.unwrap().path();
        let mut bytes = std::fs::read(&path).unwrap();
        let half = bytes.len() / 2;
        bytes[half..].iter_mut().for_each(|byte| *byte ^= 0x55);
        std::fs::write(path, bytes).unwrap();
    }
    let without_tables = go("ucinewgame");
    assert!(
        without_tables.starts_with("info depth 4 score cp") && best(&without_tables).len() == 2
    );
    build(&["--repair"]);
    assert!(go("").contains("score mate 5"));
    drop(input);
    assert_eq!(engine.wait().unwrap().code(), Some(1));
}
