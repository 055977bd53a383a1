//! The list of what a pack covers and stores.

use super::frame::{Frame, Version, take};
use crate::game::PointSet;
use crate::table::index::Parities;
use crate::table::source::Source;
use crate::{Result, Subspace};

/// Its name in the pack's folder. It is written last, so a pack that has it is whole.
pub const CONTENTS_FILE: &str = "pack.index";

/// A subspace that a pack covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listed {
    pub subspace: Subspace,
    /// The positions that its file holds. With none, there is no file.
    pub stored: Parities,
    /// Whether its ordinary table, with distances, belongs to the pack. Only version 1 has such guides.
    pub is_guide: bool,
    /// The size of its file in the pack.
    pub bytes: u64,
    /// The arrangements, by the code of their outcome.
    pub counts: [u64; 3],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    pub version: Version,
    /// One colour of a board whose every line joins a dark point to a light one; else empty.
    pub dark: PointSet,
    pub subspaces: Vec<Listed>,
}

impl Contents {
    /// The head of its file, in the newest version.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.dark.bits().to_le_bytes().to_vec();
        for listed in &self.subspaces {
            bytes.extend(listed.subspace.to_bytes());
            bytes.push(listed.stored.0);
            bytes.extend(listed.bytes.to_le_bytes());
            bytes.extend(listed.counts.into_iter().flat_map(u64::to_le_bytes));
        }
        bytes
    }

    /// Reads the file `name`, if the source has it.
    pub fn read(source: &dyn Source, name: &str, identity: u64) -> Result<Option<Self>> {
        let opened = Frame::open(source, name, identity)?;
        opened.map(|(frame, head)| Self::in_frame(&frame, &head)).transpose()
    }

    pub(crate) fn in_frame(frame: &Frame, head: &[u8]) -> Result<Self> {
        let wrong = || frame.corrupt("it is no list of a pack's contents");
        Self::parse(head, frame.version()).ok_or_else(wrong)
    }

    pub fn has_waits(&self) -> bool {
        self.version != Version::One
    }

    pub fn get(&self, subspace: Subspace) -> Option<&Listed> {
        self.subspaces.iter().find(|listed| listed.subspace == subspace)
    }

    /// The subspaces that it covers.
    pub fn covered(&self) -> impl Iterator<Item = Subspace> {
        self.subspaces.iter().map(|listed| listed.subspace)
    }

    /// The subspaces that have a file.
    pub fn stored(&self) -> impl Iterator<Item = &Listed> {
        self.subspaces.iter().filter(|listed| listed.stored != Parities::NONE)
    }

    pub fn guides(&self) -> impl Iterator<Item = Subspace> {
        self.subspaces.iter().filter(|listed| listed.is_guide).map(|listed| listed.subspace)
    }

    fn parse(mut bytes: &[u8], version: Version) -> Option<Self> {
        let dark = PointSet::from_bits(u32::from_le_bytes(take(&mut bytes)?));
        let mut subspaces = Vec::new();
        while let Some([mover, other, mover_hand, other_hand, stored]) = take(&mut bytes) {
            let is_guide = version == Version::One && take(&mut bytes)? == [1];
            let mut number = || take(&mut bytes).map(u64::from_le_bytes);
            subspaces.push(Listed {
                subspace: Subspace::new(mover, other, mover_hand, other_hand),
                stored: Parities(stored),
                is_guide,
                bytes: number()?,
                counts: [number()?, number()?, number()?],
            });
        }
        let is_whole = bytes.is_empty() && subspaces.len() < u16::MAX.into();
        is_whole.then_some(Self { version, dark, subspaces })
    }
}
