//! The orders in which work units are solved. They differ in the sheets that they want kept.
//! These figures come from a count of the sheets' sizes:
//!
//! | The standard game with distances | To keep every sheet | Loaded in 2.5 GiB |
//! |---|---|---|
//! | By layers | 11 GiB | 25 GiB |
//! | By totals | 7 GiB | 34 GiB |

use std::collections::HashMap;

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::{Detail, derivable};

use super::plan::{Plan, Unit};
use crate::game::{Game, Subspace};

/// Layers go by their men in hand. A derived layer is solved just before the units that read it, and
/// so comes after them here. Outcomes are small enough to stay in memory from the moving phase to
/// the first stored layer of placements, so those three layers go together.
pub(super) fn by_layers(plan: &Plan) -> Vec<Unit> {
    // Decks are kept from one number of men to the next, and cannot be dropped.
    if plan.bans.is_some() && graph::moves_while_placing(plan.game()) {
        return by_totals(plan);
    }
    sorted(plan, |subspace| {
        let late = usize::from(derivable(&plan.index, subspace));
        let layer = subspace.in_hand() + late;
        match plan.input_detail() {
            Detail::Outcomes => {
                [layer.max(2), late, subspace.total(), subspace.mover_total(), layer]
            }
            Detail::Distances => [layer, late, if layer == 0 { subspace.total() } else { 0 }, 0, 0],
        }
    })
}

/// All layers in which White and Black have certain numbers of men go together, the fewest men first.
pub(super) fn by_totals(plan: &Plan) -> Vec<Unit> {
    sorted(plan, |subspace| {
        let whites_turn = subspace.in_hand().is_multiple_of(2);
        let white = if whites_turn { subspace } else { subspace.turned() };
        (subspace.total(), white.mover_total(), subspace.in_hand())
    })
}

/// The units by the keys of their subspaces, except that each comes after its inputs.
fn sorted<K: Ord>(plan: &Plan, key: impl Fn(Subspace) -> K) -> Vec<Unit> {
    let mut subspaces = Vec::new();
    let mut left = HashMap::new();
    for unit in &plan.units {
        subspaces.extend(&unit.subspaces);
        left.extend(unit.subspaces.iter().map(|&member| (member, unit)));
    }
    subspaces.sort_by_key(|&subspace| key(subspace));
    let mut units = Vec::new();
    for subspace in subspaces {
        add(plan.game(), subspace, &mut left, &mut units);
    }
    units
}

/// Adds a subspace's unit after its inputs, if it is `left`.
fn add(
    game: &Game,
    subspace: Subspace,
    left: &mut HashMap<Subspace, &Unit>,
    units: &mut Vec<Unit>,
) {
    let Some(&unit) = left.get(&subspace) else { return };
    for member in &unit.subspaces {
        left.remove(member);
    }
    for input in read_by(game, &unit.subspaces) {
        add(game, input, left, units);
    }
    units.push(unit.clone());
}

/// The sheets that a unit's moves lead to.
pub(super) fn read_by(game: &Game, members: &[Subspace]) -> impl Iterator<Item = Subspace> {
    members.iter().flat_map(|&member| graph::inputs(game, member))
}

/// For each sheet that is read, the places of the units that read it, in order.
pub(super) fn readers(game: &Game, units: &[Unit]) -> HashMap<Subspace, Vec<usize>> {
    let mut readers: HashMap<_, Vec<_>> = HashMap::new();
    for (place, unit) in units.iter().enumerate() {
        for input in read_by(game, &unit.subspaces) {
            readers.entry(input).or_default().push(place);
        }
    }
    readers
}

/// The memory in which no sheet has to be dropped before its last use, so that more would not help.
pub(super) fn useful_memory(plan: &Plan, units: &[Unit]) -> u64 {
    let mut solved_at = HashMap::new();
    for (place, unit) in units.iter().enumerate() {
        solved_at.extend(unit.subspaces.iter().map(|&member| (member, place)));
    }
    // A limit table's inputs are outcomes, which take a quarter of the room.
    let share = if plan.input_detail() < plan.detail { 4 } else { 1 };
    let mut needed: Vec<u64> = units.iter().map(|unit| unit.memory).collect();
    for (input, places) in readers(plan.game(), units) {
        let first = solved_at.get(&input).map_or(places[0], |place| place + 1);
        for needed in &mut needed[first..=places[places.len() - 1]] {
            *needed += plan.sheet_bytes(input) / share;
        }
    }
    needed.into_iter().max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::solve::Scope;

    fn plan(game: &Game) -> Plan {
        Plan::new(game, Scope::default(), Detail::Distances).unwrap()
    }

    #[test]
    fn each_unit_comes_once_and_after_its_inputs() {
        for rule in ["lasker=false", "lasker=true", "men=4,6"] {
            let plan = plan(&Game::named("six").unwrap().with_rule(rule).unwrap());
            for units in [by_layers(&plan), by_totals(&plan)] {
                let mut solved = HashSet::new();
                for unit in units {
                    assert!(unit.inputs.iter().all(|input| solved.contains(input)), "{unit:?}");
                    assert!(unit.subspaces.iter().all(|&member| solved.insert(member)));
                }
                assert_eq!(solved.len(), Subspace::all(plan.game()).len());
            }
        }
    }

    #[test]
    fn going_by_totals_keeps_fewer_sheets() {
        let plan = plan(&Game::standard());
        assert!(useful_memory(&plan, &by_totals(&plan)) < useful_memory(&plan, &by_layers(&plan)));
    }
}
