//! The search proof.

use std::fs;

use morris_tb::game::History;
use morris_tb::probe::Detail;
use morris_tb::verify::prove;
use morris_tb::{Job, Outcome, Subspace};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::support::{SWITCHES, Site, lopsided, subspace};

/// Spoils every file that the search must not read.
fn keep_moving_outcomes(site: &Site) {
    let folder = site.folder();
    for name in site.files().keys().filter(|n| subspace(n).in_hand() > 0 || n.ends_with("dtm")) {
        fs::write(folder.join(name), "spoilt").unwrap();
    }
}

#[test]
fn it_agrees_with_the_tables_that_it_does_not_read() {
    let rules = [&[][..], &["men=3,6"], &["men=6,4", SWITCHES[0]], &SWITCHES[2..]];
    let small = rules.map(|rules| Site::of(lopsided(rules)).built(Detail::Outcomes));
    let mut rng = StdRng::seed_from_u64(4);
    let mut seen = Vec::new();
    for site in small.into_iter().chain([Site::five()]) {
        let tables = site.tables();
        let mut cases = Vec::new();
        for subspace in Subspace::all(&site.game) {
            for _ in 0..3 {
                let rank = rng.random_range(0..tables.index().len(subspace));
                let position = tables.index().unrank(subspace, rank).unwrap();
                cases.push((position, tables.outcome(&position).unwrap().unwrap()));
            }
        }
        drop(tables);
        keep_moving_outcomes(&site);
        let tables = site.tables();
        for (position, outcome) in cases {
            let text = site.game.format_position(&position);
            let history = History::new(&site.game, position);
            assert_eq!(prove(&tables, &history, &Job::new()).unwrap().value, outcome, "{text}");
            seen.push(outcome);
        }
    }
    for outcome in [Outcome::Win, Outcome::Draw, Outcome::Loss] {
        assert!(seen.iter().filter(|&&seen| seen == outcome).count() > 50);
    }
}

#[test]
fn the_command_needs_the_moving_phase_and_no_more() {
    for (variant, value) in [("five", "draw"), ("three", "win")] {
        let site = Site::new(variant);
        site.run(&["prove"]).fails(1, &["-0-0", "build --phase moving"]);
        site.run(&["build", "--phase", "moving", "--no-distances"]).passes();
        let report = site.run(&["prove", "--json"]).passes().json();
        assert_eq!(report["value"], value);
        assert!(report["nodes"].as_u64() > Some(0) && report["probes"].as_u64() > Some(0));
    }
    let site = Site::five();
    let two_threats = "WW./BB./W..B/.../... w 2 2";
    let proof = site.run(&["prove", two_threats]);
    let probe = site.run(&["probe", two_threats, "--json"]);
    assert!(proof.passes().out.starts_with(probe.json()["value"].as_str().unwrap()));
    site.run(&["prove", "nonsense"]).fails(2, &[]);
    site.run(&["prove", "--rule", "lasker=true"]).fails(2, &["lasker", "morris verify"]);
}
