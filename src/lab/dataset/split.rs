//! The division of positions into a training and a test part.

use std::fmt;

use morris_tb_core::internal::classes::Classes;

use crate::game::{Game, Position};
use crate::{Error, Result};

/// The part that a position belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SplitPart {
    /// For learning.
    Train,
    /// Held out.
    Test,
}

impl fmt::Display for SplitPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Train { "train" } else { "test" })
    }
}

/// Assigns parts by a hash of the position up to symmetry and colour. No seed enters it, so data
/// from different runs and sources can be mixed without a leak.
#[derive(Clone, Debug)]
pub struct Split {
    classes: Classes,
    test_share: f64,
}

impl Split {
    /// Holds out a tenth of the positions.
    pub fn new(game: &Game) -> Self {
        Self { classes: Classes::new(game.board()), test_share: 0.1 }
    }

    /// Holds out another share, from 0 to 1. A smaller test part lies within every larger one.
    pub fn with_test_share(self, test_share: f64) -> Result<Self> {
        if !(0.0..=1.0).contains(&test_share) {
            return Err(Error::input(format!("the test share is from 0 to 1, not {test_share}")));
        }
        Ok(Self { test_share, ..self })
    }

    /// A position's part.
    pub fn part(&self, position: &Position) -> SplitPart {
        let class = self.classes.of(position);
        let words =
            [class.men[0].bits(), class.men[1].bits(), u16::from_le_bytes(class.hands).into()];
        let hash = xxhash_rust::xxh3::xxh3_64(words.map(u32::to_le_bytes).as_flattened());
        if f64::from(hash as u32) < self.test_share * 2f64.powi(32) {
            SplitPart::Test
        } else {
            SplitPart::Train
        }
    }
}
