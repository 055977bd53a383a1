//! The same bytes from every build, and the manifests that say which.

use std::fs;
use std::process::Command;

use morris_tb::internal::Cpu;
use morris_tb::verify::Manifest;
use morris_tb::{Game, Subspace};
use serde_json::json;

use crate::support::{FIVE, MORRIS, Ran, Site};

#[test]
fn threads_and_kernels_do_not_change_the_bytes() {
    for (cpu, threads) in Cpu::all().into_iter().zip(["1", "2", "3", "7"]) {
        let site = Site::new("five");
        let args = ["build", "--threads", threads];
        Ran::of(site.start_with(Command::new(MORRIS).env("MORRIS_CPU", cpu.to_string()), &args))
            .passes();
        assert!(site.files() == *FIVE, "{cpu} on {threads} threads");
    }
}

#[test]
fn builds_match_the_built_in_manifests() {
    let parts = [
        ("standard", "8"),
        ("lasker", "7"),
        ("twelve", "7"),
        ("six", "12"),
        ("three", "6"),
        ("nine-holes", "6"),
    ];
    for (variant, men) in parts {
        let site = Site::new(variant);
        site.run(&["build", "--max-total", men]).passes();
        let audit = site.run(&["verify", "--quick", "--json"]).passes().json();
        let built = site.files().len();
        let all = 2 * Subspace::all(&site.game).len();
        assert_eq!((&audit["intact"], &audit["matching"]), (&json!(built), &json!(built)));
        assert_eq!(audit["missing"].as_array().unwrap().len(), all - built);
        assert_eq!(Manifest::built_in(&site.game).unwrap().files(), all);
    }
}

#[test]
fn another_compressor_changes_no_hash() {
    let site = Site::five();
    site.forge("5-5-0-0.dtm", |_| {});
    assert!(site.files() != *FIVE);
    assert_eq!(site.run(&["verify", "--quick", "--json"]).passes().json()["matching"], FIVE.len());
}

#[test]
fn a_written_manifest_can_be_compared_with() {
    let site = Site::new("three");
    let path = site.root.path().join("own.manifest");
    let file = path.to_str().unwrap();
    let rule = "--rule=men=4";
    let run = |args: &[&str]| site.run(&[args, &[rule, "--rule=lasker=true"]].concat());
    run(&["build"]).passes();
    assert!(run(&["verify", "--quick"]).passes().out.contains("no manifest"));
    run(&["verify", "--write-manifest", file]).passes();
    let text = fs::read_to_string(&path).unwrap();
    let compare = |text: &str| {
        fs::write(&path, text).unwrap();
        run(&["verify", "--quick", "--json", "--manifest", file])
    };
    let files = text.lines().count() - 1;
    assert_eq!(compare(&text).passes().json()["matching"], files);
    let resaved = format!("\u{feff}{}", text.to_uppercase().replace('\n', "\r\n\r\n"));
    assert_eq!(compare(&resaved).passes().json()["matching"], files);
    let (rest, last) = text.trim_end().rsplit_once('\n').unwrap();
    let name = last.split(' ').next().unwrap();
    compare(&format!("{rest}\n{name} {}", "0".repeat(64))).fails(1, &[name, "differs"]);
    compare(&format!("{rest}\n{name} 12")).fails(2, &[file, &format!("line {}", files + 1)]);
    compare(&format!("{text}{last}")).fails(2, &["repeats"]);
    compare(&text.replacen("manifest 1", "manifest 2", 1)).fails(2, &["version"]);
    compare(&Manifest::built_in(&site.game).unwrap().to_string()).fails(2, &["other rules"]);
}

#[test]
fn the_first_version_of_the_format_still_opens() {
    let frozen: Manifest = include_str!("../fixtures/v1.manifest").parse().unwrap();
    assert_eq!(Some(frozen), Manifest::built_in(&Game::named("three").unwrap()));
}
