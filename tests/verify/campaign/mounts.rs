//! Real full disks, and the files of a container, in a private mount namespace.

use std::process::Command;

use crate::support::{MORRIS, Ran, Site};

/// Runs a script with mounts of its own, in which `$0` is the folder and `"$@"` the program.
fn mounted(site: &Site, script: &str, args: &[&str]) -> Ran {
    let mut command = Command::new("unshare");
    command.args(["-rm", "sh", "-ec", script]).arg(site.root.path()).arg(MORRIS);
    Ran::of(site.start_with(&mut command, args))
}

#[test]
#[ignore = "needs `unshare -rm`"]
fn a_small_disk_is_refused_before_starting() {
    let script =
        r#"mount -t tmpfs -o size=64k none "$0"; "$@" || status=$?; ls "$0"; exit $status"#;
    let ran = mounted(&Site::new("five"), script, &["build"]);
    assert_eq!(ran.fails(1, &["not enough disk", "needs", "64.00 KiB free"]).out, "");
}

#[test]
#[ignore = "needs `unshare -rm`"]
fn a_disk_that_fills_midway_keeps_its_tables() {
    let script = r#"
        mount -t tmpfs -o size=200m none "$0"
        "$@" build --max-total 11 & build=$!
        until ls "$0"/*/3-3-0-0.dtm >/dev/null 2>&1; do sleep 0.01; done
        cat /dev/zero >"$0/filler" 2>/dev/null || true
        wait $build || status=$?
        "$@" verify --quick
        exit $status"#;
    let ran = mounted(&Site::new("standard"), script, &[]).fails(1, &["No space left"]);
    assert!(ran.out.contains("The manifest matches") && !ran.err.contains("check failed"));
}

#[test]
#[ignore = "needs `unshare -rm`"]
fn a_container_limit_counts() {
    let script = r#"
        mount -t tmpfs none /sys/fs/cgroup
        cd /sys/fs/cgroup
        echo 268435456 >memory.max; echo 0 >memory.current; echo anon 0 >memory.stat
        exec "$@""#;
    let ran = mounted(&Site::new("standard"), script, &["build", "--dry-run"]);
    ran.fails(1, &["not enough memory", "256.00 MiB is available"]);
}
