use morris_tb::Game;
use morris_tb::game::Side;
use rand::prelude::*;

use super::records::only;
use crate::support::pasted;

fn refusal(game: &Game, text: &str) -> String {
    game.parse_position(text).unwrap_err().to_string()
}

#[test]
fn reads_sanmill_fens_of_every_age() {
    let game = Game::standard();
    let same = |fen: &str, ours: &str| {
        assert_eq!(game.format_position(&game.parse_position(fen).unwrap()), ours, "{fen}");
    };
    let fen = "***@O@**/O**@***O/@******* w m s 3 0 4 0 0 0 -1 -1 -1 -1 0 0 1 ids:nodes";
    same(fen, ".B./WW./.../....../BWB/..B/... w 0 0");
    assert_eq!(game.format_fen(&game.parse_position(fen).unwrap()).unwrap(), fen);
    for rest in ["0 0 -1 -1 -1 -1 0 0 6 ids:nodes", "0 0 0 0 0 0 0 6", "0 0 7 6", "0 7 6", ""] {
        same(
            &format!("**@**@OO/O*O*@O@*/@***O*** b p p 6 3 5 4 {rest}"),
            ".B./.W./W../.BWBW./B../WB./.W. b 3 4",
        );
    }
    same("X*******/OOO*****/@@@***** b m s 3 0 3 0", ".BB/.WW/.../....WB/.../.../... b 0 0");
    assert!(game.parse_position("X*******/O*******/******** b p p 1 8 0 9").is_err());
}

#[test]
fn a_fens_rings_follow_the_named_points() {
    let game = Game::standard();
    let names = "d5 e5 e4 e3 d3 c3 c4 c5 / d6 f6 f4 f2 d2 b2 b4 b6 / d7 g7 g4 g1 d1 a1 a4 a7";
    for point in game.board().points() {
        let mark = |name| match name {
            "/" => '/',
            _ if name == game.board().name(point) => '@',
            _ => '*',
        };
        let board: String = names.split(' ').map(mark).collect();
        let position = game.parse_position(&format!("{board} w p p 0 8 1 8")).unwrap();
        assert_eq!(position.men(Side::Black), point.into());
    }
}

#[test]
fn says_what_is_wrong_with_a_position() {
    let game = Game::standard();
    for (text, reason) in [
        ("OO*****O/@@******/******** w p r 3 6 2 7 1 0 0 3", "middle of a turn"),
        ("OO*****O/@@******/******** b p p 3 6 2 7 0 1 0 3", "middle of a turn"),
        ("O*******/********/******** b p p 2 7 0 9", "for White, but its board has 1"),
        ("O*******/********/******* b p p 1 8 0 9", "three rings of 8"),
        ("O*******/********/******** b p p 1", "needs at least 8"),
        ("O*******/********/*******? b p p 1 8 0 9", "'?'"),
        ("OOOOMOOOOOOOOEOOOOOOOOOO8821", "counts other numbers"),
        ("OOOOMOOOOOOOOEOOOOOOOOOO881", "four digits"),
        ("OOOOMOOOOOOOOEOOOOOOOOO8811", "23 points"),
        ("OOOOMOOOOOOOOEOOOOOOOOOO9811", "too many men"),
        ("OOOOMOOOOOOOOEOOOOOOOOOO8811-z9", "not an NNMM move"),
        (".../.W./.../....é./.../.../... w 8 8", "'é'"),
        (".../.W./.../....B./.../.../.../.../.../... w 8 8", "33 points"),
        (".../.W./.../....B./.../.../... w 8", "3 fields"),
    ] {
        assert!(refusal(&game, text).contains(reason), "{text}: {}", refusal(&game, text));
    }
    let six = Game::named("six").unwrap();
    assert!(refusal(&six, "********/********/******** w p p 0 6 0 6").contains("three squares"));
}

#[test]
fn nnmm_moves_have_a_from_only_when_the_hand_is_empty() {
    let game = Game::standard();
    for (state, side, nnmm, ours) in [
        ("OOOOOOMOMOOOOOOOOOEOOOOE7722", Side::White, "d5b2", "d5xb2"),
        ("OOOOOOMOMOOOOOOOOOEOOEOE7623", Side::Black, "d5b2", "d5xb2"),
        ("MMOOOOEEOOOOOOMEEOOOOOOO0034", Side::White, "g4d1", "g4-d1"),
        ("MMOOOOEEOOOOOOMEEOOOOOOO0034", Side::White, "g4g7d3", "g4-g7xd3"),
    ] {
        let position = game.parse_position(&format!("{state}-{nnmm}")).unwrap();
        assert_eq!(position.side(), side);
        assert_eq!(
            game.parse_nnmm_move(&position, nnmm).ok(),
            game.parse_move(&position, ours).ok()
        );
    }
    assert!(game.format_nnmm(&Game::named("lasker").unwrap().start()).is_err());
}

