//! Values computed by other programs, in the folder that `MORRIS_REFERENCE` names.
//!
//! Of the large games, only the part that builds in seconds is compared, unless `MORRIS_TABLES`
//! names a folder that holds more.

use std::path::PathBuf;
use std::{env, fs};

use morris_tb::probe::Detail;
use morris_tb::solve::Scope;
use morris_tb::{Game, Subspace, Tables, open_tables};

use super::limited;
use crate::support::{build, build_limited, folder, game, last_chances, up_to};

fn path(name: &str) -> PathBuf {
    let root = env::var_os("MORRIS_REFERENCE").expect("MORRIS_REFERENCE names the folder");
    PathBuf::from(root).join("reference").join(name)
}

fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

/// Compares the lines `POSITION VALUE PLIES` that the tables cover. Gives their number.
fn compare_values(tables: &Tables, text: &str) -> usize {
    let mut compared = 0;
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<_> = line.split(' ').collect();
        let position = tables.game().parse_position(&fields[..4].join(" ")).unwrap();
        let Some(detail) = tables.detail(Subspace::of(&position)).unwrap() else {
            if let Some(value) = tables.value(&position).unwrap() {
                assert_eq!(value.to_string(), fields[4..].join(" "), "{line}");
                compared += 1;
            }
            continue;
        };
        let value = tables.value(&position).unwrap().unwrap();
        assert_eq!(value.outcome().to_string(), fields[4], "{line}");
        if detail == Detail::Distances {
            assert_eq!(value.to_string(), fields[4..].join(" "), "{line}");
        }
        compared += 1;
    }
    compared
}

/// Compares the rows of counts that the tables cover. Gives their number.
fn compare_counts<'a>(tables: &Tables, rows: impl Iterator<Item = &'a str>) -> usize {
    let mut compared = 0;
    for row in rows {
        let fields: Vec<_> = row.split('\t').collect();
        let subspace: Subspace = fields[..4].join("-").parse().unwrap();
        let Some(stats) = tables.stats(subspace).unwrap() else { continue };
        let counts = [subspace.arrangements(tables.game()), stats.wins, stats.losses, stats.draws];
        assert_eq!(counts.map(|count| count.to_string()), fields[4..8], "{subspace}");
        if tables.detail(subspace).unwrap() == Some(Detail::Distances) {
            let longest = [stats.longest_win, stats.longest_loss].map(|n| n.map_or(-1, i32::from));
            assert_eq!(longest.map(|plies| plies.to_string()), fields[8..], "{subspace}");
        }
        compared += 1;
    }
    compared
}

/// Compares Malom's values and counts for a variant. Gives the number of each that were covered.
fn compare_malom(tables: &Tables) -> [usize; 2] {
    let name = tables.game().name().replace("twelve", "morabaraba");
    let counts = read("malom-counts.tsv");
    let rows = counts.lines().filter_map(|row| row.strip_prefix(&name)?.strip_prefix('\t'));
    [compare_values(tables, &read(&format!("malom-{name}.txt"))), compare_counts(tables, rows)]
}

#[test]
#[ignore = "needs MORRIS_REFERENCE"]
fn small_games() {
    let listed = |name| fs::read_dir(path(name)).unwrap().map(|entry| entry.unwrap().path());
    let mut files = Vec::from_iter(listed("small").chain(listed("rules")));
    files.retain(|file| file.extension().is_some_and(|ending| ending == "txt"));
    assert!(files.len() >= 10);
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        let folder = folder();
        let flags = text.lines().next().unwrap().replace("# --variant", "").replace("--rule", "");
        let tables = build(&game(&flags), Scope::default(), Detail::Distances, folder.path());
        let lines = text.lines().filter(|line| !line.starts_with('#')).count();
        assert_eq!(compare_values(&tables, &text), lines, "{}", file.display());
    }
}

