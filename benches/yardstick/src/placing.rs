//! One subspace of the placing phase, from those that its moves lead to.

use rayon::prelude::*;

use crate::board::{prefetch, singles, squeeze};
use crate::index::Index;
use crate::table::{Subspace, Table, WIN};

const AHEAD: usize = 24;

pub fn solve(index: &Index, folder: &str, subspace: Subspace) {
    let Subspace { mover, other, mover_hand, other_hand } = subspace;
    let next = Subspace {
        mover: other,
        other: mover + 1,
        mover_hand: other_hand,
        other_hand: mover_hand - 1,
    };
    let captured = Table::after_capture(index, folder, next);
    let quiet = Table::load(index, folder, next);
    let mut table = Table::new(index, subspace);
    table.rows().for_each_init(Vec::new, |list, (number, row)| {
        let waiting = index.classes[other][number].0;
        index.mirror(waiting, mover + 1, false, quiet.width, list);
        row.fill(WIN);
        // Each position after a placement passes its score to those with one of its men less.
        for (place, after) in list.iter().enumerate() {
            if let Some(later) = list.get(place + AHEAD) {
                prefetch(quiet.entries(), later.entry as usize);
                prefetch(
                    captured.entries(),
                    if later.mills == 0 { 0 } else { later.entry as usize },
                );
            }
            let entry = after.entry as usize;
            let scores = [
                quiet.entries()[entry],
                captured.entries()[if after.mills == 0 { 0 } else { entry }],
            ];
            let mills = squeeze(after.mills, !waiting);
            for man in singles(after.column) {
                let worst = &mut row[index.rank(after.column ^ man)];
                *worst = scores[usize::from(man & mills != 0)].min(*worst);
            }
        }
        for score in row {
            *score = score.signum() - *score;
        }
    });
    table.save(index, folder, subspace);
}
