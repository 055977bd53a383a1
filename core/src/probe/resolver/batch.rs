//! Verdicts on many positions or moves at once, which read the files in order.

use super::{Floors, Resolver};
use crate::game::{GameState, Move, Position, Value};
use crate::probe::{Detail, Verdict};
use crate::{Result, parallel};

/// The probes of a search for one of a batch's positions.
const BATCH_STEPS: usize = 10_000;

impl Resolver<'_> {
    /// What is known of each position, given its clock. Without `Detail::Distances` a verdict may
    /// lack its distances, and `unlimited` altogether.
    pub fn verdicts(&self, asked: &[(Position, usize)], most: Detail) -> Result<Vec<Verdict>> {
        let mut verdicts = self.read_all(asked, most)?;
        let mut doubted = Vec::new();
        for (number, (verdict, (position, clock))) in verdicts.iter_mut().zip(asked).enumerate() {
            verdict.value = self.settle(position, *clock, *verdict, Floors::NONE);
            if verdict.doubted().is_some() {
                doubted.push(number);
            }
        }
        let game = self.tables.game().with_rules(self.rules)?;
        let brief = self.clone().with_steps(BATCH_STEPS);
        let searched = parallel::map(&doubted, |&number| {
            self.go_on()?;
            let (position, clock) = asked[number];
            brief.resolve(&GameState::new(&game, position, clock), verdicts[number])
        })?;
        for (number, verdict) in doubted.into_iter().zip(searched) {
            verdicts[number] = verdict;
        }
        Ok(verdicts)
    }

    /// What is known of each legal move, made with the clock at 0.
    pub fn move_verdicts(&self, asked: &[(Position, Move)], most: Detail) -> Result<Vec<Verdict>> {
        let after = |&(position, mv): &(Position, Move)| {
            (position.play(mv), usize::from(!mv.is_progress()))
        };
        let mut verdicts = self.verdicts(&Vec::from_iter(asked.iter().map(after)), most)?;
        let game = self.tables.game().with_rules(self.rules)?;
        for (verdict, &(position, mv)) in verdicts.iter_mut().zip(asked) {
            *verdict = verdict.before(mv);
            // Under this rule the position that is left is barred at once.
            if self.rules.repetition == 2 && !mv.is_progress() && verdict.value != Some(Value::DRAW)
            {
                *verdict = self.move_verdict(&GameState::new(&game, position, 0), mv)?;
            }
        }
        Ok(verdicts)
    }

    fn read_all(&self, asked: &[(Position, usize)], most: Detail) -> Result<Vec<Verdict>> {
        let mut verdicts = vec![Verdict::default(); asked.len()];
        let job = self.job.cloned().unwrap_or_default();
        let mut needed = most;
        if let Some(limited) = &self.limited {
            for (verdict, value) in verdicts.iter_mut().zip(limited.values(asked, &job)?) {
                verdict.limited = value;
            }
            // Where the limit tables are lacking, only a distance can settle an outcome.
            needed = Detail::Distances;
        }
        let is_needed = |verdict: &Verdict| most == Detail::Distances || verdict.limited.is_none();
        let unread = asked.iter().zip(&verdicts).filter(|(_, verdict)| is_needed(verdict));
        let positions = Vec::from_iter(unread.map(|((position, _), _)| *position));
        let values = self.tables.read_all(&positions, needed, &job)?;
        for (verdict, value) in verdicts.iter_mut().filter(|verdict| is_needed(verdict)).zip(values)
        {
            verdict.unlimited = value;
        }
        Ok(verdicts)
    }
}
