use std::collections::HashSet;

use morris_tb::internal::dataset::{Sampler, Source};
use morris_tb::{Position, Subspace};

use crate::support::{Desk, FOUR, THREE, class, four_tables, three_tables};

#[test]
fn csv_has_the_value_and_all_best_moves() {
    let tables = four_tables();
    let desk = Desk::new();
    let game = tables.game();
    for source in ["reachable", "all"] {
        let text =
            desk.text(&format!("dataset export {FOUR} --count 500 --format csv --from {source}"));
        assert_eq!(text.lines().count(), 501);
        for line in text.lines().skip(1) {
            let fields: Vec<&str> = line.split(',').collect();
            let position = game.parse_position(fields[0]).unwrap();
            let value = tables.value(&position).unwrap().unwrap();
            assert_eq!(fields[1], Subspace::of(&position).to_string());
            assert_eq!(
                (fields[3], fields[4].parse().ok()),
                (&*value.outcome().to_string(), value.plies())
            );
            let best =
                tables.moves(&position).unwrap().into_iter().filter(|m| m.value == Some(value));
            let listed = fields[5].split(' ').map(|mv| game.parse_move(&position, mv).unwrap());
            assert_eq!(listed.collect::<HashSet<_>>(), best.map(|m| m.mv).collect());
        }
    }
}

#[test]
fn nnmm_lines_are_seeded_and_grade_as_fastest() {
    let desk = Desk::new();
    let export = |seed| desk.text(&format!("dataset export {FOUR} --count 400 --seed {seed}"));
    assert_eq!(export(1), export(1));
    assert_ne!(export(1), export(2));
    desk.write("best.txt", export(1));
    assert_eq!(desk.json(&format!("dataset grade best.txt {FOUR}"))["fastest"], 400);
}

#[test]
fn parts_share_no_position_whatever_the_seeds() {
    let desk = Desk::new();
    let tables = three_tables();
    let classes = |options: &str| -> HashSet<_> {
        let text =
            desk.text(&format!("dataset export {THREE} --count 150 --test-share 0.5 {options}"));
        text.lines()
            .map(|line| class(tables.game(), &tables.game().parse_position(line).unwrap()))
            .collect()
    };
    let train = classes("--part train --seed 1");
    let test = classes("--part test --seed 2 --from all");
    assert_eq!((train.len(), test.len()), (150, 150));
    assert!(train.is_disjoint(&test));
    assert!(!train.is_disjoint(&classes("--seed 2 --from all")));
}

#[test]
fn reachable_positions_are_reachable_and_run_out() {
    let tables = three_tables();
    let reachable: HashSet<Position> = super::theory::walk(tables.game());
    let sample = Sampler::new(&tables, Source::Reachable, 3).unwrap().take(100_000).unwrap();
    assert!((100..1000).contains(&sample.len()));
    assert!(sample.iter().all(|labelled| reachable.contains(&labelled.example.position)));
    Desk::new().refuses(
        &format!("dataset export {THREE} --count 5000 --from all"),
        2,
        "lower --count",
    );
}

#[test]
fn impossible_exports_are_refused() {
    let desk = Desk::new();
    desk.refuses("dataset export --variant lasker", 2, "--format csv");
    desk.refuses("dataset export --test-share 2", 2, "from 0 to 1");
    desk.refuses("dataset export --variant nine-holes", 1, "morris build");
}

#[test]
fn parquet_holds_what_csv_does() {
    use parquet::file::reader::SerializedFileReader;

    let desk = Desk::new();
    desk.text(&format!("dataset export {FOUR} --count 300 --out data.parquet"));
    let csv = desk.text(&format!("dataset export {FOUR} --count 300 --format csv"));
    let file = SerializedFileReader::new(std::fs::File::open(desk.path("data.parquet")).unwrap());
    let rows = file.unwrap().into_iter().map(|row| {
        let fields: Vec<String> =
            row.unwrap().get_column_iter().map(|(_, f)| f.to_string()).collect();
        fields.join(",").replace('"', "").replace("null", "")
    });
    assert_eq!(rows.collect::<Vec<_>>(), csv.lines().skip(1).collect::<Vec<_>>());
}
