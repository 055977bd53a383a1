//! Inputs that would take hours, were the time to grow with the square of their length.

use morris_tb::answers::Document;
use morris_tb::{Game, Tables, study};

use super::records::{moves, only};

const MANY: usize = 400_000;

#[test]
fn a_long_comment_or_variation_is_read_once() {
    for [open, close] in [["{", "}"], ["(", ")"]] {
        let record = only(&format!("1. b2 {open}{}{close} b4", "1.a1,".repeat(MANY)));
        assert_eq!((&*moves(&record), record.fault()), ("b2 b4", None));
        assert_eq!(record.comment(1).unwrap().len(), 5 * MANY);
    }
}

#[test]
fn many_notes_of_any_kind_are_read_annotated_and_written() {
    let tables = Tables::embedded(&Game::standard());
    for note in ["(a1)", "{a} ", "$1 ", "!? ", "+- ", "[a] ", "wins ", "So (on) ", "\n\nSo on"] {
        let record = only(&format!("1. b2 {} \nb4", note.repeat(MANY / 2)));
        assert_eq!((&*moves(&record), record.fault()), ("b2 b4", None), "{note}");
        let written = study::annotate(&tables, &record).unwrap().to_string();
        assert_eq!(only(&written).notes(), record.notes(), "{note}");
    }
}

#[test]
fn many_games_are_counted_whatever_they_leave_open() {
    for game in ["d6*", "d6 * ( ", "1. d6 {\n", "[Event \"\"]", "1. d6 Nice 1-0 "] {
        let text = game.repeat(MANY / 2);
        assert!(Game::standard().records(&text).unwrap().count() >= MANY / 2, "{game}");
    }
}

#[test]
fn a_long_game_is_read_and_written() {
    let shuffle = "a7-a4 c4-c5 a4-a7 c5-c4 ".repeat(MANY / 8);
    let record = only(&format!("W../.../.../..B.../.../WBB/W.W w 0 0\n{shuffle}"));
    let back = Document::new(&record).record(&Game::standard()).unwrap();
    assert_eq!(only(&back.to_string()).history().moves().len(), MANY / 2);
}

#[test]
fn too_many_tags_are_refused_at_once() {
    let mut document = Document::new(&only("d6"));
    document.tags = (0..MANY).map(|tag| (format!("T{tag}"), String::new())).collect();
    let text: String = document.tags.iter().map(|(name, _)| format!("[{name} \"\"]")).collect();
    assert!(only(&text).fault().unwrap().contains("at most 100 tags"));
    assert!(document.record(&Game::standard()).unwrap_err().to_string().contains("at most 100"));
    document.tags.truncate(100);
    assert_eq!(only(&document.record(&Game::standard()).unwrap().to_string()).fault(), None);
}
