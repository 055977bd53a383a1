//! Between positions and the bytes of numpy arrays. `arrays.py` has the same layouts.

use morris_tb::game::PointSet;
use morris_tb::internal::Resolver;
use morris_tb::internal::dataset::{Sampler, Source};
use morris_tb::probe::Detail;
use morris_tb::{Error, Game, Job, Outcome, Position, Result, Tables, Value};
use rayon::prelude::*;

const UNKNOWN: i8 = -2;
/// The positions between looks at the stop flag.
const ROUND: usize = 1 << 17;

pub fn positions(game: &Game, boards: &[u8], hands: &[u8]) -> Result<Vec<Position>> {
    let rows = || boards.par_chunks_exact(game.board().size()).zip(hands.as_chunks().0);
    let read = |(board, &hands): (&[u8], &[u8; 2])| position(game, board, hands);
    let mut positions = vec![game.start(); rows().len()];
    let fill = |(slot, row): (&mut Position, _)| read(row).map(|position| *slot = position).err();
    let fault = positions.par_iter_mut().zip(rows()).map(fill).enumerate();
    match fault.find_map_first(|(row, error)| Some(format!("row {row}: {}", error?))) {
        Some(fault) => Err(Error::Input(fault)),
        None => Ok(positions),
    }
}

fn position(game: &Game, board: &[u8], hands: [u8; 2]) -> Result<Position> {
    let holding = |man: i8| {
        let bits =
            board.iter().rfold(0, |bits, &held| bits << 1 | u32::from(held.cast_signed() == man));
        PointSet::from_bits(bits)
    };
    if board.iter().fold(0, |most, held| held.wrapping_add(1).max(most)) > 2 {
        return Err(Error::Input("a point holds 1, -1 or 0".into()));
    }
    if hands.iter().any(|&hand| usize::from(hand) > game.board().size()) {
        return Err(Error::Input("a hand is negative, or has too many men".into()));
    }
    game.position_for_mover([holding(1), holding(-1)], hands)
}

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

fn probe(tables: &Tables, positions: &[Position], plies: bool) -> Result<Vec<Option<Value>>> {
    if plies {
        tables.values(positions)
    } else {
        Ok(tables.outcomes(positions)?.into_iter().map(|known| known.map(Value::from)).collect())
    }
}

pub fn values(tables: &Tables, boards: &[u8], hands: &[u8], plies: bool) -> Result<Vec<u8>> {
    let values = probe(tables, &positions(tables.game(), boards, hands)?, plies)?;
    Ok(Vec::from_iter(values.into_iter().map(value_bytes)).into_flattened())
}

pub fn limited(tables: &Tables, boards: &[u8], hands: &[u8], clocks: &[u8]) -> Result<Vec<u8>> {
    let game = tables.game();
    if game.rules().move_limits().is_none() {
        return Err(Error::Input("the game has no move limit, such as no_progress=100".into()));
    }
    let clocks = clocks.as_chunks().0.iter().map(|&clock| u16::from_le_bytes(clock).into());
    let asked = Vec::from_iter(positions(game, boards, hands)?.into_iter().zip(clocks));
    let verdicts = Resolver::new(tables).verdicts(&asked, Detail::Outcomes)?;
    Ok(verdicts.into_iter().flat_map(|verdict| value_bytes(verdict.with_wait())).collect())
}

/// For each legal move: its row in four bytes, its origin, its target, its captures in four, and its value.
pub fn moves(
    tables: &Tables,
    boards: &[u8],
    hands: &[u8],
    plies: bool,
    job: &Job,
) -> Result<Vec<u8>> {
    let game = tables.game();
    let hand = game.board().size();
    let numbered = Vec::from_iter((0u32..).zip(positions(game, boards, hands)?));
    let mut bytes = Vec::new();
    for round in numbered.chunks(ROUND) {
        job.go_on()?;
        let each = |&(row, position): &(u32, Position)| {
            game.moves(&position).into_iter().map(move |mv| (row, (position, mv)))
        };
        let (rows, asked): (Vec<_>, Vec<_>) = round.iter().flat_map(each).unzip();
        let most = if plies { Detail::Distances } else { Detail::Outcomes };
        let verdicts = Resolver::new(tables).move_verdicts(&asked, most)?;
        for ((row, (_, mv)), verdict) in rows.into_iter().zip(asked).zip(verdicts) {
            bytes.extend(row.to_le_bytes());
            bytes.push(mv.from().map_or(hand, |point| point.index()) as u8);
            // The man of a removal is also its target.
            bytes.push(mv.to().or(mv.captures().next()).map_or(hand, |point| point.index()) as u8);
            bytes.extend(mv.captures().bits().to_le_bytes());
            bytes.extend(value_bytes(if plies {
                verdict.value
            } else {
                verdict.outcome().map(Value::from)
            }));
        }
    }
    Ok(bytes)
}

/// A board and then the two hands.
fn row(game: &Game, position: &Position) -> impl Iterator<Item = u8> {
    let man = |point| {
        i8::from(position.mover().contains(point)) - i8::from(position.other().contains(point))
    };
    let board = game.board().points().map(man).map(i8::cast_unsigned);
    board.chain([position.mover_hand(), position.other_hand()])
}

pub fn rows(game: &Game, positions: &[String]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for (number, text) in positions.iter().enumerate() {
        let named = |error| Error::Input(format!("row {number}: {error}"));
        let position = game.parse_position(text).map_err(named)?;
        if position.has_ban() {
            return Err(named(Error::Input("an array has no place for a ban".into())));
        }
        bytes.extend(row(game, &position));
    }
    Ok(bytes)
}

pub fn sample(
    tables: &Tables,
    count: usize,
    seed: u64,
    reachable: bool,
    job: &Job,
) -> Result<Vec<u8>> {
    let source = if reachable { Source::Reachable } else { Source::All };
    let mut sampler = Sampler::new(tables, source, seed)?;
    let mut bytes = Vec::new();
    for first in (0..count).step_by(ROUND) {
        job.go_on()?;
        let drawn = sampler.positions(ROUND.min(count - first));
        if drawn.is_empty() {
            break;
        }
        bytes.extend(drawn.iter().flat_map(|position| row(tables.game(), position)));
    }
    Ok(bytes)
}
