//! The solver against the naive model, on every position of whole games.

use morris_tb::probe::Detail;
use morris_tb::solve::{Plan, Scope};
use morris_tb::verify::Verifier;
use morris_tb::{Game, Job, Subspace, Value};
use proptest::prelude::*;

use super::same_bytes;
use crate::support::naive::{Model, State};
use crate::support::{boards, build, compare, folder, game, seeded, up_to, with_rules};

#[test]
fn the_model_knows_the_published_values() {
    for (name, value) in [("three", Value::win(9)), ("nine-holes", Value::DRAW)] {
        let game = game(name);
        assert_eq!(Model::solve(&game).value(State::of(&game.start())), value);
    }
}

#[test]
fn nine_points_under_each_rule() {
    for words in [
        "three",
        "nine-holes",
        "three men=4 lasker=true",
        "three men=4 flying=true take-from-mills=true",
        "three men=5,4 multiple-mills=true",
        "three men=5,4 full-board=loss",
        "three men=5,4 full-board=remove",
        "three men=4,5 placing-capture=hand multiple-mills=true",
        "three men=6,3 swing-ban=always lasker=true",
        "nine-holes men=4 lasker=true fly-in-hand=false",
        "nine-holes men=3,6 multiple-mills=true lasker=true",
    ] {
        compare::whole_game(&game(words));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn random_boards_and_rules(file in boards::variant(6..=9)) {
        compare::whole_game(&boards::read(&file));
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn random_boards_of_two_colours(file in boards::two_coloured(9)) {
        compare::whole_game(&boards::read(&file));
    }
}

/// Boards that are awkward for the index or for the solver's masks.
#[test]
fn extreme_boards() {
    let pairs = |n: usize| (0..n).flat_map(|b| (0..b).map(move |a| vec![a, b]));
    let triples = |n: usize| (0..n).flat_map(|c| pairs(c).map(move |p| vec![p[0], p[1], c]));
    let star = (0..4).map(|ray| vec![2 * ray, 8, 2 * ray + 1]).collect();
    let rules = "men = [4, 4], multiple-mills = true";
    for (points, mills, lines) in [
        (8, vec![], vec![]),
        (9, vec![], pairs(9).collect()),
        (9, star, vec![]),
        (9, vec![vec![0, 1, 2], vec![3, 4, 5], vec![6, 7, 8]], vec![]),
        (8, triples(8).collect(), pairs(8).collect()),
    ] {
        compare::whole_game(&boards::read(&boards::file(points, &mills, &lines, rules)));
    }
}

/// The naive model cannot hold such a board, so the verifier is the judge.
#[test]
fn an_endgame_on_thirty_points() {
    let game = game("pentagon flying=true");
    assert_eq!(game.board().size(), 30);
    let mut scope = up_to(6);
    scope.moving_only = true;
    let counts = [Detail::Distances, Detail::Outcomes].map(|detail| {
        let folder = folder();
        let tables = build(&game, scope, detail, folder.path());
        let report = Verifier::new(&game, folder.path()).unwrap().run(&Job::new()).unwrap();
        assert!(report.passed() && report.entries > 1_000_000, "{:?}", report.wrong);
        let stats = tables.stats(Subspace::new(3, 3, 0, 0)).unwrap().unwrap();
        [stats.wins, stats.losses, stats.draws]
    });
    assert_eq!(counts[0], counts[1]);
}

/// Three men a side use few of the arrangements of a half, and only those get look-up tables.
#[test]
fn few_men_on_a_large_board_need_little_memory() {
    let path = (0..32).collect();
    let file = boards::file(32, &[vec![29, 30, 31]], &[path], "men = 3, flying = false");
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let plan = || Plan::new(&boards::read(&file), Scope::default(), Detail::Distances).unwrap();
    let memory = one_thread.install(plan).memory();
    assert!((512 << 20..2 << 30).contains(&memory), "{memory}");
}

/// The global pool must have one thread, so the test starts itself again in a new process.
#[test]
fn a_build_runs_inside_a_rayon_scope_of_one_thread() {
    if std::env::var("RAYON_NUM_THREADS").as_deref() != Ok("1") {
        let mut again = assert_cmd::Command::new(std::env::current_exe().unwrap());
        again.arg("inside_a_rayon_scope").env("RAYON_NUM_THREADS", "1");
        let output = again.timeout(std::time::Duration::from_secs(300)).unwrap();
        return assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"));
    }
    let game = game("five men=4");
    let folder = folder();
    // The second build also checks the first one's files.
    for detail in [Detail::Outcomes, Detail::Distances] {
        let tables = rayon::scope(|_| build(&game, Scope::default(), detail, folder.path()));
        assert_eq!(tables.value(&game.start()).unwrap(), Some(Value::DRAW));
    }
}

/// The subspaces whose distances the files leave to a one-ply search, which shows in their size.
fn derived(game: &Game) -> usize {
    let folder = folder();
    let tables = build(game, Scope::default(), Detail::Distances, folder.path());
    let is_derived = |subspace: &Subspace| {
        let file = tables.folder().unwrap().join(format!("{subspace}.dtm"));
        let stats = tables.stats(*subspace).unwrap().unwrap();
        stats.wins > 20_000 && file.metadata().unwrap().len() < 2000
    };
    Subspace::all(game).into_iter().filter(is_derived).count()
}

#[test]
fn derived_layers() {
    let mills = [[0, 1, 2], [2, 3, 4], [4, 5, 6], [1, 7, 8], [3, 7, 9], [7, 10, 11], [5, 10, 12]];
    let lines = [vec![6, 0], vec![8, 12], vec![9, 11]];
    let rules = "men = [5, 4], multiple-mills = true, flying = false";
    let game = boards::read(&boards::file(13, &mills.map(Vec::from), &lines, rules));
    for game in [with_rules(game.clone(), &["placing-capture=hand", "men=5"]), game] {
        assert!(derived(&game) > 0);
        compare::whole_game(&game);
    }
}

/// A board found by hill climbing, on which both phases outgrow the solver's 8-bit cells.
#[test]
fn long_distances() {
    let mills = [vec![0, 11, 4], vec![2, 1, 4]];
    let lines = [vec![10, 6, 0, 3, 2, 5, 8, 7, 10, 9, 1], vec![3, 5, 4], vec![6, 7], vec![2, 12]];
    let game = boards::read(&boards::file(13, &mills, &lines, "men = 5, flying = false"));
    assert_eq!(compare::whole_game(&game).longest(), 254);
    same_bytes::under_every_setting(&game, Detail::Distances);
}

/// Sixteen symmetries, derived layers, and tables of many blocks.
#[test]
#[ignore = "takes a minute"]
fn five_mens_morris() {
    assert!(derived(&game("five")) > 0);
    compare::whole_game(&game("five"));
}
