use morris_tb::Game;
use morris_tb::internal::dataset::{Sampler, Source};
use morris_tb::internal::network::Network;

use super::first_and_last;
use crate::support::{Desk, FOUR, THREE, class, fixture, four_tables};

const SMALL: &str = "--width 128 --depth 1";

#[test]
fn it_improves_on_held_out_positions_and_beats_random_play() {
    let desk = Desk::new();
    desk.text(&format!("dataset export {FOUR} --count 15000 --out best.txt"));
    let report =
        desk.json(&format!("train network {FOUR} {SMALL} --data best.txt --epochs 6 --out net"));
    let [before, after] = first_and_last(&report, "legal", "positions");
    assert!(before < 0.5 && after > 0.9, "{before} {after}");
    let [before, after] = first_and_last(&report, "keeps_value", "critical");
    assert!(after > before.max(report["chance_keeps_value"].as_f64().unwrap()) + 0.1, "{report}");
    let score = desk.json(&format!("match network:net random --games 60 {FOUR}"));
    assert!(score["wins"].as_u64().unwrap() > score["losses"].as_u64().unwrap(), "{score}");
}

#[test]
fn a_symmetric_position_gets_the_symmetric_answer() {
    let tables = four_tables();
    let game = tables.game();
    let network = Network::new(tables.game(), 64, 2, 5).unwrap();
    for labelled in Sampler::new(&tables, Source::All, 1).unwrap().take(20).unwrap() {
        let images = game.board().symmetries().iter().map(|s| labelled.example.position.image(s));
        let results: Vec<_> =
            images.map(|p| class(game, &p.play(network.choose(&p).unwrap().unwrap()))).collect();
        assert!(results.iter().all(|result| *result == results[0]));
    }
}

#[test]
fn it_is_seeded_resumes_and_never_trains_on_the_test_part() {
    let desk = Desk::new();
    let train =
        |options: &str| desk.json(&format!("train network {THREE} {SMALL} --epochs 2 {options}"));
    desk.text(&format!("dataset export {THREE} --count 300 --part train --out train.txt"));
    desk.text(&format!("dataset export {THREE} --count 30 --part test --out test.txt"));
    desk.write("both.txt", [desk.read("test.txt"), desk.read("train.txt")].concat());
    train("--data train.txt --out a");
    let first = train("--data both.txt --out b");
    train("--data both.txt --out c --seed 1");
    assert!(desk.read("a") == desk.read("b") && desk.read("a") != desk.read("c"));
    let second = train("--data both.txt --out b");
    assert_eq!(second["curve"][0]["held_out"], first["curve"][2]["held_out"]);
    assert_eq!(second["curve"][2]["examples"], 1200);
    let [saved, plain] = ["a", "both.txt"].map(|name| desk.path(name).metadata().unwrap());
    assert_eq!(saved.permissions(), plain.permissions());
}

#[test]
fn wrong_files_are_refused() {
    let desk = Desk::new();
    let bytes = std::fs::read(fixture("three-v1.safetensors")).unwrap();
    desk.write("net", &bytes);
    desk.write("cut", &bytes[..bytes.len() / 2]);
    desk.write("states.txt", "MOOOEOOOO2211\n");
    desk.refuses(&format!("train network {FOUR} --out net"), 2, "other rules");
    desk.refuses(&format!("train network {THREE} --out cut"), 1, "network file");
    desk.refuses(&format!("train network {THREE} --out new --data states.txt"), 2, "no example");
    desk.refuses(&format!("train network {THREE} --out new --width 99999"), 2, "4096");
}

#[test]
fn the_frozen_file_still_plays_as_it_did() {
    let game = Game::named("three").unwrap();
    let network = Network::load(&game, fixture("three-v1.safetensors")).unwrap();
    for (position, mv) in [("start", "b2"), ("WW./BB./... w 1 1", "c3xa2")] {
        let position = game.parse_position(position).unwrap();
        let answer = network.predict(&[position]).unwrap()[0].unwrap();
        assert_eq!(answer.to(), game.parse_move(&position, mv).unwrap().to());
        assert!(game.moves(&position).contains(&answer));
    }
}
