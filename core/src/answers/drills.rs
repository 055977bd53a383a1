//! Positions to practise on.

use serde::Serialize;

use super::Valuation;
use crate::study::{self, Goal};
use crate::{Error, Result, Subspace, Tables};

/// The drills that the tables offer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Drills {
    /// Those of the moving phase that have tables.
    pub subspaces: Vec<DrillSet>,
}

/// The drills of one subspace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DrillSet {
    /// The subspace.
    pub subspace: Subspace,
    /// The mover's men.
    pub mover: u8,
    /// The other side's.
    pub other: u8,
    /// Arrangements won.
    pub wins: u64,
    /// Arrangements drawn.
    pub draws: u64,
    /// The distances at which there are wins.
    pub distances: Vec<usize>,
    /// Whether it has a draw that only one move holds.
    pub holds: bool,
}

impl Drills {
    /// What these tables offer.
    pub fn new(tables: &Tables) -> Result<Self> {
        let mut subspaces = Vec::new();
        for subspace in Subspace::all(tables.game()).into_iter().filter(|s| s.in_hand() == 0) {
            let Some(stats) = tables.stats(subspace)? else { continue };
            let counts = tables.histogram(subspace)?.unwrap_or_default();
            let exists = |goal| Ok::<_, Error>(study::drill(tables, subspace, goal, 0)?.is_some());
            // Only a win that is longer than the move limit can be lost to it.
            let limit =
                tables.game().rules().move_limits().map_or(usize::MAX, |[_, least]| least.into());
            let mut distances = Vec::new();
            for plies in (1..counts.len()).step_by(2).filter(|&plies| counts[plies] > 0) {
                if plies <= limit || exists(Goal::WinIn(plies as u16))? {
                    distances.push(plies);
                }
            }
            subspaces.push(DrillSet {
                subspace,
                mover: subspace.mover,
                other: subspace.other,
                wins: stats.wins,
                draws: stats.draws,
                distances,
                holds: stats.draws > 0 && exists(Goal::Hold)?,
            });
        }
        Ok(Self { subspaces })
    }
}

/// A position to practise on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Drill {
    /// The position.
    pub position: String,
    /// For the side to move.
    #[serde(flatten)]
    pub value: Valuation,
}

impl Drill {
    /// The position that [`study::drill`] chooses, or [`Error::Missing`] if it finds none.
    pub fn new(tables: &Tables, subspace: Subspace, goal: Goal, seed: u64) -> Result<Self> {
        let none = || Error::Missing(format!("no such position was found in {subspace}"));
        let position = study::drill(tables, subspace, goal, seed)?.ok_or_else(none)?;
        Ok(Self {
            position: tables.game().format_position(&position),
            value: Valuation(tables.value(&position)?),
        })
    }
}
