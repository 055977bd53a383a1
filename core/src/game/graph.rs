//! The graph of subspaces: where the moves of each one lead.
//!
//! A placement or a capture can never be undone, so the only cycles are between a subspace and its
//! turned one. Such a pair is one *work unit*, and every other move is an *exit* from it:
//!
//! ```text
//! 5-4-0-0 <-- slides --> 4-5-0-0
//!    | capture              | capture
//! 3-5-0-0                4-4-0-0
//! ```
//!
//! The verifier's referee and the export to Malom state their own graphs, on purpose.

use std::ops::RangeInclusive;

use super::{FullBoard, Game, PlacingCapture, Subspace};

/// The most mills that are counted at one point. More would take all of a side's men.
pub const MOST_MILLS: usize = 30;

/// What a turn does before its captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Place,
    Slide,
    Fly,
    /// Nothing: the turn is to take a man from a full board.
    Remove,
}

/// Moves that leave a work unit, all with the same number of captures.
#[derive(Clone, Debug)]
pub struct Exit {
    pub kind: MoveKind,
    /// How many mills such a move closes.
    pub mills: RangeInclusive<usize>,
    /// Where it leads before its captures from the board.
    pub target: Subspace,
    /// The men that it takes from the board.
    pub captures: usize,
}

impl Exit {
    /// The table that values these moves, or `None` if they win at once.
    pub fn input(&self, game: &Game) -> Option<Subspace> {
        let input = self.after(self.captures);
        (!game.rules().too_few(input.mover_total())).then_some(input)
    }

    /// Whether its moves include those that close so many mills.
    #[inline(always)]
    pub fn allows_mills(&self, mills: usize) -> bool {
        self.mills.contains(&mills.min(MOST_MILLS))
    }

    /// Whether it neither places nor captures, so that the clock runs on.
    pub fn is_quiet(&self) -> bool {
        self.kind != MoveKind::Place && self.captures == 0
    }

    /// Whether it moves a man on the board.
    pub fn moves_a_man(&self) -> bool {
        matches!(self.kind, MoveKind::Slide | MoveKind::Fly)
    }

    /// Where it leads after some of its captures.
    pub fn after(&self, captures: usize) -> Subspace {
        Subspace { mover: self.target.mover - captures as u8, ..self.target }
    }
}

/// Whether the rules keep the mover's men on the board where they are, so that it must place.
#[inline]
pub fn must_place(game: &Game, subspace: Subspace) -> bool {
    !game.rules().may_move(subspace.mover_hand)
}

/// Whether a side that has men in hand may move one on the board instead.
pub fn moves_while_placing(game: &Game) -> bool {
    game.rules().may_move(1)
}

/// Whether the mover's men fly when they move.
pub fn flies(game: &Game, subspace: Subspace) -> bool {
    game.rules().flies(subspace.mover_total(), subspace.mover_hand)
}

/// Where a placement leads before its captures, if the mover has a man to place and room for it.
#[inline]
pub fn after_placing(game: &Game, subspace: Subspace) -> Option<Subspace> {
    let Subspace { mover, other, mover_hand, other_hand } = subspace;
    let can_place = mover_hand > 0 && subspace.on_board() < game.board().size();
    can_place.then(|| Subspace::new(other, mover + 1, other_hand, mover_hand - 1))
}

/// Whether a subspace is in every other layer of the placing phase. No placement leads from one such
/// subspace to another in which the mover must place.
///
/// A placement takes one man from the hands, unless it captures from a hand too. Under that rule it
/// adds one man to the board, unless the opponent's hand is empty.
#[inline]
pub fn is_in_odd_layer(game: &Game, subspace: Subspace) -> bool {
    let layer = match game.rules().placing_capture {
        PlacingCapture::Board => subspace.in_hand(),
        PlacingCapture::Hand => subspace.on_board(),
    };
    layer % 2 == 1
}

/// How the mover's men on the board move, if any can.
pub fn movement(game: &Game, subspace: Subspace) -> Option<MoveKind> {
    let is_full = subspace.on_board() >= game.board().size();
    if must_place(game, subspace) || subspace.mover == 0 || is_full {
        None
    } else if flies(game, subspace) {
        Some(MoveKind::Fly)
    } else {
        Some(MoveKind::Slide)
    }
}

/// Whether play can return to a subspace, by way of the turned one.
pub fn loops(game: &Game, subspace: Subspace) -> bool {
    movement(game, subspace).is_some() && movement(game, subspace.turned()).is_some()
}

/// The subspaces of this one's work unit: itself, or the pair, in a fixed order.
pub fn members(game: &Game, subspace: Subspace) -> Vec<Subspace> {
    let turned = subspace.turned();
    if loops(game, subspace) && turned != subspace {
        vec![subspace.max(turned), subspace.min(turned)]
    } else {
        vec![subspace]
    }
}

/// All moves of a subspace but those that loop. Captures come first: their inputs are the older.
pub fn exits(game: &Game, subspace: Subspace) -> Vec<Exit> {
    let board = game.board();
    if subspace.on_board() == board.size() && game.rules().full_board == FullBoard::Remove {
        let target = subspace.turned();
        return vec![Exit { kind: MoveKind::Remove, mills: 0..=MOST_MILLS, target, captures: 1 }];
    }
    let moving = movement(game, subspace).map(|kind| (kind, subspace.turned()));
    let placing = after_placing(game, subspace).map(|target| (MoveKind::Place, target));
    let mut exits = Vec::new();
    for (kind, target) in [moving, placing].into_iter().flatten() {
        let hand = if kind == MoveKind::Place { subspace.other_hand } else { 0 };
        let toll = |mills| game.rules().toll(mills, subspace.other.into(), hand);
        let can_make_a_mill = target.other >= 3;
        let greatest = toll(if can_make_a_mill { board.most_mills() } else { 0 });
        let most = greatest.board + usize::from(greatest.hand);
        let least = usize::from(kind != MoveKind::Place && loops(game, subspace));
        for men in (least..=most).rev() {
            let toll = toll(men);
            exits.push(Exit {
                kind,
                mills: men..=if men == most { MOST_MILLS } else { men },
                target: Subspace { mover_hand: target.mover_hand - toll.hand, ..target },
                captures: toll.board,
            });
        }
    }
    exits
}

/// The subspaces outside its work unit that a subspace's moves lead to.
pub fn inputs(game: &Game, subspace: Subspace) -> Vec<Subspace> {
    exits(game, subspace).iter().filter_map(|exit| exit.input(game)).collect()
}
