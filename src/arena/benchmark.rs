//! The time of fixed work: a build, probes and a search.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde::Serialize;

use super::bench;
use crate::internal::Cpu;
use crate::pairs::as_map;
use crate::probe::Detail;
use crate::solve::{Build, Plan, Scope};
use crate::{Error, Game, Position, Result, Subspace, Tables};

/// The build is of the standard game up to this many men.
const MEN: usize = 10;
/// Cached probes go round a set of positions, each in a block of its own. The processor's caches
/// hold the lines of a small set, and not those of a large one.
const CACHED_SETS: [usize; 2] = [256, 2048];
const CACHED_PROBES: usize = 1 << 21;
const RANDOM: usize = 500_000;

type Figures = Vec<(String, f64)>;

/// The speed of this machine.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Benchmark {
    /// Each figure's name, which ends with its unit, and its value.
    #[serde(flatten, serialize_with = "as_map")]
    pub figures: Vec<(String, f64)>,
    /// The name of the kernels.
    pub cpu: String,
    /// The threads of the build and the batch.
    pub threads: usize,
    /// The positions that the search visited.
    pub search_nodes: u64,
    /// A hash of what it found, which is the same on every machine.
    pub search_signature: String,
}

impl Benchmark {
    /// Builds the standard game's small endgames in a temporary folder, and probes them.
    pub fn with_build(seed: u64) -> Result<Self> {
        let game = Game::standard();
        let scratch = tempfile::tempdir().map_err(Error::io(&std::env::temp_dir()))?;
        let scope = Scope { max_total: Some(MEN), ..Scope::default() };
        let mut figures = Figures::new();
        build(
            &Build::new(Plan::new(&game, scope, Detail::Distances)?, scratch.path())?,
            &mut figures,
        )?;
        let mut found = Self::of_folder(&game, scratch.path(), seed)?;
        found.figures.splice(..0, figures);
        Ok(found)
    }

    /// Probes tables that exist. The seed chooses the positions.
    pub fn of_folder(game: &Game, folder: &Path, seed: u64) -> Result<Self> {
        let mut figures = Figures::new();
        probes(Tables::open(game, folder)?.without_embedded(), seed, &mut figures)?;
        let search = bench()?;
        let speed = search.nodes as f64 / search.elapsed.as_secs_f64();
        figures.push(("search_nodes_per_second".into(), speed));
        Ok(Self {
            figures,
            cpu: Cpu::detect()?.to_string(),
            threads: rayon::current_num_threads(),
            search_nodes: search.nodes,
            search_signature: format!("{:016x}", search.signature),
        })
    }
}

fn build(build: &Build, figures: &mut Figures) -> Result<()> {
    let started = Instant::now();
    let entries = build.plan().entries() as f64;
    let report = build.run(&crate::Job::new())?;
    figures.push(("build_positions_per_second".into(), entries / started.elapsed().as_secs_f64()));
    for crate::solve::StageTime { stage, seconds } in report.stages {
        let name = format!("build_{stage:?}_ns_per_position").to_lowercase();
        figures.push((name, seconds * 1e9 / entries));
    }
    Ok(())
}

fn probes(tables: Tables, seed: u64, figures: &mut Figures) -> Result<()> {
    let positions = sample(&tables, seed)?;
    let mut time = |name: &str, count: usize, work: &dyn Fn() -> Result<()>| {
        let started = Instant::now();
        work()?;
        figures.push((format!("{name}_ns"), started.elapsed().as_nanos() as f64 / count as f64));
        Ok::<(), Error>(())
    };
    let outcomes = |positions: &[Position]| {
        positions.iter().try_for_each(|p| black_box(tables.outcome(p)).map(drop))
    };
    let some = &positions[..RANDOM / 50];

    // The first round brings the files into the page cache, and fills the index's tables.
    tables.outcomes(&positions)?;
    time("rank", RANDOM, &|| {
        for position in &positions {
            black_box(tables.index().rank(position));
        }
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
    let index = tables.index();
    let mut starts = Vec::new();
    let mut total = 0;
    for subspace in Subspace::all(tables.game()) {
        if tables.detail(subspace)?.is_some() {
            starts.push((total, subspace));
            total += index.len(subspace);
        }
    }
    if total == 0 {
        return Err(Error::Missing(format!(
            "there are no tables to probe; `{}` makes them",
            tables.build_command(tables.game())
        )));
    }
    let mut random = StdRng::seed_from_u64(seed);
    let draw = |_| {
        let entry = random.random_range(0..total);
        let (start, subspace) = starts[starts.partition_point(|&(start, _)| start <= entry) - 1];
        index.unrank(subspace, entry - start)
    };
    Ok((0..RANDOM).filter_map(draw).collect())
}
