//! The matchbox file.
//!
//! One zstd frame with a checksum, holding little-endian 32-bit words. The header is the magic
//! number (2 words), the version, the goal, the identity of the rules (2) and the games played (2).
//! Each box that has lost a bead follows, in rising order: the mover's men, the other side's men,
//! the counts of its label, and the beads lost.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use super::{Goal, Label, Matchbox};
use crate::draft::Draft;
use crate::game::{Game, PointSet};
use crate::lab::saved;
use crate::{Error, Result};

const MAGIC: [u32; 2] = [u32::from_le_bytes(*b"MORR"), u32::from_le_bytes(*b"BEAD")];
const VERSION: u32 = 1;
const GOALS: [Goal; 3] = [Goal::Game, Goal::OpeningMen, Goal::OpeningValue];

impl Matchbox {
    /// Writes the learner. The file appears whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let goal = GOALS.iter().take_while(|&&goal| goal != self.goal).count() as u32;
        let identity = saved::halves(self.game.identity());
        let games = saved::halves(self.games);
        let header =
            [[MAGIC[0], MAGIC[1], VERSION, goal], [identity[0], identity[1], games[0], games[1]]];
        let mut boxes: Vec<[u32; 4]> = (self.removed.iter())
            .map(|(label, lost)| {
                [label.men[0].bits(), label.men[1].bits(), label.counts, lost.bits()]
            })
            .collect();
        boxes.sort_unstable();
        let path = path.as_ref();
        let write = || {
            let mut encoder = zstd::Encoder::new(Draft::new(path)?, 1)?;
            encoder.include_checksum(true)?;
            let mut out = BufWriter::new(encoder);
            for word in header.iter().chain(&boxes).flatten() {
                out.write_all(&word.to_le_bytes())?;
            }
            out.into_inner()?.finish()?.finish()
        };
        write().map_err(Error::io(path))
    }

    /// Reads a learner that was trained on this board with these rules.
    pub fn load(game: &Game, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let damaged = |cause| Error::corrupt(path, format!("not a whole matchbox file: {cause}"));
        let mut input = BufReader::new(zstd::Decoder::new(saved::open(path)?).map_err(damaged)?);
        let [magic @ .., version, goal] = words(&mut input).map_err(damaged)?;
        let [identity @ .., games_low, games_high] = words(&mut input).map_err(damaged)?;
        if magic != MAGIC {
            return Err(Error::corrupt(path, "not a matchbox file"));
        }
        saved::check(path, game, [version, VERSION], identity)?;
        let goal = GOALS.get(goal as usize).ok_or_else(|| Error::corrupt(path, "unknown goal"))?;
        let mut learner =
            Self { games: saved::whole([games_low, games_high]), ..Self::new(game, *goal) };
        while !input.fill_buf().map_err(damaged)?.is_empty() {
            let [mover, other, counts, lost] = words(&mut input).map_err(damaged)?;
            let label = Label { men: [mover, other].map(PointSet::from_bits), counts };
            learner.removed.insert(label, PointSet::from_bits(lost));
        }
        Ok(learner)
    }
}

fn words(input: &mut impl Read) -> io::Result<[u32; 4]> {
    let mut bytes = [[0; 4]; 4];
    input.read_exact(bytes.as_flattened_mut())?;
    Ok(bytes.map(u32::from_le_bytes))
}
