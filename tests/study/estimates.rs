//! Reviews without tables.

use serde_json::Value as Json;

use crate::support::{THREE, built, folder, run_line};

/// Black leaves the mill on d7 open.
const CARELESS: &str = "1. d6 a1 2. d5 g1 *";

#[test]
fn the_engines_verdicts_are_marked_and_never_counted_with_exact_ones() {
    let folder = folder();
    let review =
        |options: &str| run_line(folder.path(), &format!("review - {options}"), CARELESS).1;
    let answer: Json = serde_json::from_str(&review("--json")).unwrap();
    let last = &answer["plies"][3];
    assert_eq!((&answer["unjudged"], &last["mistake"]), (&4.into(), &false.into()));
    assert_eq!((&last["after"], &last["reason"]), (&"unknown".into(), &Json::Null));
    assert_eq!(last["estimate"]["mistake"], true);
    assert_eq!(last["estimate"]["refutation"][0].as_str().map(|mv| &mv[..3]), Some("d7x"));
    assert_eq!(answer["plies"][0]["estimate"]["mistake"], false);

    let text = review("--mistakes");
    assert!(text.contains("estimate: seems a mistake") && !text.contains("Mistakes: "), "{text}");
    let summary: Json = serde_json::from_str(&review("--summary --json")).unwrap();
    let counts = ["judged", "mistakes", "estimated", "estimated_mistakes"];
    assert_eq!(counts.map(|key| summary["players"][1][key].as_u64().unwrap()), [0, 0, 2, 1]);
    assert!(review("--annotate").replace('\n', " ").contains("g1?! {By the engine's estimate"));
    assert!(!review("--time-ms 0").contains("estimate"));
}

#[test]
fn tables_replace_the_engines_remarks_and_it_never_replaces_theirs() {
    let annotate = |folder: &tempfile::TempDir, text: &str| {
        run_line(folder.path(), &format!("review - {THREE} --annotate"), text).1
    };
    let none = folder();
    let whole = built(&[THREE]);
    let estimated = annotate(&none, "1. b2 b3 2. a3 a2 3. b1 {mine}");
    assert!(estimated.contains("?!"));
    assert_eq!(annotate(&none, &estimated), estimated);
    let exact = annotate(&whole, &estimated);
    assert!(!exact.contains("?!") && !exact.contains("estimate") && exact.contains("mine"));
    assert_eq!(annotate(&none, &exact), exact);
}
