//! The calls that take or give arrays. Numbers of several bytes are little-endian.

use morris_tb::internal::dataset::{Regrets, Sampler, Source, self_play};
use morris_tb::internal::{Actions, Resolver, parallel};
use morris_tb::probe::Detail;
use morris_tb::{Error, Game, Job, Outcome, Position, Result, Tables, Value};

use crate::rows::{self, PART, Parts, Rows, in_row};

const UNKNOWN: i8 = -2;
/// The positions that are probed together, which bounds the memory.
const VALUES_ROUND: usize = 1 << 22;
/// The same, where each of their moves is probed.
const MOVES_ROUND: usize = 1 << 17;

/// An outcome in one byte, and its plies in two.
fn value_bytes(value: Option<Value>) -> [u8; 3] {
    let outcome = match value.map(Value::outcome) {
        Some(Outcome::Win) => 1,
        Some(Outcome::Draw) => 0,
        Some(Outcome::Loss) => -1,
        None => UNKNOWN,
    };
    let [low, high] = value.and_then(Value::plies).unwrap_or(u16::MAX).to_le_bytes();
    [outcome.cast_unsigned(), low, high]
}

fn detail(plies: bool) -> Detail {
    if plies { Detail::Distances } else { Detail::Outcomes }
}

/// Lets `write` add each item, with its number, to `N` arrays. It runs on all threads.
fn for_each<T: Sync, const N: usize>(
    items: &[T],
    job: &Job,
    write: impl Fn(usize, &T, &mut [Vec<u8>; N]) -> Result<()> + Sync,
) -> Result<Parts<N>> {
    parallel::map(items.chunks(PART).enumerate(), |(part, items)| {
        job.go_on()?;
        let mut arrays = std::array::from_fn(|_| Vec::new());
        for (row, item) in (part * PART..).zip(items) {
            write(row, item, &mut arrays).map_err(|error| in_row(row, error))?;
        }
        Ok(arrays)
    })
}

pub fn values(tables: &Tables, rows: &Rows, plies: bool, job: &Job) -> Result<Parts<1>> {
    let mut parts = Vec::new();
    for round in rows.positions(tables.game(), job)?.chunks(VALUES_ROUND) {
        let values = tables.many(round, detail(plies), job)?;
        parts.push([Vec::from_iter(values.into_iter().map(value_bytes)).into_flattened()]);
    }
    Ok(parts)
}

pub fn limited(tables: &Tables, rows: &Rows, clocks: &[u8], job: &Job) -> Result<Parts<1>> {
    let game = tables.game();
    if game.rules().move_limits().is_none() {
        return Err(Error::Input("the game has no move limit, such as no_progress=100".into()));
    }
    let clocks = clocks.as_chunks().0.iter().map(|&clock| u16::from_le_bytes(clock).into());
    let asked = Vec::from_iter(rows.positions(game, job)?.into_iter().zip(clocks));
    let mut parts = Vec::new();
    for round in asked.chunks(VALUES_ROUND) {
        let verdicts = Resolver::new(tables).with_job(job).verdicts(round, Detail::Outcomes)?;
        parts.push([verdicts
            .into_iter()
            .flat_map(|verdict| value_bytes(verdict.with_wait()))
            .collect()]);
    }
    Ok(parts)
}

/// A record for each legal move: its row, origin, target, captures, value and action.
pub fn moves(tables: &Tables, rows: &Rows, plies: bool, job: &Job) -> Result<Parts<1>> {
    let game = tables.game();
    let actions = Actions::new(game);
    let resolver = Resolver::new(tables).with_job(job);
    let hand = game.board().size();
    let numbered = Vec::from_iter((0u32..).zip(rows.positions(game, job)?));
    let mut parts = Vec::new();
    for round in numbered.chunks(MOVES_ROUND) {
        let each = |&(row, position): &(u32, Position)| {
            game.moves(&position).into_iter().map(move |mv| (row, (position, mv)))
        };
        let (rows, asked): (Vec<_>, Vec<_>) = round.iter().flat_map(each).unzip();
        let verdicts = resolver.move_verdicts(&asked, detail(plies))?;
        let mut bytes = Vec::new();
        for ((row, (_, mv)), verdict) in rows.into_iter().zip(asked).zip(verdicts) {
            let value = if plies { verdict.value } else { verdict.outcome().map(Value::from) };
            bytes.extend(row.to_le_bytes());
            bytes.push(mv.from().map_or(hand, |point| point.index()) as u8);
            // The man of a removal is also its target.
            bytes.push(mv.to().or(mv.captures().next()).map_or(hand, |point| point.index()) as u8);
            bytes.extend(mv.captures().bits().to_le_bytes());
            bytes.extend(value_bytes(value));
            bytes.extend(actions.of(mv).to_le_bytes());
        }
        parts.push([bytes]);
    }
    Ok(parts)
}

