//! Wrong values under valid checksums.

use std::fs;

use morris_tb::probe::Detail;
use morris_tb::verify::WrongValue;
use morris_tb::{Error, Game, Job, Outcome, Position, Subspace, Value};
use morris_tb_core::internal::table::index::Index;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::forge::Forgery;
use crate::support::{FIVE, SWITCHES, Site, lopsided, subspace, with_rules};

/// Stores these outcomes, and their distances unless those are absent or derived.
fn store(site: &Site, subspace: Subspace, values: &[Value]) {
    let code = |value: &Value| [2, 0, 1][value.outcome() as usize];
    let pack = |four: &[Value]| four.iter().rev().fold(0, |byte, value| byte << 2 | code(value));
    let block = 4 * Forgery::read(&FIVE["5-5-0-0.wdl"]).blocks[0].len();
    site.forge(&format!("{subspace}.wdl"), |file| {
        file.head[11] = 1;
        file.blocks = values.chunks(block).map(|part| part.chunks(4).map(pack).collect()).collect();
    });
    if site.tables().detail(subspace).unwrap() == Some(Detail::Outcomes) {
        return;
    }
    site.forge(&format!("{subspace}.dtm"), |file| {
        let longest = values.iter().filter_map(|value| value.plies()).max().unwrap_or(0);
        file.counts.resize(file.counts.len().max(usize::from(longest) + 1), 0);
        // Only version 1 of the format holds long distances.
        let mut size = 1 << 12;
        if longest >= 510 && !file.blocks.is_empty() {
            (file.head[8], size) = (1, 1 << 15);
            file.blocks.truncate(values.len().div_ceil(size));
        }
        for (block, values) in file.blocks.iter_mut().zip(values.chunks(size)) {
            let moves = values.iter().filter_map(|value| Some(value.plies()? / 2));
            let long = moves.clone().filter(|&moves| moves >= 255).flat_map(u16::to_le_bytes);
            *block = moves.map(|moves| moves.min(255) as u8).chain(long).collect();
        }
    });
}

/// Changes one of the entries that `change` accepts. Gives it, with its new and its true value.
fn plant(
    site: &Site,
    subspace: Subspace,
    seed: u64,
    change: impl Fn(Value) -> Option<Value>,
) -> Option<(Position, Value, Value)> {
    let (positions, mut values): (Vec<_>, Vec<_>) = site.entries(subspace).into_iter().unzip();
    // A probe answers for a finished game without the table.
    let open = |&rank: &usize| site.game.final_outcome(&positions[rank]).is_none();
    let ranks: Vec<_> =
        (0..values.len()).filter(|&r| change(values[r]).is_some()).filter(open).collect();
    let rank = *ranks.choose(&mut StdRng::seed_from_u64(seed))?;
    let right = values[rank];
    values[rank] = change(right)?;
    store(site, subspace, &values);
    Some((positions[rank], values[rank], right))
}

fn later(value: Value) -> Option<Value> {
    value.plies().map(|_| value.before().before())
}

fn other_outcome(value: Value) -> Option<Value> {
    Some(if value == Value::DRAW { Value::win(3) } else { Value::DRAW })
}

#[track_caller]
fn assert_names(site: &Site, wrong: Option<WrongValue>, planted: (Position, Value, Value)) {
    let wrong = wrong.expect("the planted value is found");
    let tables = site.tables();
    let entry = |position| (Subspace::of(&position), tables.index().rank(&position));
    assert_eq!(entry(wrong.entry), entry(planted.0));
    assert_eq!((wrong.stored.0, wrong.implied.0), (Some(planted.1), Some(planted.2)));
}

#[test]
fn the_command_names_a_wrong_outcome_and_a_wrong_distance() {
    for change in [other_outcome, later] {
        let site = Site::five();
        let (_, stored, right) = plant(&site, subspace("4-4-0-0"), 1, change).unwrap();
        let words = format!("the table says {stored}, but its moves give {right}");
        let report = site.run(&["verify", "--json"]).fails(1, &["4-4-0-0", &words]).json();
        let named = site.game.parse_position(report["wrong"]["position"].as_str().unwrap());
        assert_eq!(site.tables().value(&named.unwrap()).unwrap(), Some(stored));
        let audit = site.run(&["verify", "--quick", "--json"]).fails(1, &["4-4-0-0", "manifest"]);
        assert_eq!(audit.json()["damaged"], serde_json::json!([]));
    }
}

#[test]
fn both_checks_name_the_very_entry_wherever_it_is() {
    let site = Site::of(lopsided(&["men=4"])).built(Detail::Distances);
    let files = site.files();
    let mut rng = StdRng::seed_from_u64(2);
    let mut found = 0;
    for subspace in Subspace::all(&site.game) {
        let change = if rng.random() { other_outcome } else { later };
        let Some(planted) = plant(&site, subspace, rng.random(), change) else { continue };
        assert_names(
            &site,
            site.verifier().with_resume(false).run(&Job::new()).unwrap().wrong,
            planted,
        );
        assert_names(
            &site,
            site.verifier().sample(u64::MAX, 0, &Job::new()).unwrap().wrong,
            planted,
        );
        for name in [format!("{subspace}.wdl"), format!("{subspace}.dtm")] {
            fs::write(site.path(&name), &files[&name]).unwrap();
        }
        found += 1;
    }
    assert!(found > 10, "{found}");
}

