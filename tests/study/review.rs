use morris_tb::game::History;
use morris_tb::{Outcome, Value, open_tables, study};
use rand::prelude::*;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::support::{THREE, built, folder, game, pasted, run};

/// The exit status, stdout and stderr.
fn review(folder: &TempDir, options: &str, text: &str) -> (i32, String, String) {
    let arguments = Vec::from_iter(["review", "-"].into_iter().chain(options.split_whitespace()));
    run(folder.path(), &arguments, text)
}

#[test]
fn mistakes_are_the_moves_that_change_the_outcome_and_their_lines_keep_it() {
    let folder = built(&[THREE]);
    let tables = open_tables(&game("three"), &folder).unwrap();
    let mut random = StdRng::seed_from_u64(2);
    let game = tables.game();
    let mut mistakes = 0;
    let mut slower = 0;
    for _ in 0..50 {
        let mut history = History::new(game, game.start());
        while history.ending().is_none() {
            history.play(*game.moves(&history.position()).choose(&mut random).unwrap()).unwrap();
        }
        for ply in study::review(&tables, &history).unwrap() {
            let ranked = tables.moves(&ply.position).unwrap();
            let best = ranked[0].value.unwrap();
            let played = ply.after.unwrap();
            assert_eq!(ply.before, Some(best));
            assert_eq!(ply.after, ranked.iter().find(|m| m.mv == ply.mv).unwrap().value);
            assert_eq!(ply.is_mistake(), played.outcome() != best.outcome());
            assert_eq!(ply.is_mistake(), !ply.better.is_empty());
            let worse = ranked.iter().filter(|m| m.value.unwrap().outcome() != best.outcome());
            let pitfalls = morris_tb_core::internal::Resolver::new(&tables)
                .pitfalls(&tables.fresh_state(&ply.position))
                .unwrap()
                .unwrap();
            assert_eq!((pitfalls.moves, pitfalls.mistakes), (ranked.len(), worse.count()));
            slower += usize::from(played != best && !ply.is_mistake());
            if !ply.is_mistake() {
                continue;
            }
            mistakes += 1;
            let mut line = History::new(game, ply.position);
            ply.better.iter().for_each(|&mv| line.play(mv).unwrap());
            if best.outcome() == Outcome::Win {
                assert_eq!(Value::win(ply.better.len() as u16), best);
                assert_eq!(line.ending().unwrap().winner(), Some(ply.position.side()));
            } else {
                assert!(
                    line.positions().iter().all(|p| tables.value(p).unwrap() == Some(Value::DRAW))
                );
            }
        }
    }
    assert!(mistakes > 50 && slower > 10, "{mistakes} {slower}");
    let other = game.with_rule("flying=true").unwrap();
    assert!(study::review(&tables, &History::new(&other, other.start())).is_err());
}

#[test]
fn the_command_values_each_move_for_the_side_that_made_it() {
    let folder = built(&[THREE]);
    let text = "[Variant \"Three Men's Morris\"]\n1. b2 b3 2. a3 {threat} a2 3. b1 c1";
    let (status, out, _) = review(&folder, "--json", text);
    let report: Json = serde_json::from_str(&out).unwrap();
    let brief = |ply: usize| {
        let keys = ["move", "before", "after", "mistake"];
        Json::from_iter(keys.map(|key| report["plies"][ply][key].clone()))
    };
    assert_eq!(status, 0);
    assert_eq!(brief(0), json!(["b2", "win", "win", false]));
    assert_eq!(report["plies"][0]["before_plies"], 9);
    assert_eq!(report["plies"][2]["comment"], "threat");
    assert_eq!(brief(1), json!(["b3", "loss", "loss", false]));
    assert_eq!(brief(2), json!(["a3", "win", "draw", true]));
    assert_eq!(brief(3), json!(["a2", "draw", "loss", true]));
    assert_eq!(report["plies"][4]["mistake"], true);
    assert_eq!(report["plies"][4]["before_plies"], 1);
    let (_, out, _) = review(&folder, "", text);
    assert!(out.contains("mistake: it was win 1") && out.contains("better: c1x"), "{out}");
}

#[test]
fn an_illegal_move_ends_its_own_game_with_status_2() {
    let folder = folder();
    let text = "[White \"\u{1b}[2JAnn\"] 1. d6 f4 2. f4 0-1\n1. a1 a4 *";
    let (status, out, err) = review(&folder, "--json", text);
    let games: Vec<Json> = out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((status, games.len()), (2, 2));
    assert_eq!(games[0]["plies"].as_array().unwrap().len(), 2);
    assert_eq!(games[0]["plies"][0]["before"], "unknown");
    assert!(
        err.contains("game 1, line 1, White's move 2") && err.contains("f4 is occupied"),
        "{err}"
    );
    assert!(!review(&folder, "", text).1.contains('\u{1b}'));
    assert_eq!(review(&folder, "--game 2", text).0, 0);
    assert_eq!(review(&folder, "--game 3", text).0, 2);
    assert_eq!(review(&folder, "", "").0, 2);
}

#[test]
fn a_game_of_other_rules_gets_no_verdicts_unless_a_variant_is_named() {
    let folder = folder();
    // The first game goes on to close a mill without a capture.
    for (file, named, insisted) in [
        ("options-header-unsupported", "MayOnlyRemoveUnplacedPieceInPlacingPhase", 2),
        ("unknown-title", "Russian Mill", 0),
    ] {
        let plies = |out: &str| serde_json::from_str::<Json>(out).unwrap()["plies"].clone();
        let (status, out, err) = review(&folder, "--json", &pasted(file));
        assert_eq!((status, plies(&out)), (2, json!([])));
        assert!(err.contains(named) && err.contains("--variant"), "{err}");
        let (status, out, err) = review(&folder, "--json --variant standard", &pasted(file));
        assert_eq!((status, plies(&out)[3]["side"].as_str()), (insisted, Some("black")));
        assert!(err.contains("warning") && err.contains(named), "{err}");
    }
    let (status, _, err) = review(&folder, "", "[Variant \"Club rules\"] 1. d6 f4");
    assert!(status == 2 && err.contains("\"Club rules\" is unknown"), "{err}");
    let sliding = "[Rules \"flying=false\"] [FEN \"WW./.../.../B.B.B./.../.../..W w 0 0\"] g1-d5";
    assert_eq!(review(&folder, "", sliding).0, 2);
    assert_eq!(review(&folder, "--rule flying=true", sliding).0, 0);
}

#[test]
fn an_unfinished_turn_is_reviewed_with_the_value_of_each_capture() {
    let folder = folder();
    let (status, out, _) = review(&folder, "--json", &pasted("capture-owed-record"));
    let report: Json = serde_json::from_str(&out).unwrap();
    assert_eq!((status, report["plies"].as_array().unwrap().len()), (0, 4));
    assert_eq!(report["unfinished"]["moves"][0]["move"], "g1xd6");
    let (status, out, _) = review(&folder, "", "WW./B../.B./.....W/.../..B/... w 0 0\ng4-g7");
    assert!(status == 0 && out.contains("yet to capture after g4-g7"), "{out}");
    assert_eq!(out.matches("win 1").count(), 3);
}
