//! `morris_tb::engine`.

use std::cell::Cell;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use morris_tb::engine::{
    Bench, Choice, Engine, Exam, Experience, Factory, Fit, Level, Limits, Marks, Match, Perfect,
    Played, Player, Random, Report, Score, Scorer, TableUse, Tally, Termination, Uci, Weights,
    bench, fit,
};
use morris_tb::game::{Ending, History, Side};
use morris_tb::{Game, Move, Outcome, Position, Result, Tables, Value};
use serde::Serialize;

use super::AutoTraits;

const _: fn() -> Result<Bench> = bench;
const _: fn(&Tables, usize, u64) -> Result<Fit> = fit;

implements!(Bench: Clone, Copy, Debug, Eq, PartialEq, AutoTraits);
fields!(Bench { nodes: u64, signature: u64, elapsed: Duration });

implements!(Choice: Clone, Debug, Eq, PartialEq, AutoTraits);
const _: fn(Move) -> Choice = Choice::Move;
const _: fn(String) -> Choice = Choice::Forfeit;

implements!(Engine: Debug, Player, Send, Unpin);
const _: fn(&Game) -> Engine = Engine::new;
const _: fn(Engine, Arc<Tables>) -> Engine = Engine::with_tables;
const _: fn(Engine, TableUse) -> Engine = Engine::with_table_use;
const _: fn(Engine, &Weights) -> Engine = Engine::with_weights;
const _: fn(Engine, Arc<Experience>) -> Engine = Engine::with_experience;
const _: fn(Engine, usize) -> Engine = Engine::with_threads;
const _: fn(Engine, usize) -> Engine = Engine::with_hash_bytes;
const _: fn(Engine, bool) -> Engine = Engine::with_pruning;
const _: fn(Engine, Limits) -> Engine = Engine::with_limits;
const _: fn(Engine, u16) -> Engine = Engine::with_noise;
const _: fn(Engine, Level) -> Engine = Engine::with_level;
const _: fn(Engine, u64) -> Engine = Engine::with_seed;
const _: fn(&Engine, &Position) -> i32 = Engine::evaluate;
const _: fn(&mut Engine, &History, &Limits) -> Result<Report> = Engine::search;

fn engine_search_with(
    engine: &mut Engine,
    history: &History,
    limits: &Limits,
    progress: impl FnMut(&Report),
) -> Result<Report> {
    Engine::search_with(engine, history, limits, progress)
}

implements!(Exam: Clone, Debug, AutoTraits);
const _: fn(&Tables, usize, u64) -> Result<Exam> = Exam::new;

fn exam_positions(exam: &Exam) -> impl ExactSizeIterator<Item = Position> + Send + Sync {
    Exam::positions(exam)
}

fn exam_sit(exam: &Exam, player: &mut dyn Player, answered: impl FnMut()) -> Result<[Marks; 2]> {
    Exam::sit(exam, player, answered)
}

implements!(Experience: Debug, AutoTraits);
const _: fn(&Game) -> Experience = Experience::new;
const _: fn(&Experience) -> usize = Experience::positions;
const _: fn(&Experience, &Position) -> i8 = Experience::tally;
const _: fn(&Experience, &History, Side) = Experience::learn;
const _: fn(&Experience) -> Result<()> = Experience::save;

fn experience_open(game: &Game, folder: impl AsRef<Path>) -> Result<Experience> {
    Experience::open(game, folder)
}

fn experience_file(game: &Game, folder: impl AsRef<Path>) -> PathBuf {
    Experience::file(game, folder)
}

fn experience_reset(game: &Game, folder: impl AsRef<Path>) -> Result<()> {
    Experience::reset(game, folder)
}

fn factory<'a>(make: &'a (dyn Fn() -> Result<Box<dyn Player>> + Sync + 'a)) -> &'a Factory<'a> {
    make
}

fn factory_function<'a>(make: &'a Factory<'a>) -> &'a (dyn Fn() -> Result<Box<dyn Player>> + Sync) {
    make
}

implements!(Fit: Clone, Debug, AutoTraits);
fields!(Fit { weights: Weights, positions: usize, accuracy: f64, baseline: f64 });

implements!(Level: Clone, Copy, Debug, Display, Eq, Hash, Ord, PartialEq, PartialOrd, AutoTraits);
const _: u8 = Level::MAX;
const _: fn(u8) -> Result<Level> = Level::new;
const _: fn(Level) -> u8 = Level::number;
const _: fn(Level) -> Limits = Level::limits;

implements!(Limits: Clone, Debug, Default, AutoTraits);
const _: u8 = Limits::MAX_DEPTH;
const _: fn(Limits, u8) -> Limits = Limits::depth;
const _: fn(Limits, u64) -> Limits = Limits::nodes;
const _: fn(Limits, Duration) -> Limits = Limits::time;
const _: fn(Limits, Arc<AtomicBool>) -> Limits = Limits::stop;
const _: fn(Limits, Vec<Move>) -> Limits = Limits::among;