/// For each legal move: its row, its action, and the board and hands after it.
pub fn successors(game: &Game, rows: &Rows, job: &Job) -> Result<Parts<4>> {
    let actions = Actions::new(game);
    for_each(&rows.positions(game, job)?, job, |row, position, [rows, numbers, boards, hands]| {
        game.for_each_move(position, |mv| {
            rows.extend((row as u64).to_le_bytes());
            numbers.extend(actions.of(mv).to_le_bytes());
            rows::write(game, &position.play(mv), boards, hands);
        });
        Ok(())
    })
}

/// For each legal move: its row and its action.
pub fn legal(game: &Game, rows: &Rows, job: &Job) -> Result<Parts<2>> {
    let actions = Actions::new(game);
    for_each(&rows.positions(game, job)?, job, |row, position, [rows, numbers]| {
        game.for_each_move(position, |mv| {
            rows.extend((row as u64).to_le_bytes());
            numbers.extend(actions.of(mv).to_le_bytes());
        });
        Ok(())
    })
}

/// The image of each action, under the symmetry that has the number beside it.
pub fn action_images(game: &Game, given: &[u8], symmetries: &[u8], job: &Job) -> Result<Parts<1>> {
    let actions = Actions::new(game);
    for_each(given.as_chunks().0, job, |row, &action, [images]| {
        let symmetry = &game.board().symmetries()[usize::from(symmetries[row])];
        images.extend(actions.image(u64::from_le_bytes(action), symmetry)?.to_le_bytes());
        Ok(())
    })
}

/// The boards and hands of positions that are given as text.
pub fn rows(game: &Game, positions: &[String], job: &Job) -> Result<Parts<2>> {
    for_each(positions, job, |_, text, [boards, hands]| {
        let position = game.parse_position(text)?;
        rows::check_has_row(&position)?;
        rows::write(game, &position, boards, hands);
        Ok(())
    })
}

pub fn texts(game: &Game, rows: &Rows, job: &Job) -> Result<Vec<String>> {
    let text = |position| job.go_on().map(|()| game.format_position(&position));
    rows.positions(game, job)?.into_iter().map(text).collect()
}

/// Boards and hands.
pub fn sample(
    tables: &Tables,
    count: usize,
    seed: u64,
    reachable: bool,
    job: &Job,
) -> Result<Parts<2>> {
    let source = if reachable { Source::Reachable } else { Source::All };
    let mut sampler = Sampler::new(tables, source, seed)?;
    let mut boards = Vec::new();
    let mut hands = Vec::new();
    for _ in 0..count {
        job.go_on()?;
        let Some(position) = sampler.new_position() else { break };
        rows::write(tables.game(), &position, &mut boards, &mut hands);
    }
    Ok(vec![[boards, hands]])
}

/// For each ply of self-play: its game, its clock, its action, and the board and hands before it.
pub fn played(
    tables: &Tables,
    count: usize,
    error_rate: f64,
    seed: u64,
    job: &Job,
) -> Result<Parts<5>> {
    let actions = Actions::new(tables.game());
    let plies = self_play(tables, count, error_rate, seed, job)?;
    for_each(&plies, job, |_, ply, [games, clocks, numbers, boards, hands]| {
        games.extend(ply.game.to_le_bytes());
        clocks.extend((ply.clock as u64).to_le_bytes());
        numbers.extend(actions.of(ply.mv).to_le_bytes());
        rows::write(tables.game(), &ply.position, boards, hands);
        Ok(())
    })
}

/// `weights` has an `f64` for each legal move.
pub fn regrets(tables: &Tables, rows: &Rows, weights: &[u8], job: &Job) -> Result<Regrets> {
    let weights = Vec::from_iter(weights.as_chunks().0.iter().copied().map(f64::from_le_bytes));
    Regrets::new(tables, &rows.positions(tables.game(), job)?, &weights, job)
}
