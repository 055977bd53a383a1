//! How subspaces depend on each other.

use std::ops::RangeInclusive;
use std::path::Path;

use super::steps::{Action, MOST_MILLS};
use crate::Error;
use crate::game::Game;
use crate::game::Subspace;

/// Moves that leave a work unit, all with the same number of captures.
pub(super) struct Exit {
    pub action: Action,
    /// How many mills such a move closes.
    pub mills: RangeInclusive<usize>,
    /// Where it leads before its captures.
    pub target: Subspace,
    pub captures: usize,
}

impl Exit {
    /// The table that values these moves, or `None` if they win at once.
    pub fn input(&self, game: &Game) -> Option<Subspace> {
        let input = self.after(self.captures);
        (!game.rules().too_few(input.mover_total())).then_some(input)
    }

    /// Where it leads after some of its captures.
    pub fn after(&self, captures: usize) -> Subspace {
        Subspace { mover: self.target.mover - captures as u8, ..self.target }
    }
}

/// How the mover's men on the board move, if any can.
pub(super) fn movement(game: &Game, subspace: Subspace) -> Option<Action> {
    let rules = game.rules();
    let can = rules.may_move(subspace.mover_hand)
        && subspace.mover > 0
        && subspace.on_board() < game.board().size();
    let flies = rules.flies_holding(subspace.mover_total(), subspace.mover_hand);
    can.then_some(if flies { Action::Fly } else { Action::Slide })
}

/// Whether play can return to a subspace, by way of the turned one. Such a pair must iterate.
pub(super) fn loops(game: &Game, subspace: Subspace) -> bool {
    movement(game, subspace).is_some() && movement(game, subspace.turned()).is_some()
}

/// The subspaces that are solved together with this one: itself, or the pair, in a fixed order.
pub(crate) fn members(game: &Game, subspace: Subspace) -> Vec<Subspace> {
    let turned = subspace.turned();
    match loops(game, subspace) && turned != subspace {
        true => vec![subspace.max(turned), subspace.min(turned)],
        false => vec![subspace],
    }
}

/// All moves of a subspace but those that loop. Captures come first: their inputs are the older.
pub(super) fn exits(game: &Game, subspace: Subspace) -> Vec<Exit> {
    let Subspace { mover, other, mover_hand, other_hand } = subspace;
    let board = game.board();
    let placing = (mover_hand > 0 && subspace.on_board() < board.size())
        .then(|| (Action::Place, Subspace::new(other, mover + 1, other_hand, mover_hand - 1)));
    let moving = movement(game, subspace).map(|action| (action, subspace.turned()));
    let most_mills =
        board.points().map(|point| board.mill_partners(point).len()).max().unwrap_or(0);
    let mut exits = Vec::new();
    for (action, target) in moving.into_iter().chain(placing) {
        let most =
            if target.other < 3 { 0 } else { game.rules().captures(most_mills, other.into()) };
        let least = usize::from(action != Action::Place && loops(game, subspace));
        for captures in (least..=most).rev() {
            let mills = captures..=if captures == most { MOST_MILLS } else { captures };
            exits.push(Exit { action, mills, target, captures });
        }
    }
    exits
}

/// The solved subspaces that a subspace's moves lead to.
pub(crate) fn inputs(game: &Game, subspace: Subspace) -> Vec<Subspace> {
    exits(game, subspace).iter().filter_map(|exit| exit.input(game)).collect()
}

/// The error for an input's file that is not there.
pub(super) fn unbuilt(file: &Path) -> Error {
    Error::Missing(format!("the input {} has not been built", file.display()))
}
