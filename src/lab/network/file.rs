//! The network's safetensors file.
//!
//! `header` holds seven 32-bit words: the version, the identity of the rules (low word first), the
//! width, the depth, and the examples seen (2). `to.N`, `from.N` and `capture.N` are the kernels of
//! each stage's layers.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;

use candle_core::safetensors::load_buffer;
use candle_core::{Device, Tensor, Var};

use super::{Network, STAGES, failed};
use crate::draft::Draft;
use crate::lab::saved;
use crate::{Error, Game, Result};

const VERSION: u32 = 1;
const NAMES: [&str; STAGES] = ["to", "from", "capture"];
/// No network that can be trained here is larger.
const MOST_BYTES: u64 = 1 << 30;

impl Network {
    /// Writes the network. The file appears whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let identity = saved::halves(self.game.identity());
        let seen = saved::halves(self.examples_seen);
        let header =
            [&[VERSION], &identity[..], &[self.width as u32, self.depth as u32], &seen].concat();
        let mut tensors: HashMap<String, Tensor> =
            self.kernels().map(|(name, kernel)| (name, kernel.as_tensor().clone())).collect();
        tensors.insert("header".into(), Tensor::new(header, &Device::Cpu).map_err(failed)?);
        let path = path.as_ref();
        let bytes = safetensors::serialize(&tensors, None).map_err(io::Error::other);
        bytes.and_then(|bytes| Draft::replace(path, &bytes)).map_err(Error::io(path))
    }

    /// Reads a network that was trained on this board with these rules.
    pub fn load(game: &Game, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        saved::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes).map_err(Error::io(path))?;
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::corrupt(path, format!("not a whole network file: {cause}"))
        };
        let tensors = load_buffer(&bytes, &Device::Cpu).map_err(|e| damaged(&e))?;
        let tensor =
            |name: &str| tensors.get(name).ok_or_else(|| damaged(&format!("it has no {name}")));
        let header: Vec<u32> = tensor("header")?.to_vec1().map_err(|e| damaged(&e))?;
        let Some(&[version, identity_low, identity_high, width, depth, seen @ ..]) =
            header.first_chunk::<7>()
        else {
            return Err(damaged(&"its header is short"));
        };
        saved::check(path, game, [version, VERSION], [identity_low, identity_high])?;
        let mut network =
            Self::new(game, width as usize, depth as usize, 0).map_err(|e| damaged(&e))?;
        network.examples_seen = saved::whole(seen);
        for (name, kernel) in network.kernels() {
            kernel.set(tensor(&name)?).map_err(|e| damaged(&e))?;
        }
        Ok(network)
    }

    fn kernels(&self) -> impl Iterator<Item = (String, &Var)> {
        NAMES.iter().zip(&self.stages).flat_map(|(name, layers)| {
            layers.iter().enumerate().map(move |(n, layer)| (format!("{name}.{n}"), &layer.kernel))
        })
    }
}
