//! The kinds of cell. A cell holds what is known of one position.

use std::marker::PhantomData;

use morris_tb_core::internal::table::Detail;

use crate::solve::kernels::Kernels;
use crate::solve::kernels::word::Word;

/// How a sheet holds worths, and how moves combine them.
pub(crate) trait Cell: Send + Sync + 'static {
    type Word: Kernels;

    const DETAIL: Detail;
    /// A sheet has so many planes. Each is a full grid of words.
    const PLANES: usize;
    /// Whether each bit of a word belongs to another column.
    const SLICED: bool;
    /// The columns that share a word.
    const SLICES: usize = if Self::SLICED { 8 } else { 1 };

    /// The word of a plane in which every position has this worth.
    fn uniform(worth: Self::Word, plane: usize) -> Self::Word;
    /// All that a plane's word tells of the worth of one of its positions.
    fn worth(word: Self::Word, plane: usize, slice: usize) -> Self::Word;
    /// The better of two moves.
    fn better(a: Self::Word, b: Self::Word) -> Self::Word;
    /// From the best move in the [opposite](Cell::opposite) plane: the position's own word.
    ///
    /// With `waits` a distance is a limit table's: the plies to the next placement, capture or end.
    /// Such a win may have any number of plies, so a step of the word is one ply, and not two.
    fn parent(best: Self::Word, waits: bool) -> Self::Word;
    /// The worth of a position whose best move has this worth.
    #[inline(always)]
    fn before(best: Self::Word, waits: bool) -> Self::Word {
        if Self::SLICED { best.parent(Detail::Outcomes) } else { Self::parent(best, waits) }
    }

    /// The plane of its successors that decides a position's word in `plane`.
    fn opposite(plane: usize) -> usize {
        Self::PLANES - 1 - plane
    }
}

/// A whole word for each position. Two bytes serve the units whose distances outgrow one.
pub(crate) struct Distance<W>(PhantomData<W>);

impl<W: Kernels> Cell for Distance<W> {
    type Word = W;

    const DETAIL: Detail = Detail::Distances;
    const PLANES: usize = 1;
    const SLICED: bool = false;

    fn uniform(worth: W, _: usize) -> W {
        worth
    }

    #[inline(always)]
    fn worth(word: W, _: usize, _: usize) -> W {
        word
    }

    #[inline(always)]
    fn better(a: W, b: W) -> W {
        a.max(b)
    }

    #[inline(always)]
    fn parent(best: W, waits: bool) -> W {
        if waits { best.parent_by_waits() } else { best.parent(Detail::Distances) }
    }
}

/// An outcome, as a bit in each of two planes.
///
/// | The mover | [`Bits::LOST`] | [`Bits::NOT_WON`] |
/// |---|---|---|
/// | loses | 1 | 1 |
/// | draws | 0 | 1 |
/// | wins, or no move leads here | 0 | 0 |
///
/// So the better move is an OR. A position is not won if no move leads to a lost one, and lost if
/// no move leads to one that is not won: each plane is the NOT of the other's best move.
pub(crate) struct Bits;

impl Bits {
    pub const LOST: usize = 0;
    pub const NOT_WON: usize = 1;
}

impl Cell for Bits {
    type Word = u8;

    const DETAIL: Detail = Detail::Outcomes;
    const PLANES: usize = 2;
    const SLICED: bool = true;

    fn uniform(worth: u8, plane: usize) -> u8 {
        let set = if plane == Self::LOST { worth > u8::DRAW } else { worth >= u8::DRAW };
        if set { u8::MAX } else { 0 }
    }

    /// What the plane cannot tell apart from a draw is a draw.
    #[inline(always)]
    fn worth(word: u8, plane: usize, slice: usize) -> u8 {
        let [clear, set] =
            if plane == Self::LOST { [u8::DRAW, u8::LOST] } else { [u8::WON, u8::DRAW] };
        // A branch here would keep the retrograde stage from overlapping its reads.
        std::hint::select_unpredictable(word >> slice & 1 == 1, set, clear)
    }

    #[inline(always)]
    fn better(a: u8, b: u8) -> u8 {
        a | b
    }

    #[inline(always)]
    fn parent(best: u8, _: bool) -> u8 {
        !best
    }
}
