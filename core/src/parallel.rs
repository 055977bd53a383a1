//! Parallel steps, which without threads run in turn.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

#[cfg(feature = "threads")]
use rayon::prelude::*;

use crate::{Error, Result};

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

/// The results of `work`, in the order of the items, which is also the order in which they start.
/// An error is that of the first item that has one.
///
/// It hides the types from rayon, whose code would otherwise be compiled anew for every caller.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut tasks = Vec::new();
    for item in items {
        tasks.push(Mutex::new((Some(item), None)));
    }
    each(tasks.len(), &|number| {
        let (item, result) = &mut *tasks[number].lock().unwrap_or_else(PoisonError::into_inner);
        *result = item.take().map(&work).transpose()?;
        Ok(())
    })?;
    let mut results = Vec::with_capacity(tasks.len());
    for task in tasks {
        results.extend(task.into_inner().unwrap_or_else(PoisonError::into_inner).1);
    }
    Ok(results)
}

/// Calls `work` with each number below `count`, until one fails.
fn each(count: usize, work: &(dyn Fn(usize) -> Result<()> + Sync)) -> Result<()> {
    let next = AtomicUsize::new(0);
    let take_turns = || -> Option<(usize, Error)> {
        loop {
            let number = Some(next.fetch_add(1, Relaxed)).filter(|&number| number < count)?;
            if let Err(error) = work(number) {
                next.store(count, Relaxed);
                return Some((number, error));
            }
        }
    };
    #[cfg(feature = "threads")]
    let failure = if count <= 1 {
        take_turns()
    } else {
        let threads = (0..rayon::current_num_threads().min(count)).into_par_iter();
        threads.filter_map(|_| take_turns()).min_by_key(|&(number, _)| number)
    };
    #[cfg(not(feature = "threads"))]
    let failure = take_turns();
    failure.map_or(Ok(()), |(_, error)| Err(error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_and_errors_keep_the_order_of_the_items() {
        assert_eq!(map(0..500, |n| Ok(2 * n)).unwrap(), Vec::from_iter((0..1000).step_by(2)));
        let fail = |n: u32| if n < 70 { Ok(()) } else { Err(Error::input(n.to_string())) };
        assert_eq!(map(0..500, fail).unwrap_err().to_string(), "70");
    }
}
