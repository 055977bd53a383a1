//! The yardstick: a plain solver of the standard game, against which builds are timed. It is scalar,
//! writes a byte for each position without compression, and runs only on x86-64 with BMI2.
//!
//!     yardstick moving DIR MAX_TOTAL    solves the moving phase up to so many men
//!     yardstick placing DIR             solves the placing phase, after `moving DIR 18`
//!
//! It prints each subspace with its counts of wins, losses and draws, and its longest win and loss.

mod board;
mod index;
mod moving;
mod placing;
mod table;

use index::Index;
use table::Subspace;

const MEN: usize = 9;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["moving", folder, most] => solve_moving(folder, most.parse().expect("a number of men")),
        ["placing", folder] => solve_placing(folder),
        _ => panic!("usage: yardstick moving DIR MAX_TOTAL, or yardstick placing DIR"),
    }
}

fn solve_moving(folder: &str, most: usize) {
    let index = Index::new(MEN);
    for total in 6..=most {
        for mover in (3..=MEN).filter(|mover| 2 * mover >= total && total >= mover + 3) {
            moving::solve(
                &index,
                folder,
                Subspace { mover, other: total - mover, mover_hand: 0, other_hand: 0 },
            );
        }
    }
}

fn solve_placing(folder: &str) {
    let index = Index::new(MEN);
    let on_board = |hand| 3usize.saturating_sub(hand)..=MEN - hand;
    for in_hand in 1..=2 * MEN {
        let mover_hand = in_hand.div_ceil(2);
        let other_hand = in_hand / 2;
        for mover in on_board(mover_hand) {
            for other in on_board(other_hand) {
                placing::solve(&index, folder, Subspace { mover, other, mover_hand, other_hand });
            }
        }
    }
}
