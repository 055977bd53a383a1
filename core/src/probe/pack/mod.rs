//! An open pack.

mod bounds;
mod claim;
mod search;

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use self::bounds::BoundsCache;
pub use self::search::PackSearch;
use crate::cpu::Cpu;
use crate::game::PointSet;
use crate::table::index::{Index, Men};
use crate::table::pack::model::Windows;
use crate::table::pack::{CONTENTS_FILE, Contents, Frame, Listed, PackFile};
use crate::table::source::Source;
use crate::{Result, Subspace};

pub struct Pack {
    source: Arc<dyn Source>,
    folder: String,
    frame: Frame,
    contents: Contents,
    /// One more than the most men of a side.
    radix: usize,
    /// By subspace: its place in the contents, from 1.
    places: Vec<u16>,
    files: Vec<Slot>,
    windows: Windows,
    cpu: Cpu,
    /// What searches have found.
    bounds: BoundsCache,
}

#[derive(Default)]
struct Slot {
    file: OnceLock<PackFile>,
    /// The last epoch in which it was found missing.
    missing: AtomicU32,
}

impl Pack {
    /// The pack in the folder of an index's tables, if there is one.
    pub fn open(
        source: Arc<dyn Source>,
        folder: &str,
        index: &Index,
        cache_bytes: usize,
    ) -> Result<Option<Self>> {
        let game = index.game();
        let name = format!("{folder}/{CONTENTS_FILE}");
        let Some((frame, head)) = Frame::open(&*source, &name, index.identity())? else {
            return Ok(None);
        };
        let contents = Contents::in_frame(&frame, &head)?;
        let [white, black] = game.rules().men;
        let radix = usize::from(white.max(black)) + 1;
        let mut places = vec![0; radix.pow(4)];
        for (place, listed) in (1..).zip(&contents.subspaces) {
            if let Some(number) = listed.subspace.number(radix) {
                places[number] = place;
            }
        }
        Ok(Some(Self {
            files: contents.subspaces.iter().map(|_| Slot::default()).collect(),
            windows: Windows::new(game.board()),
            cpu: Cpu::detect()?,
            bounds: BoundsCache::new(cache_bytes),
            folder: folder.to_owned(),
            source,
            frame,
            contents,
            radix,
            places,
        }))
    }

    pub fn is_current(&self) -> bool {
        self.frame.is_current()
    }

    pub fn contents(&self) -> &Contents {
        &self.contents
    }

    pub fn listed(&self, subspace: Subspace) -> Option<&Listed> {
        Some(&self.contents.subspaces[self.place(subspace)?])
    }

    #[inline]
    fn place(&self, subspace: Subspace) -> Option<usize> {
        usize::from(self.places[subspace.number(self.radix)?]).checked_sub(1)
    }

    /// The slides from a position to one that is stored, up to `most`.
    fn slides_to_stored(&self, mut subspace: Subspace, mut men: Men, most: u8) -> u8 {
        let dark = self.contents.dark;
        // A slide changes its side's parity, as adding or removing a man on a dark point does.
        let flip = PointSet::from(dark.last()).bits();
        for slides in 0..most {
            if self.listed(subspace).is_some_and(|listed| listed.stored.include(dark, men)) {
                return slides;
            }
            subspace = subspace.turned();
            men = [men[1], PointSet::from_bits(men[0].bits() ^ flip)];
        }
        most
    }

    /// Opens a file afresh, and keeps nothing of it.
    pub fn read(&self, index: &Index, listed: &Listed) -> Result<Option<PackFile>> {
        let Self { source, folder, windows, .. } = self;
        PackFile::open(&**source, folder, index, windows, listed)
    }

    /// A file that is missing is looked for once in each `epoch`.
    #[inline]
    fn file(&self, index: &Index, epoch: u32, place: usize) -> Result<Option<&PackFile>> {
        let slot = &self.files[place];
        if let Some(file) = slot.file.get() {
            return Ok(Some(file));
        }
        if slot.missing.load(Relaxed) != epoch
            && let Some(file) = self.read(index, &self.contents.subspaces[place])?
        {
            return Ok(Some(slot.file.get_or_init(|| file)));
        }
        slot.missing.store(epoch, Relaxed);
        Ok(None)
    }
}