implements!(Marks: Clone, Copy, Debug, Default, Eq, PartialEq, Serialize, AutoTraits);
fields!(Marks { positions: usize, kept: usize });

implements!(Match: Clone, Debug, Send, Sync, Unpin);
const _: fn(&Game) -> Match = Match::new;
const _: fn(Match, u64) -> Match = Match::games;
const _: fn(Match, u64) -> Match = Match::seed;
const _: fn(Match, Position) -> Match = Match::start;
const _: fn(Match, usize) -> Match = Match::opening_plies;
const _: fn(Match, usize) -> Match = Match::adjudicate;
const _: fn(Match, Arc<Tables>) -> Match = Match::tables;
const _: fn(Match, Arc<AtomicBool>) -> Match = Match::stop;

fn match_run(
    contest: &Match,
    players: [&Factory<'_>; 2],
    report: impl FnMut(&Played) -> Result<()>,
) -> Result<Tally> {
    Match::run(contest, players, report)
}

implements!(Perfect: Debug, Player, Send, Unpin);
const _: fn(Arc<Tables>, u64) -> Perfect = Perfect::new;
const _: fn(Perfect, bool) -> Perfect = Perfect::with_traps;
const _: fn(&mut Perfect, &History) -> Result<Move> = Perfect::best_move;

implements!(Played: Clone, Debug, AutoTraits);
fields!(Played {
    number: u64,
    first: Side,
    history: History,
    termination: Termination,
    judged: [u64; 2],
    mistakes: [u64; 2],
});
const _: fn(&Played) -> Option<Side> = Played::winner;
const _: fn(&Played) -> Outcome = Played::outcome;

/// The least that a player must say.
struct Least;

impl Player for Least {
    fn choose(&mut self, _: &History) -> Result<Choice> {
        Ok(Choice::Forfeit(String::new()))
    }
}

/// The most that a player can say. It is not `Sync`, and borrows.
struct Most<'a>(&'a mut Cell<u64>);

impl Player for Most<'_> {
    fn start_game(&mut self, seed: u64) -> Result<()> {
        self.0.set(seed);
        Ok(())
    }

    fn choose(&mut self, history: &History) -> Result<Choice> {
        Least.choose(history)
    }

    fn end_game(&mut self, _: &History, _: Option<Side>) -> Result<()> {
        Ok(())
    }
}

implements!(dyn Player: Send);

implements!(Random: Clone, Debug, Player, AutoTraits);
const _: fn(u64) -> Random = Random::new;

implements!(Report: Clone, Debug, Eq, PartialEq, AutoTraits);
fields!(Report {
    best: Option<Move>,
    score: Score,
    depth: u8,
    nodes: u64,
    table_hits: u64,
    elapsed: Duration,
    pv: Vec<Move>,
});

implements!(Score: Clone, Copy, Debug, Display, Eq, PartialEq, AutoTraits);
const _: fn(i32) -> Score = Score::Estimate;
const _: fn(Value) -> Score = Score::Forced;
const _: fn(Value) -> Score = Score::Exact;
const _: fn(Score) -> Option<Value> = Score::value;
const _: fn(Score) -> i32 = Score::number;

implements!(Scorer: Clone, Debug, Player, AutoTraits);
const _: fn(u64) -> Scorer = Scorer::new;
const _: fn(&Game, &Position, Move) -> i32 = Scorer::score;

implements!(TableUse: Clone, Copy, Debug, Default, Eq, PartialEq, AutoTraits);
variants!(TableUse: All, Outcomes, Moving, None);

implements!(Tally: Clone, Debug, Default, Eq, PartialEq, AutoTraits);
fields!(Tally {
    wins: u64,
    draws: u64,
    losses: u64,
    adjudicated: u64,
    forfeits: [u64; 2],
    judged: [u64; 2],
    mistakes: [u64; 2],
});
const _: fn(&Tally) -> u64 = Tally::games;
const _: fn(&Tally) -> f64 = Tally::score;
const _: fn(&Tally) -> (f64, f64) = Tally::interval;

implements!(Termination: Clone, Debug, Eq, PartialEq, AutoTraits);
variants!(Termination: Adjudicated);
const _: fn(Ending) -> Termination = Termination::Rules;
const _: fn(Side, String) -> Termination = Termination::Forfeit;

implements!(Uci: Debug, Player, Send, Unpin, UnwindSafe, RefUnwindSafe);
const _: fn(&str) -> Result<Uci> = Uci::new;
const _: fn(Uci, Limits) -> Uci = Uci::with_limits;
const _: fn(Uci, Duration) -> Uci = Uci::with_grace;
const _: fn(Uci, &str, &str) -> Result<Uci> = Uci::with_option;

implements!(Weights: Clone, Debug, Default, Display, PartialEq, AutoTraits);
const _: fn() -> Weights = Weights::farin;
const _: fn(&mut Weights, &str, &str) -> Result<()> = Weights::set;
const _: fn(Weights, &str) -> Result<Weights> = Weights::with_text;

fn weights_pairs(weights: &Weights) -> impl Iterator<Item = (String, f64)> + Send + Sync {
    Weights::pairs(weights)
}
