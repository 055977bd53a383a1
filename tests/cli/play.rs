//! `search` and `play`.

use crate::support::{WIN_IN_ONE, json_in, run_alone, run_in};

#[test]
fn search_reports_as_json() {
    let folder = tempfile::tempdir().unwrap();
    let report = json_in(folder.path(), &["search", WIN_IN_ONE, "--no-tables", "--depth=3"]);
    assert!(report["move"].as_str().unwrap().starts_with("g4-g7x"));
    assert_eq!((&report["score"], &report["value"]), (&29_999.into(), &"win".into()));

    let report = json_in(folder.path(), &["search", "start", "--depth=5", "--weights=farin"]);
    assert_eq!((&report["depth"], &report["source"]), (&5.into(), &"estimate".into()));
    assert_eq!(report["pv"][0], report["move"]);
    assert_eq!(json_in(folder.path(), &["search", "--nodes=900", "--threads=1"])["nodes"], 900);

    for bad in ["--depth=0", "--weight=luck=1", "--weights=missing.txt", "--moves=d6 d6", "WB w"] {
        assert_eq!(run_alone(&["search", bad], "").0, 2, "{bad}");
    }
}

/// The last position that was drawn.
fn shown(out: &str) -> &str {
    out.lines().rev().find_map(|line| line.split_once("    In hand")).unwrap().0
}

#[test]
fn play_refuses_illegal_moves_and_asks_for_a_capture() {
    let input = "a7\nb6\nb6\nd7-d6\nD7\nd6\ng7\nd7\nmoves\nxb6\n";
    let (status, out, err) = run_alone(&["play", "--side=both"], input);
    assert_eq!(status, 0);
    assert_eq!(shown(&out), "WWW/.B./.../....../.../.../... b 6 7");
    assert!(out.contains("Which man") && out.contains("g7xb6 g7xd6\n"), "{out}");
    for reason in ["b6 is occupied", "no man on d7", "d7 holds no opposing man"] {
        assert!(err.contains(reason), "{err}");
    }
}

#[test]
fn play_undoes_saves_and_loads() {
    let folder = tempfile::tempdir().unwrap();
    let play = |args: &[&str], input: &str| {
        run_in(folder.path(), &[&["play", "--seed=1", "--level=3"], args].concat(), input)
    };
    let (_, saved, _) = play(&[], "d6\nsave my game.pgn\n");
    assert!(saved.contains("Black plays ") && shown(&saved).ends_with(" w 8 8"));
    assert_eq!(shown(&play(&["--load", "my game.pgn"], "").1), shown(&saved));
    let (_, out, err) = play(&[], "undo\nload none\nlevel 9\nload my game.pgn\nundo\n");
    assert_eq!(shown(&out), ".../.../.../....../.../.../... w 9 9");
    assert_eq!(err.lines().count(), 3, "{err}");
    assert!(play(&["--side=black"], "").1.contains("White plays "));
}

#[test]
fn play_hints_ends_and_learns() {
    let folder = tempfile::tempdir().unwrap();
    let (_, out, err) = run_in(folder.path(), &["play", WIN_IN_ONE], "hint\ng4-g7xb6\na1\n");
    assert!(out.contains("Hint: g4-g7x") && out.contains("(win 1)"), "{out}");
    assert!(
        out.contains("White wins: Black has fewer than three men.") && err.contains("game is over")
    );
    assert_eq!(json_in(folder.path(), &["experience"])["positions"], 1);
}
