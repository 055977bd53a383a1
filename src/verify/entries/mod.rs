//! The check of every entry against its successors.

mod bans;
mod batch;
mod cache;
mod cell;
mod checker;
mod columns;
mod grouping;
mod lanes;
mod reader;
mod sheet;
mod spread;
mod stored;

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use morris_tb_core::answers::Valuation;
use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::{Detail, Table};

use super::headers::Headers;
use super::{Manifest, Verified, Verifier, WrongValue};
use crate::game::{Subspace, Value};
use crate::memory::available_memory;
use crate::store::Check;
use crate::store::receipts::Receipts;
use crate::words::size;
use crate::{Error, Job, Result};
use bans::BanTables;
use cache::{Key, SheetCache};
use cell::Cell;
use checker::{Checker, key};
use columns::Columns;
use sheet::Sheet;

/// The most memory for the lists of what each move does to the columns.
const MOVE_LIST_BYTES: u64 = 512 << 20;

impl Verifier {
    /// Checks that every entry's value follows from those of its successors, and that every
    /// file's checksums and counts are right. A damaged file is an error.
    ///
    /// If the job is stopped, a later run by the same user goes on from the tables that passed. Its
    /// progress is in entries.
    pub fn run(&self, job: &Job) -> Result<Verified> {
        job.begin(self.entries(), "entries");
        self.check_entries(job)
    }

    /// The work of [`Verifier::run`], within a stage of the job that has begun.
    pub(super) fn check_entries(&self, job: &Job) -> Result<Verified> {
        let started = Instant::now();
        let headers = Headers::new(self)?;
        let index = &self.index;
        let mut symmetries = index.group.twists().map(|twist| index.group.symmetry(twist));
        assert!(symmetries.all(|s| self.referee.is_symmetry(s)), "the index keeps the rules");
        let verified = match headers.longest() + self.plies_that_bans_add() {
            plies if plies <= u8::LONGEST => self.check::<u8>(&headers, job),
            plies if plies <= u16::LONGEST => self.check::<u16>(&headers, job),
            plies => Err(Error::TooLarge(format!("a table claims a distance of {plies} plies"))),
        }?;
        Ok(Verified { seconds: started.elapsed().as_secs_f64(), ..verified })
    }

    /// A position with a ban may be further from the end than any stored one, by a turn for each
    /// ban in a row. Each of those costs a man.
    fn plies_that_bans_add(&self) -> usize {
        let swinging = self.subspaces.iter().filter(|&&subspace| self.referee.may_swing(subspace));
        2 * swinging.map(|subspace| subspace.total()).max().unwrap_or(0)
    }

    fn check<C: Cell>(&self, headers: &Headers, job: &Job) -> Result<Verified> {
        let Self { index, referee, .. } = self;
        let receipts = Receipts::open("verify", self.folder());
        let mut order = self.subspaces.clone();
        order.sort_by_key(|&subspace| place_in_order(subspace));
        let due = |&subspace: &Subspace| {
            let passed = self.resume && receipts.has(subspace, headers.fingerprint(subspace));
            if passed { None } else { headers.checkable(subspace) }
        };
        let due: Vec<Option<Detail>> = order.iter().map(due).collect();
        let needs = order.iter().zip(&due).map(|(&subspace, detail)| {
            detail.map_or_else(Vec::new, |detail| self.needs(subspace, detail))
        });
        let checks =
            order.iter().zip(&due).filter_map(|(&subspace, &detail)| Some((subspace, detail?)));
        let bans = BanTables::new(index, referee, checks);
        let budget = self.budget::<C>(order.iter().copied().zip(needs.clone()), bans.most_bytes)?;
        let cache = SheetCache::new(needs, budget);
        let columns = Columns::new(index, MOVE_LIST_BYTES);
        let cpu = Cpu::detect()?;
        let mut checker = Checker::<C> { index, referee, headers, columns, cache, bans, cpu, job };
        let mut passed = HashMap::new();
        let mut report = Verified {
            tables: 0,
            entries: 0,
            resumed: 0,
            outcomes_only: 0,
            unchecked: Vec::new(),
            lost: self.lost(&self.manifests()?),
            wrong: None,
            start: Valuation(None),
            proved: false,
            seconds: 0.0,
            hashes: Manifest::new(index),
        };
        for (turn, (&subspace, due)) in order.iter().zip(&due).enumerate() {
            job.go_on()?;
            job.working_on(subspace);
            let Some(detail) = headers.checkable(subspace) else {
                report.unchecked.push(subspace);
                continue;
            };
            let table = headers.read(subspace)?;
            for (file, held) in table.files().zip(Detail::Distances.files()) {
                // The others are hashed while their entries are compared.
                if due.is_none() || held > detail || !table.stored(held) {
                    file.check()?;
                }
                if held > detail {
                    report.unchecked.push(subspace);
                } else {
                    report.hashes.insert(subspace, held, file.hash());
                }
            }
            if due.is_some() {
                checker.cache.turn = turn;
                let mut wrong = checker.check(subspace, detail)?;
                let is_stored = |table: &Table| {
                    table.stored(if referee.limited { Detail::Outcomes } else { detail })
                };
                if wrong.is_none() && !headers.header(subspace).is_some_and(is_stored) {
                    wrong = self.sample_derived(&headers.probes()?, subspace)?;
                }
                if let Some(wrong) = wrong {
                    report.wrong = Some(WrongValue::new(index.game(), self.trace(headers, wrong)?));
                    report.hashes = Manifest::new(index);
                    return Ok(report);
                }
                receipts.add(subspace, headers.fingerprint(subspace));
            }
            passed.insert(subspace, detail);
            report.tables += 1;
            report.entries += index.len(subspace);
            report.resumed += usize::from(due.is_none());
            report.outcomes_only += usize::from(detail == Detail::Outcomes);
            job.advance(index.len(subspace));
        }
        receipts.remove(&order);
        let start = Subspace::of(&index.game().start());
        if let Some(detail) = self.weakest(start, &passed) {
            let value = headers.probes()?.values(&[index.game().start()])?[0];
            // Limit tables hold a wait, which is not the distance to the end.
            let has_distance = detail == Detail::Distances && !referee.limited;
            let outcome = value.map(|value| value.outcome().into());
            report.start = Valuation(if has_distance { value } else { outcome });
            report.proved = detail == Detail::Distances || value == Some(Value::DRAW);
        }
        self.excuse_guides(&mut report.unchecked)?;
        Ok(report)
    }

