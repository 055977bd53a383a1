//! `morris review --annotate`, and Sanmill's results in a review.

use morris_tb::notation::Record;
use tempfile::TempDir;

use crate::support::{THREE, built, folder, game, pasted, run_line};

/// The exit status and stdout.
fn review(folder: &TempDir, options: &str, text: &str) -> (i32, String) {
    let (status, out, _) = run_line(folder.path(), &format!("review - {options}"), text);
    (status, out)
}

#[test]
fn no_word_is_lost_and_a_second_annotation_changes_nothing() {
    let folder = built(&[THREE]);
    let loose = "Club final 1-0\nTime = 5\n[Result \"Ann won\"]\n(a draft) 1. b2! !!! [%clk 0:01] b3 += \
                 (1... a1 wins 1-0) (1... z9) 2. a3 ; slow\nWhite resigns\n";
    for (text, options) in [
        (pasted("annotate-loss"), ""),
        (loose.to_owned(), THREE),
        (pasted("unknown-title-with-notes"), "--variant standard"),
        (pasted("options-header-twelve"), ""),
        ("[Variant \"Club\"]\n[Rules \"men=7\"]\n1. d6".to_owned(), ""),
    ] {
        let options = format!("--annotate {options}");
        let (status, annotated) = review(&folder, &options, &text);
        assert_eq!(status, 0, "{text}");
        let words = text.split(|c: char| c.is_whitespace() || "(){}[]#;\"".contains(c));
        for word in words {
            assert!(annotated.contains(word), "{word} is not in {annotated}");
        }
        assert_eq!(review(&folder, &options, &annotated).1, annotated);
    }
    let annotated = review(&folder, "--annotate", &pasted("annotate-loss")).1;
    assert!(annotated.replace('\n', " ").contains("2. a3!? $5 {A mistake: "), "{annotated}");
}

#[test]
fn a_game_with_a_fault_is_written_back_as_it_was() {
    let folder = folder();
    for text in [pasted("unknown-title-with-notes"), "1. d6 d6 2. f4 {later}\n".to_owned()] {
        assert_eq!(review(&folder, "--annotate", &text), (2, format!("{text}\n")));
    }
}

#[test]
fn the_remarks_of_an_earlier_annotation_are_replaced() {
    let folder = built(&[THREE]);
    let options = format!("--annotate {THREE}");
    let earlier = "1. b2? {A mistake: a win in 3 becomes a loss. Mine.} b3 \
                   2. a3?? {A mistake: my own words. The deciding mistake: a win becomes a draw.} a2";
    let fresh = "1. b2 {Mine.} b3 2. a3 {A mistake: my own words.} a2";
    assert_eq!(review(&folder, &options, earlier), review(&folder, &options, fresh));
}

#[test]
fn a_block_at_the_limit_is_a_win_and_sanmills_draw_is_accepted() {
    let fen = "********/O*****O*/O@O@O@*@ w m s 5 0 4 0 0 0 -1 -1 -1 -1 0 99 60 ids:nodes";
    let folder = folder();
    let header = format!("[Variant \"Nine Men's Morris\"][PlyCount \"1\"][FEN \"{fen}\"]");
    for (stated, result) in [("1/2-1/2", "1/2-1/2"), ("", "1-0")] {
        let (status, out) = review(&folder, "--json", &format!("{header} 1. b4-a4 {stated}"));
        assert!(status == 0 && out.contains(&format!("\"result\":\"{result}\"")), "{out}");
    }
    // Under its own title, Sanmill would replay our win as a draw.
    let transcript = game("standard").parse_transcript(&format!("{fen} moves b4-a4")).unwrap();
    assert!(Record::from(transcript).to_string().contains("[Variant \"standard\"]"));
}
