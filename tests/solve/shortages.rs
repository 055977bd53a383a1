//! Too little memory, disk or permission.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{FIVE, MORRIS, Ran, Site, with_header};

/// Runs the program after a shell has run `setup`.
fn limited(site: &Site, setup: &str, args: &[&str]) -> Ran {
    let script = format!("{setup} && exec \"$@\"");
    Ran::of(site.start_with(Command::new("sh").args(["-c", &script, "sh", MORRIS]), args))
}

#[test]
fn too_little_memory_is_refused_before_starting() {
    let site = Site::new("standard");
    site.run(&["build", "--memory", "64MiB"]).fails(1, &["not enough memory", "GiB", "64.00 MiB"]);
    let dry = site.run(&["build", "--dry-run", "--max-total", "12"]).passes().out;
    for word in ["units", "disk", "memory", "time"] {
        assert!(dry.lines().any(|line| line.starts_with(word)), "{dry}");
    }
    let whole = site.run(&["build", "--dry-run", "--json", "--threads", "2"]).json();
    assert!(whole["least_memory_bytes"].as_u64().unwrap() <= 3 << 30);
    assert_eq!(fs::read_dir(&site.root).unwrap().count(), 0);
}

#[test]
fn the_least_memory_gives_the_same_bytes() {
    let site = Site::new("five");
    let least = site.run(&["build", "--dry-run", "--json"]).json()["least_memory_bytes"].clone();
    let report = site.run(&["build", "--json", "--memory", &least.to_string()]).passes().json();
    assert!((1..=least.as_u64().unwrap()).contains(&report["peak_sheet_bytes"].as_u64().unwrap()));
    assert!(site.files() == *FIVE);
}

#[test]
fn threads_are_capped_and_the_cap_is_stated() {
    let most = 4 * std::thread::available_parallelism().unwrap().get();
    let ran = Site::new("three").run(&["build", "--dry-run", "--json", "--threads", "1024"]);
    assert_eq!(ran.json()["threads"], most.min(1024));
    assert_eq!(ran.err.contains(&format!("using {most} threads")), most < 1024, "{}", ran.err);
}

#[test]
fn a_failed_write_leaves_the_finished_tables() {
    let site = Site::new("five");
    limited(&site, "trap '' XFSZ && ulimit -f 16", &["build"]).fails(1, &["-0-0.", "too large"]);
    assert!((1..FIVE.len()).contains(&site.finished(&FIVE).len()));
    assert_eq!(site.files().len(), site.finished(&FIVE).len(), "no leftovers");
    site.run(&["build"]).passes();
    assert!(site.files() == *FIVE);
}

#[test]
fn a_read_only_folder_can_be_checked_but_not_built_in() {
    let site = Site::five();
    fs::remove_file(site.path("0-0-5-5.dtm")).unwrap();
    let folder = site.folder();
    let program = site.root.path().join("morris");
    assert!(Command::new("cp").arg(MORRIS).arg(&program).status().unwrap().success());
    fs::set_permissions(&site.root, Permissions::from_mode(0o755)).unwrap();
    fs::set_permissions(&folder, Permissions::from_mode(0o555)).unwrap();
    let run = |args: &[&str]| {
        let mut command = Command::new(&program);
        // Root may write anywhere, so it gives way to nobody.
        if folder.metadata().unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        Ran::of(site.start_with(&mut command, args))
    };
    let build = run(&["build"]);
    let verify = run(&["verify", "--only", "4-4-0-0"]);
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).unwrap();
    build.fails(1, &[folder.to_str().unwrap(), "Permission denied"]);
    verify.passes();
    assert_eq!(site.finished(&FIVE).len(), FIVE.len() - 1);
}

#[test]
#[cfg(target_os = "linux")]
fn absurd_sizes_are_refused_without_a_large_allocation() {
    let site = Site::five();
    let name = "3-3-0-0.dtm";
    let position = site.game.format_position(&site.entries(crate::support::subspace(name))[0].0);
    // The entries, the length, and the number of counts.
    for (at, claim) in [24, 32, 72].into_iter().flat_map(|at| [(at, 1 << 36), (at, u64::MAX)]) {
        fs::write(site.path(name), with_header(&FIVE[name], at, &claim.to_le_bytes())).unwrap();
        for args in [&["probe", &position][..], &["stats"], &["verify"], &["build"]] {
            let args = [args, &["--threads", "1"]].concat();
            limited(&site, "ulimit -v 600000", &args).fails(1, &[name, &claim.to_string()]);
        }
    }
}
