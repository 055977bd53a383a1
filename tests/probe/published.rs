//! Values of the standard game that other programs computed. Each fixture names its source.
//!
//! These need nothing outside the repository. `solve/reference.rs` compares many more.

use morris_tb::probe::Detail;
use morris_tb::{Game, Subspace, Tables};

use crate::support::{build, folder, up_to};

const MALOM_VALUES: &str = include_str!("../fixtures/published/malom-values.txt");
const MALOM_COUNTS: &str = include_str!("../fixtures/published/malom-counts.txt");
const YARDSTICK_COUNTS: &str = include_str!("../fixtures/published/yardstick-counts.txt");

/// The fields of each line that is no comment.
fn rows(fixture: &str) -> Vec<Vec<&str>> {
    let lines = fixture.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split(' ').collect()).collect()
}

/// Compares every position's value, and gives the number of positions.
fn compare_values(tables: &Tables, fixture: &str) -> usize {
    let rows = rows(fixture);
    for row in &rows {
        let text = row[..4].join(" ");
        let position = tables.game().parse_position(&text).unwrap();
        let value = tables.value(&position).unwrap().expect(&text);
        assert_eq!(value.to_string(), row[4..].join(" "), "{text}");
    }
    rows.len()
}

/// Compares every subspace's counts, and gives the number of subspaces.
fn compare_counts(tables: &Tables, fixture: &str) -> usize {
    let rows = rows(fixture);
    for row in &rows {
        let subspace: Subspace = row[0].parse().unwrap();
        let stats = tables.stats(subspace).unwrap().expect(row[0]);
        let counts = [subspace.arrangements(tables.game()), stats.wins, stats.losses, stats.draws];
        assert_eq!(counts.map(|count| count.to_string()), row[1..5], "{subspace}");
        let longest = row[5..].iter().map(|plies| plies.parse().ok()).collect::<Vec<_>>();
        assert_eq!(longest, [stats.longest_win, stats.longest_loss], "{subspace}");
    }
    rows.len()
}

#[test]
fn the_embedded_tables_agree_with_malom() {
    let tables = Tables::embedded(&Game::standard());
    assert_eq!(compare_values(&tables, MALOM_VALUES), 300);
}

#[test]
fn a_build_of_eight_men_agrees_with_malom_and_the_yardstick() {
    let folder = folder();
    let tables = build(&Game::standard(), up_to(8), Detail::Distances, folder.path());
    assert_eq!(compare_values(&tables, MALOM_VALUES), 300);
    assert_eq!(compare_counts(&tables, MALOM_COUNTS), 3);
    assert_eq!(compare_counts(&tables, YARDSTICK_COUNTS), 46);
}
