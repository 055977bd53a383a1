//! The files of `morris plan`, run by the real programs.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use morris_tb::Game;

use crate::support::{contents, finish, folder, morris, stdout};

const AWKWARD: &str = "it's \"a\" $(b) `c` 5% \\#d; é:=*";

/// Runs a plan into a folder of this name, and again after losing a file.
fn gives_the_bytes_of_build(format: &str, runner: &[&str], name: &str, rules: &[&str]) {
    let work = folder();
    let plain = folder();
    let tables = work.path().join(name);
    let variant = format!("{AWKWARD}{{x}}.toml");
    fs::write(work.path().join(&variant), Game::variant_file("five").unwrap()).unwrap();
    let call = |tables, args: &[&str]| {
        let mut command = morris(tables);
        stdout(command.current_dir(&work).args(args).args(["--variant", &variant]).args(rules))
    };
    call(plain.path(), &["build"]);
    let wanted = contents(plain.path());
    let elsewhere = folder();
    let file = elsewhere.path().join("workflow");
    fs::write(&file, call(name.as_ref(), &["plan", "--format", format])).unwrap();
    let work_it = || {
        stdout(Command::new(runner[0]).args(&runner[1..]).arg(&file).current_dir(&elsewhere));
        assert_eq!(contents(&tables), wanted);
    };
    work_it();

    let lost = wanted.keys().find(|path| path.ends_with("3-3-0-0.wdl")).unwrap();
    let stamps = || -> Vec<_> {
        let kept = wanted.keys().filter(|path| path.file_stem() != lost.file_stem());
        let files = kept.map(|path| tables.join(path).metadata().unwrap());
        files.map(|file| (file.ino(), file.modified().unwrap())).collect()
    };
    let before = stamps();
    fs::remove_file(tables.join(lost)).unwrap();
    work_it();
    assert_eq!(stamps(), before);
}

#[test]
#[ignore = "needs GNU Make 4.3"]
fn make() {
    let make = ["make", "-j2", "-f"];
    gives_the_bytes_of_build("make", &make, "tables", &[]);
    gives_the_bytes_of_build("make", &make, AWKWARD, &["--rule", "men = 4,3", "--no-distances"]);
}

/// `MORRIS_SNAKEMAKE` is the path of the program.
#[test]
#[ignore = "needs MORRIS_SNAKEMAKE"]
fn snakemake() {
    let program = std::env::var("MORRIS_SNAKEMAKE").expect("MORRIS_SNAKEMAKE is set");
    let runner = [&program, "--cores", "2", "--scheduler", "greedy", "--snakefile"];
    gives_the_bytes_of_build("snakemake", &runner, AWKWARD, &["--rule", "men=4"]);
}

#[test]
fn a_path_that_a_format_cannot_hold_is_refused() {
    let work = folder();
    for (format, name, cause) in [("make", "a\nb", "one line"), ("snakemake", "{a}", "wildcard")] {
        let mut command = morris(&work.path().join(name));
        command.args(["plan", "--variant", "three", "--format", format]);
        let (status, out, err) = finish(command, "");
        assert!(status == 2 && out.is_empty() && err.contains(cause), "{status} {err}");
    }
}
