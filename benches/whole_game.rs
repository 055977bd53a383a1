//! Figures that need the whole standard game.
//!
//!     MORRIS_TABLES=DIR [MORRIS_PACK=DIR] cargo bench --bench whole_game [-- PART [GAMES]]
//!
//! The parts are `find`, and with a pack `probe`, `compare`, `play` and `convert`. `positions` prints those of `probe`.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use morris_tb::engine::{Choice, Engine, Limits, Perfect, Player, Random};
use morris_tb::game::{History, Side};
use morris_tb::study::{Filter, Finder};
use morris_tb::{Game, Move, Outcome, Position, Result, Subspace, Tables};
use rand::distr::weighted::WeightedIndex;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

/// The move limit of the games that only give positions, and of those against the engine.
const LIMIT: &str = "no-progress=100";
/// A win that takes longer to play out counts as not converted.
const PATIENCE: Duration = Duration::from_secs(30);

fn find(tables: &Tables) -> Result<()> {
    let mut filter = Filter::new(Subspace::new(8, 8, 0, 0));
    filter.outcome = Some(Outcome::Win);
    let started = Instant::now();
    let count = Finder::new(tables, filter.clone())?.count()?;
    println!("{count} wins in 8-8-0-0: {:.2?}", started.elapsed());
    filter.plies = Some(7..=11);
    filter.unique = true;
    let started = Instant::now();
    let puzzles = Finder::new(tables, filter)?.with_seed(1).take(10)?;
    println!("{} unique puzzles of 7 to 11 plies: {:.2?}", puzzles.len(), started.elapsed());
    Ok(())
}

type Over<'a> = &'a dyn Fn(&History) -> bool;
type Mover<'a> = &'a mut dyn FnMut(&History) -> Result<Move>;

fn play(mut history: History, white: Mover, black: Mover, is_over: Over) -> Result<History> {
    while history.ending().is_none() && !is_over(&history) {
        let mv = if history.position().side() == Side::White {
            white(&history)
        } else {
            black(&history)
        };
        history.play(mv?)?;
    }
    Ok(history)
}

fn engine(game: &Game, seed: u64, noise: u16) -> impl FnMut(&History) -> Result<Move> + use<> {
    let mut engine = Engine::new(game).with_seed(seed).with_noise(noise);
    move |history| Ok(engine.search(history, &Limits::default().depth(6))?.best.expect("a move"))
}

/// The positions of 100 games between engines, shuffled so that no search helps the next.
fn played_positions() -> Result<Vec<Position>> {
    let game = Game::standard().with_rule(LIMIT)?;
    let one = |seed| {
        play(
            History::new(&game, game.start()),
            &mut engine(&game, seed, 10),
            &mut engine(&game, !seed, 10),
            &|_| false,
        )
    };
    let games: Vec<_> = (0..100).into_par_iter().map(one).collect::<Result<_>>()?;
    let mut positions: Vec<_> = games.iter().flat_map(History::positions).copied().collect();
    positions.shuffle(&mut StdRng::seed_from_u64(0));
    Ok(positions)
}

