//! Figures that need the whole standard game.
//!
//!     MORRIS_TABLES=DIR [MORRIS_PACK=DIR] cargo bench --bench whole_game [-- PART [GAMES]]
//!
//! The parts are `find`, and with a pack `probe`, `compare`, `play` and `convert`. The part `clock`
//! needs the limit tables of 100 plies and their pack. `positions` prints those of `probe`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use morris_tb::engine::{Engine, Limits, Perfect};
use morris_tb::game::{History, Side};
use morris_tb::study::{Filter, Finder};
use morris_tb::{Game, Move, Outcome, Position, Result, Subspace, Tables, Value};
use morris_tb_core::internal::PackSearch;
use rand::distr::weighted::WeightedIndex;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

/// The move limit of the games that only give positions, and of those against the engine.
const LIMIT: &str = "no-progress=100";
/// Wins that outcomes alone do not convert.
const HARD_WINS: [&str; 2] = ["start moves a7 d2 b2", "BB./.W./.../....W./..W/.../B.. w 6 6"];
/// A wait of more plies than this counts as long.
const LONG_WAIT: u16 = 50;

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
    report("all moves of a position", times);
    Ok(())
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    let [median, high, most] =
        [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    println!(
        "{what}, {} times: median {median:.2?}, 99th percentile {high:.2?}, most {most:.2?}",
        times.len()
    );
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    for line in status.lines().filter(|line| line.starts_with("RssAnon")) {
        println!("{line}");
    }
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

/// The won positions of a game between engines, in order.
fn won_positions(tables: &Tables, seed: u64) -> Result<Vec<Position>> {
    let game = Game::standard().with_rule(LIMIT)?;
    let history = play(
        History::new(&game, game.start()),
        &mut engine(&game, seed, 10),
        &mut engine(&game, !seed, 10),
        &|_| false,
    )?;
    let mut won = history.positions().to_vec();
    won.retain(|position| matches!(tables.outcome(position), Ok(Some(Outcome::Win))));
    Ok(won)
}

/// The first won positions of so many games, and their later ones in a random order.
fn won_in_games(tables: &Tables, count: usize) -> Result<[Vec<Position>; 2]> {
    let mut seen = HashSet::new();
    let mut first = Vec::new();
    let mut later = Vec::new();
    for seeds in (0..).step_by(20).map(|seed| seed..seed + 20) {
        let games = seeds.into_par_iter().map(|seed| won_positions(tables, seed));
        for won in games.collect::<Result<Vec<_>>>()? {
            first.extend(won.first().filter(|&&position| seen.insert(position)));
            later.extend(won.iter().filter(|&&position| seen.insert(position)));
        }
        if first.len() >= count {
            break;
        }
    }
    first.truncate(count);
    later.shuffle(&mut StdRng::seed_from_u64(0));
    Ok([first, later])
}

/// Wins with a long wait, drawn evenly from all such entries of the moving phase.
fn long_wins(
    tables: &Tables,
    count: usize,
    wait: impl Fn(&Position) -> Result<Option<u16>>,
) -> Result<Vec<Position>> {
    let mut random = StdRng::seed_from_u64(2);
    let mut all = Subspace::all(tables.game());
    all.retain(|subspace| subspace.in_hand() == 0);
    let sizes = all.iter().map(|&subspace| tables.index().len(subspace));
    let subspaces = WeightedIndex::new(sizes).expect("there are entries");
    let mut found = Vec::new();
    while found.len() < count {
        let subspace = all[random.sample(&subspaces)];
        let rank = random.random_range(0..tables.index().len(subspace));
        let position = tables.index().unrank(subspace, rank).expect("it is an entry");
        let value = tables.read_value(&position)?.expect("the game is built");
        let may_be_long = value.outcome() == Outcome::Win && value.plies() > Some(LONG_WAIT);
        if may_be_long && wait(&position)? > Some(LONG_WAIT) {
            found.push(position);
        }
    }
    Ok(found)
}

type Defence<'a> = &'a (dyn Fn(&History) -> Result<Move> + Sync);

/// Plays won games out from the pack. Each thread opens it for itself.
fn play_out(game: &Game, pack: &Path, starts: Vec<History>, defence: Defence) -> Result<()> {
    let one = |pack: &mut Arc<Tables>, start: &History| {
        let side = start.position().side();
        let mut perfect = Perfect::new(pack.clone(), 0);
        let mut times = Vec::new();
        let mut history = start.clone();
        while history.ending().is_none() {
            let started = Instant::now();
            if history.position().side() == side {
                history.play(perfect.best_move(&history)?)?;
                times.push(started.elapsed());
            } else {
                history.play(defence(&history)?)?;
            }
        }
        let is_won = winner(&history) == Some(side);
        if !is_won {
            eprintln!(
                "not won: {}, clock {}",
                game.format_position(&start.position()),
                start.clock()
            );
        }
        Ok((is_won, times))
    };
    let open = || Arc::new(Tables::open(game, pack).expect("the pack opens"));
    let share = starts.len().div_ceil(rayon::current_num_threads());
    let games = starts.par_iter().with_min_len(share).map_init(open, one);
    let (won, times): (Vec<bool>, Vec<Vec<_>>) = games.collect::<Result<_>>()?;
    println!("won {} of {} games", won.iter().filter(|&&won| won).count(), won.len());
    report("a move", times.concat());
    Ok(())
}

/// Three tenths of the positions are the first wins of games, and as many have a long wait.
fn convert(tables: &Arc<Tables>, folder: &Path, count: usize) -> Result<()> {
    let game = tables.game();
    let pack = Tables::open(game, folder)?.pack()?.expect("there is a pack");
    let wait = |position: &Position| {
        PackSearch::new(&pack, tables.index(), 1).wait(position, Outcome::Win)
    };
    let mut starts = Vec::new();
    for text in HARD_WINS {
        // One of them is lost for the side to move.
        let position = game.parse_position(text)?;
        let is_won = tables.outcome(&position)? == Some(Outcome::Win);
        starts.push(if is_won { position } else { position.play(tables.moves(&position)?[0].mv) });
    }
    let [first, later] = won_in_games(tables, count * 3 / 10)?;
    starts.extend([first, long_wins(tables, count * 3 / 10, wait)?, later].concat());
    starts.truncate(count);
    starts.shuffle(&mut StdRng::seed_from_u64(0));
    let starts = starts.into_iter().map(|start| History::new(game, start)).collect();
    let longest_distance =
        |history: &History| Perfect::new(tables.clone(), 0).with_traps(false).best_move(history);
    play_out(game, folder, starts, &longest_distance)
}

/// Under the move limit, with each clock at the last ply that still wins. Half have a long wait.
fn clock(full: &Path, pack: &Path, count: usize) -> Result<()> {
    let game = Game::standard().with_rule(LIMIT)?;
    let tables = Arc::new(Tables::open(&game, full)?);
    let limited = tables.limited(game.rules()).expect("the game has a limit");
    let wait = |position: &Position| Ok(limited.value(position, 0)?.and_then(Value::plies));
    let [_, mut later] = won_in_games(&tables, count / 4)?;
    later.retain(|position| Subspace::of(position).in_hand() == 0);
    let mut starts = Vec::new();
    for position in long_wins(&tables, count / 2, wait)?.into_iter().chain(later).take(count) {
        let clock = game.rules().no_progress - wait(&position)?.expect("it is won");
        starts.push(History::new(&game, position).with_clock(clock));
    }
    starts.shuffle(&mut StdRng::seed_from_u64(0));
    let longest_wait = |history: &History| {
        let mut valued = Vec::new();
        for mv in game.moves(&history.position()) {
            let clock = if mv.is_progress() { 0 } else { history.clock() + 1 };
            let after = limited.value(&history.position().play(mv), clock)?.expect("it is built");
            valued.push((
                if mv.is_progress() { (-after.outcome()).in_plies(1) } else { after.before() },
                mv,
            ));
        }
        Ok(valued.into_iter().max_by_key(|&(value, _)| value).expect("a move").1)
    };
    play_out(&game, pack, starts, &longest_wait)
}

fn main() -> Result<()> {
    let game = Game::standard();
    let Some(full) = std::env::var_os("MORRIS_TABLES").map(PathBuf::from) else {
        println!("skipped: MORRIS_TABLES names the tables of the whole game");
        return Ok(());
    };
    let open = |folder: &Path| Tables::open(&game, folder).map(Arc::new);
    let tables = open(&full)?;
    let pack = std::env::var_os("MORRIS_PACK").map(PathBuf::from);
    let mut words = std::env::args().skip(1).filter(|word| !word.starts_with('-'));
    let part = words.next();
    let games = words.next().and_then(|games| games.parse().ok());
    for part in part
        .as_deref()
        .map_or(vec!["find", "probe", "compare", "play", "convert"], |part| vec![part])
    {
        match (part, pack.as_deref()) {
            ("find", _) => find(&tables)?,
            ("positions", _) => {
                played_positions()?.iter().for_each(|p| println!("{}", game.format_position(p)))
            }
            ("probe", Some(pack)) => probe(&*open(pack)?)?,
            ("compare", Some(pack)) => compare(&tables, &*open(pack)?)?,
            ("play", Some(pack)) => matches(&open(pack)?, games.unwrap_or(1000) as u64)?,
            ("convert", Some(pack)) => convert(&tables, pack, games.unwrap_or(1000))?,
            ("clock", Some(pack)) => clock(&full, pack, games.unwrap_or(300))?,
            _ => println!("skipped: {part}"),
        }
    }
    Ok(())
}
