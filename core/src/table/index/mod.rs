//! The numbering of the positions in each subspace.
//!
//! The points are split into two halves that the symmetries keep. The men on one half, up to
//! symmetry, give a position's row, and those on the other half its column.

mod group;
mod half;
mod layout;
mod parity;
mod split;

use std::sync::{Arc, OnceLock};

use crate::game::{Game, MAX_POINTS, PointSet, Position, Subspace};
use crate::memo::Memo;
use crate::table::TableKind;

pub use group::{Group, LANES, Twist, Twists};
pub use half::{Class, Half, Men, Shape};
pub use layout::{Layout, Run};
pub use parity::Parities;

/// A perfect index: each subspace's positions, up to symmetry, are numbered without gaps.
///
/// It uses at most 16 of the board's symmetries, which is all that the usual boards have.
///
/// ```
/// use morris_tb_core::{Game, Subspace, internal::table::index::Index};
///
/// let index = Index::new(&Game::standard());
/// let one_man = Subspace::new(0, 1, 9, 8);
/// assert_eq!(index.len(one_man), 4);
/// let position = index.unrank(one_man, 3).unwrap();
/// assert_eq!(index.rank(&position), Some(3));
/// ```
pub struct Index {
    game: Game,
    /// The tables whose entries it numbers. The numbers do not depend on it.
    kind: TableKind,
    pub group: Group,
    /// The half whose classes are the rows.
    pub rows: Half,
    /// The half whose arrangements are the columns.
    pub columns: Half,
    /// One colour of a board that has two, and otherwise empty. See [`Parities`].
    pub dark: PointSet,
    /// By the two sides' numbers of men on the board.
    layouts: Vec<OnceLock<Box<Layout>>>,
    kept: Memo<(Shape, Twists), Arc<layout::Kept>>,
}

impl Index {
    /// The index of the limit tables for the game's move limits, which it must have.
    pub fn of_limit_tables(game: &Game) -> crate::Result<Self> {
        Ok(Self::of_kind(game, TableKind::limit_of(game)?))
    }

    /// The index of a game's tables of this kind.
    pub fn of_kind(game: &Game, kind: TableKind) -> Self {
        Self { kind, ..Self::new(game) }
    }

    /// The kind of its tables.
    #[inline]
    pub fn kind(&self) -> TableKind {
        self.kind
    }

    /// The identity in the headers of its tables.
    pub fn identity(&self) -> u64 {
        self.kind.identity(self.game.identity())
    }
}

impl Index {
    /// Cheap: the look-up tables are filled as they are first needed.
    pub fn new(game: &Game) -> Self {
        let board = game.board();
        let (group, columns) = split::split(board);
        let dark = parity::dark_points(board);
        let half = |points, dark| Half::new(&group, split::quartets(board, points), dark);
        Self {
            game: game.clone(),
            kind: TableKind::Ordinary,
            // The order of the rows is part of the file format, and that of the columns is not.
            rows: half(board.points() - columns, PointSet::EMPTY),
            columns: half(columns, dark),
            dark,
            group,
            layouts: (0..(MAX_POINTS + 1).pow(2)).map(|_| OnceLock::new()).collect(),
            kept: Memo::default(),
        }
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The number of symmetries that the index removes.
    pub fn symmetries(&self) -> usize {
        self.group.order()
    }

    /// The number of entries in a subspace.
    pub fn len(&self, subspace: Subspace) -> u64 {
        self.layout(subspace).len
    }

    /// A position's number in its subspace, or `None` if it is of a larger board.
    pub fn rank(&self, position: &Position) -> Option<u64> {
        self.rank_in(Subspace::of(position), position)
    }

    /// The same, for a caller that knows the subspace.
    #[inline(always)]
    pub(crate) fn rank_in(&self, subspace: Subspace, position: &Position) -> Option<u64> {
        let fits = self.game.board().points().contains(position.occupied());
        let men = [position.mover(), position.other()];
        if fits { Some(self.layout(subspace).rank(self, men)) } else { None }
    }

    /// A position with this number, or `None` past the end of the subspace.
    pub fn unrank(&self, subspace: Subspace, rank: u64) -> Option<Position> {
        Some(subspace.position(&self.game, self.layout(subspace).unrank(self, rank)?))
    }

    #[inline]
    pub fn layout(&self, subspace: Subspace) -> &Layout {
        // Subspaces with more men than points share one empty layout.
        let (mover, other) = if subspace.on_board() <= MAX_POINTS {
            (subspace.mover.into(), subspace.other.into())
        } else {
            (MAX_POINTS, MAX_POINTS)
        };
        self.layouts[mover * (MAX_POINTS + 1) + other]
            .get_or_init(|| Box::new(Layout::new(self, mover, other)))
    }
}

impl std::fmt::Debug for Index {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Index").field("game", &self.game.name()).finish_non_exhaustive()
    }
}
