//! The model that guesses a position's outcome. It works in integers, so every machine guesses alike.
//!
//! Each point has a *window*: itself and four points near it, which on the usual board are its two
//! mills. The men in a window choose a row of weights. The rows' sum goes through one hidden layer
//! to three scores, which are the outcomes' odds in powers of two.

use super::frame::take;
use crate::game::{Board, MAX_POINTS, Point, PointSet};
use crate::table::index::Men;

const WINDOW: usize = 5;
/// The ways to fill a window.
pub const STATES: usize = 3usize.pow(WINDOW as u32);
/// The weights in a row. A model has several sets of rows, its *banks*, or none.
pub const ROW: usize = 16;
pub const HIDDEN: usize = 32;

/// What stands for 1 in a row, in the hidden layer's weights, in its sums and the weights that
/// follow them, and in a score.
pub const ROW_ONE: i16 = 1 << 5;
pub const LAYER_ONE: i16 = 1 << 12;
pub const HIDDEN_ONE: i16 = 1 << 8;
pub const SCORE_ONE: i32 = 1 << 16;
/// The sum of rows is cut off here.
pub const MOST_SUM: i16 = 8 * ROW_ONE - 1;

/// The state of each point's window.
pub type States = [u8; MAX_POINTS];

/// Finds the states of a board's windows.
pub struct Windows {
    points: usize,
    /// By byte of a set of the mover's men: what it adds to each state.
    parts: Vec<[States; 256]>,
}

impl Windows {
    pub fn new(board: &Board) -> Self {
        let mut parts = vec![[[0; MAX_POINTS]; 256]; board.size().div_ceil(8)];
        for point in board.points() {
            for (digit, member) in (0..).zip(window(board, point)) {
                let byte = member.index() / 8;
                let bit = member.index() % 8;
                for value in (0..256).filter(|value| value >> bit & 1 == 1) {
                    parts[byte][value][point.index()] += 3u8.pow(digit);
                }
            }
        }
        Self { points: board.size(), parts }
    }

    pub fn points(&self) -> usize {
        self.points
    }

    /// In base 3, a state has 1 for each man of the mover's, and 2 for each of the other side's.
    #[inline(always)]
    pub fn states(&self, men: Men) -> States {
        let [mover, other] = men.map(|men| men.bits().to_le_bytes());
        let mut states: States = [0; MAX_POINTS];
        for ((part, mover), other) in self.parts.iter().zip(mover).zip(other) {
            let [mover, other] = [part[usize::from(mover)], part[usize::from(other)]];
            for point in 0..MAX_POINTS {
                let both = mover[point].wrapping_add(other[point] << 1);
                states[point] = states[point].wrapping_add(both);
            }
        }
        states
    }
}

/// The point, its neighbours, and then the rest of its mills.
fn window(board: &Board, point: Point) -> impl Iterator<Item = Point> {
    let neighbours = board.neighbours(point);
    let partners: PointSet = board.mill_partners(point).iter().copied().collect();
    [point].into_iter().chain(neighbours).chain(partners - neighbours).take(WINDOW)
}

/// All of a model but its rows, which are many and stay in their file.
#[derive(Clone, Debug, Default)]
pub struct Layers {
    pub score_biases: [i32; 3],
    pub score_weights: [[i16; HIDDEN]; 3],
    pub hidden_biases: [i16; HIDDEN],
    /// By bank.
    pub hidden_weights: Vec<[[i16; HIDDEN]; ROW]>,
}

impl Layers {
    /// The bytes of the rows that go with these layers: by bank, then point, then state.
    pub fn row_bytes(&self, windows: &Windows) -> usize {
        self.hidden_weights.len() * windows.points * STATES * ROW
    }

    /// The scores of the outcomes, by their codes.
    #[inline(always)]
    pub fn scores(&self, rows: &[u8], windows: &Windows, men: Men) -> [i32; 3] {
        if self.hidden_weights.is_empty() {
            return self.score_biases;
        }
        let states = windows.states(men);
        let by_point = rows.as_chunks::<ROW>().0.as_chunks::<STATES>().0;
        let mut hidden = self.hidden_biases;
        for (bank, weights) in by_point.chunks_exact(windows.points).zip(&self.hidden_weights) {
            for (sum, weights) in sum_of_rows(bank, &states).into_iter().zip(weights) {
                add_scaled(&mut hidden, sum, weights);
                // Otherwise the compiler vectorises this loop and not the inner one, which takes
                // seven times as long.
                std::hint::black_box(());
            }
        }
        let mut scores = self.score_biases;
        for (score, weights) in scores.iter_mut().zip(&self.score_weights) {
            for (&value, &weight) in hidden.iter().zip(weights) {
                *score = score.wrapping_add(i32::from(value.max(0)) * i32::from(weight));
            }
        }
        scores
    }

    pub fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.hidden_weights.len() as u8);
        bytes.extend(self.score_biases.into_iter().flat_map(i32::to_le_bytes));
        if !self.hidden_weights.is_empty() {
            let lines = self.score_weights.iter().chain([&self.hidden_biases]);
            let lines = lines.chain(self.hidden_weights.as_flattened());
            bytes.extend(lines.flatten().flat_map(|weight| weight.to_le_bytes()));
        }
    }

    pub(super) fn parse(bytes: &mut &[u8]) -> Option<Self> {
        let [banks] = take(bytes)?;
        let hidden_weights = vec![[[0; HIDDEN]; ROW]; banks.into()];
        let mut layers = Self { hidden_weights, ..Self::default() };
        for bias in &mut layers.score_biases {
            *bias = i32::from_le_bytes(take(bytes)?);
        }
        if banks > 0 {
            let lines = layers.score_weights.iter_mut().chain([&mut layers.hidden_biases]);
            for weight in lines.chain(layers.hidden_weights.as_flattened_mut()).flatten() {
                *weight = i16::from_le_bytes(take(bytes)?);
            }
        }
        Some(layers)
    }
}

/// Cut off at both ends, and scaled to [`LAYER_ONE`].
#[inline(always)]
fn sum_of_rows(bank: &[[[u8; ROW]; STATES]], states: &States) -> [i16; ROW] {
    let mut sums = [0i16; ROW];
    for (rows, &state) in bank.iter().zip(states) {
        for (sum, weight) in sums.iter_mut().zip(rows[usize::from(state)]) {
            *sum = sum.wrapping_add(weight.cast_signed().into());
        }
    }
    for sum in &mut sums {
        *sum = (*sum).clamp(0, MOST_SUM) * (LAYER_ONE / ROW_ONE);
    }
    sums
}

/// Adds the high halves of the products, which is one instruction on most processors.
#[inline(always)]
fn add_scaled(sums: &mut [i16; HIDDEN], factor: i16, weights: &[i16; HIDDEN]) {
    for (sum, &weight) in sums.iter_mut().zip(weights) {
        *sum = sum.wrapping_add(((i32::from(factor) * i32::from(weight)) >> 16) as i16);
    }
}
