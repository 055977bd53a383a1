//! A policy network that knows the board's symmetries, and nothing of its lines, mills or rules.
//!
//! One residual stream runs through three stages. They choose where a man goes, where it comes
//! from and whom it captures, and each is told the choice before it.

mod answer;
mod file;
mod tied;
mod train;

pub use train::Trainer;

use std::sync::OnceLock;

use candle_core::{D, Device, Tensor};
use morris_tb_core::internal::random::generator;

use crate::game::{Game, Move, Point, Position};
use crate::{Error, Result};
use tied::{Space, Tied};

/// To, from and capture.
const STAGES: usize = 3;
/// Each count of men is one of this many inputs; the last stands for all larger counts too.
const COUNTS: usize = 13;
const MOST_WIDTH: usize = 4096;
const MOST_DEPTH: usize = 32;

/// A move as the stages choose it. Each is a point's number, or the board's size for none.
type StagedMove = [u32; STAGES];

/// A policy network.
///
/// ```
/// use morris_tb::internal::network::Network;
///
/// let game = morris_tb::Game::standard();
/// let mv = Network::new(&game, 64, 1, 7)?.choose(&game.start())?;
/// assert!(mv.is_some_and(|mv| game.moves(&game.start()).contains(&mv)));
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Debug)]
pub struct Network {
    game: Game,
    width: usize,
    depth: usize,
    examples_seen: u64,
    /// For each stage: the layer into the stream, two for each residual block, and the layer out.
    stages: Vec<Vec<Tied>>,
    /// The stages' matrices, kept between answers.
    frozen: OnceLock<Vec<Stage>>,
}

/// The matrices of one stage, in the order of its layers.
#[derive(Debug)]
struct Stage(Vec<Tensor>);

impl Network {
    /// An untrained network with about `width` units in its stream, and `depth` residual blocks
    /// before the first choice. Each later choice has one block.
    pub fn new(game: &Game, width: usize, depth: usize, seed: u64) -> Result<Self> {
        if !(1..=MOST_WIDTH).contains(&width) || !(1..=MOST_DEPTH).contains(&depth) {
            return Err(Error::input(format!(
                "a network is 1 to {MOST_WIDTH} wide and 1 to {MOST_DEPTH} deep, not {width} and {depth}"
            )));
        }
        let board = game.board();
        let mut rng = generator(seed, 0);
        let channels = width.div_ceil(board.symmetries().len());
        let input = Space::points(board, 3, 1 + 4 * COUNTS);
        let choice = Space::points(board, 1, 1);
        let stream = Space::regular(board, channels);
        let unit = (stream.len() as f32).sqrt().recip();
        let mut stage = |number| {
            let (entry, blocks) = match number {
                0 => ((&input, (board.size() as f32).sqrt().recip()), depth),
                _ => ((&choice, 1.0), 1),
            };
            let block = [(&stream, unit), (&stream, unit / 2.0)];
            let layers =
                [entry].into_iter().chain(block.repeat(blocks)).chain([(&choice, unit / 4.0)]);
            layers.map(|(space, spread)| Tied::new(space, channels, spread, &mut rng)).collect()
        };
        let stages = (0..STAGES).map(&mut stage).collect::<Result<_, _>>().map_err(failed)?;
        Ok(Self {
            game: game.clone(),
            width,
            depth,
            examples_seen: 0,
            stages,
            frozen: OnceLock::new(),
        })
    }

    /// The examples that it has trained on, repeats included.
    pub fn examples_seen(&self) -> u64 {
        self.examples_seen
    }

    /// The number of free weights.
    pub fn weights(&self) -> usize {
        self.stages.iter().flatten().map(|layer| layer.kernel.elem_count()).sum()
    }

    fn matrices(&self) -> candle_core::Result<Vec<Stage>> {
        let stage = |layers: &Vec<Tied>| layers.iter().map(Tied::matrix).collect::<Result<_, _>>();
        self.stages.iter().map(|layers| stage(layers).map(Stage)).collect()
    }

    /// A row for each position: planes of own men, opposing men and empty points, a constant
    /// that serves as every layer's bias, and the four counts of an NNMM state.
    fn inputs(&self, positions: &[Position]) -> candle_core::Result<Tensor> {
        let size = self.game.board().size();
        let length = 3 * size + 1 + 4 * COUNTS;
        let mut rows = vec![0f32; positions.len() * length];
        for (row, position) in rows.chunks_mut(length).zip(positions) {
            let mover = position.mover();
            let other = position.other();
            for (plane, points) in [mover, other, self.game.empty(position)].into_iter().enumerate()
            {
                points.for_each(|point| row[plane * size + point.index()] = 1.0);
            }
            row[3 * size] = 1.0;
            let hands = [position.mover_hand(), position.other_hand()].map(usize::from);
            for (which, count) in hands.into_iter().chain([mover.len(), other.len()]).enumerate() {
                row[3 * size + 1 + which * COUNTS + count.min(COUNTS - 1)] = 1.0;
            }
        }
        Tensor::from_vec(rows, (positions.len(), length), &Device::Cpu)
    }

    /// Of several captures, only the first is a choice. The man of a removal is also its target.
    fn choice(&self, mv: Move) -> StagedMove {
        let number =
            |point: Option<Point>| point.map_or(self.game.board().size(), Point::index) as u32;
        let capture = mv.captures().next();
        [mv.to().or(capture), mv.from(), capture].map(number)
    }
}

impl Stage {
    /// The stream that the first stage starts with.
    fn read(&self, inputs: &Tensor) -> candle_core::Result<Tensor> {
        inputs.matmul(&self.0[0])
    }

    /// The stream that a later stage starts with.
    fn tell(&self, stream: &Tensor, chosen: &Tensor) -> candle_core::Result<Tensor> {
        stream + self.0[0].index_select(chosen, 0)?
    }

    /// The stream after this stage, and the logarithm of each choice's probability.
    fn run(&self, mut stream: Tensor) -> candle_core::Result<(Tensor, Tensor)> {
        let last = self.0.len() - 1;
        for block in self.0[1..last].chunks(2) {
            stream = (stream.matmul(&block[0])?.relu()?.matmul(&block[1])? + stream)?;
        }
        let chances = candle_nn::ops::log_softmax(&stream.matmul(&self.0[last].t()?)?, D::Minus1)?;
        Ok((stream, chances))
    }
}

fn failed(cause: candle_core::Error) -> Error {
    Error::Io { path: "the network".into(), cause: std::io::Error::other(cause) }
}
