//! The compression of a block of packed outcomes. `docs/reference/format.md` gives the format.
//!
//! Entries that differ by the place of a man or two stand at steady distances, and their outcomes
//! are alike but seldom the same. So each segment of a block names a distance, and each of its
//! bytes is coded with the odds that go with the byte at that distance before it. The odds are
//! fixed, so a block carries no table, and a reader builds none for it.

mod ans;
mod model;

use std::sync::LazyLock;

use super::OUTCOME_BLOCK;
use ans::{CODERS, MOST_BYTES, Reader, Writer};
use model::{Context, Decoding, Encoding};

const BLOCK: usize = OUTCOME_BLOCK / 4;
const SEGMENT: usize = 16;
/// The longest distance.
const REACH: usize = 64;

static ENCODING: LazyLock<Encoding> = LazyLock::new(Encoding::new);
static DECODING: LazyLock<Decoding> = LazyLock::new(Decoding::new);

/// A block, after as many copies of its first byte as a distance can reach.
type Window = [u8; REACH + BLOCK];

/// How a segment is predicted.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Transition {
    distance: u8,
    /// From 0, if the segment repeats the bytes at that distance, to 3 if it is far from that.
    unlikeness: u8,
    /// Whether the distance is not that of the segment before.
    moved: bool,
}

impl Transition {
    const FIRST: Self = Self { distance: 1, unlikeness: 0, moved: false };

    #[inline(always)]
    fn symbol(self) -> u8 {
        2 * self.unlikeness + u8::from(self.moved)
    }

    /// The best step for the segment that ends `bytes`. A new distance must be worth its bits.
    #[inline(always)]
    fn next(self, bytes: &[u8; REACH + SEGMENT]) -> Self {
        let predicted = &bytes[(REACH - usize::from(self.distance)) % REACH..][..SEGMENT];
        if bytes[REACH..] == *predicted {
            return Self { distance: self.distance, unlikeness: 0, moved: false };
        }
        let misses = misses(bytes);
        // In one number, so that the search for the least is a few vector instructions.
        let keys: [i16; REACH] =
            std::array::from_fn(|at| i16::from(misses[at]) << 8 | (REACH - at) as i16);
        let [least, nearest] = keys.into_iter().fold(i16::MAX, i16::min).to_be_bytes();
        let kept = misses[REACH - usize::from(self.distance)];
        let moved = (least == 0) | (least + 1 < kept);
        let (distance, count) =
            std::hint::select_unpredictable(moved, (nearest, least), (self.distance, kept));
        let unlikeness = [1, 4, 9].into_iter().map(|bound| u8::from(count >= bound)).sum();
        Self { distance, unlikeness, moved }
    }
}

/// For each distance, the longest first: in how many bytes the segment differs from those there.
#[inline(always)]
fn misses(bytes: &[u8; REACH + SEGMENT]) -> [u8; REACH] {
    let mut misses = [SEGMENT as u8; REACH];
    for (place, &byte) in bytes[REACH..].iter().enumerate() {
        for (count, &before) in misses.iter_mut().zip(&bytes[place..]) {
            *count = count.wrapping_sub(u8::from(before == byte));
        }
    }
    misses
}

/// Appends the code of a block, in which no two bits are 3, to `out`.
#[inline(always)]
pub fn encode(block: &[u8], out: &mut Vec<u8>) {
    let Some(&first) = block.first() else { return };
    out.push(first);
    if block[1..] == block[..block.len() - 1] {
        return;
    }
    let mut window: Window = [first; _];
    window[REACH..][..block.len()].copy_from_slice(block);
    let segments = block.len().div_ceil(SEGMENT);
    let mut steps = [Transition::FIRST; BLOCK / SEGMENT + 1];
    let mut step = Transition::FIRST;
    for number in 0..segments {
        let Some(bytes) = window[number * SEGMENT..].first_chunk() else { break };
        step = step.next(bytes);
        steps[number + 1] = step;
    }
    // The reader takes symbols in the opposite order to the writer.
    let mut room = [0; MOST_BYTES];
    let mut writer = Writer::new(&ENCODING, &mut room);
    for number in (0..segments).rev() {
        let step = steps[number + 1];
        let start = REACH + number * SEGMENT;
        if step.unlikeness > 0 {
            let bytes = &window[start..][..SEGMENT];
            let before = &window[start - usize::from(step.distance)..][..SEGMENT];
            for (bytes, before) in bytes.chunks_exact(CODERS).zip(before.chunks_exact(CODERS)).rev()
            {
                for coder in (0..CODERS).rev() {
                    writer.put(coder, Context::byte(step.unlikeness, before[coder]), bytes[coder]);
                }
            }
        }
        if step.moved {
            writer.put(1, Context::DISTANCE, step.distance - 1);
        }
        writer.put(0, Context::step(steps[number].symbol()), step.symbol());
    }
    out.extend_from_slice(writer.finish());
}

