//! Which positions a pack stores.
//!
//! Play without captures goes round four kinds of position, if the board has two colours: see
//! [`Parities`]. With one kind of the four stored, a search takes at most three plies. With two,
//! which is one side of a pair on any board, it takes one.

use std::collections::HashMap;

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::Table;
use morris_tb_core::internal::table::pack::{Contents, Listed, Version};

use crate::index::{Index, Parities};
use crate::{Game, Outcome, Subspace};

/// A table is stored whole if it is at most this part of them all, as that shortens searches cheaply.
const SMALL: f64 = 1.0 / 20_000.0;
/// From this part of them all, one kind in four is stored.
const LARGE: f64 = 1.0 / 500.0;

/// The choices of an `old` pack stand, so that its files serve both packs while the new one is written.
pub(super) fn contents(index: &Index, tables: &[Table], old: Option<&Contents>) -> Contents {
    let game = index.game();
    let subspace = |table: &Table| table.outcomes.label().subspace;
    let total: u64 = tables.iter().map(|table| table.outcomes.size()).sum();
    let part = |table: &Table| (subspace(table), table.outcomes.size() as f64 / total as f64);
    let parts = tables.iter().map(part).collect();
    let dark = index.dark;
    let old = old.filter(|old| old.dark == dark);
    let listed = |table: &Table| {
        let subspace = subspace(table);
        let before = old.and_then(|old| old.get(subspace));
        let stored = match before {
            _ if !table.outcomes.stored() => Parities::NONE,
            Some(before) => before.stored,
            None => stored(game, !dark.is_empty(), &parts, subspace),
        };
        Listed { subspace, stored, is_guide: false, bytes: 0, counts: counts_of(table) }
    };
    Contents { version: Version::Two, dark, subspaces: tables.iter().map(listed).collect() }
}

/// A table's arrangements, as the index of a pack lists them.
pub(crate) fn counts_of(table: &Table) -> [u64; 3] {
    [Outcome::Draw, Outcome::Win, Outcome::Loss].map(|outcome| table.count(outcome))
}

fn stored(
    game: &Game,
    has_colours: bool,
    parts: &HashMap<Subspace, f64>,
    own: Subspace,
) -> Parities {
    let turned = own.turned();
    let part = parts[&own];
    let all_if = |wanted| if wanted { Parities::ALL } else { Parities::NONE };
    if own.in_hand() > 0 {
        // The last layers of the placing phase are the largest, and have the fewest moves to search.
        // Where men move while others are in hand, a search could go on far longer.
        let is_late = own.mover_hand.max(own.other_hand) <= 2;
        let is_kept = !graph::is_in_odd_layer(game, own) && (!is_late || part <= SMALL);
        return all_if(graph::moves_while_placing(game) || is_kept);
    }
    let Some(&turned_part) = parts.get(&turned) else { return Parities::ALL };
    if part <= SMALL {
        return Parities::ALL;
    }
    if (turned_part, turned) < (part, own) {
        return Parities::NONE;
    }
    let flies = graph::flies(game, own) || graph::flies(game, turned);
    if !has_colours || flies {
        Parities::ALL
    } else if own == turned {
        if part >= LARGE { Parities::BOTH_EVEN } else { Parities::ALIKE }
    } else if part >= LARGE {
        Parities::MOVER_EVEN
    } else {
        Parities::ALL
    }
}
