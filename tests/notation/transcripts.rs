//! Positions with moves, unfinished turns, and the FENs that hold them.

use morris_tb::Game;
use morris_tb::game::{Ending, History, Side};
use morris_tb::notation::Transcript;
use rand::prelude::*;

use super::records::only;
use crate::support::{game, pasted};

#[test]
fn a_position_is_the_one_after_its_moves() {
    let game = Game::standard();
    let after_two = ".../.W./.../....B./.../.../... w 8 8";
    for (text, wanted) in [
        (&*pasted("fen-moves-dropped"), after_two),
        ("position startpos moves 1. d6 f4", after_two),
        (".../.W./.../....../.../.../..._b_8_9_moves_f4", after_two),
        (&pasted("fen-moves-false-capture"), ".WB/WB./BW./WBWW.W/.WB/..B/BWB w 0 0"),
        (&pasted("fen-black-first-nine"), "BBB/BWB/..W/....W./..B/W.B/..W w 3 2"),
        (&pasted("ring-moves-uci"), ".../.../.../.W..../W../.B./... b 7 8"),
        (
            "WW./BB./.../B....W/.../.../..B w 0 0 moves (3,3)->(3,2) -(2,1)",
            "WWW/B../.../B...../.../.../..B b 0 0",
        ),
    ] {
        assert_eq!(game.format_position(&game.parse_position(text).unwrap()), wanted, "{text}");
    }
}

#[test]
fn no_trailing_text_is_ignored() {
    let fen = "********/********/******** w p p 0 9 0 9 0 0 -1 -1 -1 -1 0 0 1 ids:nodes";
    for (rest, named) in [
        ("d6", "\"d6\""),
        ("7", "\"7\""),
        ("moves d6 f4 7", "\"7\" is no move"),
        ("moves hello", "ply 1, White's move 1: \"hello\""),
        ("moves d6 ; d6", "ply 2, Black's move 1: illegal move \"d6\""),
        ("moves d6 1-0 f4", "follows the result"),
        ("moves [Variant \"six\"] d6", "a tag"),
        ("moves (4,1)", "\"(4,1)\""),
    ] {
        let error = Game::standard().parse_transcript(&format!("{fen} {rest}")).unwrap_err();
        assert!(error.to_string().contains(named), "{rest}: {error}");
    }
    assert!(game("six").parse_transcript("start moves (1,8)").is_err());
}

#[test]
fn a_fen_gives_its_clock_in_every_age() {
    for rest in ["0 7 30", "0 0 7 30", "0 0 0 0 0 0 7 30", "0 0 -1 -1 -1 -1 0 7 30 ids:nodes"] {
        let fen = format!("***@O@**/O**@***O/@******* w m s 3 0 4 0 {rest}");
        assert_eq!(Game::standard().parse_transcript(&fen).unwrap().history().clock(), 7);
    }
}

#[test]
fn a_finished_games_fen_has_the_loser_to_move() {
    for (fen, ending) in [
        ("OO*****O/@@******/******** w o r 3 0 2 0 0 0 0 40", Ending::TooFewMen(Side::Black)),
        ("@@*****@/OO******/******** w o r 2 0 3 0 0 1 0 40", Ending::TooFewMen(Side::White)),
        ("********/O*******/O@O@O@O@ w o ? 5 0 4 0 0 0 0 40", Ending::Blocked(Side::Black)),
    ] {
        assert_eq!(
            Game::standard().parse_transcript(fen).unwrap().history().ending(),
            Some(ending)
        );
    }
}

#[test]
fn a_fen_may_owe_a_capture() {
    let game = Game::standard();
    let afters = |text: &str| {
        let transcript = game.parse_transcript(text).unwrap();
        let position = transcript.history().position();
        let afters = transcript.choices().into_iter().map(|mv| position.play(mv));
        (transcript.unfinished().unwrap().to_owned(), afters.collect::<Vec<_>>())
    };
    assert_eq!(afters(&pasted("capture-owed-fen")), afters("start moves d2 d6 b4 f4 b2 f2 b6"));
    let fen = "********/@*@****@/OO**@**O w m r 3 0 4 0 1 0 18 17 -1 -1 0 0 20 ids:nodes";
    let slid = afters("WW./BB./.../....BW/.../.../.B. w 0 0 moves g4-g7");
    assert_eq!(afters(fen), slid);
    assert_eq!(afters(&fen.replace("18 17", "-1 -1")).1, slid.1);
}

#[test]
fn the_capture_that_leaves_two_men_finishes_its_turn() {
    let first = "WW./B../.B./.....W/.../..B/..W w 1 0";
    for moves in ["g7xb6", "g7 xb6", "g7xb6xd5", "g7 xb6 xf2"] {
        let record = only(&format!("[Rules \"multiple-mills=true\"]\n{first}\n{moves}"));
        assert_eq!((record.result(), record.fault()), ("1-0", None), "{moves}");
        assert_eq!(record.history().moves()[0].captures().len(), 2);
    }
    let game = game("standard multiple-mills=true");
    let mut transcript = game.parse_transcript(&format!("{first} moves g7 xb6")).unwrap();
    transcript.enter("xf2").unwrap();
    assert_eq!(transcript.history().position().mover(), game.board().point("d5").into());
    assert!(transcript.enter("xd5").is_err());
}

#[test]
fn every_move_can_be_entered_part_by_part() {
    let game = game("twelve multiple-mills=true");
    let mut random = StdRng::seed_from_u64(4);
    let mut doubles = 0;
    for _ in 0..100 {
        let mut transcript = Transcript::from(History::new(&game, game.start()));
        while let Some(&mv) = transcript
            .choices()
            .iter()
            .max_by_key(|mv| (mv.captures().len(), random.random::<u32>()))
        {
            let plies = transcript.history().moves().len();
            if plies == 60 || transcript.history().position().other_total() == 3 {
                break;
            }
            while transcript.history().moves().len() == plies {
                assert!(transcript.choices().contains(&mv));
                assert!(transcript.enter("xz9").is_err());
                transcript.enter(&transcript.next_part(mv).unwrap()).unwrap();
            }
            assert_eq!(transcript.history().moves()[plies], mv);
            doubles += usize::from(mv.captures().len() > 1);
        }
    }
    assert!(doubles > 10, "{doubles}");
}
