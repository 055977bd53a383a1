//! `morris tables pack`, and packs as tables.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use morris_tb::answers::Probe;
use morris_tb::game::History;
use morris_tb::{Error, Game, Outcome, Position, Subspace, Tables, open_tables};
use tempfile::TempDir;

use crate::support::{MORRIS, five_folder, fixture, json, quoted, run, text};

/// A new pack, and the folder of its rule set.
fn pack(full: &Path, options: &str) -> (TempDir, PathBuf) {
    let to = tempfile::tempdir().unwrap();
    let packed = json(full, &format!("tables pack {options} --to {}", quoted(to.path())), "");
    (to, packed["folder"].as_str().unwrap().into())
}

/// Every so many classes of positions, each in an image of its own.
fn positions(tables: &Tables, subspace: Subspace, step: usize) -> Vec<Position> {
    let images = tables.game().board().symmetries().iter().cycle();
    let all = (0..).step_by(step).map_while(|rank| tables.index().unrank(subspace, rank));
    all.zip(images).map(|(position, symmetry)| position.image(symmetry)).collect()
}

/// Gives the choices of stored positions that the pack has.
fn compare(step: usize, game: &Game, full: &Path, pack: &Path) -> HashSet<u8> {
    let [full, pack] =
        [full, pack].map(|folder| open_tables(game, folder).unwrap().without_embedded());
    let contents = pack.pack().unwrap().unwrap().contents().clone();
    for subspace in contents.subspaces.iter().map(|listed| listed.subspace) {
        let all = positions(&full, subspace, step);
        assert!(pack.outcomes(&all).unwrap() == full.outcomes(&all).unwrap(), "{subspace}");
        let wins = |tables: &Tables| tables.stats(subspace).unwrap().unwrap().wins;
        assert_eq!(wins(&pack), wins(&full));
    }
    contents.subspaces.iter().map(|listed| listed.stored.0).collect()
}

#[test]
fn a_pack_gives_every_outcome() {
    let (to, _) = pack(five_folder(), "--variant five");
    compare(1, &Game::named("five").unwrap(), five_folder(), to.path());
    for options in [
        "three",
        "nine-holes --rule lasker=true",
        "three --rule men=4,3 --rule multiple-mills=true",
    ] {
        let full = tempfile::tempdir().unwrap();
        text(full.path(), &format!("build --no-distances --variant {options}"), "");
        let (to, _) = pack(full.path(), &format!("--variant {options}"));
        let mut words = options.split(" --rule ");
        let game = Game::named(words.next().unwrap()).unwrap();
        let game = words.fold(game, |game, rule| game.with_rule(rule).unwrap());
        compare(1, &game, full.path(), to.path());
    }
}

/// The standard board has colours, and tables large enough for a model.
#[test]
fn so_do_learned_models_and_a_quarter_of_the_positions() {
    let full = tempfile::tempdir().unwrap();
    let part = "--rule flying=false --phase moving --max-total 9";
    text(full.path(), &format!("build --no-distances {part}"), "");
    let (to, folder) = pack(full.path(), part);
    let game = Game::standard().with_rule("flying=false").unwrap();
    assert!(compare(101, &game, full.path(), to.path()).contains(&0b0101));
    let files = fs::read_dir(folder).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
    let has_banks =
        |file: Vec<u8>| file.starts_with(b"MORRISPK") && file.len() > 90_000 && file[29] > 0;
    assert!(files.into_iter().any(has_banks));
}

#[test]
fn commands_read_a_pack_and_perfect_wins_from_it() {
    let (to, _) = pack(five_folder(), "--variant five");
    let probe = json(to.path(), "probe --variant five --moves 'a5 c5'", "");
    assert_eq!(
        probe["value"],
        json(five_folder(), "probe --variant five --moves 'a5 c5'", "")["value"]
    );
    assert_eq!(json(to.path(), "tables list", "")[0]["pack"], "the whole of five");
    let score = json(to.path(), "match --variant five perfect random --games 6 --seed 1", "");
    assert!(score["losses"] == 0 && score["wins"].as_u64() > Some(2), "{score}");
    let find = "find --variant five --subspace 4-4-0-0 --zugzwang";
    assert_eq!(text(to.path(), find, ""), text(five_folder(), find, ""));
}

