//! Against Sanmill's own engine, which `MORRIS_TGF` names. `docs/guides/sanmill.md` says how to run these.

use std::path::Path;

use morris_tb::Game;
use morris_tb::notation::Record;

use super::outside::{DOUBLE_MILL, check_longest_limit};
use crate::support::uci::{best, repetitions};
use crate::support::{json_in, run_alone, run_in};

/// The options by which Sanmill's rule sets differ from its defaults.
const TITLES: [(&str, &[(&str, &str)]); 5] = [
    ("Nine Men's Morris", &[]),
    ("Twelve Men's Morris", &[("PiecesCount", "12"), ("HasDiagonalLines", "true")]),
    ("Lasker Morris", &[("PiecesCount", "10"), ("MayMoveInPlacingPhase", "true")]),
    (
        "Morabaraba",
        &[
            ("PiecesCount", "12"),
            ("HasDiagonalLines", "true"),
            ("BoardFullAction", "4"),
            ("EndgameNMoveRule", "10"),
            ("RestrictRepeatedMillsFormation", "true"),
        ],
    ),
    (
        "Dooz",
        &[
            ("PiecesCount", "12"),
            ("HasDiagonalLines", "true"),
            ("BoardFullAction", "3"),
            ("MayRemoveFromMillsAlways", "true"),
            ("MillFormationActionInPlacingPhase", "1"),
        ],
    ),
];

fn program() -> String {
    std::env::var("MORRIS_TGF").expect("MORRIS_TGF names Sanmill's program tgf")
}

fn command() -> String {
    format!("{} uci", shlex::try_quote(&program()).unwrap())
}

fn player() -> String {
    format!("uci:{}", command())
}

