//! The check of every entry, on tables that are right.

use std::fs;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use morris_tb::probe::Detail;

use morris_tb::{Error, Game, Job, Outcome, Subspace, Value};

use crate::support::stopping::job_until;
use crate::support::{FIVE, SWITCHES, Site, lopsided, subspace, with_rules};

#[test]
fn both_checks_pass_every_entry_under_every_rule() {
    let three = |rules: &[&str]| with_rules(Game::named("three").unwrap(), rules);
    let mut games = vec![lopsided(&[]), lopsided(&["men=3,6"]), three(&["men=5,4"])];
    games.extend(SWITCHES.map(|switch| lopsided(&[switch])));
    games.push(three(&[&SWITCHES[..], &["men=4,5"]].concat()));
    games.push(three(&["flying=true", "lasker=true", "fly-in-hand=false", "men=4"]));
    for game in games {
        let site = Site::of(game).built(Detail::Distances);
        let verifier = site.verifier();
        let rules = site.game.rules();
        let report = verifier.run(&Job::new()).unwrap();
        assert!(report.passed() && report.proved, "{rules:?}: {:?}", report.wrong);
        assert_eq!(report.tables, Subspace::all(&site.game).len());
        assert_eq!(report.start.0, site.tables().value(&site.game.start()).unwrap());
        let plain = verifier.sample(u64::MAX, 0, &Job::new()).unwrap();
        assert_eq!((plain.wrong, plain.entries), (None, report.entries), "{rules:?}");
    }
}

#[test]
fn the_command_says_what_is_established() {
    let site = Site::five();
    assert!(site.run(&["verify"]).passes().out.ends_with("start: draw - is proved.\n"));
    assert!(site.files() == *FIVE);
    let sample = site.run(&["verify", "--sample", "5000", "--seed", "7", "--json"]).passes();
    assert_eq!(sample.json()["entries"], 5000);
    let part = site.run(&["verify", "--only", "0-0-5-5", "--json"]).passes().json();
    assert_eq!((&part["tables"], &part["proved"]), (&1.into(), &false.into()));
    Site::new("five").run(&["verify"]).fails(1, &["has no tables"]);
    site.run(&["verify", "--memory", "1KiB"]).fails(1, &["not enough memory", "1.00 KiB"]);
    site.run(&["verify", "--sample", "0"]).fails(2, &[]);
}

#[test]
fn outcomes_alone_prove_a_draw_but_no_win() {
    let report = Site::new("five").built(Detail::Outcomes).verifier().run(&Job::new()).unwrap();
    assert_eq!((report.start.0, report.proved), (Some(Value::DRAW), true));
    assert_eq!(report.outcomes_only, report.tables);
    let report = Site::new("three").built(Detail::Outcomes).verifier().run(&Job::new()).unwrap();
    assert_eq!((report.start.0, report.proved), (Some(Outcome::Win.into()), false));
}

#[test]
fn tables_of_more_men_in_the_same_folder_are_checked_too() {
    let site = Site::five();
    let fewer = "--rule=men=3";
    assert_eq!(site.run(&["verify", fewer, "--json"]).passes().json()["tables"], FIVE.len() / 2);
    assert_eq!(site.run(&["verify", fewer, "--json", "--sample=99"]).json()["entries"], 99);
}

#[test]
fn little_memory_changes_nothing() {
    let report = Site::five().verifier().with_memory(1 << 20).run(&Job::new()).unwrap();
    assert!(report.passed() && report.proved);
}

#[test]
fn a_table_whose_successors_are_missing_does_not_pass() {
    for (gone, unchecked) in [("3-3-0-0.wdl", "3-4-0-0"), ("3-3-0-0.dtm", "3-4-0-0")] {
        let site = Site::five();
        fs::remove_file(site.path(gone)).unwrap();
        let ran = site.run(&["verify", "--only", unchecked, "--only", "5-5-0-0", "--json"]);
        let report = ran.fails(1, &["cannot be checked", unchecked]).json();
        assert_eq!(report["unchecked"], serde_json::json!([unchecked]));
    }
}

#[test]
fn a_stopped_check_resumes_but_repeats_what_has_changed() {
    let site = Site::five();
    let stop_after = |tables| {
        let done = AtomicU64::new(0);
        let checked = AtomicUsize::new(0);
        let job = job_until(move |now| {
            let has_advanced = done.swap(now.done, Relaxed) < now.done;
            has_advanced && checked.fetch_add(1, Relaxed) + 1 == tables
        });
        let stopped = site.verifier().run(&job);
        assert!(matches!(stopped, Err(Error::Stopped)));
    };
    stop_after(30);
    assert!(
        site.verifier().only(&[subspace("5-5-0-0")]).unwrap().run(&Job::new()).unwrap().passed()
    );
    let report = site.verifier().run(&Job::new()).unwrap();
    assert_eq!((report.resumed, report.proved), (30, true));

    stop_after(3);
    let first = || site.verifier().only(&[subspace("3-3-0-0")]).unwrap();
    assert_eq!(first().with_resume(false).run(&Job::new()).unwrap().resumed, 0);

    stop_after(3);
    site.forge("3-3-0-0.dtm", |file| file.blocks[0].reverse());
    assert!(first().run(&Job::new()).unwrap().wrong.is_some());
}

/// A probe reads one block, so the cuts matter as well as the content.
#[test]
fn distances_that_are_cut_into_other_blocks_are_refused() {
    let site = Site::five();
    site.forge("5-5-0-0.dtm", |file| {
        let moved = file.blocks[0].pop().unwrap();
        file.blocks[1].insert(0, moved);
    });
    site.run(&["verify"]).fails(1, &["5-5-0-0.dtm", "block 0 does not go with its outcomes"]);
}

#[test]
fn a_folder_may_mix_the_versions_of_the_format() {
    let site = Site::five();
    site.forge("5-5-0-0.dtm", |file| {
        file.head[8] = 1;
        file.blocks = file.blocks.chunks(8).map(<[_]>::concat).collect();
    });
    site.run(&["verify"]).passes();
    site.run(&["verify", "--quick"]).passes();
}
