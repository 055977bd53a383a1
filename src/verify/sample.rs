//! Checking single positions, in the plainest way: a probe, against the probes of its successors.

use std::collections::HashSet;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::headers::{Headers, Probes};
use super::referee::beaten;
use super::{Mismatch, Sampled, Verifier, WrongValue};
use crate::game::{Outcome, Position, Subspace, Value};
use crate::{Job, Result};

/// Entries that are drawn and sorted together, so that neighbours share their blocks.
const ROUND: u64 = 1 << 22;
/// Positions whose successors are probed together.
const BATCH: usize = 1 << 13;
/// The positions of each derived table that a full check also probes.
const DERIVED_SAMPLE: usize = 64;

impl Verifier {
    /// Checks `count` entries, drawn evenly from all the tables, or every entry if there are no
    /// more than that.
    pub fn sample(&self, count: u64, seed: u64, job: &Job) -> Result<Sampled> {
        job.begin(count.min(self.entries()), "entries");
        let headers = Headers::new(self)?;
        let tables = headers.probes()?;
        let mut sample = Sampled::default();
        let mut firsts = Vec::new();
        let mut total = 0;
        for &subspace in &self.subspaces {
            if headers.checkable(subspace).is_some() {
                firsts.push((total, subspace));
                total += self.index.len(subspace);
            } else {
                sample.unchecked.push(subspace);
            }
        }
        sample.lost = self.lost(&self.manifests()?);
        self.excuse_guides(&mut sample.unchecked)?;
        let position = |&number: &u64| {
            let (first, subspace) = firsts[firsts.partition_point(|&(at, _)| at <= number) - 1];
            self.index.unrank(subspace, number - first)
        };
        let mut rng = StdRng::seed_from_u64(seed);
        let count = count.min(total);
        for done in (0..count).step_by(ROUND as usize) {
            let draw = |number| if count == total { number } else { rng.random_range(0..total) };
            let mut numbers: Vec<u64> = (done..count.min(done + ROUND)).map(draw).collect();
            numbers.sort_unstable();
            for numbers in numbers.chunks(BATCH) {
                job.go_on()?;
                let positions: Vec<_> = numbers.iter().filter_map(position).collect();
                let findings = self.judge(&tables, &positions)?;
                if let Some(&wrong) = findings.iter().flatten().next() {
                    sample.wrong = Some(WrongValue::new(self.game(), self.trace(&headers, wrong)?));
                    return Ok(sample);
                }
                sample.entries += findings.len() as u64;
                job.advance(positions.len() as u64);
            }
        }
        Ok(sample)
    }

    /// Checks some positions of a table that is derived, through the probe that users call.
    pub(super) fn sample_derived(
        &self,
        tables: &Probes,
        subspace: Subspace,
    ) -> Result<Option<Mismatch>> {
        let entries = self.index.len(subspace);
        let mut rng = StdRng::seed_from_u64(entries);
        let ranks = (0..DERIVED_SAMPLE).map(|_| rng.random_range(0..entries));
        let positions: Vec<_> =
            ranks.filter_map(|rank| self.index.unrank(subspace, rank)).collect();
        for (position, implied) in positions.iter().zip(self.implied(tables, &positions)?) {
            let (value, outcome) = tables.value_and_outcome(position)?;
            let Some(implied) = implied else { continue };
            for stored in [value, outcome.map(Value::from)].into_iter().flatten() {
                if let Some(wrong) = compare(position, stored, implied) {
                    return Ok(Some(wrong));
                }
            }
        }
        Ok(None)
    }

    /// What is wrong, if anything, with each position whose value and successors are known.
    fn judge(&self, tables: &Probes, positions: &[Position]) -> Result<Vec<Option<Mismatch>>> {
        let stored = tables.values(positions)?;
        let implied = self.implied(tables, positions)?;
        let mut findings = Vec::new();
        for (at, position) in positions.iter().enumerate() {
            if let (Some(stored), Some(implied)) = (stored[at], implied[at]) {
                findings.push(compare(position, stored, implied));
            }
        }
        Ok(findings)
    }

    /// The value of each position by its best move, where all its successors are known.
    fn implied(&self, tables: &Probes, positions: &[Position]) -> Result<Vec<Option<Value>>> {
        let referee = &self.referee;
        let mut successors = Vec::new();
        let mut ends = vec![0];
        for position in positions {
            referee.successors(position, &mut successors);
            ends.push(successors.len());
        }
        let mut after = tables.values(&successors)?;
        let by_best_move = |(position, ends): (&Position, &[usize])| {
            let subspace = Subspace::of(position);
            let after = &mut after[ends[0]..ends[1]];
            for (value, next) in
                after.iter_mut().zip(successors[ends[0]..].iter().map(Subspace::of))
            {
                if beaten(next) {
                    *value = Some(Value::loss(0));
                } else if referee.limited && next != subspace.turned() {
                    *value = value.map(|value| Value::ended(value.outcome()));
                }
            }
            let value = best_of(after, referee.stuck(subspace))?;
            let is_late = |wait| usize::from(wait) > referee.limit(subspace);
            Some(if referee.limited && value.plies().is_some_and(is_late) {
                Value::DRAW
            } else {
                value
            })
        };
        Ok(positions.iter().zip(ends.windows(2)).map(by_best_move).collect())
    }

    /// A wrong entry makes its predecessors look wrong too. This follows the moves from one such
    /// position to an entry that has no such excuse.
    pub(super) fn trace(&self, headers: &Headers, mut wrong: Mismatch) -> Result<Mismatch> {
        let tables = headers.probes()?;
        let mut seen = HashSet::from([wrong.position]);
        let unfinished = |position: &Position| {
            let mut successors = Vec::new();
            self.referee.successors(position, &mut successors);
            successors.into_iter().filter(|successor| !beaten(Subspace::of(successor)))
        };
        let derived = |position: &Position| {
            let table = headers.header(Subspace::of(position));
            table.is_some_and(|table| !table.stored(table.detail()))
        };
        loop {
            let near = unfinished(&wrong.position);
            let far = near.clone().filter(derived).flat_map(|position| unfinished(&position));
            let causes = self.judge(&tables, &near.chain(far).collect::<Vec<_>>())?;
            match causes.into_iter().flatten().find(|cause| seen.insert(cause.position)) {
                Some(cause) if seen.len() < BATCH => wrong = cause,
                _ => return Ok(wrong),
            }
        }
    }
}

fn compare(position: &Position, stored: Value, implied: Value) -> Option<Mismatch> {
    let distances = stored.plies().zip(implied.plies());
    let agree = stored.outcome() == implied.outcome() && distances.is_none_or(|(a, b)| a == b);
    (!agree).then_some(Mismatch { position: *position, stored, implied })
}

/// The value of a position whose moves lead to these values, if they are all known.
fn best_of(after: &[Option<Value>], stuck: Outcome) -> Option<Value> {
    let after: Vec<Value> = after.iter().copied().collect::<Option<_>>()?;
    let with = |outcome| after.iter().filter(move |v| v.outcome() == outcome).map(|v| v.plies());
    let value = |outcome, distance: fn(u16) -> Value, best: fn(u16, u16) -> u16| {
        let plies = with(outcome).reduce(|a, b| Some(best(a?, b?)))?;
        Some(plies.map_or(Value::from(-outcome), |plies| distance(plies.saturating_add(1))))
    };
    value(Outcome::Loss, Value::win, u16::min)
        .or(with(Outcome::Draw).next().map(|_| Value::DRAW))
        .or(value(Outcome::Win, Value::loss, u16::max))
        .or(Some(Value::ended(stuck)))
}
