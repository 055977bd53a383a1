//! Between worths in bytes and the blocks of a table.

use morris_tb_core::internal::table::{Detail, Span, code};

use crate::game::Outcome;
use crate::solve::kernels::word::Word;

/// A shuffle of eight bytes.
pub trait ShuffleEight: Copy {
    /// Byte i of the result is byte `control[i]` of `bytes`, or 0 where that is 0x80.
    fn shuffle_eight(self, bytes: u64, control: u64) -> u64;
}

/// For each subset of eight bytes, the shuffles that bring them to the front and put them back.
const fn controls(back: bool) -> [u64; 256] {
    let mut table = [0; 256];
    let mut set = 0;
    while set < 256 {
        let mut control = [0x80; 8];
        let mut byte = 0;
        let mut count = 0;
        while byte < 8 {
            if set >> byte & 1 == 1 {
                if back {
                    control[byte] = count as u8
                } else {
                    control[count] = byte as u8
                }
                count += 1;
            }
            byte += 1;
        }
        table[set] = u64::from_le_bytes(control);
        set += 1;
    }
    table
}

static GATHER: [u64; 256] = controls(false);
static SCATTER: [u64; 256] = controls(true);

/// The entries handled at a time: few enough for the stack, and a multiple of every vector's width.
const PIECE: usize = 512;
const WIN: u8 = code(Outcome::Win);
const LOSS: u8 = code(Outcome::Loss);

/// For every eight packed outcomes, the set of those that are no draw.
#[inline(always)]
fn decided(outcomes: &[u8; PIECE / 4]) -> [u8; PIECE / 8] {
    let mut sets = [0; PIECE / 8];
    for (set, &two) in sets.iter_mut().zip(outcomes.as_chunks().0) {
        let word = u16::from_le_bytes(two);
        let bits = (word | word >> 1) & 0x5555;
        let bits = (bits | bits >> 1) & 0x3333;
        let bits = (bits | bits >> 2) & 0x0f0f;
        *set = (bits | bits >> 4) as u8;
    }
    sets
}

#[inline(always)]
pub fn pack(simd: impl ShuffleEight, worths: &[u8], detail: Detail, span: &mut Span) {
    let padded = worths.len().next_multiple_of(PIECE);
    span.outcomes.resize(padded / 4, 0);
    span.distances.resize(padded, 0);
    let (whole, rest) = worths.as_chunks::<PIECE>();
    let mut last = [u8::DRAW; PIECE];
    last[..rest.len()].copy_from_slice(rest);
    let mut count = 0;
    for (worths, outcomes) in
        whole.iter().chain([&last]).zip(span.outcomes.as_chunks_mut::<{ PIECE / 4 }>().0)
    {
        let mut bytes = [0; PIECE];
        for (byte, &worth) in bytes.iter_mut().zip(worths) {
            *byte = u8::from(worth < u8::DRAW) * WIN + u8::from(worth > u8::DRAW) * LOSS;
        }
        for (outcome, &four) in outcomes.iter_mut().zip(bytes.as_chunks().0) {
            let word = u32::from_le_bytes(four);
            let word = word | word >> 6;
            *outcome = (word | word >> 12) as u8;
        }
        if detail == Detail::Outcomes {
            continue;
        }
        for (byte, &worth) in bytes.iter_mut().zip(worths) {
            *byte = worth.wrapping_sub(u8::WON).min(u8::LOST - worth);
        }
        for (&moves, set) in bytes.as_chunks().0.iter().zip(decided(outcomes)) {
            let kept = simd.shuffle_eight(u64::from_le_bytes(moves), GATHER[usize::from(set)]);
            span.distances[count..count + 8].copy_from_slice(&kept.to_le_bytes());
            count += set.count_ones() as usize;
        }
    }
    span.outcomes.truncate(worths.len().div_ceil(4));
    span.distances.truncate(count);
}

/// `span` holds no distance that a byte cannot.
#[inline(always)]
pub fn unpack(simd: impl ShuffleEight, span: &Span, worths: &mut [u8]) {
    let mut count = 0;
    for (worths, outcomes) in worths.chunks_mut(PIECE).zip(span.outcomes.chunks(PIECE / 4)) {
        let outcomes = padded(outcomes);
        let mut codes = [0; PIECE];
        for (four, &byte) in codes.as_chunks_mut().0.iter_mut().zip(&outcomes) {
            let word = u32::from(byte) | u32::from(byte) << 12;
            *four = ((word | word << 6) & 0x0303_0303).to_le_bytes();
        }
        let ahead: [u8; PIECE] = padded(&span.distances[count..]);
        let mut moves = [0; PIECE];
        let mut used = 0;
        for (moves, set) in moves.as_chunks_mut().0.iter_mut().zip(decided(&outcomes)) {
            let kept = u64::from_le_bytes(*ahead[used..].first_chunk().unwrap_or(&[0; 8]));
            *moves = simd.shuffle_eight(kept, SCATTER[usize::from(set)]).to_le_bytes();
            used += set.count_ones() as usize;
        }
        count += used;
        for (worth, (&code, &moves)) in worths.iter_mut().zip(codes.iter().zip(&moves)) {
            let decided = if code == WIN { moves.wrapping_add(u8::WON) } else { u8::LOST - moves };
            *worth = if code == 0 { u8::DRAW } else { decided };
        }
    }
}

/// The first `N` bytes, with zeros for those that are lacking.
#[inline(always)]
fn padded<const N: usize>(bytes: &[u8]) -> [u8; N] {
    bytes
        .first_chunk()
        .copied()
        .unwrap_or_else(|| std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0)))
}
