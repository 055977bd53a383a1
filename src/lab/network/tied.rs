//! Linear layers whose weights are tied by the board's symmetries.
//!
//! A symmetric image of the input gives the same image of the output. So one example teaches what
//! all of its images would, in the time of one.

use candle_core::{Device, Result, Tensor, Var};
use morris_tb_core::internal::random::Generator;
use rand::RngExt;

use crate::game::{Board, Symmetry};

/// Features that the symmetries permute. For each feature, its source under each symmetry.
pub(super) struct Space(Vec<Vec<u32>>);

impl Space {
    /// `planes` features a point, and then `fixed` ones that no symmetry moves.
    pub fn points(board: &Board, planes: usize, fixed: usize) -> Self {
        let size = board.size();
        let mut features = Vec::new();
        for plane in 0..planes {
            features.extend(board.points().map(|point| {
                sources(board, |inverse| plane * size + inverse.point(point).index())
            }));
        }
        features.extend((0..fixed).map(|number| sources(board, |_| planes * size + number)));
        Self(features)
    }

    /// `channels` features for each symmetry: the output of every layer.
    pub fn regular(board: &Board, channels: usize) -> Self {
        let group = board.symmetries();
        let number = |symmetry: Symmetry| group.iter().take_while(|&&s| s != symmetry).count();
        let mut features = Vec::new();
        for symmetry in group {
            let firsts = sources(board, |inverse| number(inverse.after(symmetry)) * channels);
            features.extend((0..channels as u32).map(|c| firsts.iter().map(|f| f + c).collect()));
        }
        Self(features)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

fn sources(board: &Board, source: impl Fn(Symmetry) -> usize) -> Vec<u32> {
    board.symmetries().iter().map(|symmetry| source(symmetry.inverse()) as u32).collect()
}

/// A layer from some space into the regular one. Transposed, it leads back.
#[derive(Debug)]
pub(super) struct Tied {
    /// The weights from each feature to the identity's channels.
    pub kernel: Var,
    /// The kernel's row for each feature and symmetry.
    rows: Tensor,
}

impl Tied {
    /// The weights start uniform, with standard deviation `spread`.
    pub fn new(space: &Space, channels: usize, spread: f32, rng: &mut Generator) -> Result<Self> {
        let most = spread * 3f32.sqrt();
        let weights = (0..space.len() * channels).map(|_| rng.random_range(-most..most)).collect();
        Ok(Self {
            kernel: Var::from_vec::<_, f32>(weights, (space.len(), channels), &Device::Cpu)?,
            rows: Tensor::new(space.0.concat(), &Device::Cpu)?,
        })
    }

    /// The whole matrix, with a row for each feature.
    pub fn matrix(&self) -> Result<Tensor> {
        self.kernel.index_select(&self.rows, 0)?.reshape((self.kernel.dim(0)?, ()))
    }
}
