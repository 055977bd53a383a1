//! Every answer of a game's tables against the naive model.

use std::collections::BTreeSet;

use morris_tb::probe::Detail;
use morris_tb::solve::Scope;
use morris_tb::{Game, Outcome, Position, Subspace, Tables, Value};
use rayon::prelude::*;

use super::naive::{Model, State};
use super::{build, folder};

/// Builds the whole game with and without distances, and compares both on every position.
pub fn whole_game(game: &Game) -> Model {
    let model = Model::solve(game);
    for detail in [Detail::Distances, Detail::Outcomes] {
        let folder = folder();
        tables(&build(game, Scope::default(), detail, folder.path()), detail, &model);
    }
    model
}

pub fn tables(tables: &Tables, detail: Detail, model: &Model) {
    let game = tables.game();
    assert!(model.subspaces().any(|subspace| subspace == Subspace::of(&game.start())));
    for subspace in model.subspaces() {
        assert_eq!(tables.detail(subspace).unwrap(), Some(detail), "{subspace}");
        let (positions, values): (Vec<_>, Vec<_>) =
            model.states(subspace).into_iter().map(|s| (s.position(game), model.value(s))).unzip();
        assert_eq!(subspace.arrangements(game), values.len() as u64, "{subspace}");
        probes(tables, detail, &positions, &values);
        counts(tables, detail, subspace, &values);
        finds(tables, detail, subspace, &positions, &values);
        for position in positions.iter().step_by(positions.len().div_ceil(8)) {
            ranked_moves(tables, detail, model, position);
        }
    }
    let (positions, values): (Vec<_>, Vec<_>) =
        model.banned_states().into_iter().map(|s| (s.position(game), model.value(s))).unzip();
    probes(tables, detail, &positions, &values);
}

/// What tables of this detail say of a position. A finished game has its distance in any case.
fn told(value: Value, detail: Detail) -> Value {
    let exact = detail == Detail::Distances || value == Value::loss(0);
    if exact { value } else { value.outcome().into() }
}

fn probes(tables: &Tables, detail: Detail, positions: &[Position], values: &[Value]) {
    let batches = positions.par_chunks(1 << 15).zip(values.par_chunks(1 << 15));
    batches.for_each(|(positions, values)| {
        let batch = (tables.values(positions).unwrap(), tables.outcomes(positions).unwrap());
        assert_eq!([batch.0.len(), batch.1.len()], [positions.len(); 2]);
        for (i, (position, &value)) in positions.iter().zip(values).enumerate() {
            let wanted = (Some(told(value, detail)), Some(value.outcome()));
            let alone = (tables.value(position).unwrap(), tables.outcome(position).unwrap());
            let text = || tables.game().format_position(position);
            assert_eq!(alone, wanted, "{} with {detail:?}", text());
            assert_eq!((batch.0[i], batch.1[i]), wanted, "{} in a batch with {detail:?}", text());
        }
    });
}

fn longest(values: &[Value], outcome: Outcome) -> Option<Value> {
    values.iter().copied().filter(|v| v.outcome() == outcome).max_by_key(|v| v.plies())
}

fn counts(tables: &Tables, detail: Detail, subspace: Subspace, values: &[Value]) {
    let stats = tables.stats(subspace).unwrap().unwrap();
    let count = |outcome| values.iter().filter(|v| v.outcome() == outcome).count() as u64;
    let wanted = [Outcome::Win, Outcome::Loss, Outcome::Draw].map(count);
    assert_eq!([stats.wins, stats.losses, stats.draws], wanted, "{subspace}");

    let distances = detail == Detail::Distances;
    let wanted = [Outcome::Win, Outcome::Loss]
        .map(|outcome| longest(values, outcome).and_then(Value::plies).filter(|_| distances));
    assert_eq!([stats.longest_win, stats.longest_loss], wanted, "{subspace}");

    let mut histogram = Vec::new();
    for plies in values.iter().filter_map(|value| value.plies().map(usize::from)) {
        histogram.resize(histogram.len().max(plies + 1), 0);
        histogram[plies] += 1;
    }
    assert_eq!(tables.histogram(subspace).unwrap(), distances.then_some(histogram), "{subspace}");
}

fn finds(
    tables: &Tables,
    detail: Detail,
    subspace: Subspace,
    positions: &[Position],
    values: &[Value],
) {
    // More than this many are not asked for, so that large subspaces stay quick.
    const MOST: usize = 2000;
    let mut wanted = vec![Value::DRAW, Outcome::Win.into(), Outcome::Loss.into()];
    if detail == Detail::Distances {
        wanted.extend([Value::loss(0), Value::win(1), Value::loss(2), Value::win(3)]);
        wanted.extend([Outcome::Win, Outcome::Loss].iter().filter_map(|&o| longest(values, o)));
    }
    let rank = |position| tables.index().rank(position).unwrap();
    for wanted in wanted {
        let fits = |value: Value| value == wanted || Value::from(value.outcome()) == wanted;
        let mut unfound = vec![false; tables.index().len(subspace) as usize];
        for (position, _) in positions.iter().zip(values).filter(|(_, value)| fits(**value)) {
            unfound[rank(position) as usize] = true;
        }
        let there = unfound.iter().filter(|&&is| is).count();
        let found = tables.find(subspace, wanted, MOST).unwrap();
        assert_eq!(found.len(), there.min(MOST), "{wanted} in {subspace}");
        for position in found {
            assert_eq!(Subspace::of(&position), subspace);
            assert_eq!(tables.game().position(position.setup()).unwrap(), position);
            let at = tables.index().rank(&position).unwrap() as usize;
            assert!(std::mem::take(&mut unfound[at]), "{wanted} in {subspace}: {position:?}");
        }
    }
}

fn ranked_moves(tables: &Tables, detail: Detail, model: &Model, position: &Position) {
    let ranked = tables.moves(position).unwrap();
    assert!(ranked.is_sorted_by(|a, b| a.value >= b.value));
    for entry in &ranked {
        let after = model.value(State::of(&position.play(entry.mv)));
        assert_eq!(entry.value, Some(told(after, detail).before()), "{position:?} {entry:?}");
    }
    let listed: BTreeSet<_> = ranked.iter().map(|m| State::of(&position.play(m.mv))).collect();
    assert_eq!(listed.len(), tables.game().moves(position).len());
}
