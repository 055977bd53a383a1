//! Stable sorts outside the inner loops.
//!
//! The standard library's are compiled anew for each caller, and those copies would be a twelfth of
//! the program. These sort places through one copy, and then move the items.

use std::cmp::Ordering;

pub trait Arrange<T> {
    /// Works out each key once.
    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);
}

impl<T> Arrange<T> for [T] {
    fn arrange_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        let mut keys = Vec::with_capacity(self.len());
        for item in &*self {
            keys.push(key(item));
        }
        let swaps = swaps(self.len(), &|a, b| keys[a].cmp(&keys[b]));
        swaps.into_iter().enumerate().for_each(|(a, b)| self.swap(a, b));
    }

    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        swaps.into_iter().enumerate().for_each(|(a, b)| self.swap(a, b));
    }
}

/// For each place in turn, the place to swap it with.
fn swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..len);
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..len {
        // An item from an earlier place has been swapped away.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::engine::random::generator;

    #[test]
    fn the_order_is_that_of_a_stable_sort() {
        let mut random = generator(1, 0);
        for len in 0..200 {
            let mut items =
                Vec::from_iter((0..len).map(|place| (random.random_range(0..9), place)));
            let [mut by_key, mut by_comparison] = [items.clone(), items.clone()];
            items.sort_by_key(|item| item.0);
            by_key.arrange_by_key(|item| item.0);
            by_comparison.arrange_by(|a, b| a.0.cmp(&b.0));
            assert_eq!([&by_key, &by_comparison], [&items; 2]);
        }
    }
}
