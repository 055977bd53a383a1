//! What Sanmill's users paste, and files of games with a fault in one of them.

use morris_tb::Game;
use morris_tb::engine::Weights;
use morris_tb::game::{FullBoard, History};
use morris_tb::notation::{Record, SanmillOptions};

use super::records::{moves, only, read};
use crate::support::{game, pasted};

pub fn assert_rules(record: &Record, words: &str) {
    let found = record.history().game();
    let wanted = game(words);
    assert_eq!((found.identity(), found.rules()), (wanted.identity(), wanted.rules()), "{words}");
    assert_eq!(record.fault(), None);
}

#[test]
fn each_paste_is_one_whole_game() {
    for (file, wanted) in [
        ("fen-moves-dropped", "d6 f4"),
        ("fen-moves-false-capture", "f4-f2"),
        ("ring-moves-list", "b6 d6 b4 b2"),
        ("ring-moves-uci", "c3 d2 b4"),
        ("note-arrow", "d1 d6 f2 b4 f4"),
        ("note-square-brackets", "d6 d2 f4"),
        ("title-word-with-digits", "d2 f4 b4 d6"),
        ("capture-owed-record", "a1 d6 d1 d2"),
        ("options-header-twelve", "f6 f2 b2 b6 g1 e5 g7 g4"),
    ] {
        let record = only(&pasted(file));
        assert_eq!((&*moves(&record), record.fault()), (wanted, None), "{file}");
        assert_eq!((record.tags().count(), record.warnings()), (0, &[][..]), "{file}");
        let back = only(&record.to_string());
        assert_eq!(back.history().positions(), record.history().positions());
        assert_eq!(back.transcript().unfinished(), record.transcript().unfinished());
    }
    assert_eq!(only(&pasted("note-arrow")).comment(5), Some("look here"));
    assert_eq!(moves(&only("1.d1 d6 <- a/b / 2.f2\n[Black to play]\nb4")), "d1 d6 f2 b4");
    assert_eq!(only("[White Ann]\n[Black Bo]\n\nd6 f4").tag("Black"), Some("Bo"));
}

#[test]
fn option_lines_set_the_rules() {
    assert_rules(&only(&pasted("options-header-twelve")), "twelve");
    for (header, words) in [
        ("PiecesCount = 10\nMayMoveInPlacingPhase = true", "lasker fly-in-hand=false"),
        ("setoption name May Fly value 0\nBoardFullAction = 0", "standard flying=false"),
        ("BoardFullAction: 0\npiecescount\t12", "standard men=12 full-board=loss"),
        ("OneTimeUseMill = false\nEndgameNMoveRule = 10", "standard endgame-no-progress=10"),
        ("[Variant \"Custom\"]\nMayRemoveMultiple = true", "standard multiple-mills=true"),
    ] {
        assert_rules(&only(&format!("{header}\n1. d6 f4")), words);
    }
    for (header, words) in [
        ("flying = false\nno-progress: 50", "standard flying=false no-progress=50"),
        ("Variant: Lasker Morris", "lasker"),
        ("Shuffling = true\nSkillLevel = 3", "standard"),
    ] {
        assert_rules(&only(&format!("{header}\n1. d6 f4")), words);
    }
    let unknown = only("MayJump = true\nd6");
    assert!(unknown.lacks_rules() && unknown.fault().unwrap().contains("MayJump"));
    let records = read("MayFly = false\n1. d6 f4 *\n1. a1 a4\nMayFly = false\n");
    assert!(records[1].lacks_rules() && records[1].fault().unwrap().contains("earlier game's"));
    assert!(records[2].fault().unwrap().contains("no moves follow"));
}

