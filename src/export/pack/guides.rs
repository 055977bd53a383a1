//! The few tables with distances that go with a pack.
//!
//! From outcomes alone, a player finds the way to the next capture by search. In a few endgames, such
//! as 6 men against 4, that way is over a hundred plies long. Distances with the weaker side to move
//! are enough to follow it, and they are small.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use morris_tb_core::internal::table::{Detail, Label};

use crate::index::Index;
use crate::solve::{Build, Built, Plan, Scope};
use crate::store::{Folder, GUIDES_FOLDER};
use crate::{Error, Job, Result, Subspace};

const MOST_MEN: usize = 10;
/// Together they have at most this part of the entries that the pack covers.
const SHARE: u64 = 200;
/// As in the standard game.
const BYTES_AN_ENTRY: f64 = 0.09;

pub(super) fn choose(index: &Index, covered: &[Subspace]) -> Vec<Subspace> {
    let mut room = covered.iter().map(|&subspace| index.len(subspace)).sum::<u64>() / SHARE;
    let is_defence = |s: &Subspace| s.in_hand() == 0 && s.mover < s.other && s.total() <= MOST_MEN;
    let mut guides = Vec::from_iter(covered.iter().copied().filter(is_defence));
    guides.sort_by_key(|&subspace| index.len(subspace));
    guides.retain(|&subspace| {
        let fits = index.len(subspace) <= room;
        if fits {
            room -= index.len(subspace);
        }
        fits
    });
    guides
}

/// Both files of each guide.
pub(crate) fn labels(index: &Index, guides: &[Subspace]) -> Vec<Label> {
    let files =
        |&guide| Detail::Distances.files().map(move |detail| Label::new(index, guide, detail));
    guides.iter().flat_map(files).collect()
}

/// The size of a guide's two files, or a guess if they are yet to be written.
pub(super) fn size(index: &Index, folder: &Folder, subspace: Subspace) -> u64 {
    let size = |detail| Some(folder.path_of(subspace, detail).metadata().ok()?.len());
    let written: Option<u64> = Detail::Distances.files().map(size).sum();
    written.unwrap_or((index.len(subspace) as f64 * BYTES_AN_ENTRY) as u64)
}

/// Solves them, as the source may have no distances, and replaces the files that are not the same.
/// The caller holds the pack's lock.
pub(super) fn write(index: &Index, folder: &Folder, guides: &[Subspace], job: &Job) -> Result<()> {
    let scratch = folder.path().join(GUIDES_FOLDER);
    let clear = || match fs::remove_dir_all(&scratch) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::io(&scratch)),
    };
    clear()?;
    if guides.is_empty() {
        return Ok(());
    }
    let written = solve(index, &scratch, guides, job).and_then(|solved| {
        for label in labels(index, guides) {
            if !solved.file(label)?.is_some_and(|file| folder.has_same(&file)) {
                let [from, to] = [&solved, folder].map(|f| f.path_of(label.subspace, label.detail));
                fs::rename(from, &to).map_err(Error::io(&to))?;
            }
        }
        Ok(())
    });
    written.and(clear())
}

/// Builds them, and all that they need, in the folder of tables `root`.
pub(crate) fn solve(index: &Index, root: &Path, guides: &[Subspace], job: &Job) -> Result<Folder> {
    let max_total = guides.iter().map(|subspace| subspace.total()).max();
    let scope = Scope { moving_only: true, max_total, ..Scope::default() };
    Build::new(Plan::new(index.game(), scope, Detail::Distances)?, root)?.add_to(
        &mut Built::default(),
        &job.part(),
        &|_| (),
    )?;
    Folder::new(root, index)
}
