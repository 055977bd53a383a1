//! A card's worths, and the arithmetic on them. They are worked on in 16 bits, whatever the sheets have.

use morris_tb_core::internal::table::Detail;

use crate::game::Subspace;
use crate::solve::kernels::word::{Word, narrow_worth, wide_worth};
use crate::solve::solver::Solver;

/// The worths that have no distance, by their code of two bits.
const OUTCOMES: [u16; 4] = [u16::NO_MOVE, u16::WON, u16::DRAW, u16::LOST];

/// A worth for each rank of the opponent's men, in the least room that holds them.
pub(super) enum Card {
    /// All have this one.
    Same(u16),
    /// Four codes to a byte.
    Outcomes(Box<[u8]>),
    Narrow(Box<[u8]>),
    Wide(Box<[u16]>),
}

impl Card {
    #[inline(always)]
    pub fn new(worths: &[u16]) -> Self {
        let first = worths.first().copied().unwrap_or(u16::NO_MOVE);
        let is_outcome = |worth| OUTCOMES.iter().fold(false, |is, &known| is | (known == worth));
        if all(worths, |worth| worth == first) {
            Self::Same(first)
        } else if all(worths, is_outcome) {
            let code = |worth: u16| {
                u8::from(worth >= u16::WON)
                    + u8::from(worth >= u16::DRAW)
                    + u8::from(worth > u16::DRAW)
            };
            let byte = |four: &[u16]| four.iter().rfold(0, |byte, &worth| byte << 2 | code(worth));
            let (fours, rest) = worths.as_chunks::<4>();
            Self::Outcomes(fours.iter().map(|four| byte(four)).chain([byte(rest)]).collect())
        } else if all(worths, |worth| wide_worth(narrow_worth(worth)) == worth) {
            Self::Narrow(worths.iter().map(|&worth| narrow_worth(worth)).collect())
        } else {
            Self::Wide(worths.into())
        }
    }

    #[inline(always)]
    pub fn get(&self, rank: usize) -> u16 {
        match self {
            Self::Same(worth) => *worth,
            Self::Outcomes(bytes) => OUTCOMES[usize::from(bytes[rank / 4] >> (2 * (rank % 4))) % 4],
            Self::Narrow(bytes) => wide_worth(bytes[rank]),
            Self::Wide(worths) => worths[rank],
        }
    }
}

/// Unlike `Iterator::all`, this becomes vector code.
#[inline(always)]
fn all(worths: &[u16], test: impl Fn(u16) -> bool) -> bool {
    worths.iter().fold(true, |all, &worth| all & test(worth))
}

/// The same outcome at the least distance.
#[inline(always)]
fn without_distance(worth: u16) -> u16 {
    let decided = if worth > u16::DRAW { u16::LOST } else { u16::WON };
    if worth == u16::DRAW { worth } else { decided }
}

/// What the worths on a subspace's cards count.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    Outcomes,
    Distances,
    /// Waits, within the subspace's move limit if it has one.
    Waits(Option<usize>),
}

impl Measure {
    pub fn of(solver: &Solver, subspace: Subspace) -> Self {
        let kind = solver.index.kind();
        match solver.input_detail {
            _ if kind.has_waits() => {
                Self::Waits(kind.distance_limit(solver.index.game(), subspace))
            }
            Detail::Outcomes => Self::Outcomes,
            Detail::Distances => Self::Distances,
        }
    }

    /// The worth of a placement or capture that leads to a position of this worth.
    #[inline(always)]
    pub fn after_progress(self, worth: u16) -> u16 {
        if let Self::Waits(_) = self { without_distance(worth) } else { worth }
    }

    /// The worth of a position whose best move has this worth.
    #[inline(always)]
    pub fn parent(self, best: u16) -> u16 {
        match self {
            Self::Outcomes => best.parent(Detail::Outcomes),
            Self::Distances => best.parent(Detail::Distances),
            Self::Waits(None) => best.parent_by_waits(),
            Self::Waits(Some(limit)) => best.parent_by_waits().within(limit),
        }
    }

    #[inline(always)]
    pub fn to_parents(self, bests: &mut [u16]) {
        for best in bests {
            *best = self.parent(*best);
        }
    }

    /// A number that the distances of these worths are below, as far as an exit passes them on.
    #[inline(always)]
    pub fn distances_below(self, worths: &[u16]) -> usize {
        let Self::Distances = self else { return 0 };
        let moves =
            |&worth: &u16| if worth == u16::DRAW { 0 } else { worth.min(u16::LOST - worth) };
        2 * usize::from(worths.iter().map(moves).max().unwrap_or(0)) + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_card_gives_its_worths_back() {
        let outcomes = [OUTCOMES.as_slice(); 3].concat();
        for worths in [&[7, 7][..], &outcomes[1..], &[9, u16::DRAW, u16::LOST - 5], &[2, 300]] {
            let card = Card::new(worths);
            assert!((0..worths.len()).all(|rank| card.get(rank) == worths[rank]));
        }
        assert!(matches!(Card::new(&outcomes), Card::Outcomes(_)));
    }
}
