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

/// The results of `work`, in the order of the items. An error is that of the first item that has one.
///
/// Unlike `par_iter`, it also starts the items in their order. So neighbours run together and share
/// the cache, and a list that has its largest item first ends evenly.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let items = Vec::from_iter(items);
    #[cfg(feature = "threads")]
    if items.len() > 1 {
        let failure = crate::Job::new();
        let numbered = items.into_iter().enumerate().take_while(|_| !failure.is_stopped());
        let run = |(number, item)| (number, work(item).inspect_err(|_| failure.stop()));
        let mut results: Vec<_> = numbered.par_bridge().map(run).collect();
        results.sort_unstable_by_key(|&(number, _)| number);
        return results.into_iter().map(|(_, result)| result).collect();
    }
    items.into_iter().map(work).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn results_and_errors_keep_the_order_of_the_items() {
        assert_eq!(map(0..500, |n| Ok(2 * n)).unwrap(), Vec::from_iter((0..1000).step_by(2)));
        let fail = |n: u32| if n < 70 { Ok(()) } else { Err(Error::input(n.to_string())) };
        assert_eq!(map(0..500, fail).unwrap_err().to_string(), "70");
    }
}
