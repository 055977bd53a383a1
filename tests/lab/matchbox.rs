use std::collections::HashSet;

use morris_tb::internal::dataset::{Sampler, Source};
use morris_tb::internal::matchbox::{Goal, Matchbox};
use morris_tb::{Game, Outcome, Tables};

use super::first_and_last;
use crate::support::{Desk, FOUR, THREE, fixture, three_tables};

#[test]
fn it_improves_on_held_out_positions_and_beats_random_play() {
    let desk = Desk::new();
    let report = desk.json(&format!("train matchbox {THREE} --games 20000 --out boxes"));
    let [before, after] = first_and_last(&report, "keeps_value", "critical");
    assert!(after > before + 0.2, "{before} {after}");
    let score = desk.json(&format!("match matchbox:boxes random --games 200 {THREE}"));
    assert!(score["wins"].as_u64().unwrap() > 2 * score["losses"].as_u64().unwrap(), "{score}");
}

#[test]
fn only_beads_that_lose_are_taken_away() {
    let tables = three_tables();
    let mut learner = Matchbox::new(tables.game(), Goal::Game);
    let mut gone = 0;
    learner.train(&tables, 20_000, 1, &morris_tb::Job::new()).unwrap();
    for labelled in Sampler::new(&tables, Source::Reachable, 1).unwrap().take(300).unwrap() {
        let position = labelled.example.position;
        let played: HashSet<_> =
            (0..400).filter_map(|seed| learner.choose(&position, seed)).collect();
        for ranked in tables.moves(&position).unwrap().iter().filter(|m| !played.contains(&m.mv)) {
            assert_eq!(ranked.value.unwrap().outcome(), Outcome::Loss);
            gone += 1;
        }
    }
    assert!(gone > 100);
}

#[test]
fn it_draws_every_legal_move_and_no_other_under_any_rules() {
    for rules in [["lasker=true", "flying=true"], ["multiple-mills=true", "men=5,4"]] {
        let game =
            rules.iter().fold(Game::named("three").unwrap(), |g, rule| g.with_rule(rule).unwrap());
        let learner = Matchbox::new(&game, Goal::Game);
        let mut positions: Vec<_> = super::theory::walk(&game).into_iter().collect();
        positions.sort_by_key(|position| game.format_position(position));
        for position in positions.iter().step_by(positions.len() / 300) {
            let played: HashSet<_> =
                (0..500).filter_map(|seed| learner.choose(position, seed)).collect();
            assert_eq!(played, game.moves(position).into_iter().collect());
        }
    }
}

#[test]
fn resuming_gives_the_same_file_as_one_run() {
    let desk = Desk::new();
    let train = |file: &str, games: u32, seed: u32| {
        desk.text(&format!(
            "train matchbox --variant six --opening --games {games} --seed {seed} --out {file}"
        ));
        desk.read(file)
    };
    let whole = train("whole", 3000, 1);
    assert_ne!(train("parts", 1000, 1), whole);
    assert_eq!(train("parts", 2000, 1), whole);
    assert_ne!(train("other", 3000, 2), whole);
}

#[test]
fn openings_are_lost_less_often_under_either_judge() {
    for judge in ["men", "value"] {
        let words = format!(
            "train matchbox {FOUR} --opening {judge} --games 200000 --rounds 4 --out boxes"
        );
        let report = Desk::new().json(&words);
        let draws = |round: usize| report["curve"][round]["results"]["draws"].as_u64().unwrap();
        assert!(draws(4) > draws(1) + 1000, "{report}");
    }
}

#[test]
fn wrong_files_are_refused_and_left_alone() {
    let desk = Desk::new();
    desk.text(&format!("train matchbox {THREE} --games 500 --out boxes"));
    let bytes = desk.read("boxes");
    desk.refuses("train matchbox --variant six --out boxes", 2, "other rules");
    desk.refuses(&format!("train matchbox {THREE} --opening --out boxes"), 2, "without --opening");
    desk.refuses(&format!("train matchbox {THREE} --out no/boxes"), 2, "no place for a file");
    for damaged in [&bytes[..bytes.len() - 3], b"my notes"] {
        desk.write("bad", damaged);
        desk.refuses(&format!("train matchbox {THREE} --out bad"), 1, "matchbox file");
        assert_eq!(desk.read("bad"), damaged);
    }
    assert_eq!(desk.read("boxes"), bytes);
}

#[test]
fn the_frozen_file_still_plays_as_it_did() {
    let game = Game::named("three").unwrap();
    let mut learner = Matchbox::load(&game, fixture("three-v1.matchbox")).unwrap();
    assert_eq!((learner.games(), learner.goal()), (20_000, Goal::Game));
    let threatened = game.parse_position("WW./.B./... b 1 2").unwrap();
    let block = game.parse_move(&threatened, "c3").unwrap();
    assert!((0..50).all(|seed| learner.choose(&threatened, seed) == Some(block)));
    assert_eq!(
        learner.train(&Tables::embedded(&game), 100, 0, &morris_tb::Job::new()).unwrap().losses,
        0
    );
}
