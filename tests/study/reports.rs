//! Players' totals, annotated games, and the coach in `play`.

use morris_tb::Game;
use serde_json::Value as Json;

use crate::support::{five_folder, json, quoted, text};

fn games() -> String {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.pgn");
    text(
        five_folder(),
        &format!("match random perfect --variant five --games 12 --records {}", quoted(&file)),
        "",
    );
    std::fs::read_to_string(file).unwrap().replace("\"random\"", "\"<b>A \\\"}{ (x\"")
}

fn reviews(games: &str, options: &str) -> Vec<Json> {
    let lines = text(five_folder(), &format!("review - --json {options}"), games);
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn plies(review: &Json) -> &[Json] {
    review["plies"].as_array().unwrap()
}

#[test]
fn a_summary_adds_up_the_reviews() {
    let games = games();
    let all = reviews(&games, "");
    let summary = json(five_folder(), "review - --summary", &games);
    let [fallible, perfect] = &summary["players"].as_array().unwrap()[..] else {
        panic!("{summary}")
    };
    assert_eq!(fallible["name"], "<b>A \"}{ (x");
    assert_eq!(
        (&perfect["games"], &perfect["mistakes"], &perfect["accuracy"]),
        (&12.into(), &0.into(), &1.0.into())
    );
    let number = |value: &Json| value.as_f64().unwrap();
    assert_eq!(number(&fallible["score"]) + number(&perfect["score"]), 12.0);
    assert_eq!(
        number(&fallible["moves"]) + number(&perfect["moves"]),
        all.iter().flat_map(plies).count() as f64
    );
    let thrown = |from: &str| {
        all.iter()
            .flat_map(plies)
            .filter(|ply| ply["mistake"] == true && ply["before"] == from)
            .count()
    };
    assert!(thrown("draw") > 0);
    assert_eq!(
        (&fallible["wins_thrown_away"], &fallible["draws_thrown_away"]),
        (&thrown("win").into(), &thrown("draw").into())
    );
    assert_eq!(
        number(&fallible["phases"]["placing"]["mistakes"])
            + number(&fallible["phases"]["moving"]["mistakes"]),
        number(&fallible["mistakes"])
    );

    for review in reviews(&games, "--mistakes") {
        assert!(plies(&review).iter().all(|ply| ply["mistake"] == true));
        let decisive = plies(&review).iter().position(|ply| ply["decisive"] == true);
        assert_eq!(decisive, plies(&review).len().checked_sub(1), "{review}");
    }
}

#[test]
fn an_annotated_file_reviews_the_same_and_is_not_annotated_twice() {
    let games = games();
    let annotated = text(five_folder(), "review - --annotate", &games);
    assert!(
        annotated.replace('\n', " ").contains("?? {The deciding mistake: a draw becomes a loss in"),
        "{annotated}"
    );
    assert_eq!(text(five_folder(), "review - --annotate", &annotated), annotated);
    let without_comments = |games: &str| {
        let mut reviews = reviews(games, "");
        reviews
            .iter_mut()
            .flat_map(|review| review["plies"].as_array_mut().unwrap())
            .for_each(|ply| ply["comment"] = Json::Null);
        reviews
    };
    let original = without_comments(&games);
    assert_eq!(without_comments(&annotated), original);
    for (record, review) in
        Game::standard().parse_records(&annotated).unwrap().iter().zip(&original)
    {
        let history = record.history();
        for (place, ply) in plies(review).iter().enumerate() {
            let lines = record.notes().variations(place).iter().flat_map(|line| {
                history.game().format_line(&history.positions()[place], &line.moves)
            });
            assert_eq!(Json::from_iter(lines), ply["better"]);
        }
    }
}

#[test]
fn marks_and_nested_variations_are_written_as_they_were_read() {
    let moves = "1. d6! (1. a1 {dull} d6 (1... g1?! 2. d1) 2. d1) (1. d5) 1... f4 2. b4 *\n";
    let read = |text: &str| Game::standard().parse_records(text).unwrap().remove(0);
    let record = read(moves);
    assert!(record.fault().is_none() && record.to_string().ends_with(moves), "{record}");
    let remarked = read(&moves.replace("2. b4", "(a remark) 2. b4 (2. d6)"));
    assert_eq!([remarked.comment(2), remarked.comment(3)], [Some("a remark"), Some("2. d6")]);
}

#[test]
fn play_gives_values_warns_once_and_reviews_at_the_end() {
    let start = "play --variant five --side both --no-experience 'WW.WWBB....B...B w 0 0'";
    let probe = json(
        five_folder(),
        &start.replace("play", "probe").replace("--side both --no-experience", ""),
        "",
    );
    let worst = probe["moves"].as_array().unwrap().last().unwrap();
    let mv = worst["move"].as_str().unwrap();
    let outcome = worst["value"].as_str().unwrap();
    let out =
        text(five_folder(), &format!("{start} --warn"), &format!("values\n{mv}\n{mv}\nresign\n"));
    assert!(out.contains(&format!("win {}", probe["plies"])), "{out}");
    assert_eq!(out.matches(&format!("turns a win into a {outcome}")).count(), 1, "{out}");
    assert!(out.contains("Mistakes: White 1, Black 0") && !out.contains('\x1b'), "{out}");
    assert!(text(five_folder(), &format!("{start} --color always"), "").contains("mW\x1b[0m"));
}
