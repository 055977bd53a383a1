//! The order in which a search for an outcome tries the moves.

use crate::game::{Game, Move, PointSet, Position};

/// A guess at how good a move is: it captures, blocks a mill, opens mills, or has room.
#[inline]
pub(crate) fn promise(game: &Game, position: &Position, mv: Move) -> usize {
    let board = game.board();
    let empty = game.empty(position) - mv.to();
    let open_twos = |men: PointSet, point| {
        let open = |&&pair: &&PointSet| !(men & pair).is_empty() && !(empty & pair).is_empty();
        board.mill_partners(point).iter().filter(open).count()
    };
    let taken: usize = mv.captures().map(|man| 2 * open_twos(position.other(), man)).sum();
    let at_target = |to| {
        8 * board.mills_at(position.other(), to)
            + 3 * open_twos(position.mover(), to)
            + board.neighbours(to).len()
            + (board.neighbours(to) & empty).len()
    };
    32 * mv.men_taken() + taken + mv.to().map_or(0, at_target)
}
