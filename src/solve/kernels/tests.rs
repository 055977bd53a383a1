//! Every kernel against a direct reading of its contract.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::index::{LANES, Twist};
use crate::solve::kernels::word::Bundle;

/// Random moves of so many links.
struct Trial<const SLICED: bool>(usize);

impl<const SLICED: bool> SimdWork<u8> for Trial<SLICED> {
    fn run<S: Simd<u8>>(self, simd: S) {
        const SOURCES: usize = 16;
        const TARGETS: usize = 75;
        const KINDS: usize = 3;
        let links = self.0;
        let slices = MoveKernel::<u8, S, SLICED>::SLICES;
        let height = MoveKernel::<u8, S, SLICED>::ROWS;
        // The cell of some slice of a word.
        let cell = |word: u8, slice: usize| if SLICED { word >> slice & 1 } else { word };

        let mut random = StdRng::seed_from_u64(links as u64);
        let mut shuffle = || std::array::from_fn(|_| random.random_range(0..LANES as u8));
        let step_shuffles: [Shuffle; LANES] = std::array::from_fn(|_| shuffle());
        let shuffles: Vec<Shuffle> = (0..links * height).map(|_| shuffle()).collect();
        let mut row = |_| (0..TARGETS.div_ceil(slices)).map(|_| random.random()).collect();
        let rows: Vec<Vec<Bundle<u8>>> = (0..links * height).map(&mut row).collect();
        let mut masks = vec![S::Vector::zeroed(); KINDS * links];
        for mask in cast_slice_mut::<_, u8>(&mut masks) {
            let sparse = random.random::<u8>() & random.random::<u8>();
            *mask = if SLICED { sparse } else { (sparse & 1) * u8::MAX };
        }
        let mut step = |_| {
            let [target, source, kind, twist] =
                [TARGETS, SOURCES, KINDS, LANES].map(|n| random.random_range(0..n));
            (target, Step::new(source, kind, Twist::new(twist)))
        };
        let steps: Vec<_> = (0..30).map(&mut step).collect();

        let mut expected = vec![[0; LANES]; height * SOURCES];
        for (&(target, step), at) in
            steps.iter().flat_map(|s| (0..rows.len()).map(move |at| (s, at)))
        {
            let link = at / height;
            let row = at % height;
            let mask =
                cast_slice::<_, Bundle<u8>>(&masks[step.kind() * links + link..])[row / slices];
            for lane in 0..LANES {
                let middle = usize::from(step_shuffles[step.twist()][lane]);
                let word = rows[at][target / slices][usize::from(shuffles[at][middle])];
                let worth = cell(word, target % slices) & cell(mask[middle], row % slices);
                let best = &mut expected[row * SOURCES + step.source()][lane];
                *best = worth.max(*best);
            }
        }

        let linked = rows.iter().zip(&shuffles).map(|(row, shuffle)| LinkedRow { row, shuffle });
        let moves = Moves {
            links: &linked.collect::<Vec<_>>(),
            steps: &StepList::new(steps, SOURCES, TARGETS, KINDS),
            masks: &masks,
            step_shuffles: &step_shuffles,
        };
        let mut kernel = MoveKernel::<u8, S, SLICED>::new(simd);
        let mut best = [S::Vector::zeroed(); SOURCES];
        let mut out = vec![[77; LANES]; height * SOURCES / slices];
        kernel.raise(&moves, &mut best);
        kernel.split(&best, 0..SOURCES / slices, &mut out);
        let column = |at: usize| out[at / slices].map(|word| cell(word, at % slices));
        let found: Vec<_> = (0..expected.len()).map(column).collect();
        assert_eq!(found, expected, "{} groups, {links} links", S::GROUPS);
    }
}

#[test]
fn every_move_kernel_takes_the_best_move_within_the_masks() {
    for cpu in Cpu::all() {
        for links in 1..=MOST_LINKS {
            u8::run(cpu, Trial::<false>(links));
            u8::run(cpu, Trial::<true>(links));
        }
    }
}

#[test]
fn every_packer_follows_the_format() {
    let mut random = StdRng::seed_from_u64(2);
    for (length, draws) in [(1, 0.5), (511, 0.0), (512, 1.0), (1029, 0.4), (4096, 0.0), (4099, 0.9)]
    {
        let mut worth =
            |_| if random.random_bool(draws) { u8::DRAW } else { random.random_range(2..=255) };
        let worths: Vec<u8> = (0..length).map(&mut worth).collect();
        let mut expected = Span::default();
        expected.fill(worths.iter().map(|worth| worth.value(Detail::Distances)));
        for cpu in Cpu::all() {
            let mut span = Span::default();
            u8::pack(cpu, &worths, Detail::Distances, &mut span);
            assert_eq!(span.outcomes, expected.outcomes, "{cpu}");
            assert_eq!(span.distances, expected.distances, "{cpu}");
            let mut back = vec![0; length];
            u8::unpack(cpu, &span, &mut back);
            assert_eq!(back, worths, "{cpu}");
        }
    }
}
