//! Parallel steps, which without threads run in turn.

#[cfg(feature = "threads")]
use rayon::prelude::*;

use crate::Result;

/// Sorts the items by `key`, and calls `work` with each run of those that are `together`.
pub(crate) fn for_each_sorted_run<T: Send, K: Ord, Scratch: Default>(
    items: &mut [T],
    key: impl Fn(&T) -> K + Sync,
    together: impl Fn(&T, &T) -> bool + Send + Sync,
    work: impl Fn(&mut Scratch, &mut [T]) -> Result<()> + Send + Sync,
) -> Result<()> {
    #[cfg(feature = "threads")]
    {
        items.par_sort_unstable_by_key(key);
        items.par_chunk_by_mut(together).try_for_each_init(Scratch::default, work)
    }
    #[cfg(not(feature = "threads"))]
    {
        items.sort_unstable_by_key(key);
        let mut scratch = Scratch::default();
        items.chunk_by_mut(together).try_for_each(|run| work(&mut scratch, run))
    }
}

/// The results of `work`, in the order of the items.
pub(crate) fn map<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Send + Sync,
) -> Result<Vec<R>> {
    #[cfg(feature = "threads")]
    return items.par_iter().map(work).collect();
    #[cfg(not(feature = "threads"))]
    return items.iter().map(work).collect();
}
