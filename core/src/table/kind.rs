//! The two kinds of table, and all the ways in which their files differ.

use super::Detail;
use super::limit::{fixed_wait, limit_name};
use crate::game::{Game, Subspace};
use crate::{Error, Result};

/// What the values in a set of tables mean. Both kinds number their positions alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    /// Values without a move limit, whose distances are to the end of the game.
    Ordinary,
    /// Values under the usual move limit and that of the endgame. Their distances are *waits*: the
    /// plies to the next placement, capture or end.
    Limit([u16; 2]),
}

impl TableKind {
    /// The limit tables for a game's move limits, which it must have.
    pub fn limit_of(game: &Game) -> Result<Self> {
        let none = "limit tables need a move limit: the rule no-progress or endgame-no-progress";
        game.rules().move_limits().map(Self::Limit).ok_or_else(|| Error::input(none))
    }

    /// The identity in the headers of tables of this kind, given that of their rules.
    pub fn identity(self, rules: u64) -> u64 {
        match self {
            Self::Ordinary => rules,
            Self::Limit(limits) => {
                let mut bytes = rules.to_le_bytes().to_vec();
                bytes.extend(limits.into_iter().flat_map(u16::to_le_bytes));
                xxhash_rust::xxh3::xxh3_64(&bytes)
            }
        }
    }

    /// The folder that they have within their rule set's, if any.
    pub fn subfolder(self) -> Option<String> {
        match self {
            Self::Ordinary => None,
            Self::Limit(limits) => Some(limit_name(limits)),
        }
    }

    /// The ending of a file's name.
    pub fn extension(self, file: Detail) -> &'static str {
        match (self, file) {
            (Self::Limit(_), Detail::Distances) => "dtz",
            _ => file.extension(),
        }
    }

    /// Whether their distances are waits.
    #[inline]
    pub fn has_waits(self) -> bool {
        matches!(self, Self::Limit(_))
    }

    /// What a table of this detail needs of those that its placements and captures lead to. A wait
    /// ends at such a move, so it needs only outcomes.
    pub fn input_detail(self, own: Detail) -> Detail {
        match self {
            Self::Ordinary => own,
            Self::Limit(_) => Detail::Outcomes,
        }
    }

    /// The files that a build writes when it has worked out this much. A limit table always has
    /// both, as waits that were not worked out are fixed.
    pub fn written_detail(self, solved: Detail) -> Detail {
        match self {
            Self::Ordinary => solved,
            Self::Limit(_) => Detail::Distances,
        }
    }

    /// The distance that all of a subspace's wins and losses have, if the rules alone fix it.
    pub fn fixed_distance(self, game: &Game, subspace: Subspace) -> Option<u16> {
        match self {
            Self::Ordinary => None,
            Self::Limit(_) => fixed_wait(game, subspace),
        }
    }

    /// The distance beyond which a subspace's wins and losses become draws, if there is one.
    pub fn distance_limit(self, game: &Game, subspace: Subspace) -> Option<usize> {
        match self {
            Self::Ordinary => None,
            Self::Limit(_) => subspace.move_limit(game),
        }
    }
}
