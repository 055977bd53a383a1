//! Teaching a model the outcomes of one table, by gradient descent on one random entry at a time.
//!
//! Its quality decides only the size of the pack: the values are exact whatever it guesses.

use morris_tb_core::internal::Cpu;
use morris_tb_core::internal::table::pack::model::{
    HIDDEN, HIDDEN_ONE, LAYER_ONE, Layers, MOST_SUM, ROW, ROW_ONE, SCORE_ONE, STATES, States,
    Windows,
};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::entries::{Entries, Entry};
use crate::{Job, Result};

const MOST_BANKS: usize = 4;
/// A table gets one bank at this size, and twice as many at four times the size.
const BYTES_FOR_A_BANK: f64 = 500e3;
/// The lessons for each byte that the entries take in the table, and the most.
const LESSONS_A_BYTE: f64 = 5.0;
const MOST_LESSONS: f64 = 20e6;
/// Lessons are drawn as stretches of so many entries, and shuffled in rounds of so many.
const STRETCH: u64 = 16;
const ROUND: usize = 1 << 16;
/// The lessons that one transposed copy of the weights serves.
const COPY_LIFE: usize = 64;
/// The first step sizes of the rows and of the layers. They fall evenly to nothing.
const ROW_STEP: f32 = 0.03;
const LAYER_STEP: f32 = 0.002;
/// Of the lessons with less error than this, one in so many is learned, with that weight.
const SLIGHT: f32 = 0.08;
const SLIGHT_ONE_IN: u64 = 6;

const MOST_INPUT: f32 = MOST_SUM as f32 / ROW_ONE as f32;

pub(super) struct Training<'a> {
    windows: &'a Windows,
    lessons: usize,
    /// The lessons so far with a slight error.
    slight: u64,
    banks: Vec<Bank>,
    hidden_biases: [f32; HIDDEN],
    score_weights: [[f32; HIDDEN]; 3],
    score_biases: [f32; 3],
    random: StdRng,
}

struct Bank {
    /// By point, then state.
    rows: Vec<Row>,
    weights: [[f32; HIDDEN]; ROW],
    /// A recent copy of the weights, in the order that suits passing the blame back.
    transposed: [[f32; ROW]; HIDDEN],
    /// What the last lesson gave the hidden layer.
    inputs: [f32; ROW],
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([f32; ROW]);

impl<'a> Training<'a> {
    /// For so many `entries`, which take `bytes` in the table, with outcomes in the ratio of `counts`.
    pub fn new(windows: &'a Windows, counts: [u64; 3], entries: u64, bytes: f64) -> Self {
        let all: u64 = counts.iter().sum();
        let shares = counts.map(|count| (count + 1) as f64 / (all + 3) as f64);
        let bits: f64 = shares.iter().map(|share| -share * share.log2()).sum();
        let rows = windows.points() * STATES;
        let pays = entries as f64 * bits / 8.0 > (rows * ROW) as f64 + bytes / 2.0;
        let wanted = ((bytes / BYTES_FOR_A_BANK).sqrt().round() as usize).clamp(1, MOST_BANKS);
        let mut random = StdRng::seed_from_u64(entries);
        let bank = |_| Bank {
            rows: (0..rows).map(|_| Row(noise(&mut random, 0.05))).collect(),
            weights: std::array::from_fn(|_| noise(&mut random, 0.4 / (wanted as f32).sqrt())),
            transposed: [[0.0; ROW]; HIDDEN],
            inputs: [0.0; ROW],
        };
        Self {
            windows,
            lessons: if pays {
                (bytes * LESSONS_A_BYTE).clamp(1e6, MOST_LESSONS) as usize
            } else {
                0
            },
            banks: (0..if pays { wanted } else { 0 }).map(bank).collect(),
            slight: 0,
            hidden_biases: [0.1; HIDDEN],
            score_weights: std::array::from_fn(|_| noise(&mut random, 0.4)),
            score_biases: shares.map(|share| share.log2() as f32),
            random,
        }
    }

    /// The finished model, in integers: its layers and its rows.
    pub fn run(mut self, cpu: Cpu, entries: &Entries, job: &Job) -> Result<(Layers, Vec<u8>)> {
        let rounds = self.lessons.div_ceil(ROUND);
        let mut round = Vec::new();
        for done in 0..rounds {
            job.go_on()?;
            round.clear();
            while round.len() < ROUND {
                round.extend(entries.stretch(self.random.random_range(0..entries.len()), STRETCH));
            }
            round.shuffle(&mut self.random);
            let pace = 1.0 - done as f32 / rounds as f32;
            cpu.run_wide(
                #[inline(always)]
                || {
                    for lessons in round.chunks(COPY_LIFE) {
                        self.banks.iter_mut().for_each(Bank::transpose);
                        for entry in lessons {
                            self.learn(entry, pace);
                        }
                    }
                },
            );
        }
        Ok(self.rounded())
    }