fn probe(pack: &Tables) -> Result<()> {
    let mut times = Vec::new();
    for position in played_positions()? {
        let started = Instant::now();
        assert!(pack.moves(&position)?.iter().all(|ranked| ranked.value.is_some()));
        times.push(started.elapsed());
    }
    times.sort();
    let [median, high, most] =
        [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!(
        "all moves of {} positions: median {median:.2?}, 99th percentile {high:.2?}, most {most:.2?}",
        times.len()
    );
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    for line in status.lines().filter(|line| line.starts_with("RssAnon")) {
        println!("{line}");
    }
    Ok(())
}

/// Positions are drawn evenly from all entries. Those with 2 to 5 men in hand take a hundred times as
/// long as the rest, so only one in 30 of them is kept.
fn compare(tables: &Tables, pack: &Tables) -> Result<()> {
    let mut random = StdRng::seed_from_u64(1);
    let all = Subspace::all(tables.game());
    let weight = |&subspace: &Subspace| {
        let thinning = if (2..=5).contains(&subspace.in_hand()) { 30 } else { 1 };
        tables.index().len(subspace).div_ceil(thinning)
    };
    let subspaces = WeightedIndex::new(all.iter().map(weight)).expect("there are entries");
    let draw = |_| {
        let subspace = all[random.sample(&subspaces)];
        tables.index().unrank(subspace, random.random_range(0..tables.index().len(subspace)))
    };
    let positions = Vec::from_iter((0..1_000_000).filter_map(draw));
    let started = Instant::now();
    assert!(pack.outcomes(&positions)? == tables.outcomes(&positions)?);
    println!("{} random positions agree: {:.2?}", positions.len(), started.elapsed());
    Ok(())
}

type Pair<'a> = (&'a Arc<Tables>, &'a Arc<Tables>);

/// The perfect player, from the pack, takes `side`.
fn against(
    pack: &Arc<Tables>,
    history: History,
    side: Side,
    seed: u64,
    other: Mover,
    is_over: Over,
) -> Result<History> {
    let mut perfect = Perfect::new(pack.clone(), seed);
    let own: Mover = &mut |history| perfect.best_move(history);
    if side == Side::White {
        play(history, own, other, is_over)
    } else {
        play(history, other, own, is_over)
    }
}

fn winner(history: &History) -> Option<Side> {
    history.ending()?.winner()
}

fn side_of(seed: u64) -> Side {
    [Side::White, Side::Black][seed as usize % 2]
}

fn matches(pack: &Arc<Tables>, games: u64) -> Result<()> {
    let game = Game::standard().with_rule(LIMIT)?;
    let one = |seed| {
        let start = History::new(&game, game.start());
        let history =
            against(pack, start, side_of(seed), seed, &mut engine(&game, seed, 0), &|_| false)?;
        Ok(winner(&history).map(|winner| winner == side_of(seed)))
    };
    let results: Vec<_> = (0..games).into_par_iter().map(one).collect::<Result<_>>()?;
    let count = |result| results.iter().filter(|&&own| own == result).count();
    println!(
        "against the engine: {:?} wins, draws and losses",
        [Some(true), None, Some(false)].map(count)
    );
    Ok(())
}

/// The positions in which the perfect player is to move and wins, in a game against the engine that
/// opens with three random plies.
fn won_positions((tables, pack): Pair, seed: u64) -> Result<Vec<Position>> {
    let game = Game::standard().with_rule(LIMIT)?;
    let mut history = History::new(&game, game.start());
    let mut random = Random::new(seed);
    for _ in 0..3 {
        if let Choice::Move(mv) = random.choose(&history)? {
            history.play(mv)?;
        }
    }
    let side = side_of(seed);
    let history = against(pack, history, side, seed, &mut engine(&game, seed, 0), &|_| false)?;
    let is_won = |position: &Position| {
        position.side() == side && matches!(tables.outcome(position), Ok(Some(Outcome::Win)))
    };
    Ok(history.positions().iter().copied().filter(is_won).collect())
}

/// Plays a random choice of those positions out against the longest defence, with no move limit.
fn convert((tables, pack): Pair, count: u64) -> Result<()> {
    let games = (0..count / 4).into_par_iter().map(|seed| won_positions((tables, pack), seed));
    let mut won = games.collect::<Result<Vec<_>>>()?.concat();
    won.shuffle(&mut StdRng::seed_from_u64(0));
    let mut seen = HashSet::new();
    let distinct = won.into_iter().filter(|&position| seen.insert(position));
    let one = |position: Position| {
        let mut defence = Perfect::new(tables.clone(), 0).with_traps(false);
        let start = History::new(&Game::standard(), position);
        let started = Instant::now();
        let is_late = |_: &History| started.elapsed() > PATIENCE;
        let history = against(
            pack,
            start,
            position.side(),
            0,
            &mut |history| defence.best_move(history),
            &is_late,
        )?;
        let is_converted = winner(&history) == Some(position.side());
        if !is_converted {
            eprintln!(
                "not converted, in {}: {}",
                Subspace::of(&history.position()),
                tables.game().format_position(&position)
            );
        }
        Ok(is_converted)
    };
    let converted: Vec<bool> =
        distinct.take(count as usize).par_bridge().map(one).collect::<Result<_>>()?;
    println!(
        "converted {} of {} won positions",
        converted.iter().filter(|&&won| won).count(),
        converted.len()
    );
    Ok(())
}

fn main() -> Result<()> {
    let game = Game::standard();
    let open = |name| {
        std::env::var_os(name).map(|folder| Tables::open(&game, folder).map(Arc::new)).transpose()
    };
    let Some(tables) = open("MORRIS_TABLES")? else {
        println!("skipped: MORRIS_TABLES names the tables of the whole game");
        return Ok(());
    };
    let mut words = std::env::args().skip(1).filter(|word| !word.starts_with('-'));
    let part = words.next();
    let games = words.next().and_then(|games| games.parse().ok());
    for part in part
        .as_deref()
        .map_or(vec!["find", "probe", "compare", "play", "convert"], |part| vec![part])
    {
        match (part, open("MORRIS_PACK")?) {
            ("find", _) => find(&tables)?,
            ("positions", _) => {
                played_positions()?.iter().for_each(|p| println!("{}", game.format_position(p)))
            }
            ("probe", Some(pack)) => probe(&pack)?,
            ("compare", Some(pack)) => compare(&tables, &pack)?,
            ("play", Some(pack)) => matches(&pack, games.unwrap_or(1000))?,
            ("convert", Some(pack)) => convert((&tables, &pack), games.unwrap_or(500))?,
            _ => println!("skipped: {part}"),
        }
    }
    Ok(())
}
