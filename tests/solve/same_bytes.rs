//! The files depend on the game alone.

use std::path::Path;

use morris_tb::Game;
use morris_tb::Job;
use morris_tb::internal::Cpu;
use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};

use crate::support::{build, contents, folder, game, morris, stdout, up_to};

const DETAILS: [Detail; 2] = [Detail::Distances, Detail::Outcomes];

/// Builds a game under every set of kernels, and in the least memory, and compares the files.
pub fn under_every_setting(game: &Game, detail: Detail) {
    let files = |adjust: &dyn Fn(Build) -> Build| {
        let folder = folder();
        let plan = Plan::new(game, Scope::default(), detail).unwrap();
        adjust(Build::new(plan, folder.path()).unwrap()).run(&Job::new()).unwrap();
        contents(folder.path())
    };
    let wanted = files(&|build| {
        let least = build.plan().memory();
        build.with_memory(least)
    });
    for cpu in Cpu::all() {
        assert_eq!(files(&|build| build.with_cpu(cpu)), wanted, "{cpu} with {detail:?}");
    }
}

#[test]
fn with_any_kernels_and_memory() {
    for words in ["five flying=true", "three men=4 lasker=true multiple-mills=true"] {
        DETAILS.into_iter().for_each(|detail| under_every_setting(&game(words), detail));
    }
}

#[test]
fn with_any_number_of_threads() {
    let files = ["1", "2", "7"].map(|threads| {
        let folder = folder();
        stdout(morris(folder.path()).args(["build", "--variant", "six", "--threads", threads]));
        contents(folder.path())
    });
    assert_eq!(files[0], files[1]);
    assert_eq!(files[0], files[2]);
}

#[test]
fn when_built_in_parts() {
    let game = game("five");
    let whole = folder();
    let parts = folder();
    build(&game, Scope::default(), Detail::Distances, whole.path());
    build(&game, up_to(9), Detail::Outcomes, parts.path());
    build(&game, up_to(8), Detail::Distances, parts.path());
    for unit in Plan::new(&game, Scope::default(), Detail::Distances).unwrap().units() {
        let mut scope = Scope::default();
        scope.only = unit.subspaces.last().copied();
        build(&game, scope, Detail::Distances, parts.path());
    }
    assert_eq!(contents(parts.path()), contents(whole.path()));
}

#[test]
fn as_the_tables_in_the_repository() {
    let folder = folder();
    let mut scope = up_to(8);
    scope.moving_only = true;
    build(&Game::standard(), scope, Detail::Distances, folder.path());
    let kept = contents(&Path::new(env!("CARGO_MANIFEST_DIR")).join("core/tablebases"));
    assert_eq!(contents(folder.path()), kept);
}
