//! Other programs as players.

use morris_tb::engine::{Choice, Limits, Player};
use morris_tb::internal::Uci;

use crate::support::{MORRIS, game, history, json_in, run_alone};

/// White's next move closes two mills, and the first of its two captures wins.
pub const DOUBLE_MILL: &str = "WW./.../B.B/.....W/.B./.../..W w 1 0";
/// White can shuffle as long as it likes, and then close a mill.
const SHUFFLE: &str = "WW./B../.B./.....W/B../..B/W.. w 0 0";

fn own_engine(args: &str) -> String {
    let program = shlex::try_quote(MORRIS).unwrap();
    format!("uci:{program} uci --no-tables --threads 1 {args}")
}

#[test]
fn a_match_drives_our_own_engine_under_any_rules() {
    let folder = tempfile::tempdir().unwrap();
    for (engine, rules) in [
        ("", &["--from", ".B./.W./W../.BWBW./B../WB./.W. b 3 4"][..]),
        ("", &["--variant", "morabaraba", "--rule", "multiple-mills=true"]),
        ("", &["--variant", "lasker"]),
        ("", &["--rule", "men=9,8", "--rule", "no-progress=300"]),
        ("--variant six", &["--variant", "six"]),
    ] {
        let player = own_engine(engine);
        let args = ["match", &player, "random", "--games=4", "--depth=4", "--grace-ms=200000"];
        let report = json_in(folder.path(), &[&args, rules].concat());
        assert_eq!(report["players"][0]["forfeits"], 0, "{rules:?}");
        assert!(report["wins"].as_u64() >= Some(3), "{rules:?}");
    }
}

#[test]
fn a_match_is_refused_where_the_engine_cannot_play_the_rules() {
    for (option, cause) in [
        ("--variant=mobius", "HasDiagonalLines"),
        ("--uci-option=OneTimeUseMill=true", "OneTimeUseMill"),
    ] {
        let (status, out, err) = run_alone(&["match", "random", &own_engine(""), option], "");
        assert!(status == 2 && out.is_empty() && err.contains(cause), "{status} {err}");
    }
}

/// A program with Sanmill's longest move limit claims a draw from there on, and plays on once a
/// capture has been made.
pub fn check_longest_limit(command: &str) {
    let game = game("standard repetition=0");
    let mut player = Uci::new(command).unwrap().with_limits(Limits::default().depth(2));
    let mut after = |rounds: usize, last: &str| {
        let moves = "a7-a4 b6-b4 a4-a7 b4-b6 ".repeat(rounds) + last;
        player.choose(&history(&game, SHUFFLE, &moves)).unwrap()
    };
    assert!(matches!(after(49, "a7-a4 b6-b4 a4-a7"), Choice::Move(_)));
    assert_eq!(after(50, ""), Choice::Draw);
    assert_eq!(after(50, "a7-a4"), Choice::Draw);
    assert!(matches!(after(50, "g4-g7xb6"), Choice::Move(_)));
}

#[test]
fn the_longest_move_limit_stands_in_for_none() {
    check_longest_limit(&own_engine("")["uci:".len()..]);
}

#[test]
fn a_windows_path_keeps_its_backslashes() {
    for command in [r"C:\tools\tgf.exe uci", r#""C:\tools\tgf.exe" uci"#] {
        let error = Uci::new(command).unwrap_err().to_string();
        assert!(error.starts_with(r"cannot run C:\tools\tgf.exe: "), "{error}");
    }
}