#[test]
#[ignore = "needs MORRIS_REFERENCE"]
fn sanmills_move_counts_under_its_rules() {
    let text = read("rules/perft.tsv");
    for row in text.lines().skip(1) {
        let [preset, fen, moves, counts] = Vec::from_iter(row.split('\t'))[..] else {
            panic!("{row}")
        };
        let game = game(if preset == "dooz" { "dooz" } else { "twelve swing-ban=in-mill" });
        let position = game.parse_position(fen).unwrap();
        for (depth, count) in (1..).zip(counts.split(' ')) {
            assert_eq!(game.perft(&position, depth).to_string(), count, "{row}");
        }
        assert_eq!(game.parse_position(&game.format_fen(&position).unwrap()).unwrap(), position);
        if moves != "-" {
            assert_eq!(
                game.parse_position(&format!("start moves {moves}")).unwrap(),
                position,
                "{row}"
            );
        }
    }
    assert!(text.lines().count() > 40);
}

#[test]
#[ignore = "needs MORRIS_REFERENCE"]
fn the_standard_game_up_to_ten_men() {
    let game = Game::standard();
    let folder = folder();
    let tables = build(&game, up_to(10), Detail::Distances, folder.path());
    let built = Subspace::all(&game).iter().filter(|subspace| subspace.total() <= 10).count();
    assert_eq!(compare_counts(&tables, read("standard-counts.tsv").lines().skip(1)), built);
    let [values, rows] = compare_malom(&tables);
    assert!(values >= 1000 && rows >= 3, "{values} values and {rows} rows");
}

/// Malom's rows of Lasker and of twelve, its Morabaraba, lie near the start, and so need the whole game.
#[test]
#[ignore = "needs MORRIS_REFERENCE, and compares only what MORRIS_TABLES holds"]
fn whole_games_that_are_built() {
    let root = env::var_os("MORRIS_TABLES").expect("MORRIS_TABLES is set");
    let mut compared = 0;
    for name in ["standard", "lasker", "twelve"] {
        let tables = open_tables(&game(name), &root).unwrap().without_embedded();
        let [values, mut rows] = compare_malom(&tables);
        if name == "standard" {
            rows += compare_counts(&tables, read("standard-counts.tsv").lines().skip(1));
        }
        eprintln!("{name}: {values} values and {rows} rows of counts agree");
        compared += rows;
    }
    assert!(compared > 0, "MORRIS_TABLES holds none of these tables");
}

/// The tables of `MORRIS_TABLES` if it names a folder, and otherwise those of up to ten men.
fn limit_tables(game: &Game, scratch: &std::path::Path) -> Tables {
    let mut scope = up_to(10);
    scope.moving_only = game.name() == "standard";
    match env::var_os("MORRIS_TABLES").filter(|_| scope.moving_only) {
        Some(folder) => open_tables(game, folder).unwrap(),
        None => build_limited(game, scope, scratch),
    }
}

#[test]
#[ignore = "needs MORRIS_REFERENCE"]
fn outcomes_under_a_move_limit() {
    for (file, rules) in [("five", "five no-progress=12"), ("standard", "standard no-progress=100")]
    {
        let game = game(rules);
        let folder = folder();
        let tables = limit_tables(&game, folder.path());
        let limited = tables.limited(game.rules()).unwrap();
        for line in read(&format!("limit/{file}.txt")).lines().filter(|line| !line.starts_with('#'))
        {
            let fields: Vec<_> = line.split(' ').collect();
            let position = game.parse_position(&fields[..4].join(" ")).unwrap();
            let value = limited.value(&position, fields[4].parse().unwrap()).unwrap().unwrap();
            assert_eq!(value.outcome().to_string(), fields[5], "{line}");
        }
        if file == "standard" {
            let chances = last_chances(&tables, Subspace::new(6, 4, 0, 0), 1000);
            limited::play_out(&tables.into(), &chances);
        }
    }
}
