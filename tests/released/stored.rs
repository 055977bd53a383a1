//! Variant files, weights and game records as the release wrote them.
//!
//! `games.pgn` is from `morris match --records`: a game of each built-in variant, and games with
//! changed rules, other first positions and variant files. `games.tsv` has a row for each: the
//! `--variant` to read it with, and what the release says of its rules and positions.

use std::fs;
use std::path::Path;

use morris_tb::Game;
use morris_tb::engine::Weights;
use morris_tb::game::Rules;
use morris_tb::notation::Record;

use super::FIXTURES;

fn fixture(name: &str) -> String {
    fs::read_to_string(Path::new(FIXTURES).join(name)).unwrap()
}

fn variant(name: &str) -> Game {
    let is_file = name.ends_with(".toml");
    if is_file { Game::from_toml(name, &fixture(name)) } else { Game::named(name) }.unwrap()
}

/// The rules of a list of `KEY=VALUE`. Any rule that the release did not know has its default.
fn parse_rules(text: &str) -> Rules {
    let mut rules = Rules::default();
    for (key, value) in text.split(' ').map(|pair| pair.split_once('=').unwrap()) {
        rules.set(key, value).unwrap();
    }
    rules
}

/// Compares a record with its row, and returns its moves.
fn check_record(record: &Record, row: [&str; 7]) -> Vec<String> {
    let [_, name, identity, rules, result, first, last] = row;
    let history = record.history();
    let game = history.game();
    let start = &history.positions()[0];
    assert_eq!(record.fault(), None, "{row:?}");
    // The game without the ban had the name that the tournament game has now.
    assert_eq!(game.name(), if name == "morabaraba" { "twelve" } else { name });
    assert_eq!(format!("{:016x}", game.identity()), identity, "{row:?}");
    assert_eq!(*game.rules(), parse_rules(rules), "{row:?}");
    assert_eq!(record.result(), result, "{row:?}");
    assert_eq!(record.tag("Round"), Some("1"), "{row:?}");
    assert_eq!(game.format_position(start), first, "{row:?}");
    assert_eq!(game.format_position(&history.position()), last, "{row:?}");
    game.format_line(start, history.moves())
}

fn rows(table: &str) -> Vec<[&str; 7]> {
    let cells = table.lines().skip(1).map(|line| Vec::from_iter(line.split('\t')));
    cells.map(|cells| cells.try_into().unwrap()).collect()
}

#[test]
fn records_keep_their_rules_and_moves() {
    let table = fixture("games.tsv");
    let rows = rows(&table);
    let file = fixture("games.pgn");
    let texts: Vec<String> =
        file.split("[Round").skip(1).map(|rest| format!("[Round{rest}")).collect();
    assert_eq!([texts.len(), rows.len()], [27; 2]);
    for (text, row) in texts.iter().zip(rows) {
        let records = variant(row[0]).parse_records(text).unwrap();
        let words = text.rsplit(']').next().unwrap().split_whitespace();
        let moves: Vec<&str> = words.filter(|word| word.starts_with(char::is_alphabetic)).collect();
        assert_eq!(records.len(), 1, "{text}");
        assert_eq!(check_record(&records[0], row), moves);
    }
}

#[test]
fn variant_files_keep_their_rules_and_tables() {
    let table = fixture("games.tsv");
    let rows = rows(&table);
    for file in ["own.toml", "mobius.toml"] {
        let [_, _, identity, rules, ..] = rows.iter().find(|row| row[0] == file).unwrap();
        let game = variant(file);
        assert_eq!(format!("{:016x}", game.identity()), *identity, "{file}");
        assert_eq!(*game.rules(), parse_rules(rules), "{file}");
    }
}

/// The file is from `morris fit`.
#[test]
fn a_weights_file_keeps_its_weights() {
    let text = fixture("weights.txt");
    let read: Vec<(String, f64)> = Weights::farin().with_text(&text).unwrap().pairs().collect();
    let written: Vec<(&str, &str)> = text.lines().filter_map(|l| l.split_once(" = ")).collect();
    assert_eq!(written.len(), 43);
    for (key, weight) in written {
        assert!(read.contains(&(key.to_owned(), weight.parse().unwrap())), "{key} = {weight}");
    }
}
