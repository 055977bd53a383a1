//! The commands under a move limit.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::support::{folder, run};

/// Won in the game without a limit. Its first capture is three plies away.
const SLOW: &str = "WW.WWBB....B...B w 0 0";

fn under(folder: &Path, limit: u16, arguments: &[&str], input: &str) -> (i32, String, String) {
    let rule = format!("no-progress={limit}");
    run(folder, &[arguments, &["--variant", "five", "--rule", &rule]].concat(), input)
}

fn json(folder: &Path, limit: u16, arguments: &[&str]) -> Json {
    let (status, out, err) = under(folder, limit, &[arguments, &["--json"]].concat(), "");
    assert_eq!(status, 0, "{arguments:?}: {err}");
    serde_json::from_str(&out).unwrap()
}

#[test]
fn limits_share_a_folder_and_probes_follow_the_clock() {
    let temporary = folder();
    let folder = temporary.path();
    let build = ["build", "--phase", "moving", "--limited"];
    json(folder, 0, &build[..3]);
    assert_eq!(json(folder, 12, &["probe", SLOW])["limited"], Json::Null);
    assert_eq!(json(folder, 12, &[&build[..], &["--dry-run"]].concat())["units"], 6);
    json(folder, 12, &build);
    json(folder, 2, &build);
    let probe = json(folder, 12, &["probe", SLOW, "--clock", "9"]);
    assert_eq!(probe["limited"], json!({ "value": "win", "plies": 3 }));
    assert!(probe["moves"].as_array().unwrap().iter().any(|mv| mv["limited"] == probe["limited"]));
    let late = json(folder, 12, &["probe", SLOW, "--clock", "10"]);
    assert_eq!((&late["value"], &late["limited"]["value"]), (&json!("draw"), &json!("draw")));
    assert_eq!(late["unlimited"]["value"], "win");
    assert!(
        under(folder, 2, &["probe", SLOW], "").1.contains("draw - (the 2-ply rule draws a win)")
    );

    let lines = format!("{SLOW} 9\r\n{SLOW},10\n{SLOW} soon\n{SLOW} 99999999\n{SLOW}\n");
    let (status, out, err) = under(folder, 12, &["probe", "--batch", "-", "--limited"], &lines);
    assert_eq!((status, &*out), (2, "win 3\ndraw -\nerror -\ndraw -\nwin 3\n"));
    assert!(err.contains("line 3: the clock is a whole number"), "{err}");

    let verified = json(folder, 0, &["verify"]);
    assert_eq!(verified["passed"], true);
    assert_eq!(verified["limited"]["limit-12"]["entries"], verified["entries"]);
    assert_eq!(verified["limited"]["limit-2"]["tables"], 9);
}

#[test]
fn a_bad_clock_and_a_missing_limit_are_status_2() {
    let folder = folder();
    for (arguments, cause) in [
        (&["probe", "--clock", "-1"][..], "whole number"),
        (&["build", "--limited"], "need a move limit"),
        (&["verify", "--limited"], "need a move limit"),
        (&["probe", "--batch", "-", "--limited"], "needs a move limit"),
    ] {
        let (status, _, err) = under(folder.path(), 0, arguments, "");
        assert!(status == 2 && err.contains(cause), "{arguments:?}: {err}");
    }
}

#[test]
fn damage_and_the_file_of_another_limit_are_found_and_repaired() {
    let temporary = folder();
    let folder = temporary.path();
    let build = ["build", "--max-total", "8", "--limited", "--repair"];
    json(folder, 12, &build);
    json(folder, 2, &build);
    let rule_set = fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    let file = rule_set.join("limit-12/4-4-0-0.dtz");
    let sound = fs::read(&file).unwrap();
    let mut flipped = sound.clone();
    *flipped.last_mut().unwrap() ^= 1;
    for damaged in [flipped, fs::read(rule_set.join("limit-2/4-4-0-0.dtz")).unwrap()] {
        fs::write(&file, damaged).unwrap();
        for check in [&["verify"][..], &["verify", "--quick"]] {
            let (status, _, err) = under(folder, 0, check, "");
            assert!(status == 1 && err.contains("4-4-0-0.dtz"), "{err}");
        }
        json(folder, 12, &build);
        assert_eq!(fs::read(&file).unwrap(), sound);
    }
}

#[test]
fn a_plans_jobs_write_both_kinds_of_table() {
    let folder = folder();
    let plan = json(folder.path(), 12, &["plan", "--limited", "--no-distances"]);
    assert!(plan["command"].as_array().unwrap().contains(&json!("--limited")));
    let outputs = json!(["3-3-0-0.wdl", "limit-12/3-3-0-0.wdl", "limit-12/3-3-0-0.dtz"]);
    assert_eq!(plan["units"][0]["outputs"].to_string().replace("\\\\", "/"), outputs.to_string());
}
