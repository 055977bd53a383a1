//! The terms of the evaluation.

use std::array::from_fn;

use super::weights::Term;
use super::{STAGES, TERMS, Weights};
use crate::engine::search::scale;
use crate::game::{Game, MAX_POINTS, PointSet, Position};

/// Weights are whole numbers of 1/16 of a hundredth of a man.
const FRACTION: i32 = 16;
/// A side with less freedom than this is cramped.
const AT_EASE: i32 = 5;

/// The terms whose weights multiply their counts as they are.
const PLAIN: [Term; 5] = [Term::Freedom, Term::Mills, Term::Pairs, Term::Room, Term::Hand];
/// The terms that a side either has or has not.
const FLAGS: [Term; 4] = [Term::Threat, Term::Fork, Term::Unstoppable, Term::Swing];

/// A number for each [`Term`].
type Counts = [i32; TERMS.len()];

/// The evaluation of a position, and what it saw on the way.
#[derive(Clone, Copy)]
pub struct Assessment {
    /// For the mover, in hundredths of a man.
    pub score: i32,
    /// Where the mover can close a mill.
    pub chances: PointSet,
    /// Where the other side could.
    pub threats: PointSet,
    /// The mover has too few men, or no step but a banned one, so the game may be over.
    pub doubtful: bool,
}

/// One side's men, and what they can do.
#[derive(Clone, Copy, Default)]
struct Army {
    hand: i32,
    total: usize,
    /// It places or flies, and so reaches any empty point.
    airborne: bool,
    /// Empty neighbours, summed over the men.
    freedom: i32,
    /// The men of its mills, each once for each mill.
    milled: i32,
    /// The empty points next to a man.
    room: PointSet,
    /// The empty points that make a mill with two men.
    pairs: PointSet,
    /// Those where it can close that mill.
    closes: PointSet,
    /// A man of a mill stands next to one of those.
    swings: bool,
}

impl Army {
    /// The counts of the [`PLAIN`] terms, less the enemy's.
    #[inline(always)]
    fn plain(&self, enemy: &Self) -> [i32; PLAIN.len()] {
        let lead = |ours: PointSet, theirs: PointSet| ours.len() as i32 - theirs.len() as i32;
        [
            self.freedom - enemy.freedom,
            (self.milled - enemy.milled) / 3,
            lead(self.pairs, enemy.pairs),
            lead(self.room, enemy.room),
            self.hand - enemy.hand,
        ]
    }

    /// A bit for each of the [`FLAGS`], and above them the freedom that it lacks.
    ///
    /// An army that can close two mills and has three steps to make gives `0b10_0011`: a threat, a
    /// fork, and two steps short of ease.
    #[inline(always)]
    fn plight(&self, enemy: &Self) -> usize {
        let unstoppable = !enemy.airborne & !(self.closes - enemy.room).is_empty();
        let grounded = !self.airborne | (self.hand == 1);
        let lacks = if grounded { (AT_EASE - self.freedom).max(0) as usize } else { 0 };
        let threat_and_fork = [0b00, 0b01, 0b11][self.closes.len().min(2)];
        threat_and_fork
            | usize::from(unstoppable) << 2
            | usize::from(self.swings) << 3
            | lacks << FLAGS.len()
    }
}

/// One side's counts of the terms that follow from its number of men and its plight.
fn counts(game: &Game, total: usize, plight: usize) -> Counts {
    let total = total as i32;
    let mut counts = Counts::default();
    counts[Term::Material as usize] = total;
    counts[Term::Three as usize] = (total == 3).into();
    // Against a flying defence few men are enough, so the first six count for less.
    counts[Term::Reserve as usize] = if game.rules().flying { (total - 6).max(0) } else { total };
    for (bit, term) in FLAGS.into_iter().enumerate() {
        counts[term as usize] = (plight >> bit & 1) as i32;
    }
    counts[Term::Cramp as usize] = (plight as i32 >> FLAGS.len()).pow(2);
    counts
}

/// A stage's weights, with the sums that are quicker to look up than to work out.
#[derive(Clone, Debug)]
struct StageWeights {
    weights: Counts,
    by_total: [i32; MAX_POINTS],
    by_plight: [i32; 128],
}

#[derive(Clone, Debug)]
pub struct Evaluator {
    game: Game,
    stages: [StageWeights; STAGES.len()],
}

