//! Counts of positions and of moves.

use morris_tb_core::study::{Filter, Finder};
use rayon::prelude::*;
use serde::Serialize;

use crate::lab::Tally;
use crate::notation::Transcript;
use crate::probe::Detail;
use crate::{Job, Outcome, Result, Subspace, Tables};

/// The counts of every built subspace.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// The moving phase by men, and then the placing phase by men in hand.
    pub subspaces: Vec<SubspaceCounts>,
}

/// The values in one subspace, for the side to move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SubspaceCounts {
    /// The subspace.
    pub subspace: Subspace,
    /// Its arrangements of men.
    pub raw: u64,
    /// Its positions up to symmetry.
    pub entries: u64,
    /// The arrangements that are won.
    pub wins: u64,
    /// Those that are lost.
    pub losses: u64,
    /// Those that are drawn.
    pub draws: u64,
    /// Whether its table has distances.
    pub distances: bool,
    /// In plies.
    pub longest_win: Option<u16>,
    /// In plies.
    pub longest_loss: Option<u16>,
    /// The same under the move limit with the clock at 0, if limit tables give it.
    pub limited: Option<LimitedCounts>,
    /// The symmetry classes that are won, drawn and lost, after [`Statistics::count_classes`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classes: Option<Tally>,
}

/// The values in one subspace under a move limit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LimitedCounts {
    /// The arrangements that are still won.
    pub wins: u64,
    /// Those that are still lost.
    pub losses: u64,
    /// The most plies to a placement, capture or end among them.
    pub longest_wait: Option<u16>,
}

impl Statistics {
    /// Reads the tables' headers.
    pub fn new(tables: &Tables) -> Result<Self> {
        let mut all = Subspace::all(tables.game());
        // The sort is stable, so the placing phase keeps its order.
        all.sort_by_key(|s| {
            let is_placing = s.in_hand() > 0;
            let by_men =
                if is_placing { None } else { Some((s.total(), s.mover.min(s.other), s.other)) };
            (is_placing, by_men)
        });
        let limited = tables.limited(tables.game().rules());
        let mut subspaces = Vec::new();
        for subspace in all {
            let Some(stats) = tables.stats(subspace)? else { continue };
            let under_limit = match &limited {
                Some(limited) => limited.stats(subspace)?,
                None => None,
            };
            subspaces.push(SubspaceCounts {
                subspace,
                raw: subspace.arrangements(tables.game()),
                entries: tables.index().len(subspace),
                wins: stats.wins,
                losses: stats.losses,
                draws: stats.draws,
                distances: tables.detail(subspace)? == Some(Detail::Distances),
                longest_win: stats.longest_win,
                longest_loss: stats.longest_loss,
                classes: None,
                limited: under_limit.map(|stats| LimitedCounts {
                    wins: stats.wins,
                    losses: stats.losses,
                    longest_wait: stats.longest_win.max(stats.longest_loss),
                }),
            });
        }
        Ok(Self { subspaces })
    }

    /// Scans the tables for their `classes`. It reads each entry thrice.
    pub fn count_classes(&mut self, tables: &Tables, job: &Job) -> Result<()> {
        job.begin(self.subspaces.iter().map(|row| 3 * row.entries).sum(), "positions");
        for row in &mut self.subspaces {
            let count = |outcome| {
                let mut filter = Filter::new(row.subspace);
                filter.outcome = Some(outcome);
                let count = Finder::new(tables, filter)?.with_job(&job.part()).count();
                job.advance(row.entries);
                count
            };
            row.classes = Some(Tally {
                wins: count(Outcome::Win)?,
                draws: count(Outcome::Draw)?,
                losses: count(Outcome::Loss)?,
            });
        }
        Ok(())
    }
}

/// The number of move sequences of one length.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Perft {
    /// The plies in each.
    pub depth: u8,
    /// The sequences.
    pub count: u64,
}

impl Perft {
    /// Counts from where a transcript stops.
    pub fn new(transcript: &Transcript, depth: u8) -> Self {
        let game = transcript.history().game();
        let position = transcript.history().position();
        let count = depth.checked_sub(1).map_or(1, |rest| {
            transcript
                .choices()
                .into_par_iter()
                .map(|mv| game.perft(&position.play(mv), rest))
                .sum()
        });
        Self { depth, count }
    }
}
