//! Fits the weights to the tables' outcomes.
//!
//! The model is ordered logistic regression. With `s` the weighted sum of the terms and `m` the
//! stage's drawing margin, a win has the chance σ(s − m) and a loss σ(−s − m).

use morris_tb_core::engine::eval::{Evaluator, LARGEST, STAGES, TERMS, Weights};

use super::sample;
use crate::parallel;
use crate::{Error, Outcome, Result, Tables};

/// The terms, and then the margin.
const UNKNOWNS: usize = TERMS.len() + 1;
/// Pulls towards zero the weights that the examples leave open.
const RIDGE: f64 = 1.0;
const NEWTON_STEPS: usize = 25;
/// One example in this many is kept out of the fit, to judge it.
const HELD_OUT: usize = 10;
/// A stage with fewer examples keeps the default weights.
const FEWEST: usize = 50;

type Vector = [f64; UNKNOWNS];

/// Fitted weights, and how well they foretell outcomes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The weights, scaled so that a man of a full side is worth 1 on average.
    pub weights: Weights,
    /// The positions used.
    pub positions: usize,
    /// The share of the held-out positions whose outcome the model gets right.
    pub accuracy: f64,
    /// The share of them that have their commonest outcome, which is what guessing would get.
    pub baseline: f64,
}

struct Example {
    stage: usize,
    terms: Vector,
    outcome: Outcome,
}

/// Fits weights to `count` positions of seeded games, in which the mover cannot close a mill.
pub fn fit(tables: &Tables, count: usize, seed: u64) -> Result<Fit> {
    let evaluator = Evaluator::new(tables.game(), &Weights::ZERO);
    let examples = sample::positions(tables, count, seed, |position, outcome| {
        let (stage, counts) = evaluator.terms(position);
        let survey = evaluator.survey(position);
        let terms = std::array::from_fn(|term| counts.get(term).map_or(0.0, |&count| count.into()));
        Ok(survey.chances.is_empty().then_some(Example { stage, terms, outcome }))
    })?;
    let (test, train) = examples.split_at(examples.len() / HELD_OUT);
    let models: Vec<(usize, Vector)> = parallel::map(0..STAGES.len(), |stage| {
        let own: Vec<_> = train.iter().filter(|example| example.stage == stage).collect();
        Ok((if own.len() < FEWEST { 0 } else { own.len() }, regress(&own)))
    })?;
    let fitted: usize = models.iter().map(|(count, _)| count).sum();
    let worth = |model: &Vector| -> f64 {
        let terms = TERMS.iter().zip(model);
        terms.filter(|(name, _)| ["material", "reserve"].contains(name)).map(|term| term.1).sum()
    };
    let man = models.iter().map(|(n, model)| *n as f64 * worth(model)).sum::<f64>() / fitted as f64;
    if fitted == 0 || man <= 0.0 {
        return Err(Error::input("these positions do not show what a man is worth"));
    }
    let mut weights = Weights::default();
    for (stage, (_, model)) in weights.stages.iter_mut().zip(&models).filter(|(_, m)| m.0 > 0) {
        // Adding zero turns -0 into 0.
        let rounded = |weight: f64| (weight / man * 1000.0).round() / 1000.0 + 0.0;
        *stage = std::array::from_fn(|term| rounded(model[term]).clamp(-LARGEST, LARGEST));
    }
    let share = |right: &dyn Fn(&Example) -> bool| {
        test.iter().filter(|example| right(example)).count() as f64 / test.len().max(1) as f64
    };
    let guesses = [Outcome::Loss, Outcome::Draw, Outcome::Win];
    Ok(Fit {
        weights,
        positions: examples.len(),
        accuracy: share(&|example| predict(&models[example.stage].1, example) == example.outcome),
        baseline: guesses.map(|o| share(&|e| e.outcome == o)).into_iter().fold(0.0, f64::max),
    })
}

/// The model's two questions, "is it won?" and "is it lost?": their inputs and true answers.
fn questions(example: &Example) -> [(Vector, bool); 2] {
    [(1.0, Outcome::Win), (-1.0, Outcome::Loss)].map(|(sign, outcome)| {
        let mut inputs = example.terms.map(|term| sign * term);
        inputs[TERMS.len()] = -1.0;
        (inputs, example.outcome == outcome)
    })
}

fn chance(model: &Vector, inputs: &Vector) -> f64 {
    1.0 / (1.0 + (-model.iter().zip(inputs).map(|(w, x)| w * x).sum::<f64>()).exp())
}

fn predict(model: &Vector, example: &Example) -> Outcome {
    let [win, loss] = questions(example).map(|(inputs, _)| chance(model, &inputs));
    match win.max(loss) > 1.0 - win - loss {
        true if win > loss => Outcome::Win,
        true => Outcome::Loss,
        false => Outcome::Draw,
    }
}

/// Newton's method on the likelihood of the answers to both questions.
fn regress(examples: &[&Example]) -> Vector {
    let mut model = [0.0; UNKNOWNS];
    for _ in 0..NEWTON_STEPS {
        let mut slope = model.map(|weight| -RIDGE * weight);
        let mut curvature = [[0.0; UNKNOWNS]; UNKNOWNS];
        (0..UNKNOWNS).for_each(|i| curvature[i][i] = RIDGE);
        for (inputs, answer) in examples.iter().flat_map(|example| questions(example)) {
            let p = chance(&model, &inputs);
            for (i, x) in inputs.iter().enumerate() {
                slope[i] += (f64::from(answer) - p) * x;
                curvature[i].iter_mut().zip(&inputs).for_each(|(c, y)| *c += p * (1.0 - p) * x * y);
            }
        }
        model.iter_mut().zip(solve(curvature, slope)).for_each(|(weight, step)| *weight += step);
    }
    model
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut matrix: [Vector; UNKNOWNS], mut right: Vector) -> Vector {
    for pivot in 0..UNKNOWNS {
        let row = matrix[pivot];
        let value = right[pivot];
        for other in (0..UNKNOWNS).filter(|&other| other != pivot) {
            let factor = matrix[other][pivot] / row[pivot];
            matrix[other].iter_mut().zip(row).for_each(|(cell, x)| *cell -= factor * x);
            right[other] -= factor * value;
        }
    }
    std::array::from_fn(|i| right[i] / matrix[i][i])
}
