//! The engine, its players, and their commands.
#![cfg(feature = "cli")]

mod commands;
mod experience;
mod matches;
mod mocks;
mod outside;
mod sanmill;
mod search;
mod tables;
mod uci;

use std::path::Path;

use assert_cmd::Command;
use morris_tb::engine::{Choice, Player, Random};
use morris_tb::game::History;
use morris_tb::{Game, Move};

/// White closes a mill on g7, and wins at once.
const WIN_IN_ONE: &str = "WW./B../.B./.....W/.../..B/... w 0 0";

/// The program, with all its files in `folder`.
fn morris(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_morris"));
    command.current_dir(folder).env("MORRIS_TABLES", folder).env("MORRIS_EXPERIENCE", folder);
    command.timeout(std::time::Duration::from_secs(300));
    command
}

/// Runs the program in an empty folder, and gives its exit status, stdout and stderr.
fn run(args: &[&str], input: &str) -> (i32, String, String) {
    run_in(tempfile::tempdir().unwrap().path(), args, input)
}

fn run_in(folder: &Path, args: &[&str], input: &str) -> (i32, String, String) {
    let output = morris(folder).args(args).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn json(folder: &Path, args: &[&str]) -> serde_json::Value {
    let (status, out, err) = run_in(folder, &[args, &["--json"]].concat(), "");
    assert_eq!(status, 0, "{err}");
    serde_json::from_str(&out).unwrap()
}

fn variant(name: &str, rules: &[&str]) -> Game {
    rules.iter().fold(Game::named(name).unwrap(), |game, rule| game.with_rule(rule).unwrap())
}

fn history(game: &Game, position: &str, moves: &str) -> History {
    let mut history = History::new(game, game.parse_position(position).unwrap());
    for text in moves.split_whitespace() {
        history.play(game.parse_move(&history.position(), text).unwrap()).unwrap();
    }
    history
}

fn chosen(player: &mut dyn Player, history: &History) -> Move {
    match player.choose(history).unwrap() {
        Choice::Move(mv) => mv,
        other => panic!("{other:?}"),
    }
}

/// Plays on to the end, or for `plies` more.
fn play_out(history: &mut History, players: [&mut dyn Player; 2], plies: usize) {
    for ply in 0..plies {
        if history.ending().is_some() {
            break;
        }
        history.play(chosen(players[ply % 2], history)).unwrap();
    }
}

/// A game of up to `plies` random moves that has not ended.
fn random_game(game: &Game, seed: u64, plies: usize) -> History {
    let mut history = History::new(game, game.start());
    play_out(&mut history, [&mut Random::new(seed), &mut Random::new(!seed)], plies);
    if history.ending().is_some() {
        history.undo();
    }
    history
}
