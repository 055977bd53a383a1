//! Files that are not as they were written.

use std::fs;

use morris_tb::Outcome;
use morris_tb::probe::Detail;

use crate::support::{FIVE, Site, subspace, with_header};

#[test]
fn a_damaged_file_is_named_and_alone_rebuilt() {
    let site = Site::five();
    let foreign = Site::new("three").built(Detail::Distances).files();
    let entries = site.entries(subspace("4-3-0-0"));
    let last = entries.iter().rfind(|entry| entry.1.outcome() == Outcome::Win).unwrap();
    let position = site.game.format_position(&last.0);
    for kind in ["wdl", "dtm"] {
        let name = format!("4-3-0-0.{kind}");
        let good = &FIVE[&name];
        let flipped = |at: usize| [&good[..at], &[good[at] ^ 4], &good[at + 1..]].concat();
        let faults = [
            (flipped(50), "header fails its checksum"),
            (flipped(good.len() - 3), "fails its checksum"),
            (good[..good.len() - 1].to_vec(), "bytes"),
            (good[..30].to_vec(), "cut short"),
            (Vec::new(), "empty"),
            (FIVE[&format!("3-4-0-0.{kind}")].clone(), "misnamed"),
            (foreign[&format!("3-3-0-0.{kind}")].clone(), "other rules"),
            (b"<html>404 Not Found</html>".to_vec(), "not a morris table"),
            (with_header(good, 8, &[3, 0]), "newer"),
        ];
        for (bytes, cause) in faults {
            let mut before = site.finished(&FIVE);
            fs::write(site.path(&name), bytes).unwrap();
            let readers =
                [&["probe", &position][..], &["verify", "--only=4-3-0-0"], &["verify", "--quick"]];
            for args in readers {
                site.run(args).fails(1, &[&name, cause]);
            }
            assert_eq!(site.run(&["build", "--repair", "--json"]).passes().built(), ["4-3-0-0"]);
            let mut after = site.finished(&FIVE);
            assert!(before.remove(&name).is_some() && after.remove(&name).is_some());
            assert_eq!(before, after, "{cause}");
        }
    }
}

#[test]
fn a_build_does_not_go_on_from_a_damaged_input() {
    let site = Site::five();
    fs::remove_file(site.path("4-4-0-0.dtm")).unwrap();
    let mut input = FIVE["3-4-0-0.dtm"].clone();
    *input.last_mut().unwrap() ^= 1;
    fs::write(site.path("3-4-0-0.dtm"), input).unwrap();
    site.run(&["build"]).fails(1, &["3-4-0-0.dtm", "--repair"]);
    assert!(!site.path("4-4-0-0.dtm").exists());
    site.run(&["build", "--repair"]).passes();
    assert!(site.files() == *FIVE);
}

#[test]
fn distances_are_added_in_place() {
    let site = Site::new("five");
    site.run(&["build", "--no-distances"]).passes();
    let outcomes = site.finished(&FIVE);
    assert_eq!(outcomes.len(), FIVE.len() / 2);
    site.run(&["build"]).passes();
    assert!(site.files() == *FIVE);
    let all = site.finished(&FIVE);
    assert!(outcomes.iter().all(|(name, written)| all[name] == *written));
}