/// With symmetry, two entries can be each other's successors. Then the search for the cause can
/// pass the planted entry, and end one move before it.
#[test]
fn both_checks_locate_a_fault_on_a_symmetric_board() {
    let game = with_rules(Game::named("three").unwrap(), &["men=4"]);
    let site = Site::of(game.clone()).built(Detail::Distances);
    let files = site.files();
    let index = Index::new(&game);
    let entry = |position: &Position| (Subspace::of(position), index.rank(position));
    let successors = |from: Position| game.moves(&from).into_iter().map(move |mv| from.play(mv));
    let mut located = 0;
    for (seed, subspace) in (0..).zip(Subspace::all(&game).repeat(2)) {
        let change = if seed % 2 == 0 { other_outcome } else { later };
        let Some(planted) = plant(&site, subspace, seed, change) else { continue };
        let is_planted = |position: Position| entry(&position) == entry(&planted.0);
        let leads_there = |position: Position| successors(position).any(is_planted);
        let whole = site.verifier().with_resume(false).run(&Job::new()).unwrap().wrong;
        for wrong in [whole, site.verifier().sample(u64::MAX, 0, &Job::new()).unwrap().wrong] {
            if successors(planted.0).any(leads_there) {
                let named = wrong.unwrap().entry;
                assert!(is_planted(named) || leads_there(named), "{subspace}");
            } else {
                assert_names(&site, wrong, planted);
                located += 1;
            }
        }
        for name in [format!("{subspace}.wdl"), format!("{subspace}.dtm")] {
            fs::write(site.path(&name), &files[&name]).unwrap();
        }
    }
    assert!(located > 40, "{located}");
}

#[test]
fn distances_above_255_are_told_apart() {
    // Its low byte is that of the right distance.
    let far = |value: Value| Some(Value::win(value.plies().filter(|plies| plies % 2 == 1)? + 512));
    let site = Site::five();
    let planted = plant(&site, subspace("5-5-0-0"), 3, far).unwrap();
    let report = site.verifier().run(&Job::new()).unwrap();
    assert_names(&site, report.wrong, planted);
    assert!(report.tables > 50, "the wide cells pass the tables before it");
}

#[test]
fn derived_layers_are_checked_for_what_they_hold() {
    let derived = |name: &&String| FIVE[*name][11] == 0;
    for name in FIVE.keys().filter(derived) {
        let site = Site::five();
        site.forge(name, |file| {
            let most = (0..file.counts.len()).max_by_key(|&at| file.counts[at]).unwrap();
            file.counts[most] -= 1;
            file.counts[usize::from(most == 0)] += 1;
        });
        let result = site.verifier().only(&[subspace(name)]).unwrap().run(&Job::new());
        assert!(matches!(result, Err(Error::Corrupt { path, .. }) if path.ends_with(name)));
    }
    // Such a layer may store its outcomes after all.
    let name = FIVE.keys().filter(derived).find(|name| name.ends_with("dtm")).unwrap();
    let site = Site::five();
    let layer = subspace(name);
    let (positions, mut values): (Vec<_>, Vec<_>) = site.entries(layer).into_iter().unzip();
    store(&site, layer, &values);
    let check = || site.verifier().only(&[layer]).unwrap().run(&Job::new()).unwrap().wrong;
    assert_eq!(check(), None);
    let rank = values.iter().rposition(|&value| value == Value::DRAW).unwrap();
    values[rank] = Value::win(1);
    store(&site, layer, &values);
    assert_names(&site, check(), (positions[rank], Outcome::Win.into(), Value::DRAW));
}

#[test]
fn a_stored_table_with_wrong_counts_is_refused() {
    for name in ["4-4-0-0.wdl", "4-4-0-0.dtm"] {
        let site = Site::five();
        site.forge(name, |file| file.counts.swap(1, 2));
        site.run(&["verify", "--only", "4-4-0-0"]).fails(1, &[name, "miscounts"]);
    }
}

#[test]
fn the_values_of_one_rule_set_do_not_pass_for_another() {
    let plain = Site::of(lopsided(&[])).built(Detail::Distances).files();
    for switch in SWITCHES {
        let site = Site::of(lopsided(&[switch])).built(Detail::Distances);
        let folder = site.folder();
        for (name, bytes) in plain.iter().filter(|(name, _)| folder.join(name).exists()) {
            let mut file = Forgery::read(bytes);
            file.head[16..24].copy_from_slice(&site.game.identity().to_le_bytes());
            fs::write(folder.join(name), file.to_bytes()).unwrap();
        }
        assert!(site.verifier().run(&Job::new()).unwrap().wrong.is_some(), "{switch}");
        assert!(
            site.verifier().sample(u64::MAX, 0, &Job::new()).unwrap().wrong.is_some(),
            "{switch}"
        );
    }
}
