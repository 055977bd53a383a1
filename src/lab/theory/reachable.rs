//! The positions that play can reach.

use bitvec::vec::BitVec;
use morris_tb_core::internal::classes::{Classes, FastSet};
use serde::Serialize;

use crate::game::{Game, PointSet, Position};
use crate::{Error, Result};

/// A bit for every arrangement of a larger board would not fit in memory.
const MOST_POINTS: usize = 16;

/// Counts of the positions that legal play reaches from the start. A position is its board, both
/// hands, the colour to move and any bans. The start and finished games count; draw rules are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reachable {
    /// All of them.
    pub positions: u64,
    /// Those in which the game is over.
    pub finished: u64,
    /// All of them, with symmetric ones counted once.
    pub up_to_symmetry: u64,
}

/// Counts the reachable positions on a board of up to 16 points. It needs no tables.
///
/// ```
/// let game = morris_tb::Game::named("three")?;
/// let count = morris_tb::internal::theory::reachable(&game)?;
/// assert!(count.positions > 7 * count.up_to_symmetry);
/// # Ok::<(), morris_tb::Error>(())
/// ```
pub fn reachable(game: &Game) -> Result<Reachable> {
    let points = game.board().size();
    if points > MOST_POINTS {
        return Err(Error::input(format!(
            "reachable positions are counted on at most {MOST_POINTS} points, and {} has {points}",
            game.name()
        )));
    }
    let classes = Classes::new(game.board());
    let ternary: Vec<u32> = (0..1 << points)
        .map(|bits| PointSet::from_bits(bits).map(|point| 3u32.pow(point.index() as u32)).sum())
        .collect();
    // A set of arrangements for each side to move and pair of hands, made when first needed.
    let mut seen: Vec<BitVec> = vec![BitVec::new(); 2 * MOST_POINTS * MOST_POINTS];
    let mut seen_with_bans = FastSet::default();
    let mut is_new = |position: &Position| {
        let class = classes.of(position);
        if position.has_ban() {
            return seen_with_bans.insert((class, position.side()));
        }
        let [mover_hand, other_hand] = class.hands.map(usize::from);
        let turn = (mover_hand * MOST_POINTS + other_hand) * 2 + position.side().index();
        if seen[turn].is_empty() {
            seen[turn] = BitVec::repeat(false, 3usize.pow(points as u32));
        }
        let [mover, other] = class.men.map(|men| ternary[men.bits() as usize] as usize);
        !seen[turn].replace(mover + 2 * other, true)
    };
    let mut count = Reachable::default();
    let mut open = vec![game.start()];
    while let Some(position) = open.pop() {
        let images = classes.size(&position) as u64;
        count.up_to_symmetry += 1;
        count.positions += images;
        count.finished += if game.final_outcome(&position).is_some() { images } else { 0 };
        game.for_each_move(&position, |mv| {
            let after = position.play(mv);
            if is_new(&after) {
                open.push(after);
            }
        });
    }
    Ok(count)
}
