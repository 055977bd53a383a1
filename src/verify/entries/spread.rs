//! From the packed outcomes and distances of a file to a cell for each entry.
//!
//! Draws have no distance, so the distances of a block's entries are spread out by one shuffle. For a
//! win, a draw, a loss and a win, it takes the bytes 0, none, 1 and 2.

use std::sync::LazyLock;

use morris_tb_core::internal::table::{Span, code};

use super::cell::Cell;
use super::lanes::{Block, LANES, Shuffle};
use crate::game::Outcome;

/// In a shuffle, this and any greater number take no byte, and give 0.
const NO_BYTE: u32 = 0x80;

/// What a byte of four outcomes does to four cells. Each number but the last has a byte for each.
#[derive(Clone, Copy, Default)]
struct Recipe {
    /// Where its distance is, among those of the four.
    places: u32,
    /// The cell is that distance with these bits flipped, and then this added.
    flip: u32,
    add: u32,
    /// The number of distances, in every byte.
    distances: u32,
}

static RECIPES: LazyLock<[Recipe; 256]> = LazyLock::new(|| {
    std::array::from_fn(|outcomes| {
        let mut recipe = Recipe::default();
        for place in 0..4 {
            let bits = (outcomes >> (2 * place)) as u8 & 3;
            let byte = 1 << (8 * place);
            if bits == code(Outcome::Draw) {
                recipe.places += byte * NO_BYTE;
                recipe.add += byte * u32::from(u8::DRAW);
                continue;
            }
            if bits == code(Outcome::Win) {
                recipe.add += byte
            } else {
                recipe.flip += byte * 0xff
            }
            recipe.places += byte * (recipe.distances & 0xff);
            recipe.distances += 0x0101_0101;
        }
        recipe
    })
});

pub(super) struct Spread<'a> {
    outcomes: &'a [[u8; LANES / 4]],
    distances: &'a [u8],
    cells: &'a mut [Block<u8>],
}

impl<'a> Spread<'a> {
    /// It pads the span to whole blocks.
    pub fn new(span: &'a mut Span, cells: &'a mut [u8]) -> Self {
        span.outcomes.resize(span.outcomes.len().next_multiple_of(LANES / 4), 0);
        span.distances.extend([0; LANES]);
        let outcomes = span.outcomes.as_chunks().0;
        Self { outcomes, distances: &span.distances, cells: cells.as_chunks_mut().0 }
    }

    pub fn plainly(self) {
        self.by(|bytes, shuffle| {
            shuffle.map(|place| bytes.get(usize::from(place)).copied().unwrap_or(0))
        });
    }

    #[inline(always)]
    pub fn by(self, shuffled: impl Fn(&Block<u8>, &Shuffle) -> Block<u8>) {
        let recipes = &*RECIPES;
        let bytes = |fours: [u32; 4]| -> Block<u8> { bytemuck::cast(fours.map(u32::to_le)) };
        let mut first = 0;
        for (cells, outcomes) in self.cells.iter_mut().zip(self.outcomes) {
            let [mut places, mut flip, mut add] = [[0; 4]; 3];
            let mut before = 0;
            for (four, &outcomes) in outcomes.iter().enumerate() {
                let recipe = &recipes[usize::from(outcomes)];
                places[four] = recipe.places + before;
                flip[four] = recipe.flip;
                add[four] = recipe.add;
                before += recipe.distances;
            }
            // Where no distances were read, all count as the quickest.
            let next = self.distances.get(first..).and_then(<[u8]>::first_chunk);
            let mut block = shuffled(next.unwrap_or(&[0; LANES]), &bytes(places));
            for ((cell, flip), add) in block.iter_mut().zip(bytes(flip)).zip(bytes(add)) {
                *cell = (*cell ^ flip).wrapping_add(add);
            }
            *cells = block;
            first += before as usize & 0xff;
        }
    }
}

#[cfg(test)]
mod tests {
    use morris_tb_core::internal::Cpu;
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Value;

    #[test]
    fn every_processor_gives_each_entry_its_cell() {
        let mut random = StdRng::seed_from_u64(1);
        for draws in [0.0, 0.3, 1.0] {
            let mut value = |_| match random.random_range(0..250) {
                _ if random.random_bool(draws) => Value::DRAW,
                plies if plies % 2 == 0 => Value::loss(plies),
                plies => Value::win(plies),
            };
            let values: Vec<_> = (0..1001).map(&mut value).collect();
            for cpu in Cpu::all() {
                let mut span = Span::default();
                span.fill(values.iter().copied());
                let mut cells = [0; 1024];
                Spread::new(&mut span, &mut cells).with(cpu);
                assert_eq!(
                    cells[..1001],
                    Vec::from_iter(values.iter().map(|&value| u8::of(value)))
                );
            }
        }
    }
}
