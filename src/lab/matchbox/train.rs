//! Self-play, and the punishment of the loser.

use morris_tb_core::internal::random::generator;
use morris_tb_core::internal::unsolved;

use super::{DrawnBead, Matchbox};
use crate::game::{Outcome, PointSet, Position, Side};
use crate::lab::{Tally, chance};
use crate::{Error, Job, Result, Tables};

/// About 2 GB of boxes.
const MOST_BOXES: usize = 100_000_000;
/// The games between two looks at the job. One game is too short to be worth a report.
const BATCH: u64 = 10_000;

/// What counts as winning. An opening ends when the last man is placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Goal {
    /// Winning the whole game.
    Game,
    /// Ending the opening with more men.
    OpeningMen,
    /// Ending the opening in a position that the tables call won.
    OpeningValue,
}

impl Matchbox {
    /// Plays `games` against itself, and counts the results for White.
    ///
    /// The loser forfeits the last bead it drew. If that empties a box, it forfeits the bead before
    /// too, and a side that meets an empty box resigns. So only beads that lose by force go.
    /// A game is drawn by the `no-progress` rule, taken as 100 plies where it is off.
    ///
    /// Only [`Goal::OpeningValue`] reads the tables. Training in several calls with one seed gives
    /// the same learner as one long call.
    ///
    /// It advances the job by its games, but begins no stage, so that several calls can share one.
    pub fn train(&mut self, tables: &Tables, games: u64, seed: u64, job: &Job) -> Result<Tally> {
        let mut tally = Tally::default();
        while tally.total() < games {
            job.go_on()?;
            let batch = BATCH.min(games - tally.total());
            tally += self.train_batch(tables, batch, seed)?;
            job.advance(batch);
        }
        Ok(tally)
    }

    fn train_batch(&mut self, tables: &Tables, games: u64, seed: u64) -> Result<Tally> {
        let mut tally = Tally::default();
        let mut draws = [Vec::new(), Vec::new()];
        for _ in 0..games {
            if self.removed.len() >= MOST_BOXES {
                return Err(Error::TooLarge(format!(
                    "a matchbox holds {MOST_BOXES} boxes at most"
                )));
            }
            let (side, outcome) = self.play_out(tables, seed, &mut draws)?;
            let for_white = if side == Side::White { outcome } else { -outcome };
            match for_white {
                Outcome::Win => self.punish(&draws[Side::Black.index()]),
                Outcome::Loss => self.punish(&draws[Side::White.index()]),
                Outcome::Draw => {}
            }
            tally.add(for_white);
            self.games = self.games.saturating_add(1);
        }
        Ok(tally)
    }

    /// Plays a game, noting each side's draws. Gives the last side to move, and its result.
    fn play_out(
        &self,
        tables: &Tables,
        seed: u64,
        draws: &mut [Vec<DrawnBead>; 2],
    ) -> Result<(Side, Outcome)> {
        let mut rng = generator(seed, self.games);
        let mut position = self.game.start();
        let mut quiet = 0;
        for own in draws.iter_mut() {
            own.clear();
        }
        loop {
            let side = position.side();
            if self.goal != Goal::Game && position.mover_hand() + position.other_hand() == 0 {
                return Ok((side, self.judge_opening(tables, &position)?));
            }
            if quiet >= chance::patience(&self.game, &position) {
                return Ok((side, self.game.final_outcome(&position).unwrap_or(Outcome::Draw)));
            }
            let drawn = self.turn(&position, |men, counts, legal| {
                let (point, draw) = self.draw(men, counts, legal, &mut rng)?;
                draws[side.index()].push(draw);
                Some(point)
            });
            let Some(mv) = drawn else {
                return Ok((side, self.game.final_outcome(&position).unwrap_or(Outcome::Loss)));
            };
            quiet = if mv.is_progress() { 0 } else { quiet + 1 };
            position = position.play(mv);
        }
    }

    fn judge_opening(&self, tables: &Tables, position: &Position) -> Result<Outcome> {
        if self.goal == Goal::OpeningValue {
            return tables.outcome(position)?.ok_or_else(|| unsolved(tables, position));
        }
        Ok(match position.mover_total().cmp(&position.other_total()) {
            std::cmp::Ordering::Less => Outcome::Loss,
            std::cmp::Ordering::Equal => Outcome::Draw,
            std::cmp::Ordering::Greater => Outcome::Win,
        })
    }

    fn punish(&mut self, draws: &[DrawnBead]) {
        for draw in draws.iter().rev() {
            let twins: PointSet =
                self.classes.keeping(draw.label.men).map(|s| s.point(draw.bead)).collect();
            let removed = self.removed.entry(draw.label).or_default();
            *removed |= twins;
            if !removed.contains(draw.beads) {
                break;
            }
        }
    }
}