#[test]
fn verify_compares_a_pack_with_the_tables_that_the_environment_names() {
    let (to, _) = pack(five_folder(), "--variant five");
    let mut verify = assert_cmd::Command::new(MORRIS);
    verify.args(["verify", "--variant", "five", "--sample", "10", "--tables"]).arg(to.path());
    let output = verify.env("MORRIS_TABLES", five_folder()).assert().success().get_output().clone();
    assert!(String::from_utf8_lossy(&output.stdout).contains("agree with the full tables"));
}

#[test]
fn damage_gives_no_value_and_a_second_run_mends_it() {
    let (to, folder) = pack(five_folder(), "--variant five");
    let game = Game::named("five").unwrap();
    let verify = format!("verify --variant five --against {}", quoted(five_folder()));
    let status = |words: &str| {
        run(to.path(), &Vec::from_iter(shlex::split(words).unwrap().iter().map(String::as_str)), "")
            .0
    };
    assert!(json(to.path(), &verify, "")["entries"].as_u64() > Some(10_000));

    let file = folder.join("0-0-5-5.pack");
    let sound = fs::read(&file).unwrap();
    let start = || open_tables(&game, to.path()).unwrap().outcome(&game.start());
    for place in 0..sound.len() {
        let mut flipped = sound.clone();
        flipped[place] ^= 4;
        for bytes in [&flipped[..], &sound[..place]] {
            fs::write(&file, bytes).unwrap();
            assert!(matches!(start(), Err(Error::Corrupt { .. })), "{place}");
        }
    }
    assert_eq!(status("verify --variant five --quick"), 1);
    fs::remove_file(&file).unwrap();
    assert_eq!((start().unwrap(), status("verify --variant five --quick")), (None, 1));
    let again =
        json(five_folder(), &format!("tables pack --variant five --to {}", quoted(to.path())), "");
    assert!(again["files"] == 1 && status("verify --variant five --quick") == 0);
}

#[test]
fn a_pack_needs_its_tables_and_another_folder() {
    let empty = tempfile::tempdir().unwrap();
    let to = empty.path().join("pack");
    let (status, _, message) =
        run(empty.path(), &["tables", "pack", "--to", to.to_str().unwrap()], "");
    assert!(status != 0 && message.contains("lacks the table") && !to.exists(), "{message}");
    let same = ["tables", "pack", "--variant", "five", "--to", five_folder().to_str().unwrap()];
    assert_eq!(run(five_folder(), &same, "").0, 2);
}

/// Never rebuild these files.
#[test]
fn a_pack_of_version_1_gives_its_outcomes() {
    let game = Game::standard().with_rule("flying=false").unwrap();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/pack-v1");
    let pack = open_tables(&game, folder).unwrap().without_embedded();
    let mut outcomes = HashSet::<Outcome>::new();
    for line in include_str!("../fixtures/pack-v1/values.txt").lines() {
        let (position, wanted) = line.rsplit_once(' ').unwrap();
        let outcome = pack.outcome(&game.parse_position(position).unwrap()).unwrap().unwrap();
        assert_eq!(outcome.to_string(), wanted, "{position}");
        outcomes.insert(outcome);
    }
    assert!(outcomes.len() > 1);
}

/// Never rebuild these files. Each line has a position, its outcome and its wait.
#[test]
fn packs_of_version_2_give_their_outcomes_and_waits() {
    let folder = fixture("pack-v2");
    for (rule, values) in [("no-progress=0", "values.txt"), ("no-progress=20", "values-20.txt")] {
        let game = Game::named("five").unwrap().with_rule(rule).unwrap();
        let pack = Tables::open(&game, &folder).unwrap();
        let mut longest = None;
        for line in fs::read_to_string(folder.join(values)).unwrap().lines() {
            let position = game.parse_position(line.rsplitn(3, ' ').last().unwrap()).unwrap();
            let probe = Probe::new(&pack, &History::new(&game, position).into()).unwrap();
            let wait = probe.wait.map_or("-".to_owned(), |wait| wait.to_string());
            assert_eq!(format!("{} {} {wait}", probe.position, probe.value.word()), line);
            longest = longest.max(probe.wait);
        }
        assert!(longest > Some(16));
    }
}
