//! Reordering many rows in the same way.

use morris_tb_core::internal::Cpu;

use crate::solve::kernels::prefetch_pages;
use crate::solve::kernels::word::Word;
use crate::solve::runtime::scratch::Scratch;

/// The results that are made at a time, so that they stay in the nearest cache.
const PIECE: usize = 1024;

/// For each pair of equally long sources and their outputs, sets `output[i]` to `source[places[i]]`.
///
/// Four rows are interleaved first, so that one scalar load moves a word of each.
pub(crate) fn gather<'a, W: Word>(
    cpu: Cpu,
    places: &[u32],
    rows: impl Iterator<Item = (&'a [W], &'a mut [W])>,
    scratch: &mut Scratch,
) {
    let mut rows: Vec<_> = rows.collect();
    let (fours, rest) = rows.as_chunks_mut::<4>();
    for [a, b, c, d] in fours {
        let joined = scratch.get::<[W; 4]>(a.0.len());
        [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1].into_iter().for_each(prefetch_pages);
        cpu.run(
            #[inline(always)]
            || join([a.0, b.0, c.0, d.0], joined),
        );
        let mut piece = [[W::NO_MOVE; 4]; PIECE];
        for (at, places) in (0..).step_by(PIECE).zip(places.chunks(PIECE)) {
            pick(joined, places, &mut piece[..places.len()]);
            cpu.run(
                #[inline(always)]
                || part(&piece, &mut a.1[at..], &mut b.1[at..], &mut c.1[at..], &mut d.1[at..]),
            );
        }
    }
    for (source, output) in rest {
        pick(source, places, output);
    }
}

#[inline(always)]
fn join<W: Word>([a, b, c, d]: [&[W]; 4], joined: &mut [[W; 4]]) {
    for ((((four, &a), &b), &c), &d) in joined.iter_mut().zip(a).zip(b).zip(c).zip(d) {
        *four = [a, b, c, d];
    }
}

#[inline(always)]
fn part<W: Word>(joined: &[[W; 4]], a: &mut [W], b: &mut [W], c: &mut [W], d: &mut [W]) {
    for ((((four, a), b), c), d) in joined.iter().zip(a).zip(b).zip(c).zip(d) {
        (*a, *b, *c, *d) = (four[0], four[1], four[2], four[3]);
    }
}

/// Sets `output[i]` to `source[places[i]]`.
pub(crate) fn pick<T: Copy>(source: &[T], places: &[u32], output: &mut [T]) {
    let (places, last_places) = places.as_chunks::<8>();
    let (output, last_output) = output.as_chunks_mut::<8>();
    for (output, places) in output.iter_mut().zip(places) {
        output.iter_mut().zip(places).for_each(|(out, &place)| *out = source[place as usize]);
    }
    last_output.iter_mut().zip(last_places).for_each(|(out, &place)| *out = source[place as usize]);
}
