//! Tables of every format version must open in every release. Never rebuild these files.

use morris_tb_core::internal::table::index::Index;

use morris_tb::verify::Verifier;
use morris_tb::{Game, Job, Subspace, open_tables};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/tables-v1");

#[test]
fn version_1_gives_its_values() {
    let game = Game::standard();
    let tables = open_tables(&game, FOLDER).unwrap().without_embedded();
    // The first three are stored, and the others derived.
    for (position, value) in [
        (".............BWBWB.W.B.. w 0 0", "draw -"),
        (".......W..WBB...WB.....W b 0 0", "win 23"),
        ("......W..B....WBB.WW.... b 0 0", "win 25"),
        ("................WBW.BBW. b 0 1", "draw -"),
        ("..............W.BB..WBW. b 0 1", "win 1"),
        (".B....W.........WBB...W. b 0 1", "loss 28"),
    ] {
        let found = tables.value(&game.parse_position(position).unwrap()).unwrap();
        assert_eq!(found.unwrap().to_string(), value, "{position}");
    }
    let stats = tables.stats(Subspace::new(3, 3, 1, 0)).unwrap().unwrap();
    assert_eq!((stats.wins, stats.losses, stats.longest_loss), (1_056_096, 9_144, Some(30)));

    let audit = Verifier::new(&game, FOLDER).unwrap().quick(None, &Job::new()).unwrap();
    assert_eq!(audit.damaged, []);
}

#[test]
fn both_versions_give_every_distance_alone_and_in_batches() {
    let game = Game::standard();
    let subspace = Subspace::new(3, 4, 0, 0);
    let folders = [FOLDER.to_owned(), FOLDER.replace("tables-v1", "tables-v2")];
    let [old, new] = folders.map(|folder| open_tables(&game, folder).unwrap().without_embedded());
    let all = Vec::from_iter((0..).map_while(|rank| old.index().unrank(subspace, rank)));
    let values = old.values(&all).unwrap();
    assert_eq!(values.iter().flatten().filter_map(|value| value.plies()).max(), Some(33));
    assert!(new.values(&all).unwrap() == values);
    // A small batch reads only the blocks that it needs, as a single probe does.
    for (position, &value) in all.iter().zip(&values).step_by(997) {
        assert_eq!([old.value(position).unwrap(), new.value(position).unwrap()], [value; 2]);
        assert_eq!(new.values(&[*position]).unwrap(), [value]);
    }
}

/// The order of entries is part of the format, on every board.
#[test]
fn version_1_keeps_its_order() {
    let fingerprint = |name: &str| {
        // The fixture has Malom's name for `twelve`.
        let game = Game::named(if name == "morabaraba" { "twelve" } else { name }).unwrap();
        let index = Index::new(&game);
        let subspace = Subspace::new(3, 2, 0, 1);
        let ranks = (0..index.len(subspace)).step_by(7);
        let positions = ranks.map(|rank| index.unrank(subspace, rank).unwrap());
        let men = positions.flat_map(|position| [position.mover().bits(), position.other().bits()]);
        let bytes: Vec<u8> = men.flat_map(u32::to_le_bytes).collect();
        format!("{name} {:016x}", xxhash_rust::xxh3::xxh3_64_with_seed(&bytes, game.identity()))
    };
    let frozen: Vec<&str> = include_str!("../fixtures/tables-v1/order.txt").lines().collect();
    let found: Vec<String> =
        frozen.iter().map(|line| fingerprint(line.split(' ').next().unwrap())).collect();
    assert!(!frozen.is_empty());
    assert_eq!(found, frozen);
}

#[test]
fn limit_tables_of_version_1_give_their_values() {
    let game = Game::named("five").unwrap().with_rule("no-progress=12").unwrap();
    let tables =
        open_tables(&game, concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/limit-v1"))
            .unwrap();
    let limited = tables.limited(game.rules()).unwrap();
    for (position, clock, value) in [
        ("W.W/B.B/..../B../W.. w 0 0", 7, "win 5"),
        ("W.W/B.B/..../B../W.. w 0 0", 8, "draw -"),
        ("B.B/W../..../WBW/... w 0 0", 0, "win 9"),
        (".WB/..B/..B./..W/W.. w 0 0", 0, "draw -"),
        ("..B/B.W/..../W.W/B.. b 0 1", 8, "win 1"),
    ] {
        let found = limited.value(&game.parse_position(position).unwrap(), clock).unwrap();
        assert_eq!(found.unwrap().to_string(), value, "{position}");
    }
}
