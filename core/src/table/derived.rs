//! Which files are only a header, and leave their values to a search of one ply.

use super::{Detail, code};
use crate::game::{Outcome, Subspace, graph};
use crate::table::index::Index;

/// Smaller tables are always stored whole.
const SMALLEST: u64 = 1 << 16;
/// The most extra reads, in a probe, that are worth one unit of impurity less on the disk.
const READS_PER_IMPURITY: u128 = 9;

/// Whether a subspace's files may be derived.
///
/// These are every other layer of the placing phase. All their moves lead to tables that are stored,
/// so the search never goes deeper.
pub fn derivable(index: &Index, subspace: Subspace) -> bool {
    graph::must_place(index.game(), subspace)
        && graph::is_in_odd_layer(index.game(), subspace)
        && index.len(subspace) >= SMALLEST
}

/// Whether a file is of distances that the rules alone fix, so that it needs no blocks.
pub(super) fn is_fixed(index: &Index, subspace: Subspace, file: Detail) -> bool {
    file == Detail::Distances && index.kind().fixed_distance(index.game(), subspace).is_some()
}

/// Whether a build derives a file, given the counts of the subspace's outcomes.
///
/// Distances are derived wherever they can be, and outcomes where that saves most room for each
/// extra read. The room goes with their impurity: the chance that two positions differ in outcome.
/// A win costs about half a read more, and any other outcome a read for each empty point.
/// Limit tables derive all that they can.
pub fn derived(index: &Index, subspace: Subspace, detail: Detail, counts: [u64; 3]) -> bool {
    if index.kind().has_waits() {
        return derivable(index, subspace) || is_fixed(index, subspace, detail);
    }
    let empty = index.game().board().size().saturating_sub(subspace.on_board());
    derivable(index, subspace) && (detail == Detail::Distances || pays(counts, empty))
}

/// In integers, so that every machine decides alike.
fn pays(counts: [u64; 3], empty: usize) -> bool {
    let counts = counts.map(u128::from);
    let all = counts.iter().sum::<u128>();
    let wins = counts[usize::from(code(Outcome::Win))];
    // Both sides of the comparison are scaled by the square of `all`.
    let impurity = all * all - counts.iter().map(|count| count * count).sum::<u128>();
    let reads = all * ((all - wins) * empty as u128 + all / 2);
    READS_PER_IMPURITY * impurity > reads
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deriving_pays_for_mixed_tables_and_mostly_won_ones() {
        assert!(pays([18, 72, 10], 7));
        assert!(pays([6, 93, 1], 8));
        assert!(!pays([6, 1, 93], 8));
        assert!(!pays([1, 99, 0], 10));
        assert!(!pays([0, 0, 0], 10));
        // The largest subspace of any board has fewer than 3^32 arrangements.
        assert!(pays([3u64.pow(31); 3], 2));
    }
}
