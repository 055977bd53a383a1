use morris_tb::Game;
use morris_tb::game::{History, Side};
use morris_tb::notation::Record;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

pub fn moves(record: &Record) -> String {
    let history = record.history();
    history.game().format_line(&history.positions()[0], history.moves()).join(" ")
}

pub fn read(text: &str) -> Vec<Record> {
    Game::standard().parse_records(text).unwrap()
}

pub fn only(text: &str) -> Record {
    let mut records = read(text);
    assert_eq!(records.len(), 1, "{text}");
    records.remove(0)
}

#[test]
fn every_form_gives_the_same_game() {
    for text in [
        "1. d6 a1 2. d5 g1 3. d7xa1 *",
        "d6 a1 d5 g1 d7xa1",
        "* d6\n* a1\n* d5\n* g1\n* d7xa1",
        "2024-05-01\n1 . d6 1. ... a1 2． d5 2 … g1 3.) d7xa1#",
        "1;d6;a1;quiet start\n2;d5;g1;too slow\n3;d7xa1;;",
        "1. d6 2. a1 3. d5 4. g1 5. d7xa1",
        "1.D6 A1 2.D5 G1 3.D7XA1 resign",
        "d6 a1 d5 g1 d7 xa1",
        "d6 a1 d5 g1 d7 x a1 1-0 White wins on time",
        "d6, a1, d5, g1, d7/xa1",
        "d6; a1; d5; g1; d7-/xa1;",
        "1. d6! {centre} a1 $2 (1... b4 {or (this} (1... f4)) ; note d2\n2. d5?! 2... g1 3. d7 {!} ×a1",
        "1. 5 22 2. 8 24 3. 2x22 1-0",
        "[Site \"PlayOK\"]\n5 22 8 24 2 x22",
        "1\tPlace to d6\tPlace to a1\n2\tPlace to d5\tPlace to g1\n3\tPlace to d7, take a1\nQuick Jump\nb2",
        "\u{feff}Club final U12, 2024-05-01\r\n-----\r\n\r\n1) d6 a1\r\n\r\n2) d5 g1\r\n3) d7xa1\r\nWhite resigns 0-1\r\n",
        "No;White;Black\r1;d6;a1\r;;\r2;d5;g1\r3;d7xa1;\r",
        "# saved\n\"1\",\"d6\",\"a1\"\n\"2\",\"d5\",\"g1\"\n\"3\",\"d7xa1\",\"\"\n",
        "- d6\n- a1\n- d5\n- g1\n- d7xa1\n",
        "1. d6 [%clk 0:01:00] a1 2. d5 g1 3. d7\nxa1",
    ] {
        let record = only(text);
        assert_eq!(
            (moves(&record).as_str(), record.fault()),
            ("d6 a1 d5 g1 d7xa1", None),
            "{text}"
        );
    }
}

#[test]
fn slides_are_read_in_every_spelling() {
    let first = "WW./.../BB./.....W/BB./.../..W w 0 0";
    for text in ["g4-g7xc3", "g4-g7 xc3", "G4–G7/Xc3", "g4 -> g7, take c3", "g4g7xc3", "1. 15-3x16"]
    {
        for setup in [format!("[FEN \"{first}\"]"), first.to_owned()] {
            assert_eq!(moves(&only(&format!("{setup}\n{text}"))), "g4-g7xc3", "{text}");
        }
    }
}

#[test]
fn a_bare_position_is_a_game_with_no_moves() {
    let records = read("********/O*@*****/******** w p p 1 8 1 8\nOOOOMOOOOOOOOEOOOOOOOOOO8811\n");
    assert_eq!(records.len(), 2);
    for record in records {
        assert_eq!(record.history().positions(), &only("d6 f4").history().positions()[2..]);
    }
}

#[test]
fn games_are_parted_by_results_tags_and_first_moves() {
    let text = "[White \"Ann\"]\n1. d6 f4 1-0\n\n[White \"Bo\"]\n[Result \"0-1\"]\n1. a1 a4\n\
                [White \"Cy\"]\n1. g1 1... g4\nGame 4\n1. 1 2 2. 3\n1. b2 ½-½ b4 *";
    let records = read(text);
    let found: Vec<_> = records.iter().map(|r| (r.tag("white"), moves(r), r.result())).collect();
    let wanted = [
        (Some("Ann"), "d6 f4", "1-0"),
        (Some("Bo"), "a1 a4", "0-1"),
        (Some("Cy"), "g1 g4", "*"),
        (None, "a7 d7 g7", "*"),
        (None, "b2", "1/2-1/2"),
        (None, "b4", "*"),
    ];
    assert_eq!(found, wanted.map(|(name, moves, result)| (name, moves.to_owned(), result)));
}

