//! What the tests of our engine and of Sanmill's both say and read in UCI.

use morris_tb::Game;

use super::WIN_IN_ONE;

pub fn best(line: &str) -> &str {
    assert!(line.starts_with("info depth "), "{line}");
    line.split_once(" bestmove ").unwrap().1
}

/// Scripts that end where the position has come for the third time, each with whether Sanmill
/// calls that a draw. It does not count the position of a FEN, or the one after a placement.
pub fn repetitions() -> Vec<(String, bool)> {
    let game = Game::standard();
    let fen = |text| game.format_fen(&game.parse_position(text).unwrap()).unwrap();
    let moving = fen(WIN_IN_ONE);
    let placing = fen("WW./B../.B./.....W/.../.../... b 0 1");
    let twice = "a7-a4 b6-b4 a4-a7 b4-b6 ".repeat(2);
    let counted = "setoption name StrictRefereeProfile value mif-stable-moving-v1\n";
    let off = "setoption name ThreefoldRepetitionRule value false\n";
    let scripts = [
        (format!("position fen {moving} moves {twice}"), false),
        (format!("position fen {placing} moves f2 {twice}"), false),
        (format!("position fen {moving} moves {twice} a7-a4"), true),
        (format!("{counted}position fen {placing} moves f2 {twice}"), true),
        (format!("{off}position fen {moving} moves {twice} a7-a4"), false),
    ];
    scripts.map(|(script, drawn)| (script + "\ngo depth 2\n", drawn)).into()
}