/// How much of a block is decoded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Start,
    Whole,
}

/// Fills `block` with the start of the content, or all of it. `None` if the code shows that it is
/// not one of such a block.
#[inline(never)]
pub(super) fn decode(code: &[u8], block: &mut [u8], extent: Extent) -> Option<()> {
    let (&first, code) = code.split_first()?;
    if code.is_empty() {
        block.fill(first);
        return Some(());
    }
    let mut reader = Reader::new(&DECODING, code);
    let mut window: Window = [first; _];
    let mut symbol = Transition::FIRST.symbol();
    let mut distance = usize::from(Transition::FIRST.distance);
    for start in (0..block.len().min(BLOCK)).step_by(SEGMENT) {
        reader.refill();
        symbol = reader.take(0, Context::step(symbol));
        if symbol % 2 == 1 {
            distance = usize::from(reader.take(1, Context::DISTANCE)) % REACH + 1;
        }
        let bytes: &mut [u8; REACH + SEGMENT] = window[start..].first_chunk_mut()?;
        let from = (REACH - distance) % REACH;
        match (symbol / 2, distance) {
            (0, 1) => {
                let last = bytes[REACH - 1];
                bytes[REACH..].fill(last);
            }
            (0, SEGMENT..) => bytes.copy_within(from..from + SEGMENT, REACH),
            (0, _) => (0..SEGMENT).for_each(|place| bytes[REACH + place] = bytes[from + place]),
            (unlikeness, _) => {
                for first in (0..SEGMENT).step_by(CODERS) {
                    reader.refill();
                    for coder in 0..CODERS {
                        let place = first + coder;
                        bytes[REACH + place] =
                            reader.take(coder, Context::byte(unlikeness, bytes[from + place]));
                    }
                }
            }
        }
    }
    block.copy_from_slice(window.get(REACH..REACH + block.len())?);
    (extent == Extent::Start || reader.ended()).then_some(())
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::engine::random::{Generator, generator};

    /// Repeats at one distance, with a share of random outcomes.
    fn block(random: &mut Generator, noise: f64) -> Vec<u8> {
        let mut block = Vec::new();
        let distance = random.random_range(1..2 * REACH);
        let length = if random.random() { BLOCK } else { random.random_range(1..BLOCK) };
        let mask = [0x55, 0xaa, 0xff, 0][random.random_range(0..4)];
        for place in 0..length {
            let fresh = place < distance || random.random_bool(noise);
            let bits = random.random::<u8>() & mask;
            block.push(if fresh { bits & !(bits >> 1 & 0x55) } else { block[place - distance] });
        }
        block
    }

    #[test]
    fn any_block_comes_back() {
        let mut random = generator(1, 0);
        for noise in [0.0, 0.01, 0.2, 1.0].repeat(500) {
            let block = block(&mut random, noise);
            let mut code = Vec::new();
            encode(&block, &mut code);
            let mut found = vec![0; block.len()];
            assert_eq!(decode(&code, &mut found, Extent::Whole), Some(()));
            assert_eq!(found, block);
            let mut start = vec![0; block.len() / 3];
            assert_eq!(decode(&code, &mut start, Extent::Start), Some(()));
            assert!(block.starts_with(&start));
        }
    }

    #[test]
    fn other_bytes_are_refused() {
        let mut random = generator(2, 0);
        for length in (0..3 * MOST_BYTES).step_by(5) {
            let code: Vec<u8> = (0..length).map(|_| random.random()).collect();
            assert_eq!(decode(&code, &mut [0; BLOCK], Extent::Whole), None);
        }
    }
}
