//! Notes among the moves, and games that do not say what their rules are.

use morris_tb::Game;

use super::pasted::assert_rules;
use super::records::{moves, only, read};
use crate::support::pasted;

#[test]
fn notes_and_odd_characters_leave_the_moves_as_they_are() {
    for (file, wanted, plies, comment) in [
        ("note-played-as-move", "d6 f4 b4 d2 d3 d7 d1 g4", 8, Some("White b6 was worse")),
        ("note-bare-words", "d6 d2 f4 b4 c4 b2", 4, Some("safer line")),
        ("note-fullwidth-last", "d2 f4 b4 d6 d1 d3", 6, Some("note 74")),
        ("space-before-dots", "d6 a1 d5 g1", 3, None),
        ("zero-width-space", "d6 a1 d5 g1", 1, None),
    ] {
        let record = only(&pasted(file));
        assert_eq!((&*moves(&record), record.fault()), (wanted, None), "{file}");
        assert_eq!(record.comment(plies), comment, "{file}");
    }
    let records = read(&pasted("evaluation-glyphs"));
    assert_eq!(Vec::from_iter(records.iter().map(moves)), ["d6 a1 d5 g1"; 2]);
    assert_eq!([records[0].comment(1), records[1].comment(3)], [Some("+="), Some("+-")]);
}

#[test]
fn a_point_in_a_note_is_not_played() {
    for note in [
        "\nb6 was worse",
        "\nBetter (I think) b6",
        "\nnot b6 but b2",
        " Better was b6",
        " # b6",
        " // b6",
        " 【b6】",
        " -/+ （b6 or b2）",
    ] {
        for (rest, wanted) in [("", "d6 f4 d2 b4"), ("\n3. a1 g1 *", "d6 f4 d2 b4 a1 g1")] {
            let record = only(&format!("Opening with d6\n1. d6 f4\n2. d2 b4{note}{rest}"));
            assert_eq!((&*moves(&record), record.fault()), (wanted, None), "{note}");
            assert!(record.comment(4).unwrap().contains("b6"), "{note}");
        }
    }
}

#[test]
fn reading_stops_where_a_note_cannot_be_told_from_the_moves() {
    for (text, kept) in [
        ("1. d6 f4 2. d2 b6 was worse", "d6 f4 d2"),
        ("1. d6 f4 2. d2 b6 was worse\n2... b4 3. a1", "d6 f4 d2"),
        ("1. d6 f4 2. d2 b4 b6, however, was worse", "d6 f4 d2 b4"),
        ("1. d6 f4 2. d2 b4\nb6 wins", "d6 f4 d2 b4"),
        ("1. d6 f4 2. d2 b4\nBetter was\nb6", "d6 f4 d2 b4"),
        ("1. d6 f4 2. d2 and then b4", "d6 f4 d2"),
        ("1. d6 f4 Nice 2. d2 b4", "d6 f4"),
        ("d6\nf4\nb6 was worse\nd2", "d6 f4"),
        ("1,d6,f4\n2,forgotten,b4", "d6 f4"),
        ("d6 f4 b6 was worse", "d6 f4"),
    ] {
        let record = only(text);
        assert_eq!(moves(&record), kept, "{text}");
        assert!(record.fault().unwrap().contains("{braces}"), "{text}");
    }
    assert!(only("1. d6 f4\nｄ２ ｂ４").fault().unwrap().contains("no move"));
}

#[test]
fn a_title_or_a_repeated_tag_stays_with_its_game() {
    let records = read("1. d6 f4\n\nRound two\n1. a1 a4");
    assert_eq!([records[0].comment(2), records[1].comment(0)], [None, Some("Round two")]);
    let record = only("[Variant \"lasker\"][Annotator \"Al\"][Annotator \"Bo\"] 1. d6");
    assert_rules(&record, "lasker");
    assert_eq!(record.tag("Annotator"), Some("Al; Bo"));
}

#[test]
fn a_game_of_unknown_rules_is_read_only_under_a_variant_that_is_named() {
    let from_file = "[Variant \"own.toml\"][Rules \"men=10\"] 1. d6".to_owned();
    for text in [pasted("sanmill-untitled"), pasted("unknown-title-with-notes"), from_file] {
        let record = only(&text);
        assert!(record.lacks_rules() && record.history().moves().is_empty(), "{text}");
        let mut records = Game::named("lasker").unwrap().records(&text).unwrap().insisting();
        assert_rules(&records.next().unwrap(), "lasker");
    }
    assert_rules(&only("[Variant \"Club\"][Rules \"men=7\"] 1. d6"), "standard men=7");
}
