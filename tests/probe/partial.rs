//! Any subset of a game's files gives the right value or none, in every command.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use morris_tb::engine::{Choice, Perfect, Player, Random};
use morris_tb::game::History;
use morris_tb::notation::Record;
use morris_tb::probe::Detail;
use morris_tb::solve::Scope;
use morris_tb::{Error, Game, Position, Subspace, Tables, Value, open_tables};
use proptest::prelude::*;
use serde_json::Value as Json;
use tempfile::TempDir;

use crate::support::{build, finish, folder, game, morris, seeded, shared};

/// Six men's morris is the smallest game that has derived tables.
static WHOLE: LazyLock<Tables> = LazyLock::new(|| {
    let six = game("six");
    let folder = shared("six", |folder| {
        build(&six, Scope::default(), Detail::Distances, folder);
    });
    open_tables(&six, folder).unwrap().without_embedded()
});

/// A folder with those of the whole game's files that `keep` chooses by name.
fn part(mut keep: impl FnMut(&str) -> bool) -> TempDir {
    let whole = &*WHOLE;
    let part = folder();
    let own = part.path().join(whole.rule_set());
    fs::create_dir(&own).unwrap();
    let entries = fs::read_dir(whole.folder().unwrap()).unwrap();
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    for file in files {
        let name = file.file_name().unwrap().to_str().unwrap();
        if keep(name) {
            fs::copy(&file, own.join(name)).unwrap();
        }
    }
    part
}

fn random_game(game: &Game, seed: u64, plies: usize) -> History {
    let mut history = History::new(game, game.start());
    let mut player = Random::new(seed);
    while history.moves().len() < plies && history.ending().is_none() {
        let Ok(Choice::Move(mv)) = player.choose(&history) else { panic!("no move") };
        history.play(mv).unwrap();
    }
    history
}

fn json(folder: &Path, arguments: &[&str], input: &str) -> Json {
    let mut command = morris(folder);
    command.args(arguments).args(["--variant", "six", "--json"]);
    let (status, stdout, stderr) = finish(command, input);
    assert_eq!(status, 0, "{arguments:?}: {stderr}");
    serde_json::from_str(&stdout).unwrap()
}

/// Whatever `outcome` and `plies` claim is so. Gives whether they claim anything.
#[track_caller]
fn check(outcome: &Json, plies: &Json, truth: Option<Value>) -> bool {
    let truth = truth.unwrap();
    let known = outcome != "unknown";
    assert!(!known || *outcome == serde_json::json!(truth.outcome()), "{outcome}, not {truth}");
    assert!(plies.is_null() || plies.as_u64() == truth.plies().map(u64::from), "{plies}: {truth}");
    known
}

