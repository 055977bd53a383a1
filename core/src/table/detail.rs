//! What the two kinds of file hold, and the sizes of their pieces.

use crate::game::Outcome;

/// Entries in a block of outcomes, and in one of distances in version 2 of the format. A cold probe
/// decompresses one, so it is small.
pub const OUTCOME_BLOCK: usize = 1 << 12;
/// Entries in a span, the unit of reading in bulk. In version 1 it is one block of distances.
pub const SPAN: usize = 1 << 15;
/// Entries in a chunk: the unit of parallel work and of the content hash.
pub const CHUNK: usize = 1 << 19;
/// The byte of a distance that needs two more.
pub const ESCAPE: u8 = 255;

/// How much a table says about each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    /// Win, draw or loss.
    Outcomes,
    /// Outcomes with their distances.
    Distances,
}

#[doc(hidden)]
impl Detail {
    /// The kinds of file that make up this much detail.
    pub fn files(self) -> impl Iterator<Item = Self> {
        [Self::Outcomes, Self::Distances].into_iter().filter(move |&file| file <= self)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Outcomes => "wdl",
            Self::Distances => "dtm",
        }
    }
}

/// An outcome's two bits.
#[inline]
pub const fn code(outcome: Outcome) -> u8 {
    match outcome {
        Outcome::Draw => 0,
        Outcome::Win => 1,
        Outcome::Loss => 2,
    }
}
