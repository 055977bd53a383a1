//! Many random kills and corruptions. `MORRIS_SEED` chooses others.

#[cfg(target_os = "linux")]
mod mounts;

use std::fs;
use std::time::Instant;

use morris_tb::{Error, Job, Position, Result, Subspace, Value};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::{FIVE, Ran, Site, subspace};

fn rng() -> StdRng {
    StdRng::seed_from_u64(std::env::var("MORRIS_SEED").map_or(0, |seed| seed.parse().unwrap()))
}

#[test]
#[ignore = "takes a minute"]
fn two_hundred_kills_change_no_byte() {
    let mut rng = rng();
    let started = Instant::now();
    let mut kills = 0;
    Site::new("five").run(&["build"]).passes();
    let whole = started.elapsed();
    while kills < 200 {
        let site = Site::new("five");
        loop {
            let mut build = site.start(&["build"]);
            std::thread::sleep(whole.mul_f64(rng.random_range(0.0..0.6)));
            build.kill().unwrap();
            let ran = Ran::of(build);
            site.finished(&FIVE);
            if ran.status.is_some() {
                ran.passes();
                break;
            }
            kills += 1;
        }
        assert!(site.files() == *FIVE, "after {kills} kills");
    }
}

fn corrupt(good: &[u8], rng: &mut StdRng) -> Vec<u8> {
    let mut bytes = good.to_vec();
    // Half of the damage is to the header and the directory.
    let reach = if rng.random() { good.len() } else { good.len().min(400) };
    let at = rng.random_range(0..reach);
    let end = good.len().min(at + (1 << rng.random_range(0..13)));
    match rng.random_range(0..8) {
        0 | 1 => bytes[at] ^= 1 << rng.random_range(0..8),
        2 => bytes[at..end].fill_with(|| rng.random()),
        3 => bytes[at..end].fill([0, 0xff][rng.random_range(0..2)]),
        4 => bytes.truncate(at),
        5 => bytes.insert(at, rng.random()),
        6 => bytes.copy_within(at..end, rng.random_range(0..=good.len() - (end - at))),
        _ => bytes.clone_from(FIVE.values().nth(rng.random_range(0..FIVE.len())).unwrap()),
    }
    if bytes == good { corrupt(good, rng) } else { bytes }
}

#[test]
#[ignore = "takes a minute"]
fn ten_thousand_corruptions_give_no_wrong_value() {
    let site = Site::five();
    let mut rng = rng();
    let truth = site.tables();
    let folder = site.folder();
    let mut spread = |subspace: Subspace| {
        let len = truth.index().len(subspace);
        let draw = |_| truth.index().unrank(subspace, rng.random_range(0..len)).unwrap();
        let positions: Vec<Position> = (0..32).map(draw).collect();
        let values = truth.values(&positions).unwrap();
        (positions, values)
    };
    let cases: Vec<_> = FIVE.iter().map(|file| (file, spread(subspace(file.0)))).collect();
    drop(truth);
    let mut refusals = 0;
    for round in 0..10_000 {
        let ((name, good), (positions, right)) = cases.choose(&mut rng).unwrap();
        let path = folder.join(name);
        fs::write(&path, corrupt(good, &mut rng)).unwrap();
        let tables = site.tables();
        let mut judge = |answer: Result<Option<Value>>, right: Option<Value>| match answer {
            Ok(value) => assert_eq!(value, right, "{name}, round {round}"),
            Err(Error::Corrupt { path: named, .. }) if named == path => refusals += 1,
            Err(error) => panic!("{name}, round {round}: {error}"),
        };
        for (position, &right) in positions.iter().zip(right) {
            let outcome = tables.outcome(position).map(|outcome| outcome.map(Value::from));
            judge(outcome, right.map(|right| right.outcome().into()));
            judge(tables.value(position), right);
        }
        assert!(tables.values(positions).ok().is_none_or(|values| values == *right));
        drop(tables);
        let only = subspace(name).to_string();
        if round % 20 == 0 {
            site.run(&["verify", "--only", &only]).fails(1, &[name]);
        }
        let verifier = site.verifier().only(&[subspace(name)]).unwrap();
        let audit = verifier.quick(None, &Job::new()).unwrap();
        assert!(audit.damaged.len() == 1 && path == audit.damaged[0].file, "{name}, round {round}");
        fs::write(&path, good).unwrap();
    }
    assert!(refusals > 10_000);
}