#[test]
fn options_describe_the_game_that_they_set() {
    let twelve_men = ["twelve full-board=loss repetition=0", "twelve swing-ban=in-mill", "dooz"];
    for words in ["standard", "lasker fly-in-hand=false"].into_iter().chain(twelve_men) {
        let wanted = game(&format!("{words} no-progress=50 endgame-no-progress=10"));
        let mut options = SanmillOptions::new(&Game::standard());
        for (name, value) in SanmillOptions::new(&wanted).values() {
            assert!(options.set(name, &value).unwrap());
        }
        let found = options.game();
        assert_eq!((found.identity(), found.rules()), (wanted.identity(), wanted.rules()));
    }
    let names = SanmillOptions::new(&Game::standard()).values();
    assert!(names.iter().all(|option| option.0 != "BoardFullAction"));
}

const SANMILLS_MORABARABA: &str =
    "morabaraba swing-ban=in-mill full-board=draw no-progress=100 endgame-no-progress=10";

#[test]
fn a_title_has_sanmills_meaning_only_beside_a_ply_count() {
    let titled = |title: &str, more: &str| only(&format!("[Variant \"{title}\"]{more} 1. d6 f4"));
    let count = "[PlyCount \"2\"]";
    for (title, ours, theirs) in [
        ("Nine Men's Morris", "standard", "standard no-progress=100"),
        ("Twelve Men's Morris", "twelve", "twelve full-board=loss no-progress=100"),
        ("Lasker Morris", "lasker", "lasker fly-in-hand=false no-progress=100"),
        ("twelve", "twelve", "twelve"),
        ("Morabaraba", "morabaraba", SANMILLS_MORABARABA),
        ("Tournament Morabaraba", "morabaraba", "morabaraba"),
        ("Dooz", "dooz", "dooz no-progress=100"),
    ] {
        assert_rules(&titled(title, ""), ours);
        assert_rules(&titled(title, count), theirs);
    }
    for title in ["Custom", "Russian Mill", "el_filja"] {
        let record = titled(title, count);
        assert!(record.lacks_rules() && record.history().moves().is_empty());
        assert!(record.fault().unwrap().contains(title));
    }
}

#[test]
fn a_title_of_sanmills_is_written_only_where_it_replays_the_game() {
    let written = |words: &str, line: &str| {
        let history = game(words).parse_transcript(line).unwrap().into_history().unwrap();
        let text = Record::new(history).to_string();
        assert_rules(&only(&text), words);
        text
    };
    let text = written("twelve", "start moves d6 f4");
    assert!(text.contains("[Variant \"Twelve Men's Morris\"]\n[Rules \"full-board=draw\"]"));
    let counted = only(&format!("[PlyCount \"2\"]\n{text}"));
    assert_eq!(counted.history().game().rules().full_board, FullBoard::Draw);
    let shuffle = "a7-a4 c4-c5 a4-a7 c5-c4 ".repeat(3);
    for (words, line, title) in [
        ("lasker", "W../.../.../....../.../BBB/..W w 1 0 moves a7-d7", "Lasker Morris"),
        ("lasker", "W../.../.../....../.../BBB/..W w 1 0 moves a7-d5", "lasker"),
        ("twelve", "WBW/BWB/WBW/BWBWBW/BWB/WBW/BWB w 0 0", "twelve"),
        ("standard men=7", "start moves d6", "standard"),
        ("standard", &format!("W../.../.../..B.../.../WBB/..W w 0 0 moves {shuffle}"), "standard"),
    ] {
        assert!(written(words, line).contains(&format!("[Variant \"{title}\"]")), "{line}");
    }
}

