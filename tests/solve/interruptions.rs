//! Builds that are killed, stopped, or run side by side.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use morris_tb::Subspace;
use morris_tb::probe::Detail;
use morris_tb::solve::{Plan, Scope};

use crate::support::{FIVE, Ran, Site};

/// Builds the rest, and checks that exactly the unfinished units are solved.
fn resume(site: &Site) {
    let before = site.finished(&FIVE);
    let has =
        |s: &Subspace| ["wdl", "dtm"].iter().all(|e| before.contains_key(&format!("{s}.{e}")));
    let plan = Plan::new(&site.game, Scope::default(), Detail::Distances).unwrap();
    let unfinished = plan.units().iter().filter(|unit| !unit.subspaces.iter().all(has));
    let built = site.run(&["build", "--json"]).passes().built();
    assert_eq!(
        built.into_iter().collect::<BTreeSet<_>>(),
        unfinished.map(|unit| unit.subspaces[0].to_string()).collect()
    );
    assert!(site.files() == *FIVE, "the same bytes, and no leftovers");
    let after = site.finished(&FIVE);
    assert!(before.iter().all(|(name, written)| after[name] == *written));
}

#[test]
fn a_killed_build_resumes() {
    for files in [1, 12, 60] {
        let site = Site::new("five");
        // While the last unit is locked, the build cannot end by itself.
        fs::create_dir(site.folder()).unwrap();
        let lock = fs::File::create(site.path("0-0-5-5.lock")).unwrap();
        lock.lock().unwrap();
        let mut build = site.start(&["build"]);
        site.wait_for(files, &mut build);
        build.kill().unwrap();
        assert_eq!(build.wait().unwrap().code(), None, "the signal ended it");
        assert!((files..FIVE.len()).contains(&site.finished(&FIVE).len()));
        lock.unlock().unwrap();
        resume(&site);
    }
}

/// A file's bytes are flushed before it is renamed, but any of the renames may be lost.
#[test]
fn a_build_resumes_after_a_loss_of_power() {
    let site = Site::five();
    for (name, bytes) in FIVE.iter().step_by(7) {
        fs::remove_file(site.path(name)).unwrap();
        fs::write(site.path(&format!("{name}.a1B2c3.tmp")), &bytes[..bytes.len() / 2]).unwrap();
    }
    fs::write(site.path("4-3-0-0.lock"), "").unwrap();
    resume(&site);
}

#[test]
fn a_build_of_one_unit_clears_only_its_own_leftovers() {
    let site = Site::five();
    let own = ["4-3-0-0.wdl.a1B2c3.tmp", "3-4-0-0.dtm.a1B2c3.tmp", "4-3-0-0.lock"];
    let others = ["5-5-0-0.wdl.a1B2c3.tmp", "5-5-0-0.lock"];
    own.iter().chain(&others).for_each(|name| fs::write(site.path(name), "").unwrap());
    site.run(&["build", "--only", "3-4-0-0"]).passes();
    assert!(own.iter().all(|name| !site.path(name).exists()));
    assert!(others.iter().all(|name| site.path(name).exists()));
}

#[test]
fn ctrl_c_stops_a_build_and_says_how_to_resume() {
    let site = Site::new("standard");
    let mut build = site.start(&["build", "--max-total", "12"]);
    site.wait_for(2, &mut build);
    assert!(
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -INT {}", build.id()))
            .status()
            .unwrap()
            .success()
    );
    Ran::of(build).fails(1, &["stopped", "run the same command again"]);
    let audit = site.run(&["verify", "--quick", "--json"]).passes().json();
    assert_eq!(audit["matching"], site.files().len(), "whole tables, and nothing else");
}

#[test]
fn two_builds_share_the_work_while_a_reader_probes() {
    let site = Site::new("five");
    let whole = Site::five();
    let reader = site.tables();
    let truth = whole.tables();
    let middle =
        |subspace| truth.index().unrank(subspace, truth.index().len(subspace) / 2).unwrap();
    let positions: Vec<_> = Subspace::all(&site.game).into_iter().map(middle).collect();
    let right = truth.values(&positions).unwrap();
    let mut builds = [(); 2].map(|()| site.start(&["build", "--json"]));
    loop {
        let ended = builds.iter_mut().all(|build| build.try_wait().unwrap().is_some());
        reader.refresh();
        let values = reader.values(&positions).unwrap();
        for (&value, &right) in values.iter().zip(&right) {
            assert!([None, right.map(|right| right.outcome().into()), right].contains(&value));
        }
        if ended {
            assert_eq!(values, right);
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let built = builds.map(|build| Ran::of(build).passes().built()).concat();
    let units = Plan::new(&site.game, Scope::default(), Detail::Distances).unwrap().units().len();
    assert_eq!((built.len(), built.iter().collect::<BTreeSet<_>>().len()), (units, units));
    assert!(site.files() == *FIVE);
}
