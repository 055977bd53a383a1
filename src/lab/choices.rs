//! The outcomes of all moves of many positions, probed together.

use morris_tb_core::internal::unsolved;

use crate::game::{Move, Outcome, Position};
use crate::probe::{Detail, Verdict};
use crate::{Job, Result, Tables};
use morris_tb_core::internal::Resolver;

/// Positions in one batch of probes, which bounds its memory.
pub(super) const BATCH: usize = 1 << 17;

/// A position with the outcome of each legal move, for the side that makes it.
pub(super) struct Choices {
    pub position: Position,
    pub outcome: Outcome,
    pub moves: Vec<(Move, Outcome)>,
}

impl Choices {
    /// `None` for a position with a move whose outcome is unknown.
    pub fn probe(tables: &Tables, positions: &[Position]) -> Result<Vec<Option<Self>>> {
        Self::probe_until(tables, positions, &Job::new())
    }

    /// The same, unless the job is stopped.
    pub fn probe_until(
        tables: &Tables,
        positions: &[Position],
        job: &Job,
    ) -> Result<Vec<Option<Self>>> {
        let game = tables.game();
        let moves: Vec<Vec<Move>> = positions.iter().map(|p| game.moves(p)).collect();
        let asked: Vec<(Position, Move)> = (positions.iter().zip(&moves))
            .flat_map(|(&position, moves)| moves.iter().map(move |&mv| (position, mv)))
            .collect();
        let mut outcomes = Vec::with_capacity(asked.len());
        for batch in asked.chunks(BATCH) {
            let verdicts =
                Resolver::new(tables).with_job(job).move_verdicts(batch, Detail::Outcomes)?;
            outcomes.extend(verdicts.into_iter().map(Verdict::outcome));
        }
        let mut rest = outcomes.as_slice();
        let join = |(&position, moves): (&Position, Vec<Move>)| {
            let own = rest.split_off(..moves.len())?;
            let moves: Vec<(Move, Outcome)> = moves
                .into_iter()
                .zip(own)
                .map(|(mv, o)| Some((mv, (*o)?)))
                .collect::<Option<_>>()?;
            let best = moves.iter().map(|&(_, outcome)| outcome).max();
            Some(Self { position, outcome: best.or_else(|| game.final_outcome(&position))?, moves })
        };
        Ok(positions.iter().zip(moves).map(join).collect())
    }

    /// The same, where a missing table is an error.
    pub fn require(tables: &Tables, positions: &[Position]) -> Result<Vec<Self>> {
        let probed = Self::probe(tables, positions)?.into_iter().zip(positions);
        probed
            .map(|(choices, position)| choices.ok_or_else(|| unsolved(tables, position)))
            .collect()
    }

    /// The moves that keep the outcome.
    pub fn keeping(&self) -> impl Iterator<Item = Move> + '_ {
        self.moves.iter().filter(|&&(_, outcome)| outcome == self.outcome).map(|&(mv, _)| mv)
    }

    /// How many moves give up the outcome.
    pub fn mistakes(&self) -> usize {
        self.moves.len() - self.keeping().count()
    }
}