impl Evaluator {
    pub fn new(game: &Game, weights: &Weights) -> Self {
        let stages = weights.stages.map(|weights| {
            let weights = weights.map(|men| (men * 100.0 * f64::from(FRACTION)).round() as i32);
            let sum = |counts: Counts| counts.iter().zip(weights).map(|(n, w)| n * w).sum();
            let by_total = from_fn(|total| sum(counts(game, total, 0)));
            StageWeights {
                weights,
                by_total,
                by_plight: from_fn(|plight| sum(counts(game, 0, plight))),
            }
        });
        Self { game: game.clone(), stages }
    }

    #[inline(always)]
    pub fn assess(&self, position: &Position) -> Assessment {
        let (stage, mover, other) = self.armies(position);
        let StageWeights { weights, by_total, by_plight } = &self.stages[stage];
        let mut sum = weights[Term::Tempo as usize] + by_total[mover.total % MAX_POINTS]
            - by_total[other.total % MAX_POINTS]
            + by_plight[mover.plight(&other) % 128]
            - by_plight[other.plight(&mover) % 128];
        for (count, term) in mover.plain(&other).into_iter().zip(PLAIN) {
            sum += count * weights[term as usize];
        }
        Assessment {
            score: (sum / FRACTION).clamp(-scale::ESTIMATE, scale::ESTIMATE),
            chances: mover.closes,
            threats: other.closes,
            doubtful: (mover.freedom <= position.mover_ban().is_some().into())
                | self.game.rules().too_few(mover.total),
        }
    }

    /// The stage, and the counts that its weights multiply.
    pub fn terms(&self, position: &Position) -> (usize, Counts) {
        let (stage, mover, other) = self.armies(position);
        let ours = counts(&self.game, mover.total, mover.plight(&other));
        let theirs = counts(&self.game, other.total, other.plight(&mover));
        let mut terms: Counts = from_fn(|term| ours[term] - theirs[term]);
        for (count, term) in mover.plain(&other).into_iter().zip(PLAIN) {
            terms[term as usize] = count;
        }
        terms[Term::Tempo as usize] = 1;
        (stage, terms)
    }

    #[inline(always)]
    fn armies(&self, position: &Position) -> (usize, Army, Army) {
        let empty = self.game.empty(position);
        let mover = self.army(position.mover(), position.mover_hand(), empty);
        let other = self.army(position.other(), position.other_hand(), empty);
        let moving = mover.hand | other.hand == 0;
        let flying = moving & (mover.airborne | other.airborne);
        (usize::from(moving) + usize::from(flying), mover, other)
    }

    #[inline(always)]
    fn army(&self, men: PointSet, hand: u8, empty: PointSet) -> Army {
        let board = self.game.board();
        let total = men.len() + usize::from(hand);
        let airborne = (hand > 0) | self.game.rules().flies(total, 0);
        let start = Army { hand: hand.into(), total, airborne, ..Army::default() };
        let mut army = board.lookup().fold(
            men,
            start,
            #[inline(always)]
            |army, answers| {
                let steps = answers.neighbour.within(empty);
                let pairs = answers.pairs();
                Army {
                    freedom: army.freedom + steps.count(),
                    milled: army.milled + pairs.within(men).count(),
                    room: army.room | steps.any(),
                    pairs: army.pairs | pairs.any(),
                    closes: army.closes | pairs.and(answers.outsider).any(),
                    ..army
                }
            },
        );
        let milled = army.pairs & men;
        army.pairs &= empty;
        army.closes = if airborne { army.pairs } else { army.closes & empty };
        if !airborne & !milled.is_empty() & !army.closes.is_empty() {
            army.swings = !(board.lookup().near(milled) & army.closes).is_empty();
        }
        army
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_is_the_weighted_sum_of_the_terms_that_are_fitted() {
        let game = Game::standard();
        let evaluator = Evaluator::new(&game, &Weights::default());
        let mut position = game.start();
        for ply in 0..150 {
            let (stage, terms) = evaluator.terms(&position);
            let sum: i32 =
                terms.iter().zip(evaluator.stages[stage].weights).map(|(n, w)| n * w).sum();
            assert_eq!(evaluator.assess(&position).score, sum / FRACTION);
            let moves = game.moves(&position);
            position = moves
                .get(ply * 7 % moves.len().max(1))
                .map_or(game.start(), |&mv| position.play(mv));
        }
    }
}
