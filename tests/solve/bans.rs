//! Games with a swing ban, on boards where swings are common.

use std::fs;

use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::verify::Verifier;
use morris_tb::{Game, Job, Subspace};
use proptest::prelude::*;

use super::limited::compare_with_the_clocked_model;
use super::same_bytes;
use crate::support::boards::grid;
use crate::support::{boards, build, compare, contents, folder, game, seeded, with_rules};

fn assert_verified(game: &Game, detail: Detail) {
    let folder = folder();
    build(game, Scope::default(), detail, folder.path());
    let verifier = Verifier::new(game, folder.path()).unwrap();
    let report = verifier.run(&Job::new()).unwrap();
    assert!(report.passed() && report.unchecked.is_empty(), "{:?}", report.wrong);
    assert_eq!(verifier.sample(3000, 0, &Job::new()).unwrap().wrong, None);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn random_boards_and_rules(game in boards::swinging(9)) {
        compare::whole_game(&game);
        assert_verified(&game, Detail::Distances);
        assert_verified(&game, Detail::Outcomes);
    }

    #[test]
    fn random_boards_and_limits(game in boards::swinging(8), usual in 1..7u16, endgame in 0..4u16) {
        let limits = [format!("no-progress={usual}"), format!("endgame-no-progress={endgame}")];
        compare_with_the_clocked_model(&with_rules(game, &[&limits[0], &limits[1]]));
    }
}

#[test]
fn both_sides_can_have_a_ban_at_once() {
    let count = |ban, captures| {
        let game = grid(&[ban, captures]);
        let banned = compare::whole_game(&game).banned_states();
        assert_verified(&game, Detail::Distances);
        banned.iter().filter(|state| !state.bans.contains(&0)).count()
    };
    assert!(count("swing-ban=always", "take-from-mills=true") > 100);
    let captures = ["take-from-mills=true", "take-from-mills=false"];
    assert!(captures.map(|rule| count("swing-ban=in-mill", rule)).iter().sum::<usize>() > 100);
}

/// Its symmetries give rows that repeat themselves.
#[test]
fn the_ban_changes_outcomes_in_seven_mens_morris() {
    let mut scope = Scope::default();
    scope.moving_only = true;
    let folder = folder();
    let [free, banned] = ["seven men=6", "seven men=6 swing-ban=always"].map(|words| {
        let game = game(words);
        let tables = build(&game, scope, Detail::Distances, folder.path());
        assert!(Verifier::new(&game, folder.path()).unwrap().run(&Job::new()).unwrap().passed());
        tables.stats(Subspace::new(6, 6, 0, 0)).unwrap().unwrap()
    });
    assert_ne!(banned.wins, free.wins);
}

#[test]
fn the_files_depend_on_the_game_alone() {
    for detail in [Detail::Distances, Detail::Outcomes] {
        same_bytes::under_every_setting(&grid(&["swing-ban=always", "men=5"]), detail);
    }
}

/// No file holds a position with a ban, so those of the stored units are worked out again.
#[test]
fn a_build_goes_on_from_any_stored_units() {
    let game = grid(&["swing-ban=always", "no-progress=6"]);
    let mut moving = Scope::default();
    moving.moving_only = true;
    let plans: [&dyn Fn(Scope) -> Plan; 3] = [
        &|scope| Plan::new(&game, scope, Detail::Distances).unwrap(),
        &|scope| Plan::new(&game, scope, Detail::Outcomes).unwrap(),
        &|scope| Plan::limited(&game, scope).unwrap(),
    ];
    for plan in plans {
        let [whole, parts] = [folder(), folder()];
        let run =
            |scope, folder| Build::new(plan(scope), folder).unwrap().run(&Job::new()).unwrap();
        run(moving, whole.path());
        for unit in plan(moving).units() {
            let mut scope = Scope::default();
            scope.only = Some(unit.subspaces[0]);
            run(scope, parts.path());
        }
        assert_eq!(contents(parts.path()), contents(whole.path()));

        for lost in [Subspace::new(4, 4, 0, 0), Subspace::new(6, 5, 0, 0)] {
            for file in plan(moving).files(parts.path(), lost).unwrap() {
                fs::remove_file(file).unwrap();
            }
        }
        assert_eq!(run(moving, parts.path()).built.len(), 2);
        assert_eq!(contents(parts.path()), contents(whole.path()));
    }
}

#[test]
fn one_table_is_checked_only_with_all_that_its_bans_lead_to() {
    let game = grid(&["swing-ban=always"]);
    let folder = folder();
    let tables = build(&game, Scope::default(), Detail::Distances, folder.path());
    let wanted = Subspace::new(6, 5, 0, 0);
    let check = || {
        let verifier = Verifier::new(&game, folder.path()).unwrap().only(&[wanted]).unwrap();
        verifier.with_resume(false).run(&Job::new()).unwrap()
    };
    assert!(check().passed() && check().tables == 1);
    for ending in ["wdl", "dtm"] {
        fs::remove_file(tables.folder().unwrap().join(format!("5-4-0-0.{ending}"))).unwrap();
    }
    assert_eq!(check().unchecked, [wanted]);
}

#[test]
fn a_check_counts_the_positions_with_a_ban_in_the_memory_that_it_needs() {
    let folder = folder();
    let mut scope = Scope::default();
    scope.moving_only = true;
    let [free, banned] = ["swing-ban=off", "swing-ban=always"].map(|rule| {
        let game = grid(&[rule]);
        build(&game, scope, Detail::Outcomes, folder.path());
        let verifier = Verifier::new(&game, folder.path()).unwrap();
        let refusal = verifier.with_memory(1).run(&Job::new()).unwrap_err().to_string();
        let (_, needed) = refusal.split_once("needs ").unwrap();
        parse_size::parse_size(needed.split_once(',').unwrap().0).unwrap()
    });
    assert!(banned > free, "{banned} against {free}");
}