fn talk(script: &str) -> Vec<String> {
    let output = assert_cmd::Command::new(program()).arg("uci").write_stdin(script).unwrap();
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

/// The commands that replay a record under its title, if that is one of Sanmill's.
fn replay(record: &Record) -> Option<String> {
    let text = record.to_string();
    let (_, options) = TITLES.iter().find(|t| text.contains(&format!("[Variant \"{}\"]", t.0)))?;
    let defaults = [
        ("PiecesCount", "9"),
        ("HasDiagonalLines", "false"),
        ("MayMoveInPlacingPhase", "false"),
        ("BoardFullAction", "0"),
        ("EndgameNMoveRule", "100"),
        ("RestrictRepeatedMillsFormation", "false"),
        ("MayRemoveFromMillsAlways", "false"),
        ("MillFormationActionInPlacingPhase", "0"),
    ];
    let options = defaults.iter().chain(*options);
    let options: String = options.map(|(n, v)| format!("setoption name {n} value {v}\n")).collect();
    let history = record.history();
    let game = history.game();
    let first = history.positions()[0];
    let fen = game.format_fen(&first).unwrap();
    let moves = game.format_line(&first, history.moves()).join(" ").replace('x', " x");
    let moves = if moves.is_empty() { moves } else { format!("moves {moves}") };
    Some(format!("{options}position fen {fen} {moves}\nstatejson\n"))
}

/// Has Sanmill replay each game of a file that bears one of its titles. It must take every move,
/// and agree on the result where it sees one. Gives the number of such games, and of all.
fn check_records(path: &Path) -> (usize, usize) {
    let records = Game::standard().parse_records(&std::fs::read_to_string(path).unwrap()).unwrap();
    let titled = Vec::from_iter(records.iter().filter_map(|r| Some((r, replay(r)?))));
    let script: String = titled.iter().map(|(_, commands)| commands.as_str()).collect();
    let answers = talk(&format!("setoption name StrictFailurePolicy value true\n{script}"));
    for ((record, _), answer) in titled.iter().zip(&answers) {
        let state = answer.strip_prefix("info string sanmill_state ");
        let state = state.unwrap_or_else(|| panic!("{answer}\n{record}"));
        let state: serde_json::Value = serde_json::from_str(state).unwrap();
        assert_eq!(state["logical_ply_count"], record.history().moves().len(), "{record}");
        let result = match state["winner"].as_str() {
            Some("white") => "1-0",
            Some("black") => "0-1",
            _ => "1/2-1/2",
        };
        assert_eq!(result, record.result(), "{state}\n{record}");
    }
    assert_eq!(answers.len(), titled.len());
    (titled.len(), records.len())
}

#[test]
#[ignore = "needs MORRIS_TGF"]
fn short_matches_end_with_no_forfeit_and_it_replays_their_records() {
    let folder = tempfile::tempdir().unwrap();
    let player = player();
    for (rules, has_title) in [
        ("--variant=standard", true),
        ("--variant=lasker --rule=fly-in-hand=false", true),
        ("--variant=twelve --rule=full-board=loss", true),
        (
            "--variant=twelve --rule=swing-ban=in-mill --rule=no-progress=100 --rule=endgame-no-progress=10",
            true,
        ),
        ("--variant=dooz --rule=no-progress=100", true),
        ("--variant=twelve --rule=multiple-mills=true --rule=endgame-no-progress=10", false),
        ("--rule=men=10,9 --rule=take-from-mills=true --rule=flying=false", false),
        ("--rule=men=7,9 --rule=repetition=0 --rule=no-progress=20", false),
        ("--from=.../.W./.../....B./.../.../..._b_8_8", false),
    ] {
        let args = ["match", "engine", &player, "--games=4", "--nodes=5000", "--records=g.pgn"];
        let args = Vec::from_iter(args.into_iter().chain(rules.split(' ')));
        let (status, _, err) = run_in(folder.path(), &args, "");
        assert!(status == 0 && !err.contains("forfeits"), "{rules}: {err}");
        let (titled, all) = check_records(&folder.path().join("g.pgn"));
        assert!(all == 4 && (titled == 4 || !has_title), "{rules}: {titled} of {all}");
    }
}

/// The file is the one that `MORRIS_RECORDS` names, or else quick games of each variant.
#[test]
#[ignore = "needs MORRIS_TGF"]
fn it_replays_a_file_of_records() {
    let folder = tempfile::tempdir().unwrap();
    let quick = |variant: &str| {
        let args =
            ["match", "scorer", "engine:depth=1", "--variant", variant, "--records", variant];
        json_in(folder.path(), &args);
        folder.path().join(variant)
    };
    let files = match std::env::var_os("MORRIS_RECORDS") {
        Some(path) => vec![path.into()],
        None => ["standard", "lasker", "twelve", "morabaraba", "dooz"].map(quick).to_vec(),
    };
    for file in files {
        let (titled, all) = check_records(&file);
        println!("Sanmill replayed the {titled} of {all} games that bear one of its titles");
        assert!(titled > 0);
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs MORRIS_TGF"]
fn nothing_caps_its_depth() {
    let folder = tempfile::tempdir().unwrap();
    let logged = shlex::try_join(["sh", "-c", &format!("{} | tee said", command())]).unwrap();
    let player = format!("uci:{logged}");
    json_in(folder.path(), &["match", &player, "random", "--games=1", "--nodes=2000"]);
    let said = std::fs::read_to_string(folder.path().join("said")).unwrap();
    let first = said.lines().find(|line| line.contains("bestmove")).unwrap();
    assert!(first.starts_with("info depth 30 "), "{first}");
}

#[test]
#[ignore = "needs MORRIS_TGF"]
fn rules_that_it_cannot_play_refuse_the_match() {
    for (option, cause) in [
        ("--variant=six", "PiecesCount"),
        ("--variant=mobius", "HasDiagonalLines"),
        ("--variant=lasker", "fly-in-hand=false"),
        ("--variant=morabaraba", "swing-ban=in-mill"),
        ("--rule=men=7", "PiecesCount"),
        ("--rule=no-progress=300", "NMoveRule"),
        ("--uci-option=Wings=true", "Wings"),
    ] {
        let (status, out, err) = run_alone(&["match", "random", &player(), option], "");
        assert!(status == 2 && out.is_empty() && err.contains(cause), "{option}: {status} {err}");
    }
}

#[test]
#[ignore = "needs MORRIS_TGF"]
fn its_draw_at_200_plies_is_accepted() {
    check_longest_limit(&command());
}

#[test]
#[ignore = "needs MORRIS_TGF"]
fn its_last_capture_may_be_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let args = ["match", &player(), "random", "--games=1", "--opening-plies=0", "--depth=4"];
    let rules = ["--rule=multiple-mills=true", "--from", DOUBLE_MILL];
    assert_eq!(json_in(folder.path(), &[&args[..], &rules].concat())["wins"], 1);
}

#[test]
#[ignore = "needs MORRIS_TGF"]
fn it_counts_repetitions_as_our_engine_does() {
    for (script, drawn) in repetitions() {
        assert_eq!(best(&talk(&script)[0]) == "draw", drawn, "{script}");
    }
}