#[test]
fn positions_and_moves_survive_every_notation() {
    let mut random = StdRng::seed_from_u64(7);
    let lasker = Game::named("lasker").unwrap().with_rule("men=9").unwrap();
    for game in [Game::standard(), lasker, Game::named("six").unwrap()] {
        let mut position = game.start();
        for _ in 0..2000 {
            let text = game.format_position(&position);
            let state = game.format_nnmm(&position).unwrap();
            assert_eq!(
                game.parse_position(&text.to_lowercase().replace(' ', "_")).unwrap(),
                position
            );
            let read = game.parse_position(&state).unwrap();
            assert_eq!((read.mover(), read.other()), (position.mover(), position.other()));
            assert_eq!(game.format_nnmm(&read).unwrap(), state);
            position = game.moves(&position).choose(&mut random).map_or(game.start(), |&mv| {
                assert_eq!(game.parse_nnmm_move(&read, &game.format_nnmm_move(mv)).unwrap(), mv);
                position.play(mv)
            });
        }
    }
}

#[test]
fn svg_puts_each_man_on_its_point() {
    let game = Game::standard();
    let svg = game.svg(&game.parse_position("W../.../.../....../.../.../..B b 7 8").unwrap());
    assert!(svg.contains(r##"id="a7" cx="50" cy="50" r="20" fill="#fff""##), "{svg}");
    assert!(svg.contains(r##"id="g1" cx="410" cy="410" r="20" fill="#222""##));
    assert_eq!(svg.matches(r#"r="5""#).count(), 22);
    assert!(svg.contains("Black to move") && svg.contains("White 7, Black 8"));
}

#[test]
fn a_slash_stands_only_at_the_end_of_a_row() {
    let game = Game::standard();
    assert!(refusal(&game, &pasted("ring-board-misread")).contains("a / after 8 points"));
    assert!(refusal(&game, "/........................ w 9 9").contains("no row ends"));
    for board in ["........................", "........./....../........./"] {
        assert_eq!(game.parse_position(&format!("{board} w 9 9")).unwrap(), game.start());
    }
    assert!(refusal(&Game::named("six").unwrap(), "......../........ w 6 6").contains("no row"));
}

#[test]
fn reads_mfens() {
    let game = Game::standard();
    let read = |rest: &str| game.parse_transcript(&format!("MFEN/1.0 mill24-state-v1 {rest}"));
    let names = "a7 d7 g7 g4 g1 d1 a1 a4 / b6 d6 f6 f4 f2 d2 b2 b4 / c5 d5 e5 e4 e3 d3 c3 c4";
    for point in names.split(' ').filter(|&name| name != "/") {
        let mark = |name| match name {
            "/" => '/',
            _ if name == point => 'W',
            _ => '.',
        };
        let board: String = names.split(' ').map(mark).collect();
        let position = read(&format!("{board} b p p 8,9 - 0 1 -")).unwrap().history().position();
        assert_eq!(position, game.parse_position(&format!("start moves {point}")).unwrap());
    }
    let moving = read("WW..W.../BB..B.../........ w m m 0,0 - 7 30 - moves g1-d1").unwrap();
    assert_eq!(moving.history().clock(), 8);
    let owing = read("BBB...../......../W....... b p r 8,6 b:mill:b:w:1:010000:w 0 4 -").unwrap();
    assert_eq!(owing.choices()[0].captures(), game.board().point("c5").into());
    let won = read("WWW..B../...B..../........ - o o 0,0 - 0 24 w:fewer-than-minimum").unwrap();
    assert_eq!(won.history().ending().unwrap().winner(), Some(Side::White));
    for (rest, reason) in [
        ("w......./......../........ b p p 8,9 - 0 1 -", "'w'"),
        ("W......./......../........ b p p 8,9 - 0 1 - lm=a7", "extensions"),
        ("W......./......../........ b p p 8,9 - 0 1", "needs BOARD"),
        ("BBB...../......../W....... b p r 8,6 b:mill:h:w:1:-:w 0 4 -", "no capture for a mill"),
    ] {
        assert!(read(rest).unwrap_err().to_string().contains(reason), "{rest}");
    }

    let record = only(&pasted("mfen-line-dropped"));
    let wanted = game.parse_position("start moves d6 d2 f4 b4 g1 f6").unwrap();
    assert_eq!((record.history().position(), record.fault()), (wanted, None));
    assert!(only("MFEN/2.0 other\n1. d6").fault().unwrap().contains("must begin with"));
}
