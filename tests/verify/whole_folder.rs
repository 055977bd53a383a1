//! A check covers all that a folder holds, and the command that it advises mends it.

use std::fs;
use std::path::Path;
use std::process::Command;

use morris_tb::Job;
use morris_tb::verify::{Finding, Manifest, Verifier};
use morris_tb::{Error, Game};

use crate::support::stopping::job_until;
use crate::support::{FIVE, MORRIS, Ran, Site};

const LIMIT: &str = "--rule=no-progress=12";
const CHECKS: [&[&str]; 3] = [&["verify"], &["verify", "--quick"], &["verify", "--sample=50"]];

/// Runs the first command that a message gives in backticks.
#[track_caller]
fn follow(failed: Ran) {
    let words = shlex::split(failed.err.split('`').nth(1).expect(&failed.err)).unwrap();
    assert_eq!(words[0], "morris");
    assert_cmd::Command::new(MORRIS).args(&words[1..]).assert().success();
}

#[test]
fn progress_that_came_with_a_folder_counts_for_nothing() {
    let site = Site::five();
    site.forge("3-3-0-0.dtm", |file| file.blocks[0].reverse());
    // The line by which the first release skipped this table.
    let hashes = ["wdl", "dtm"].map(|end| site.files()[&format!("3-3-0-0.{end}")][40..72].to_vec());
    let line = format!("0.1.0 3-3-0-0 {}\n", blake3::hash(&hashes.concat()));
    fs::write(site.path("verify.progress"), line).unwrap();
    site.run(&["verify", "--only=3-3-0-0"]).fails(1, &["wrong value", "verify.progress"]);
}

#[test]
fn only_the_user_who_stopped_a_check_resumes_it() {
    let site = Site::five();
    let stopped = site.verifier().run(&job_until(|now| now.done > 0));
    assert!(matches!(stopped, Err(Error::Stopped)));
    assert!(site.files() == *FIVE, "the folder carries no progress");
    // Only there does the environment say where a user's files are.
    if cfg!(unix) {
        let home = tempfile::tempdir().unwrap();
        let mut stranger = Command::new(MORRIS);
        stranger.env("HOME", home.path()).env_remove("XDG_CACHE_HOME");
        let ran = Ran::of(site.start_with(&mut stranger, &["verify", "--json"]));
        assert_eq!(ran.passes().json()["resumed"], 0);
    }
    assert_eq!(site.run(&["verify", "--json"]).passes().json()["resumed"], 1);
}

#[test]
fn a_pack_beside_tables_is_checked_too() {
    let full = Site::five();
    let site = full.written(&["tables", "pack"]);
    site.run(&["build", "--max-total=7"]).passes();
    let against = ["verify", "--json", "--against", full.name()];
    let report = site.run(&against).passes().json();
    assert!(report["tables"].as_u64() > Some(0) && report["pack"]["entries"].as_u64() > Some(0));

    fs::write(site.path("5-5-0-0.pack"), "damaged").unwrap();
    fs::remove_file(site.path("0-0-5-5.pack")).unwrap();
    for check in CHECKS {
        site.run(check).fails(1, &["5-5-0-0.pack", "0-0-5-5.pack"]);
    }
    follow(site.run(&["verify", "--quick"]));
    assert_eq!(
        site.run(&["verify", "--json"]).passes().json()["pack"]["files"],
        report["pack"]["files"]
    );

    fs::remove_file(site.path("pack.index")).unwrap();
    site.run(&["verify", "--quick"]).fails(1, &["pack.index", "unfinished"]);
}

#[test]
fn limit_tables_alone_are_checked() {
    let site = Site::new("three");
    site.run(&["build", LIMIT]).passes();
    site.files().keys().for_each(|name| fs::remove_file(site.path(name)).unwrap());
    assert!(site.run(&["verify"]).passes().out.contains("limit-12"));
    fs::write(site.path("limit-12/3-3-0-0.dtz"), "").unwrap();
    site.run(&["verify", "--quick"]).fails(1, &["3-3-0-0.dtz"]);
}

#[test]
fn a_file_that_a_copy_has_lost_fails_every_check() {
    let full = Site::new("three");
    full.run(&["build", LIMIT]).passes();
    let site = full.written(&["tables", "copy", LIMIT]);
    for name in ["0-0-3-3.dtm", "limit-12/0-0-3-3.dtz"] {
        fs::remove_file(site.path(name)).unwrap();
        let file = name.rsplit('/').next().unwrap();
        for check in CHECKS {
            site.run(check).fails(1, &[file, "manifest"]);
        }
        follow(site.run(&["verify"]));
        site.run(&["verify", "--quick"]).passes();
    }

    fs::remove_file(full.path("0-0-3-3.dtm")).unwrap();
    full.run(&["verify", "--quick"]).passes();
    let manifest = site.path("tables.manifest");
    full.run(&["verify", "--quick", "--manifest", manifest.to_str().unwrap()])
        .fails(1, &["0-0-3-3.dtm"]);
}

#[test]
fn the_advised_command_mends_every_kind_of_file() {
    let full = Site::new("three");
    full.run(&["build", LIMIT]).passes();
    let site = full.written(&["tables", "copy", LIMIT]);
    for (name, junk) in
        [("limit-12/3-3-0-0.dtz", ""), ("pack.index", "junk"), ("tables.manifest", "junk")]
    {
        for check in &CHECKS[..2] {
            fs::write(site.path(name), junk).unwrap();
            follow(site.run(check).fails(1, &[name.rsplit('/').next().unwrap()]));
            site.run(&["verify"]).passes();
        }
    }
    let waits = |site: &Site| fs::read(site.path("limit-12/3-3-0-0.dtz")).unwrap();
    assert_eq!(waits(&site), waits(&full));

    let pack = full.written(&["tables", "pack"]);
    let index = fs::read(pack.path("pack.index")).unwrap();
    fs::write(pack.path("pack.index"), "junk").unwrap();
    follow(pack.run(&["verify", "--quick"]).fails(1, &["pack.index"]));
    assert_eq!(
        pack.run(&["verify", "--json"]).passes().json()["pack"]["faults"],
        serde_json::json!([])
    );
    assert_eq!(fs::read(pack.path("pack.index")).unwrap().len(), index.len());
}

#[test]
fn a_repair_replaces_values_that_the_manifest_contradicts() {
    let site = Site::five();
    site.forge("3-3-0-0.dtm", |file| file.blocks[0].reverse());
    follow(site.run(&["verify", "--quick"]).fails(1, &["3-3-0-0.dtm", "differs"]));
    assert!(site.files() == *FIVE);
}

/// Never rewrite the fixture.
#[test]
fn a_manifest_of_limit_tables_of_version_1_still_opens() {
    let text = include_str!("../fixtures/limit-v1.manifest").replace("\r\n", "\n");
    let manifest: Manifest = text.parse().unwrap();
    assert_eq!(manifest.to_string(), text);
    let game = Game::named("five").unwrap().with_rule("no-progress=12").unwrap();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/limit-v1");
    let verifier = Verifier::limited(&game, root).unwrap().expecting(manifest).unwrap();
    let audit = verifier.quick(None, &Job::new()).unwrap();
    assert!(audit.passed() && audit.matching == 4);
}
