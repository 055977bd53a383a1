//! Games, positions and histories.

use morris_tb::engine::{Choice, Player, Random};
use morris_tb::game::History;
use morris_tb::{Game, Move, Position, Subspace};

/// White closes a mill on g7, and wins at once.
pub const WIN_IN_ONE: &str = "WW./B../.B./.....W/.../..B/... w 0 0";

/// White can swing from d7 to d6 and back.
pub const SWINGING: &str = "WWW/W.W/.../....../B.B/.B./B.B w 0 0";

/// The mover has a7, d7 and b6, and the enemy d2, a1 and d1. Both fly, and both threaten a mill.
pub const RACE: &str = "MMOMOOOOOOOOOOOOOOOEOEEO0033";

/// A built-in variant followed by changed rules, as in `five lasker=true`.
pub fn game(words: &str) -> Game {
    let mut words = words.split_whitespace();
    let base = Game::named(words.next().unwrap()).unwrap();
    words.fold(base, |game, rule| game.with_rule(rule).unwrap())
}

pub fn with_rules(game: Game, rules: &[&str]) -> Game {
    rules.iter().fold(game, |game, rule| game.with_rule(rule).unwrap())
}

/// Ten points with no symmetry, which five men a side can fill. Two mills share two points.
pub fn lopsided(rules: &[&str]) -> Game {
    let text = r#"
        mills = ["a3 b3 c3", "a2 b2 c2", "a1 b1 c1", "a3 a2 a1", "b3 b2 b1", "b2 c2 d2", "a1 b2 c3"]
        lines = ["c1 d2"]
        rules = { men = 5, flying = false }
        [points]
        a3 = [1, 3]
        b3 = [2, 3]
        c3 = [3, 3]
        a2 = [1, 2]
        b2 = [2, 2]
        c2 = [3, 2]
        d2 = [4, 2]
        a1 = [1, 1]
        b1 = [2, 1]
        c1 = [3, 1]
    "#;
    with_rules(Game::from_toml("lopsided", text).unwrap(), rules)
}

/// Each rule that changes values, with the setting that [`lopsided`] does not have.
pub const SWITCHES: [&str; 9] = [
    "flying=true",
    "lasker=true",
    "take-from-mills=true",
    "multiple-mills=true",
    "full-board=loss",
    "full-board=remove",
    "swing-ban=in-mill",
    "swing-ban=always",
    "placing-capture=hand",
];

/// The subspace that a name such as `3-3-0-0` or `3-3-0-0.wdl` stands for.
pub fn subspace(name: &str) -> Subspace {
    name.split('.').next().unwrap().parse().unwrap()
}

/// What symmetric positions share, found the slow way.
pub fn class(game: &Game, position: &Position) -> [u32; 4] {
    let key = |p: Position| {
        [p.mover().bits(), p.other().bits(), p.mover_hand().into(), p.other_hand().into()]
    };
    game.board().symmetries().iter().map(|s| key(position.image(s))).min().unwrap()
}

pub fn history(game: &Game, position: &str, moves: &str) -> History {
    let mut history = History::new(game, game.parse_position(position).unwrap());
    for text in moves.split_whitespace() {
        history.play(game.parse_move(&history.position(), text).unwrap()).unwrap();
    }
    history
}

pub fn chosen(player: &mut dyn Player, history: &History) -> Move {
    match player.choose(history).unwrap() {
        Choice::Move(mv) => mv,
        other => panic!("{other:?}"),
    }
}

/// Plays on to the end, or for `plies` more.
pub fn play_out(history: &mut History, players: [&mut dyn Player; 2], plies: usize) {
    for ply in 0..plies {
        if history.ending().is_some() {
            break;
        }
        history.play(chosen(players[ply % 2], history)).unwrap();
    }
}

/// A game of up to `plies` random moves that has not ended.
pub fn random_game(game: &Game, seed: u64, plies: usize) -> History {
    let mut history = History::new(game, game.start());
    play_out(&mut history, [&mut Random::new(seed), &mut Random::new(!seed)], plies);
    if history.ending().is_some() {
        history.undo();
    }
    history
}
