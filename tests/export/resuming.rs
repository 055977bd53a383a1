//! A copy, a pack or an export keeps only what is right, and makes no good folder worse.

use std::fs;
use std::io::Write;
use std::sync::Arc;

use morris_tb::folders::Packer;
use morris_tb::output::Draft;
use morris_tb::solve::Scope;
use morris_tb::{Error, Subspace};

use crate::support::stopping::job_until;
use crate::support::{FIVE, Site};

/// Changes outcomes, and leaves the header's counts as they are.
fn falsify(site: &Site, name: &str) {
    site.forge(name, |file| file.blocks[0].reverse());
}

#[test]
fn a_pack_of_wrong_tables_is_written_again_from_the_right_ones() {
    let wrong = Site::five();
    falsify(&wrong, "5-5-0-0.wdl");
    let pack = wrong.written(&["tables", "pack"]);
    let right = Site::five();
    let again = || right.run(&["tables", "pack", "--json", "--to", pack.name()]).passes().json();
    assert_eq!(again()["files"], 1);
    assert_eq!(again()["files"], 0);
    pack.run(&["verify", "--against", right.name()]).passes();
}

#[test]
fn tables_that_are_known_to_be_wrong_replace_nothing() {
    let wrong = Site::five();
    falsify(&wrong, "5-5-0-0.wdl");
    for command in ["copy", "pack"] {
        let target = Site::five().written(&["tables", command]);
        let before = target.files();
        wrong
            .run(&["tables", command, "--to", target.name()])
            .fails(1, &["5-5-0-0.wdl", "differs"]);
        assert!(target.files() == before, "{command}");
    }
}

#[test]
fn a_pack_is_not_narrowed() {
    let full = Site::five();
    let pack = full.written(&["tables", "pack"]);
    let before = pack.files();
    for part in ["--max-total=8", "--phase=moving", "--rule=men=4"] {
        full.run(&["tables", "pack", part, "--to", pack.name()])
            .fails(2, &["has a pack that covers"]);
    }
    assert!(pack.files() == before);
}

#[test]
fn a_pack_works_until_a_wider_one_is_whole() {
    let full = Site::five();
    let pack = Arc::new(full.written(&["tables", "pack", "--max-total=9"]));
    let before = pack.files();
    let packer =
        Packer::new(&full.game, full.root.path(), Scope::default(), pack.root.path()).unwrap();
    let has_grown = {
        let pack = pack.clone();
        let before = before.clone();
        move || {
            pack.files().keys().any(|name| name.ends_with(".pack") && !before.contains_key(name))
        }
    };
    let is_due = has_grown.clone();
    let stopped = packer.run(&job_until(move |_| is_due()));
    assert!(matches!(stopped, Err(Error::Stopped)) && has_grown());
    let after = pack.files();
    assert!(before.iter().all(|(name, bytes)| after[name] == *bytes));
    pack.run(&["verify", "--against", full.name()]).passes();

    full.run(&["tables", "pack", "--to", pack.name()]).passes();
    pack.run(&["verify", "--against", full.name()]).passes();
    assert!(pack.tables().detail(Subspace::of(&full.game.start())).unwrap().is_some());
}

#[test]
fn the_drafts_of_a_killed_run_are_cleared_and_other_files_stay() {
    let full = Site::five();
    let leftovers = ["4-4-0-0.wdl.a1B2c3.tmp", "4-4-0-0.pack.a1B2c3.tmp", "pack.index.a1B2c3.tmp"];
    let others = ["4-4-0-0.notes.tmp", "4-4-0-0.my.lock", "notes.txt.a1B2c3.tmp"];
    for command in [&["tables", "copy"][..], &["tables", "pack"], &["build"]] {
        let target = Site::new("five");
        fs::create_dir(target.folder()).unwrap();
        leftovers.iter().chain(&others).for_each(|name| fs::write(target.path(name), "").unwrap());
        if command == ["build"] {
            target.run(command).passes();
        } else {
            full.run(&[command, &["--to", target.name()]].concat()).passes();
        }
        assert!(leftovers.iter().all(|name| !target.path(name).exists()), "{command:?}");
        assert!(others.iter().all(|name| target.path(name).exists()), "{command:?}");
    }
}

#[test]
fn a_killed_pack_is_listed_as_unfinished_and_resumes() {
    let full = Site::five();
    let pack = full.written(&["tables", "pack"]);
    let whole = pack.files();
    fs::remove_file(pack.path("pack.index")).unwrap();
    fs::write(pack.path("pack.lock"), "").unwrap();
    assert!(pack.run(&["tables", "list"]).passes().out.contains("the pack is unfinished"));
    let resumed = full.run(&["tables", "pack", "--json", "--to", pack.name()]).passes().json();
    assert_eq!(resumed["files"], 0);
    assert!(pack.files() == whole);
}

#[test]
fn a_build_leaves_the_draft_of_a_running_copy() {
    let site = Site::new("five");
    fs::create_dir(site.folder()).unwrap();
    let mut draft = Draft::new(&site.path("4-4-0-0.wdl")).unwrap();
    draft.write_all(&FIVE["4-4-0-0.wdl"]).unwrap();
    site.run(&["build"]).passes();
    draft.finish().unwrap();
    assert!(site.files() == *FIVE);
}

#[test]
fn an_export_replaces_its_own_stale_sector_and_clears_its_drafts() {
    let site = Site::new("standard");
    site.run(&["build", "--max-total=6"]).passes();
    let to = tempfile::tempdir().unwrap();
    let export = [
        "tables",
        "export",
        "--format=sanmill",
        "--max-total=6",
        "--phase=moving",
        "--json",
        "--to",
    ];
    let export = || site.run(&[&export[..], &[to.path().to_str().unwrap()]].concat());
    let sound = fs::read(site.path("3-3-0-0.dtm")).unwrap();
    falsify(&site, "3-3-0-0.dtm");
    export().passes();
    let sector = to.path().join("std_3_3_0_0.sec2");
    let stale = fs::read(&sector).unwrap();

    fs::write(site.path("3-3-0-0.dtm"), sound).unwrap();
    let draft = to.path().join("std_3_3_0_0.sec2.a1B2c3.tmp");
    fs::write(&draft, "").unwrap();
    assert_eq!(export().passes().json()["sectors"], 1);
    assert!(fs::read(&sector).unwrap() != stale && !draft.exists());
    assert_eq!(export().passes().json()["sectors"], 0);

    falsify(&site, "3-3-0-0.dtm");
    export().fails(1, &["3-3-0-0.dtm", "differs"]);
}
