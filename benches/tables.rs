//! Fixed work for the index, each stage of the solver, and probes: `cargo bench`.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};
use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Built, Plan, Scope, Stage};
use morris_tb::{Game, Job, Position, Result, Subspace, Tables};

/// A pair with slides and a long retrograde end, and a stored layer of the placing phase.
const MOVING: Subspace = Subspace::new(6, 4, 0, 0);
const PLACING: Subspace = Subspace::new(4, 4, 1, 1);
const POSITIONS: u64 = 4096;

fn plan(only: Option<Subspace>) -> Result<Plan> {
    let mut scope = Scope::default();
    scope.max_total = Some(10);
    scope.only = only;
    Plan::new(&Game::standard(), scope, Detail::Distances)
}

fn rebuild(folder: &Path, subspace: Subspace) -> Result<Built> {
    let plan = plan(Some(subspace))?;
    for file in plan.files(folder, subspace)? {
        std::fs::remove_file(file).expect("the table is there");
    }
    Build::new(plan, folder)?.run(&Job::new())
}

fn solver(criterion: &mut Criterion, folder: &Path) -> Result<()> {
    let stages = [
        (MOVING, Stage::Sweep),
        (MOVING, Stage::Retrograde),
        (PLACING, Stage::Load),
        (PLACING, Stage::Take),
        (PLACING, Stage::Exit),
        (PLACING, Stage::Tally),
        (PLACING, Stage::Store),
    ];
    let mut group = criterion.benchmark_group("solve");
    group.sample_size(10).sampling_mode(SamplingMode::Flat).warm_up_time(Duration::from_millis(1));
    for (subspace, stage) in stages {
        let time = |_| {
            let report = rebuild(folder, subspace).expect("the unit builds");
            let spent = report.stages.iter().find(|spent| spent.stage == stage);
            Duration::from_secs_f64(spent.map_or(0.0, |spent| spent.seconds))
        };
        group.throughput(Throughput::Elements(plan(Some(subspace))?.entries()));
        group.bench_function(format!("{stage:?}"), |b| {
            b.iter_custom(|runs| (0..runs).map(time).sum())
        });
    }
    Ok(())
}

fn probes(criterion: &mut Criterion, folder: &Path) -> Result<()> {
    let cached = Tables::open(&Game::standard(), folder)?;
    let uncached = Tables::open(&Game::standard(), folder)?.with_cache_bytes(0);
    let index = cached.index();
    // A large prime stride scatters the ranks, so that no two in a row share a block.
    let ranks: Vec<u64> = (0..POSITIONS).map(|n| n * 1_000_003 % index.len(MOVING)).collect();
    let positions: Vec<Position> =
        ranks.iter().filter_map(|&rank| index.unrank(MOVING, rank)).collect();
    let mut group = criterion.benchmark_group("probe");
    group.throughput(Throughput::Elements(POSITIONS));
    let mut each = |name: &str, probe: &dyn Fn(&Position) -> bool| {
        group.bench_function(name, |b| {
            b.iter(|| assert!(positions.iter().all(|p| probe(black_box(p)))))
        });
    };
    each("rank", &|position| index.rank(position).is_some());
    each("outcome, cached", &|position| matches!(cached.outcome(position), Ok(Some(_))));
    each("outcome, uncached", &|position| matches!(uncached.outcome(position), Ok(Some(_))));
    each("value, cached", &|position| matches!(cached.value(position), Ok(Some(_))));
    each("value, uncached", &|position| matches!(uncached.value(position), Ok(Some(_))));
    group.bench_function("values, in a batch", |b| b.iter(|| uncached.values(&positions)));
    group.bench_function("unrank", |b| {
        b.iter(|| ranks.iter().filter_map(|&r| index.unrank(MOVING, r)).count())
    });
    Ok(())
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    Build::new(plan(None)?, folder.path())?.run(&Job::new())?;
    let mut criterion = Criterion::default().configure_from_args();
    probes(&mut criterion, folder.path())?;
    solver(&mut criterion, folder.path())?;
    criterion.final_summary();
    Ok(())
}