#[test]
fn a_fault_names_its_move_and_keeps_the_game_before_it() {
    for (text, kept, fault) in [
        (
            "1. d6 f4\r\n2. d2 d6 3. a1 1-0",
            "d6 f4 d2",
            "line 2, Black's move 2: illegal move \"d6\": d6 is occupied",
        ),
        ("d6\ndd4\nd2", "d6", "line 2, Black's move 1: \"dd4\" is no move"),
        ("1. d6 f4\n2. pass", "d6 f4", "line 2, White's move 2: \"pass\" is no move"),
        ("d6 a1 d5 g1 d7 b2", "d6 a1 d5 g1", "must capture one man"),
        ("1. d6 f4 2. d2 3. a1 b4", "d6 f4 d2", "a ply is missing"),
        ("1,d6,f4\n2,,b4\n3,a1,g1", "d6 f4 b4", "a ply is missing"),
        ("1. f4 2. d2 b4 3. a1", "f4 d2 b4", "a ply is missing"),
        ("1. d6 2. d2 f4", "d6", "a ply is missing"),
        ("1. d6 f4 2. d2 b4 b6 3. a1", "d6 f4 d2 b4", "one too many"),
        ("1. d6 f4 3. d2 b4", "d6 f4", "does not follow 1"),
        ("3. g1 f6", "", "does not fit the position"),
        ("1... d6", "", "it is White's turn"),
        ("start moves d6 f4 d2 b4\n4. g1", "d6 f4 d2 b4", "does not fit the position"),
        ("Puzzle: WW./.../BB./.....W/BB./.../..W w 0 0\n1. d6", "", "a position is"),
        ("d6 f4x", "d6 f4", "no man follows"),
        ("d6 h9", "d6", "no point \"h9\""),
        ("1. 5 25", "d6", "no point number \"25\""),
        ("1. 5 22 2. 8 f", "d6 a1 d5", "\"f\" is no move"),
        ("1. d6 6 2. d2 f4", "d6", "\"6\" is no move"),
        ("1 5 22", "", "need move numbers"),
        ("xa1", "", "no capture is owed"),
        ("d6 {oops f4", "d6", "never closed"),
        ("d6 (f4", "d6", "never closed"),
        ("[White \"Ann\nd6", "", "not closed"),
        ("\n[FEN \"W w 0 0\"] d6", "", "line 2: the board"),
        ("[Rules \"jump=true\"] d6", "", "unknown rule"),
    ] {
        let record = only(text);
        assert_eq!((moves(&record).as_str(), record.result()), (kept, "*"), "{text}");
        assert!(record.fault().is_some_and(|found| found.contains(fault)), "{:?}", record.fault());
    }
    assert!(Game::standard().parse_records("Shopping list\n\n").is_err());
}

#[test]
fn tags_choose_the_variant_but_the_callers_rules_stand() {
    let given = Game::standard().with_rule("flying=false").unwrap();
    let text = "[Variant \"Twelve Men’s Morris\"][Rules \"men=11 flying=true\"] a7";
    let records = given.parse_records(text).unwrap();
    let game = records[0].history().game();
    assert_eq!((game.name(), game.rules().men, game.rules().flying), ("twelve", [11; 2], false));
    let own = Game::from_toml("mine.toml", Game::variant_file("standard").unwrap()).unwrap();
    assert_eq!(own.parse_records(text).unwrap()[0].history().game().name(), "mine.toml");
}

#[test]
fn written_records_read_back() {
    let mut random = StdRng::seed_from_u64(3);
    let name = "A \"]\" \\\" {b} <i>\\";
    for variant in Game::variant_names() {
        let game = Game::named(variant).unwrap().with_rule("multiple-mills=true").unwrap();
        let first = game.start().play(game.moves(&game.start())[0]);
        for first in [game.start(), first] {
            let mut history = History::new(&game, first);
            while history.ending().is_none() && history.moves().len() < 300 {
                history
                    .play(*game.moves(&history.position()).choose(&mut random).unwrap())
                    .unwrap();
            }
            let record =
                Record::new(history).with_tag("White", name).with_result(Some(Side::Black));
            let back = only(&record.to_string());
            assert_eq!(back.history().positions(), record.history().positions());
            assert_eq!(back.history().game().rules(), game.rules());
            assert_eq!((back.tag("White"), back.result(), back.fault()), (Some(name), "0-1", None));
        }
    }
}

#[test]
fn the_frozen_record_is_written_as_it_was_read() {
    let text = include_str!("../fixtures/record.pgn").replace("\r\n", "\n");
    let record = only(&text);
    assert_eq!(record.comment(2), Some("closes the mill"));
    assert_eq!(record.to_string(), text);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_is_read_can_be_written_and_read_again(
        text in r#"(d6|a1|d5|f4|x|1\.|22|1-0|é|½|place|was|White|（|）|【|#|\+|\[FEN |\[A "|OOOOOOOO|[-\[\]{}();"\\*$/ \r\n]){0,24}"#
    ) {
        let _ = Game::standard().parse_position(&text);
        for record in Game::standard().parse_records(&text).into_iter().flatten() {
            let back = only(&record.to_string());
            prop_assert_eq!((moves(&back), back.fault()), (moves(&record), None));
            prop_assert_eq!(back.to_string(), record.to_string());
        }
    }
}
