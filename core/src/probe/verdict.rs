//! What a position or a move is worth under the rules in force.

use std::cmp::Reverse;

use crate::game::{Move, Outcome, Value};

/// What is known of a position for the side to move, or of a move for the side that makes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The value under the rules in force, which include the move limits and repetition.
    ///
    /// It is `None` where nothing at hand decides it, and has a distance only where that is known to
    /// hold under those rules.
    pub value: Option<Value>,
    /// The value in the ordinary tables, which know no move limit and no repetition.
    pub unlimited: Option<Value>,
    /// The value in the [limit tables](super::LimitTables), whose distance is the wait. Without a
    /// move limit, a pack gives it for ranked moves.
    pub limited: Option<Value>,
}

/// A legal move and what is known of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JudgedMove {
    /// The move.
    pub mv: Move,
    /// For the side that makes it, counting its ply.
    pub verdict: Verdict,
}

/// The outcomes that a verdict leaves open, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prospect {
    Loss,
    LossOrDraw,
    Any,
    Draw,
    DrawOrWin,
    Win,
}

impl Verdict {
    /// The outcome under the rules in force.
    pub fn outcome(self) -> Option<Outcome> {
        self.value.map(Value::outcome)
    }

    /// That outcome, with the wait in place of a distance where the limit tables give it.
    pub fn with_wait(self) -> Option<Value> {
        let outcome = self.outcome()?;
        Some(self.limited.filter(|limited| limited.outcome() == outcome).unwrap_or(outcome.into()))
    }

    /// The plies from a win or a loss to the next placement, capture or end, where they are known.
    pub fn wait(self) -> Option<u16> {
        self.with_wait()?.plies()
    }

    /// The win or loss that the tables have, where it is not known whether a draw rule overturns it.
    pub fn doubted(self) -> Option<Value> {
        if self.value.is_some() {
            return None;
        }
        self.unlimited.or(self.limited.map(|limited| limited.outcome().into()))
    }

    /// The verdict on the move that leads to a position of this verdict.
    #[must_use]
    pub(crate) fn before(self, mv: Move) -> Self {
        // A placement or capture is what the wait is for.
        let limited = |after: Value| {
            if mv.is_progress() { (-after.outcome()).in_plies(1) } else { after.before() }
        };
        Self {
            value: self.value.map(Value::before),
            unlimited: self.unlimited.map(Value::before),
            limited: self.limited.map(limited),
        }
    }

    /// The verdict on a choice among these moves.
    #[doc(hidden)]
    pub fn best_of(moves: &[JudgedMove]) -> Self {
        let verdicts = || moves.iter().map(|judged| judged.verdict);
        Self {
            value: best_value(verdicts().map(|verdict| (verdict.value, verdict.unlimited))),
            unlimited: best_value(verdicts().map(|verdict| (verdict.unlimited, None))),
            limited: best_value(verdicts().map(|verdict| (verdict.limited, None))),
        }
    }

    /// Sorts the best first. Of wins whose distances are unknown, the shortest wait makes progress.
    #[doc(hidden)]
    pub fn standing(self) -> impl Ord {
        let prospect = match (self.outcome(), self.doubted().map(Value::outcome)) {
            (Some(Outcome::Win), _) => Prospect::Win,
            (Some(Outcome::Draw), _) => Prospect::Draw,
            (Some(Outcome::Loss), _) => Prospect::Loss,
            (None, Some(Outcome::Win)) => Prospect::DrawOrWin,
            (None, Some(Outcome::Loss)) => Prospect::LossOrDraw,
            (None, _) => Prospect::Any,
        };
        let has_distance = self.value.and_then(Value::plies).is_some();
        let wait = if has_distance { None } else { self.limited };
        Reverse((prospect, self.value, wait, self.doubted()))
    }
}

/// The best of some moves' values, as far as those that are unknown leave it certain. Each comes
/// with its value in the ordinary tables, which bounds it.
fn best_value(
    mut moves: impl Iterator<Item = (Option<Value>, Option<Value>)> + Clone,
) -> Option<Value> {
    let best = moves.clone().filter_map(|(value, _)| value).max()?;
    moves.try_fold(best, |best, (value, unlimited)| {
        let hope = at_best(value, unlimited);
        if hope.outcome() > best.outcome() {
            None
        } else if hope > best {
            Some(best.outcome().into())
        } else {
            Some(best)
        }
    })
}

/// The most that a move can turn out to be worth. A draw rule makes no win quicker, and a loss at
/// best a draw.
fn at_best(value: Option<Value>, unlimited: Option<Value>) -> Value {
    match (value, unlimited) {
        (Some(value), _) if value != Outcome::Win.into() => value,
        (_, Some(unlimited)) if unlimited.outcome() != Outcome::Win => Value::DRAW,
        (_, unlimited) => Value::win(unlimited.and_then(Value::plies).unwrap_or(1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unknown_move_leaves_in_doubt_only_what_it_could_change() {
        let best =
            |known, unlimited| best_value([(Some(known), None), (None, unlimited)].into_iter());
        assert_eq!(best(Value::win(5), Some(Value::win(9))), Some(Value::win(5)));
        assert_eq!(best(Value::win(9), Some(Value::win(5))), Some(Outcome::Win.into()));
        assert_eq!(best(Value::DRAW, Some(Value::loss(8))), Some(Value::DRAW));
        assert_eq!(best(Value::loss(4), Some(Value::loss(8))), None);
        assert_eq!(best(Value::DRAW, None), None);
    }
}
