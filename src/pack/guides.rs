//! The few tables with distances that go with a pack.
//!
//! From outcomes alone, a player finds the way to the next capture by search. In a few endgames, such
//! as 6 men against 4, that way is over a hundred plies long. Distances with the weaker side to move
//! are enough to follow it, and they are small.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use crate::index::Index;
use crate::solve::{Build, Plan, Scope};
use crate::sorting::Arrange;
use crate::table::{Check, Detail, Folder, Label};
use crate::{Error, Result, Subspace};

const MOST_MEN: usize = 10;
/// Together they have at most this part of the entries that the pack covers.
const SHARE: u64 = 200;
/// As in the standard game.
const BYTES_AN_ENTRY: f64 = 0.09;

pub(super) fn choose(index: &Index, covered: &[Subspace]) -> Vec<Subspace> {
    let mut room = covered.iter().map(|&subspace| index.len(subspace)).sum::<u64>() / SHARE;
    let is_defence = |s: &Subspace| s.in_hand() == 0 && s.mover < s.other && s.total() <= MOST_MEN;
    let mut guides = Vec::from_iter(covered.iter().copied().filter(is_defence));
    guides.arrange_by_key(|&subspace| index.len(subspace));
    guides.retain(|&subspace| {
        room.checked_sub(index.len(subspace)).inspect(|&left| room = left).is_some()
    });
    guides
}

/// The size of a guide's two files, once they have passed their checksums. `None` if one is missing.
pub(crate) fn check(index: &Index, folder: &Folder, subspace: Subspace) -> Result<Option<u64>> {
    let mut bytes = 0;
    for detail in Detail::Distances.files() {
        let Some(file) = folder.file(Label::new(index, subspace, detail))? else { return Ok(None) };
        file.check()?;
        bytes += file.size();
    }
    Ok(Some(bytes))
}

/// The size of a guide's two files, or a guess if they are yet to be written.
pub(super) fn size(index: &Index, folder: &Folder, subspace: Subspace) -> u64 {
    let guess = (index.len(subspace) as f64 * BYTES_AN_ENTRY) as u64;
    check(index, folder, subspace).ok().flatten().unwrap_or(guess)
}

/// Solves those that the folder lacks, as the source may have no distances.
pub(super) fn write(
    index: &Index,
    folder: &Folder,
    guides: &[Subspace],
    stop: &AtomicBool,
) -> Result<()> {
    if guides.iter().any(|&guide| !matches!(check(index, folder, guide), Ok(Some(_)))) {
        let scratch = tempfile::tempdir_in(folder.path()).map_err(Error::io(folder.path()))?;
        let solved = solve(index, scratch.path(), guides, stop)?;
        for &subspace in guides {
            for detail in Detail::Distances.files() {
                let path = folder.path_of(subspace, detail);
                fs::rename(solved.path_of(subspace, detail), &path).map_err(Error::io(&path))?;
            }
        }
    }
    Ok(())
}

fn solve(index: &Index, root: &Path, guides: &[Subspace], stop: &AtomicBool) -> Result<Folder> {
    let max_total = guides.iter().map(|subspace| subspace.total()).max();
    let scope = Scope { moving_only: true, max_total, ..Scope::default() };
    Build::new(Plan::new(index.game(), scope, Detail::Distances)?, root)?
        .run_observed(stop, |_| {})?;
    Folder::new(root, index)
}