    /// The sheets that a table's check reads.
    fn needs(&self, subspace: Subspace, detail: Detail) -> Vec<Key> {
        self.referee
            .ways(subspace)
            .iter()
            .filter_map(|way| key(&self.referee, way, detail))
            .collect()
    }

    /// The memory for sheets, unless there is too little for some table and those that it reads.
    /// The positions with a ban take `ban_bytes` beside them.
    fn budget<C: Cell>(
        &self,
        checks: impl Iterator<Item = (Subspace, Vec<Key>)>,
        ban_bytes: u64,
    ) -> Result<u64> {
        let mut known = HashMap::new();
        let mut bytes = |Subspace { mover, other, .. }| -> u64 {
            let board = Subspace::new(mover, other, 0, 0);
            *known.entry(board).or_insert_with(|| Sheet::<C>::new(&self.index, board).bytes())
        };
        let mut needed = 0;
        for (own, needs) in checks {
            if !needs.is_empty() {
                let read: u64 = needs.iter().map(|key| bytes(key.subspace)).sum();
                needed = needed.max(bytes(own) + read + ban_bytes);
            }
        }

        let available = available_memory();
        let limit = self.memory.map_or(available, |limit| limit.min(available));
        if needed > limit {
            let needed = size(needed);
            let limit = size(limit);
            let message = format!("not enough memory: the check needs {needed}, but has {limit}");
            return Err(Error::TooLarge(message));
        }
        // A sheet goes after its last use, so no more is taken than helps.
        let wanted = self.memory.unwrap_or(needed.max(available / 2));
        let safe = (available / 8 * 7).saturating_sub(MOVE_LIST_BYTES);
        Ok(wanted.min(safe).saturating_sub(ban_bytes))
    }

    /// The least detail at which a table, or any that play can reach from it, has passed.
    fn weakest(&self, first: Subspace, passed: &HashMap<Subspace, Detail>) -> Option<Detail> {
        let mut open = vec![first];
        let mut seen = HashSet::new();
        let mut least = Detail::Distances;
        while let Some(subspace) = open.pop() {
            if seen.insert(subspace) {
                least = least.min(*passed.get(&subspace)?);
                open.extend(self.referee.inputs(subspace));
            }
        }
        Some(least)
    }
}

/// Any order is sound. This one goes up through the placing layers of one pair of totals at a time,
/// the fewest men first, so that each table's successors have lately been checked.
fn place_in_order(subspace: Subspace) -> impl Ord {
    let mover = subspace.mover_total();
    let other = subspace.turned().mover_total();
    let hands = subspace.in_hand();
    let one_side = if hands > 0 && hands.is_multiple_of(2) { mover } else { other };
    (mover + other, one_side, hands)
}
