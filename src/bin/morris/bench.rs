//! `morris bench`

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::words::counted;
use morris_tb::{Error, Game, Position, Subspace, Tables, engine};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Map, json};

use crate::common::{Common, say};
use crate::report::table;

/// The build is of the standard game up to this many men.
const MEN: usize = 10;
/// Cached probes go round a set of positions, each in a block of its own. The processor's caches
/// hold the lines of a small set, and not those of a large one.
const CACHED_SETS: [usize; 2] = [256, 2048];
const CACHED_PROBES: usize = 1 << 21;
const RANDOM: usize = 500_000;

/// Time fixed work: a build, probes and a search
#[derive(clap::Args)]
pub struct Args {
    /// Skip the build, and probe the tables of --tables and --variant
    #[arg(long)]
    built: bool,
    /// Chooses the positions that are probed
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// Each figure's name, which ends with its unit, and its value.
type Figures = Vec<(String, f64)>;

pub fn run(common: &Common, args: Args) -> Result<()> {
    let (scratch, mut figures) = (tempfile::tempdir()?, Figures::new());
    let (game, folder) = match args.built {
        true => (common.game()?, common.folder()?),
        false => (Game::standard(), scratch.path().to_owned()),
    };
    if !args.built {
        let mut scope = Scope::default();
        scope.max_total = Some(MEN);
        build(&Build::new(Plan::new(&game, scope, Detail::Distances)?, &folder)?, &mut figures)?;
    }
    probes(Tables::open(&game, &folder)?.without_embedded(), args.seed, &mut figures)?;
    let search = engine::bench()?;
    figures.push((
        "search_nodes_per_second".into(),
        search.nodes as f64 / search.elapsed.as_secs_f64(),
    ));
    let (cpu, threads) = (morris_tb::solve::Cpu::detect()?, rayon::current_num_threads());
    let signature = format!("{:016x}", search.signature);
    if common.json {
        let mut report: Map<_, _> =
            figures.into_iter().map(|(name, value)| (name, json!(value))).collect();
        report.insert("cpu".into(), cpu.to_string().into());
        report.insert("threads".into(), threads.into());
        report.insert("search_nodes".into(), search.nodes.into());
        report.insert("search_signature".into(), signature.into());
        return say(json!(report));
    }
    let threads = counted(threads, "thread");
    say(format!("{cpu} kernels; the build and the batch use {threads}, the rest one"))?;
    let decimals = |value: f64| if value < 1000.0 { 2 } else { 0 };
    let row = |(name, value): (String, f64)| {
        [name.replace('_', " "), format!("{value:.0$}", decimals(value))]
    };
    table(["measure", "value"], figures.into_iter().map(row))?;
    say(format!("search signature {signature}, {} nodes", search.nodes))
}

fn build(build: &Build, figures: &mut Figures) -> Result<()> {
    let (started, entries) = (Instant::now(), build.plan().entries() as f64);
    let report = build.run()?;
    figures.push(("build_positions_per_second".into(), entries / started.elapsed().as_secs_f64()));
    for (stage, time) in report.stages {
        let name = format!("build_{stage:?}_ns_per_position").to_lowercase();
        figures.push((name, time.as_nanos() as f64 / entries));
    }
    Ok(())
}

fn probes(tables: Tables, seed: u64, figures: &mut Figures) -> Result<()> {
    let positions = sample(&tables, seed)?;
    let mut time = |name: &str, count: usize, work: &dyn Fn() -> morris_tb::Result<()>| {
        let started = Instant::now();
        work().map(|()| {
            figures.push((format!("{name}_ns"), started.elapsed().as_nanos() as f64 / count as f64))
        })
    };
    let outcomes = |positions: &[Position]| {
        positions.iter().try_for_each(|p| black_box(tables.outcome(p)).map(drop))
    };
    let some = &positions[..RANDOM / 50];

    // The first round brings the files into the page cache, and fills the index's tables.
    tables.outcomes(&positions)?;
    time("rank", RANDOM, &|| {
        positions.iter().for_each(|position| _ = black_box(tables.index().rank(position)));
        Ok(())
    })?;
    time("outcome_probe_random", RANDOM, &|| outcomes(&positions))?;
    // Part of the placing phase is derived by a one-ply search, but the moving phase is all stored.
    let moving: Vec<_> =
        positions.iter().filter(|p| Subspace::of(p).in_hand() == 0).copied().collect();
    for (phase, positions) in [("any_phase", &positions), ("moving_phase", &moving)] {
        for size in CACHED_SETS {
            let set = &positions[..size.min(positions.len())];
            let rounds = |count| (0..count).try_for_each(|_| outcomes(set));
            rounds(3)?;
            let name = format!("outcome_probe_cached_{size}_of_{phase}");
            time(&name, CACHED_PROBES / size * set.len(), &|| rounds(CACHED_PROBES / size))?;
        }
    }
    time("outcome_probe_in_batch", RANDOM, &|| tables.outcomes(&positions).map(drop))?;
    tables.values(some)?;
    time("value_probe_random", some.len(), &|| {
        some.iter().try_for_each(|p| black_box(tables.value(p)).map(drop))
    })?;
    Ok(())
}

/// Positions drawn evenly from all entries of all tables.
fn sample(tables: &Tables, seed: u64) -> Result<Vec<Position>> {
    let (index, mut starts, mut total) = (tables.index(), Vec::new(), 0);
    for subspace in Subspace::all(tables.game()) {
        if tables.detail(subspace)?.is_some() {
            starts.push((total, subspace));
            total += index.len(subspace);
        }
    }
    if total == 0 {
        return Err(Error::Missing(
            "there are no tables to probe; `morris build` makes them".into(),
        )
        .into());
    }
    let mut random = StdRng::seed_from_u64(seed);
    let draw = |_| {
        let entry = random.random_range(0..total);
        let (start, subspace) = starts[starts.partition_point(|&(start, _)| start <= entry) - 1];
        index.unrank(subspace, entry - start)
    };
    Ok((0..RANDOM).filter_map(draw).collect())
}