#[test]
fn a_fault_in_one_game_leaves_the_others_whole() {
    let records = read(&pasted("unclosed-comment"));
    let found: Vec<_> = records.iter().map(|r| (moves(r), r.fault().is_some())).collect();
    let wanted = [("d6", true), ("a1 a4 d2 d5", false), ("d6 f4", false)];
    assert_eq!(found, wanted.map(|(moves, fault)| (moves.to_owned(), fault)));

    let many_tags: String = (0..150).map(|tag| format!("[T{tag} \"\"]")).collect();
    let middles = ["{oops", "(oops", "((", "@@", "}", ")", "d6", "{a {b", "(9,9)"];
    let middles = middles.map(|flaw| format!("1. d6 {flaw} f4 1-0"));
    let others = [format!("{many_tags} 1. d6 f4 1-0"), "[Variant \"Zhi Qi\"] 1. d6 f4 *".into()];
    for faulty in middles.iter().chain(&others).map(String::as_str).chain(["@@", "{"]) {
        for (tag, gap) in [("[White \"B\"]\n", "\n\n"), ("", "\n"), ("[White \"B\"] ", " ")] {
            if faulty == "{" && gap == " " {
                continue;
            }
            let whole = format!("{tag}1. a1 {{fine}} a4 (1... b4) 2) d2 0-1");
            let text = [&whole, faulty, &whole, &whole].join(gap);
            let records = read(&text);
            let faults: Vec<_> = records.iter().map(|record| record.fault().is_some()).collect();
            assert_eq!(faults, [false, true, false, false], "{text}");
            for whole in [0, 2, 3].map(|at| &records[at]) {
                assert_eq!((&*moves(whole), whole.comment(1)), ("a1 a4 d2", Some("fine")));
            }
        }
    }
    assert!(only("1. d6 {oops f4 2. d2 {fine} b4").fault().unwrap().contains("never closed"));
    assert_eq!(only("1. d6 {a { b,\n1. a1 is worse} f4").fault(), None);
}

#[test]
fn titles_and_comments_between_games_stay_with_their_own() {
    let records = read(&pasted("comment-after-result"));
    let comments: Vec<_> = records.iter().map(|r| [r.comment(0), r.comment(2)]).collect();
    assert_eq!(comments, [[None, Some("well played")], [None, Some("resigned")]]);
    let records = read("1. d6 f4 1-0\nAl vs Bo\n{opening}\n1. a1 a4\nQuick Jump\nb2\n1. g1 *");
    assert_eq!(Vec::from_iter(records.iter().map(moves)), ["d6 f4", "a1 a4", "g1"]);
    assert_eq!(records[1].comment(0), Some("Al vs Bo opening"));
    assert_eq!(read("1. d6 1-0 White wins on time, after a long think 0-1 1. a1 *").len(), 2);
    assert!(records.iter().all(|record| record.fault().is_none()));
}

#[test]
fn games_are_read_one_at_a_time_and_share_their_board() {
    let tagged = |n| format!("[Variant \"Lasker Morris\"][Rules \"no-progress={n}\"] 1. d6 * ");
    let text: String = (1..=2000).map(tagged).collect();
    let records = Game::standard().records(&text).unwrap();
    assert_eq!(records.clone().count(), 2000);
    let [first, last] = [0, 1999].map(|index| records.clone().nth(index).unwrap());
    assert_rules(&last, "lasker no-progress=2000");
    assert!(std::ptr::eq(first.history().game().board(), last.history().game().board()));
    assert!(only(&"@".repeat(100_000)).fault().unwrap().contains("'@'"));
}

#[test]
fn a_fens_clock_is_kept_in_a_record() {
    let game = game("standard no-progress=10");
    let first = game.parse_position("WW./.../.../B.B.B./.../.../..W w 0 0").unwrap();
    let text = Record::new(History::new(&game, first).with_clock(9)).to_string();
    assert_eq!(only(&text.replace("\n*", "\ng1-d1")).result(), "1/2-1/2");
}

#[test]
fn any_line_end_gives_the_same_weights_and_variant() {
    let weights = |text: &str| Weights::farin().with_text(text).unwrap();
    let text = pasted("cr-weights");
    assert_eq!(weights(&text), weights(&text.replace('\r', "\n")));
    assert!(weights(&text).to_string().contains("moving.material = 1.5"));
    let file = Game::variant_file("six").unwrap().replace("\r\n", "\n").replace('\n', "\r");
    assert_eq!(Game::from_toml("mine", &file).unwrap().identity(), game("six").identity());
}

#[test]
fn a_drawing_of_very_close_points_is_bounded() {
    let file = include_str!("../fixtures/pasted/close.toml");
    let game = Game::from_toml("close", file).unwrap();
    assert!(game.svg(&game.start()).contains(r#"width="2500" height="2570""#));
}