    #[inline(always)]
    fn learn(&mut self, entry: &Entry, pace: f32) {
        let states = self.windows.states(entry.men);
        let mut hidden = self.hidden_biases;
        for bank in &mut self.banks {
            bank.feed(&states, &mut hidden);
        }
        for value in &mut hidden {
            *value = value.max(0.0);
        }
        let mut errors = self.errors(&hidden, entry.code.into());
        if errors[usize::from(entry.code)] < SLIGHT {
            self.slight += 1;
            if !self.slight.is_multiple_of(SLIGHT_ONE_IN) {
                return;
            }
            errors = errors.map(|error| error * SLIGHT_ONE_IN as f32);
        }
        let step = LAYER_STEP * pace;
        let mut blame = [0.0; HIDDEN];
        for (code, error) in errors.into_iter().enumerate() {
            add(&mut blame, error, &self.score_weights[code]);
            add(&mut self.score_weights[code], step * error, &hidden);
            self.score_biases[code] += step * error;
        }
        for (blame, value) in blame.iter_mut().zip(hidden) {
            *blame = if value > 0.0 { *blame } else { 0.0 };
        }
        add(&mut self.hidden_biases, step, &blame);
        for bank in &mut self.banks {
            bank.correct(&states, &blame, pace);
        }
    }

    /// By how much each outcome's chance falls short of the truth.
    #[inline(always)]
    fn errors(&self, hidden: &[f32; HIDDEN], truth: usize) -> [f32; 3] {
        let mut scores = self.score_biases;
        for (score, weights) in scores.iter_mut().zip(&self.score_weights) {
            *score += dot(hidden, weights);
        }
        let top = scores[0].max(scores[1]).max(scores[2]);
        let odds = scores.map(|score| (score - top).exp2());
        let all: f32 = odds.iter().sum();
        std::array::from_fn(|code| f32::from(code == truth) - odds[code] / all)
    }

    fn rounded(&self) -> (Layers, Vec<u8>) {
        let scaled =
            |line: [f32; HIDDEN], one: i16| line.map(|x| (x * f32::from(one)).round() as i16);
        // Each product of an input that is not 0, which is about every other, is rounded down.
        let lost = (self.banks.len() * ROW / 4) as i16;
        let layers = Layers {
            score_biases: self.score_biases.map(|bias| (bias * SCORE_ONE as f32) as i32),
            score_weights: self.score_weights.map(|line| scaled(line, HIDDEN_ONE)),
            hidden_biases: scaled(self.hidden_biases, HIDDEN_ONE)
                .map(|bias| bias.saturating_add(lost)),
            hidden_weights: (self.banks.iter())
                .map(|bank| bank.weights.map(|line| scaled(line, LAYER_ONE)))
                .collect(),
        };
        let weights = self.banks.iter().flat_map(|bank| &bank.rows).flat_map(|row| row.0);
        (
            layers,
            weights.map(|x| ((x * f32::from(ROW_ONE)).round() as i8).cast_unsigned()).collect(),
        )
    }
}

impl Bank {
    #[inline(always)]
    fn feed(&mut self, states: &States, hidden: &mut [f32; HIDDEN]) {
        let mut sums = [0.0; ROW];
        for (rows, &state) in self.rows.chunks_exact(STATES).zip(states) {
            add(&mut sums, 1.0, &rows[usize::from(state)].0);
        }
        for (input, sum) in self.inputs.iter_mut().zip(sums) {
            *input = sum.clamp(0.0, MOST_INPUT);
        }
        for (&input, weights) in self.inputs.iter().zip(&self.weights) {
            add(hidden, input, weights);
        }
    }

    fn transpose(&mut self) {
        for (input, weights) in self.weights.iter().enumerate() {
            for (copy, &weight) in self.transposed.iter_mut().zip(weights) {
                copy[input] = weight;
            }
        }
    }

    #[inline(always)]
    fn correct(&mut self, states: &States, blame: &[f32; HIDDEN], pace: f32) {
        let mut change = [0.0; ROW];
        for (&blame, weights) in blame.iter().zip(&self.transposed) {
            add(&mut change, blame, weights);
        }
        for (change, input) in change.iter_mut().zip(self.inputs) {
            *change = if input > 0.0 && input < MOST_INPUT { *change } else { 0.0 };
        }
        for (rows, &state) in self.rows.chunks_exact_mut(STATES).zip(states) {
            add(&mut rows[usize::from(state)].0, ROW_STEP * pace, &change);
        }
        for (weights, input) in self.weights.iter_mut().zip(self.inputs) {
            add(weights, LAYER_STEP * pace * input, blame);
        }
    }
}

fn noise<const N: usize>(random: &mut StdRng, most: f32) -> [f32; N] {
    std::array::from_fn(|_| random.random_range(-most..most))
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

/// It adds in eight lanes, an order that the compiler can turn into vector instructions.
#[inline(always)]
fn dot(a: &[f32; HIDDEN], b: &[f32; HIDDEN]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    let [a, b, c, d, e, f, g, h] = lanes;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
