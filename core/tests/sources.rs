//! Probing through a source that the caller wrote, with or without any of the core's features.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use morris_tb_core::engine::{Engine, Limits, Perfect, Score};
use morris_tb_core::game::History;
use morris_tb_core::probe::Detail;
use morris_tb_core::source::{Memory, ReadAt, Source};
use morris_tb_core::{Error, Game, Outcome, Position, Subspace, Tables, Value};

const WON: &str = "WW./.../.../B.B.B./.../.../..W w 0 0";

fn file(name: &str) -> Option<Vec<u8>> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tablebases").join(name)).ok()
}

/// What a server of byte ranges was asked for.
#[derive(Default)]
struct Log {
    names: Mutex<BTreeSet<String>>,
    bytes: AtomicUsize,
    offline: AtomicBool,
}

struct Ranges(Arc<Log>);
struct RangedFile(Vec<u8>, Arc<Log>);

impl Source for Ranges {
    fn open(&self, name: &str) -> io::Result<Option<Box<dyn ReadAt>>> {
        self.0.names.lock().unwrap().insert(name.to_owned());
        Ok(file(name).map(|bytes| Box::new(RangedFile(bytes, self.0.clone())) as _))
    }
}

impl ReadAt for RangedFile {
    fn size(&self) -> u64 {
        self.0.len() as u64
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if self.1.offline.load(Relaxed) {
            return Err(io::ErrorKind::NetworkDown.into());
        }
        self.1.bytes.fetch_add(buffer.len(), Relaxed);
        buffer.copy_from_slice(&self.0[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

fn ranged() -> (Tables, Arc<Log>) {
    let log = Arc::<Log>::default();
    (Tables::from_source(&Game::standard(), Ranges(log.clone())).without_embedded(), log)
}

fn position(text: &str) -> Position {
    Game::standard().parse_position(text).unwrap()
}

/// Every so many of the positions of the tables in the repository.
fn sample(tables: &Tables, step: usize) -> Vec<Position> {
    let subspaces = [(3, 3), (4, 3), (3, 4), (5, 3), (3, 5), (4, 4)];
    let positions = |(mover, other)| {
        let ranks = (0..).step_by(step);
        ranks.map_while(move |rank| tables.index().unrank(Subspace::new(mover, other, 0, 0), rank))
    };
    subspaces.into_iter().flat_map(positions).collect()
}

#[test]
fn each_value_read_by_ranges_is_that_of_its_best_move() {
    let (tables, _) = ranged();
    let positions = sample(&tables, 9973);
    let batch = tables.values(&positions).unwrap();
    assert!(batch.iter().flatten().any(|value| value.plies() > Some(20)));
    for (position, value) in positions.iter().zip(batch) {
        assert_eq!(tables.value(position).unwrap(), value);
        assert_eq!(tables.outcome(position).unwrap(), value.map(Value::outcome));
        let best = tables.moves(position).unwrap().first().map(|ranked| ranked.value);
        assert_eq!(best.unwrap_or(Some(Value::loss(0))), value);
    }
}

#[test]
fn a_probe_reads_only_a_little_of_the_files_that_it_needs() {
    let (tables, log) = ranged();
    let position = position("WW./W../.W./B.B.B./.../.../..W w 0 0");
    let needed = tables.files_needed(&position, Detail::Distances);
    assert!(log.names.lock().unwrap().is_empty());
    assert!(tables.value(&position).unwrap().unwrap().plies().is_some());
    assert_eq!(*log.names.lock().unwrap(), BTreeSet::from_iter(needed.clone()));
    let size: usize = needed.iter().map(|name| file(name).unwrap().len()).sum();
    assert!(log.bytes.load(Relaxed) < size / 10);
}

#[test]
fn a_failed_read_is_an_error_that_names_the_file_and_is_not_kept() {
    let (tables, log) = ranged();
    for probe in [Detail::Outcomes, Detail::Distances] {
        let probe = || match probe {
            Detail::Outcomes => tables.outcome(&position(WON)),
            Detail::Distances => Ok(tables.value(&position(WON))?.map(Value::outcome)),
        };
        log.offline.store(true, Relaxed);
        let Err(Error::Io { path, .. }) = probe() else { panic!("no error") };
        assert_eq!(path.file_stem().unwrap(), "3-3-0-0");
        log.offline.store(false, Relaxed);
        assert_eq!(probe().unwrap(), Some(Outcome::Win));
    }
}

#[test]
fn a_refresh_brings_new_and_repaired_files_to_an_engine_that_exists() {
    let game = Game::standard();
    let memory = Memory::default();
    let tables = Arc::new(Tables::from_source(&game, memory.clone()).without_embedded());
    let mut engine = Engine::new(&game).with_tables(tables.clone());
    let long_win = Tables::embedded(&game).find("3-3-0-0".parse().unwrap(), Value::win(21), 1);
    let history = History::new(&game, long_win.unwrap()[0]);
    let mut score = || engine.search(&history, &Limits::default().depth(1)).map(|r| r.score);
    assert!(matches!(score(), Ok(Score::Estimate(_))));

    let names = tables.files_needed(&history.position(), Detail::Distances);
    for name in &names {
        let mut damaged = file(name).unwrap();
        damaged[1000..].fill(0);
        memory.insert(name, damaged);
    }
    assert!(matches!(score(), Ok(Score::Estimate(_))));
    tables.refresh();
    assert!(matches!(score(), Err(Error::Corrupt { .. })));

    names.iter().for_each(|name| memory.insert(name, file(name).unwrap()));
    tables.refresh();
    assert_eq!(score().unwrap(), Score::Exact(Value::win(21)));
}

#[test]
fn a_time_limit_binds_by_any_timer_or_by_none() {
    static READINGS: AtomicUsize = AtomicUsize::new(0);
    let game = Game::standard();
    let start = History::new(&game, game.start());
    let limits = Limits::default().time(Duration::from_millis(20));
    assert!(Engine::new(&game).search(&start, &limits).unwrap().depth < Limits::MAX_DEPTH);

    let ticking = limits.timer(|| Duration::from_millis(READINGS.fetch_add(1, Relaxed) as u64));
    let report = Engine::new(&game).search(&start, &ticking).unwrap();
    assert!((20..30).contains(&report.elapsed.as_millis()), "{report:?}");
}

#[test]
fn the_perfect_player_wins_without_a_solver() {
    let game = Game::standard();
    let tables = Arc::new(ranged().0);
    let first = tables.find("4-3-0-0".parse().unwrap(), Value::win(1), 1).unwrap()[0];
    let mut history = History::new(&game, first);
    history.play(Perfect::new(tables, 0).best_move(&history).unwrap()).unwrap();
    assert_eq!(history.ending().and_then(|ending| ending.winner()), Some(first.side()));
}

#[test]
fn a_hash_table_that_cannot_be_had_is_an_error() {
    let game = Game::standard();
    let job = morris_tb_core::Job::new();
    job.stop();
    let stop = Limits::default().job(job);
    let mut engine = Engine::new(&game).with_hash_bytes(usize::MAX / 4);
    let report = engine.search(&History::new(&game, game.start()), &stop);
    assert!(matches!(report, Err(Error::TooLarge(_))), "{report:?}");
}
