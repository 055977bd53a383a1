use std::collections::HashSet;

use morris_tb::internal::dataset::{Example, Expander, Grade, Reader, Sampler, Source, grade};
use morris_tb::{Game, open_tables};
use serde_json::Value as Json;

use crate::support::{Desk, RACE, built, four_tables};

#[test]
fn every_move_is_graded_as_the_ranked_moves_say() {
    let tables = four_tables();
    let mut seen = Vec::new();
    for labelled in Sampler::new(&tables, Source::Reachable, 1).unwrap().take(300).unwrap() {
        let position = labelled.example.position;
        let ranked = tables.moves(&position).unwrap();
        let examples: Vec<_> = ranked.iter().map(|m| Example::new(position, Some(m.mv))).collect();
        for (graded, own) in grade(&tables, &examples).unwrap().iter().zip(&ranked) {
            let own = own.value.unwrap();
            let best = ranked[0].value.unwrap();
            let expected = match own.outcome() == best.outcome() {
                true if own == best => Grade::Fastest,
                true => Grade::Keeps,
                false => Grade::Loses,
            };
            assert_eq!(
                (graded.grade, graded.before, graded.after),
                (expected, Some(best), Some(own))
            );
            seen.push(expected);
        }
    }
    assert!([Grade::Fastest, Grade::Keeps, Grade::Loses].iter().all(|v| seen.contains(v)));
}

#[test]
fn every_line_is_counted_and_bad_ones_are_named() {
    let desk = Desk::new();
    let lines = [
        format!("\u{feff}{RACE}-b6g7a1"),
        String::new(),
        format!(" {}-B6C5 # lets the enemy close g1", RACE.to_lowercase()),
        format!("{RACE}-b6g7"),
        "Good moves".to_owned(),
        format!("{RACE}-"),
        "M".repeat(5000),
        "MMOOOOOOOOOOOOOOOOOEOEEO0023-a7g7".to_owned(),
        "OOOOOOOOOOOOOOOOOOOOOOOO9900-d6".to_owned(),
        RACE.to_owned(),
    ];
    desk.write("moves.txt", lines.join("\r\n"));
    let output = desk.run("dataset grade moves.txt --json --verdicts out.tsv", 2);
    let report: Json = serde_json::from_slice(&output.stdout).unwrap();
    let keys = [
        "total",
        "keeps_value",
        "fastest",
        "loses_value",
        "illegal",
        "malformed",
        "unknown",
        "states",
    ];
    assert_eq!(keys.map(|key| report[key].as_u64().unwrap()), [9, 1, 1, 1, 2, 3, 1, 1]);
    assert_eq!(report["by_phase"]["placing"]["total"], 1);
    let messages = String::from_utf8(output.stderr).unwrap();
    for number in 1..=10 {
        assert_eq!(
            messages.contains(&format!("line {number}:")),
            (4..=8).contains(&number),
            "{messages}"
        );
    }
    let verdicts = String::from_utf8(desk.read("out.tsv")).unwrap();
    let rows: Vec<&str> = verdicts.lines().collect();
    assert_eq!(rows.len(), 10);
    assert_eq!(rows[1], format!("1\t{RACE}-b6g7a1\tfastest\twin 1\twin 1"));
    assert_eq!(rows[2], format!("3\t{RACE}-b6c5\tloses\twin 1\tloss 2"));
    assert_eq!(rows[4], "5\t\tmalformed\t\t");
    assert_eq!(rows[9], format!("10\t{RACE}\tstate\twin 1\t"));
}

#[test]
fn line_ends_do_not_matter_wherever_a_buffer_ends() {
    let game = Game::standard();
    for end in ["\n", "\r\n", "\r"] {
        let text = ["# states", RACE, "", &"M".repeat(2000), RACE].join(end);
        for capacity in [1, 9, 4096] {
            let input = std::io::BufReader::with_capacity(capacity, text.as_bytes());
            let lines = Reader::new(&game, input).map(Result::unwrap);
            let read: Vec<_> = lines.map(|line| (line.number, line.example.is_ok())).collect();
            assert_eq!(read, [(2, true), (4, false), (5, true)], "{end:?} {capacity}");
        }
    }
}

#[test]
fn images_are_distinct_and_keep_their_verdicts() {
    let tables = four_tables();
    let expander = Expander::new(tables.game());
    for labelled in Sampler::new(&tables, Source::Reachable, 2).unwrap().take(200).unwrap() {
        let example = labelled.example;
        let symmetries = tables.game().board().symmetries();
        let images = expander.images(example).symmetric;
        let orbit: HashSet<_> = symmetries.iter().map(|s| example.position.image(s)).collect();
        assert_eq!((images[0], images.len()), (example, orbit.len()));
        assert_eq!(images.iter().map(|image| image.position).collect::<HashSet<_>>(), orbit);
        assert!(grade(&tables, &images).unwrap().iter().all(|g| g.grade == Grade::Fastest));
    }
}

#[test]
fn the_published_expansion_has_its_order_and_its_extra_images() {
    let desk = Desk::new();
    desk.write("a.txt", format!("{RACE}-b6g7a1\n"));
    let text = desk.text("dataset expand a.txt --as-published");
    let moves: Vec<&str> = text.lines().map(|line| line.split_once('-').unwrap().1).collect();
    assert_eq!(moves.len(), 31);
    // Itself, a quarter turn, the mirror, inner for outer, and the turn with middle for outer.
    assert_eq!(
        [0, 1, 4, 8, 16].map(|n| moves[n]),
        ["b6g7a1", "f6g1a7", "f6a7g1", "b6e5c3", "g7f2b6"]
    );
    let summary = desk.json("dataset expand a.txt --as-published --out b.txt");
    let keys = ["written", "extra", "outcome_changes", "distance_changes", "unknown"];
    assert_eq!(keys.map(|key| summary[key].as_u64().unwrap()), [31, 15, 0, 0, 0]);
    desk.refuses("dataset expand a.txt --as-published --variant six", 2, "standard board");
}

#[test]
fn an_extra_image_of_another_value_is_counted() {
    let game = Game::standard().with_rule("flying=false").unwrap();
    let folder = built(&["--rule flying=false --phase moving --max-total 6"]);
    let tables = open_tables(&game, folder.path()).unwrap();
    let expander = Expander::as_published(&game).unwrap();
    // d5 cannot reach d7 at once, but with the squares exchanged d5-d6 closes a mill.
    let mut changes = morris_tb::internal::dataset::Changes::default();
    let position = game.parse_position("W.W/.../.W./....../.../.B./BB. w 0 0").unwrap();
    let images = expander.images(Example::new(position, None));
    changes.add(&tables, std::slice::from_ref(&images)).unwrap();
    assert_ne!(tables.value(&position).unwrap(), Some(morris_tb::Value::win(1)));
    assert_eq!(tables.value(&images.extra[0].position).unwrap(), Some(morris_tb::Value::win(1)));
    assert_eq!(changes.outcome_changes + changes.distance_changes, 15);
}
