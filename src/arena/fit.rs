//! Fits the weights to the tables' outcomes.
//!
//! The model is ordered logistic regression. With `s` the weighted sum of the terms and `m` the
//! stage's drawing margin, a win has the chance σ(s − m) and a loss σ(−s − m).

use std::collections::BTreeMap;

use morris_tb_core::internal::eval::{Evaluator, LARGEST, STAGES, TERMS, Weights};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::sample;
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
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FittedWeights {
    /// The weights, scaled so that a man of a full side is worth 1 on average.
    #[serde(serialize_with = "by_name")]
    pub weights: Weights,
    /// The positions used.
    pub positions: usize,
    /// The share of the held-out positions whose outcome the model gets right.
    pub accuracy: f64,
    /// The share of them that have their commonest outcome, which is what guessing would get.
    pub baseline: f64,
}

fn by_name<S: Serializer>(weights: &Weights, serializer: S) -> Result<S::Ok, S::Error> {
    BTreeMap::from_iter(weights.pairs()).serialize(serializer)
}

/// The model of one stage of the game.
struct StageModel {
    /// The examples that it was fitted to, or 0 if they were too few to trust it.
    examples: usize,
    model: Vector,
}

struct FitPosition {
    stage: usize,
    terms: Vector,
    outcome: Outcome,
}

/// Fits weights to `count` positions of seeded games, in which the mover cannot close a mill.
pub fn fit(tables: &Tables, count: usize, seed: u64) -> Result<FittedWeights> {
    let evaluator = Evaluator::new(tables.game(), &Weights::ZERO);
    let examples = sample::positions(tables, count, seed, |position, outcome| {
        let (stage, counts) = evaluator.terms(position);
        let assessment = evaluator.assess(position);
        let terms = std::array::from_fn(|term| counts.get(term).map_or(0.0, |&count| count.into()));
        Ok(assessment.chances.is_empty().then_some(FitPosition { stage, terms, outcome }))
    })?;
    let (test, train) = examples.split_at(examples.len() / HELD_OUT);
    let fit_stage = |stage| {
        let own: Vec<_> = train.iter().filter(|example| example.stage == stage).collect();
        let examples = if own.len() < FEWEST { 0 } else { own.len() };
        StageModel { examples, model: regress(&own) }
    };
    let stages: Vec<StageModel> = (0..STAGES.len()).into_par_iter().map(fit_stage).collect();
    let fitted: usize = stages.iter().map(|stage| stage.examples).sum();
    let worth = |model: &Vector| -> f64 {
        let terms = TERMS.iter().zip(model);
        terms.filter(|(name, _)| ["material", "reserve"].contains(name)).map(|term| term.1).sum()
    };
    let worths = stages.iter().map(|stage| stage.examples as f64 * worth(&stage.model));
    let man = worths.sum::<f64>() / fitted as f64;
    if fitted == 0 || man <= 0.0 {
        return Err(Error::input("these positions do not show what a man is worth"));
    }
    let mut weights = Weights::default();
    for (stage, StageModel { examples, model }) in weights.stages.iter_mut().zip(&stages) {
        if *examples == 0 {
            continue;
        }
        // Adding zero turns -0 into 0.
        let rounded = |weight: f64| (weight / man * 1000.0).round() / 1000.0 + 0.0;
        *stage = std::array::from_fn(|term| rounded(model[term]).clamp(-LARGEST, LARGEST));
    }
    let share = |right: &dyn Fn(&FitPosition) -> bool| {
        test.iter().filter(|example| right(example)).count() as f64 / test.len().max(1) as f64
    };
    let guesses = [Outcome::Loss, Outcome::Draw, Outcome::Win];
    Ok(FittedWeights {
        weights,
        positions: examples.len(),
        accuracy: share(&|example| {
            predict(&stages[example.stage].model, example) == example.outcome
        }),
        baseline: guesses.map(|o| share(&|e| e.outcome == o)).into_iter().fold(0.0, f64::max),
    })
}

/// The model's two questions, "is it won?" and "is it lost?": their inputs and true answers.
fn questions(example: &FitPosition) -> [(Vector, bool); 2] {
    [(1.0, Outcome::Win), (-1.0, Outcome::Loss)].map(|(sign, outcome)| {
        let mut inputs = example.terms.map(|term| sign * term);
        inputs[TERMS.len()] = -1.0;
        (inputs, example.outcome == outcome)
    })
}

fn chance(model: &Vector, inputs: &Vector) -> f64 {
    1.0 / (1.0 + (-model.iter().zip(inputs).map(|(w, x)| w * x).sum::<f64>()).exp())
}

fn predict(model: &Vector, example: &FitPosition) -> Outcome {
    let [win, loss] = questions(example).map(|(inputs, _)| chance(model, &inputs));
    let draw = 1.0 - win - loss;
    if win.max(loss) <= draw {
        Outcome::Draw
    } else if win > loss {
        Outcome::Win
    } else {
        Outcome::Loss
    }
}

/// Newton's method on the likelihood of the answers to both questions.
fn regress(examples: &[&FitPosition]) -> Vector {
    let mut model = [0.0; UNKNOWNS];
    for _ in 0..NEWTON_STEPS {
        let mut slope = model.map(|weight| -RIDGE * weight);
        let mut curvature = [[0.0; UNKNOWNS]; UNKNOWNS];
        for (i, row) in curvature.iter_mut().enumerate() {
            row[i] = RIDGE;
        }
        for (inputs, answer) in examples.iter().flat_map(|example| questions(example)) {
            let p = chance(&model, &inputs);
            for (i, x) in inputs.iter().enumerate() {
                slope[i] += (f64::from(answer) - p) * x;
                for (cell, y) in curvature[i].iter_mut().zip(&inputs) {
                    *cell += p * (1.0 - p) * x * y;
                }
            }
        }
        for (weight, step) in model.iter_mut().zip(solve(curvature, slope)) {
            *weight += step;
        }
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
            for (cell, x) in matrix[other].iter_mut().zip(row) {
                *cell -= factor * x;
            }
            right[other] -= factor * value;
        }
    }
    std::array::from_fn(|i| right[i] / matrix[i][i])
}