fn check_probe_and_search(folder: &Path, position: &Position) {
    let whole = &*WHOLE;
    let game = WHOLE.game();
    let text = game.format_position(position);
    let truth = whole.value(position).unwrap();
    let of_move = |mv: &Json| {
        let mv = game.parse_move(position, mv.as_str().unwrap()).unwrap();
        whole.value(&position.play(mv)).unwrap().map(Value::before)
    };
    let probe = json(folder, &["probe", &text], "");
    check(&probe["value"], &probe["plies"], truth);
    for mv in probe["moves"].as_array().unwrap() {
        check(&mv["value"], &mv["plies"], of_move(&mv["move"]));
    }
    let line = json(folder, &["probe", "--batch", "-"], &text);
    check(&line["value"], &line["plies"], truth);
    assert_eq!(line["value"], probe["value"]);

    let search = json(folder, &["search", &text, "--nodes", "5000"], "");
    let exact_plies = if search["source"] == "exact" { &search["plies"] } else { &Json::Null };
    if check(&search["value"], exact_plies, truth) && !search["move"].is_null() {
        assert_eq!(of_move(&search["move"]).map(Value::outcome), truth.map(Value::outcome));
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn commands_give_the_right_value_or_none(
        kept in prop_oneof![Just(0.3), Just(0.7), Just(0.95)]
            .prop_flat_map(|share| prop::collection::vec(prop::bool::weighted(share), 512)),
        seed: u64,
    ) {
        let whole = &*WHOLE;
        let mut kept = kept.into_iter().cycle();
        let part = part(|_| kept.next().unwrap());
        let history = random_game(whole.game(), seed, 24);
        for position in history.positions().iter().skip(7).take(7) {
            check_probe_and_search(part.path(), position);
        }

        let review = json(part.path(), &["review", "-"], &Record::new(history.clone()).to_string());
        let plies = review["plies"].as_array().unwrap();
        prop_assert_eq!(plies.len(), history.moves().len());
        for (ply, pair) in plies.iter().zip(history.positions().windows(2)) {
            let before = whole.value(&pair[0]).unwrap();
            let after = whole.value(&pair[1]).unwrap().map(Value::before);
            let judged = check(&ply["before"], &ply["before_plies"], before)
                & check(&ply["after"], &ply["after_plies"], after);
            let worse = after.map(Value::outcome) < before.map(Value::outcome);
            prop_assert_eq!(&ply["mistake"], judged && worse);
        }

        // A check may fail for want of a table, but it finds no fault in one that is there.
        for how in [&["--quick"][..], &["--sample", "200"], &[]] {
            let mut command = morris(part.path());
            command.args(["verify", "--variant", "six", "--json"]).args(how);
            let (status, stdout, stderr) = finish(command, "");
            prop_assert!(status <= 1, "{:?}: {}", how, stderr);
            let report: Json = serde_json::from_str(&stdout).unwrap();
            let faults = ["wrong", "damaged", "differing"].map(|key| report.get(key));
            let is_none = |fault: &Json| fault.is_null() || *fault == serde_json::json!([]);
            prop_assert!(faults.iter().any(Option::is_some), "{}", report);
            prop_assert!(faults.into_iter().flatten().all(is_none), "{}", report);
        }
    }
}

/// A subspace whose outcomes are stored and whose distances are derived, and one with neither.
fn half_derived_and_derived() -> [Subspace; 2] {
    let whole = &*WHOLE;
    let is_header = |subspace: &Subspace, extension| {
        let file = whole.folder().unwrap().join(format!("{subspace}.{extension}"));
        let bytes = fs::read(file).unwrap();
        bytes[11] == 0
    };
    let all = Subspace::all(whole.game());
    let derived =
        |outcomes| all.iter().find(|s| is_header(s, "dtm") && is_header(s, "wdl") == outcomes);
    [false, true].map(|outcomes| *derived(outcomes).unwrap())
}

#[test]
fn a_stored_outcome_stands_in_for_a_distance_that_cannot_be_derived() {
    let whole = &*WHOLE;
    let [subspace, _] = half_derived_and_derived();
    let part = part(|name| name.starts_with(&format!("{subspace}.")));
    let tables = open_tables(whole.game(), part.path()).unwrap();
    let positions: Vec<_> =
        (0..50).flat_map(|n| tables.index().unrank(subspace, n * 997)).collect();
    let outcomes = whole.outcomes(&positions).unwrap();
    for ((position, outcome), value) in
        positions.iter().zip(outcomes).zip(tables.values(&positions).unwrap())
    {
        assert_eq!(value.map(Value::outcome), outcome);
        assert_eq!(tables.value(position).unwrap(), value);
    }
}

#[test]
fn a_missing_input_of_a_derived_table_is_named() {
    let whole = &*WHOLE;
    let [_, subspace] = half_derived_and_derived();
    let part = part(|name| name.starts_with(&format!("{subspace}.")));
    let tables = Arc::new(open_tables(whole.game(), part.path()).unwrap());
    let position = tables.index().unrank(subspace, 0).unwrap();
    let missing = tables.missing_table(&position).unwrap().unwrap();
    assert_eq!(missing.in_hand(), subspace.in_hand() - 1);
    let needed = tables.files_needed(&position, Detail::Outcomes);
    assert!(needed.iter().any(|name| name.ends_with(&format!("/{missing}.wdl"))));

    let history = History::new(whole.game(), position);
    let Err(Error::Missing(message)) = Perfect::new(tables, 0).best_move(&history) else {
        panic!("it moved");
    };
    assert!(!message.contains(&subspace.to_string()), "{message}");
    let mut command = morris(part.path());
    command.args(["probe", "--variant", "six", &whole.game().format_position(&position)]);
    let (_, _, hint) = finish(command, "");
    assert!(hint.contains(&missing.to_string()), "{hint}");
}
