//! The standard game's sector values, derived from our tables as Malom's authors derived theirs.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use morris_tb::game::{PointSet, Symmetry};
use morris_tb::{Game, Outcome, Subspace, Tables, open_tables};
use rayon::prelude::*;

const CARRIED: &str = include_str!("../../src/export/malom/standard.secval");
/// Positions that are probed together.
const BATCH: usize = 1 << 20;

/// Wins less losses, and all, among the symmetry classes of a sector. Both are 16 times too large.
#[derive(Clone, Copy, Default)]
struct Balance {
    lead: i128,
    all: i128,
}

/// The sets of points that a symmetry maps onto themselves, by their number of points.
fn fixed_sets(symmetry: &Symmetry) -> Vec<Vec<PointSet>> {
    let mut by_size = vec![Vec::new(); 25];
    let all = (0..1 << 24).map(PointSet::from_bits);
    for set in all.filter(|&set| set.len() <= 9 && symmetry.set(set) == set) {
        by_size[set.len()].push(set);
    }
    by_size
}

/// One symmetry of each conjugacy class but the identity's, and the size of its class.
fn kinds_of_symmetry(game: &Game) -> Vec<(&Symmetry, i128)> {
    let board = game.board();
    let all = board.symmetries();
    let is_conjugate = |a: &Symmetry, b: &Symmetry| {
        all.iter().any(|by| board.points().all(|p| by.point(a.point(p)) == b.point(by.point(p))))
    };
    let mut kinds: Vec<(&Symmetry, i128)> = Vec::new();
    for symmetry in all.iter().filter(|s| board.points().any(|point| s.point(point) != point)) {
        match kinds.iter_mut().find(|(first, _)| is_conjugate(first, symmetry)) {
            Some((_, size)) => *size += 1,
            None => kinds.push((symmetry, 1)),
        }
    }
    kinds
}

/// By Burnside's lemma, the classes are the mean number of arrangements that a symmetry leaves as
/// they are. The header counts those of the identity, so only the symmetric ones need a probe.
fn balance(tables: &Tables, sector: Subspace, kinds: &[(Vec<Vec<PointSet>>, i128)]) -> Balance {
    let stats = tables.stats(sector).unwrap().expect("the tables of the whole game");
    let mut lead = i128::from(stats.wins) - i128::from(stats.losses);
    let mut all = i128::from(stats.wins + stats.draws + stats.losses);
    for (sets, weight) in kinds {
        let others = &sets[usize::from(sector.other)];
        for movers in sets[usize::from(sector.mover)].chunks(BATCH / others.len().max(1)) {
            let mut positions = Vec::new();
            for &mover in movers {
                let free = others.iter().filter(|&&other| (mover & other).is_empty());
                positions.extend(free.map(|&other| sector.position(tables.game(), [mover, other])));
            }
            for outcome in tables.outcomes(&positions).unwrap() {
                all += weight;
                match outcome.unwrap() {
                    Outcome::Win => lead += weight,
                    Outcome::Loss => lead -= weight,
                    Outcome::Draw => {}
                }
            }
        }
    }
    Balance { lead, all }
}

fn is_level(sector: Subspace) -> bool {
    sector.in_hand() == 0 && sector.mover == sector.other
}

fn is_paired(sector: Subspace) -> bool {
    sector.in_hand() == 0 && sector.mover != sector.other
}

/// From the worst for the mover to the best. With empty hands a sector is pooled with its mirror.
fn in_order(balances: &HashMap<Subspace, Balance>) -> Vec<Subspace> {
    let score = |sector: Subspace| {
        let own = balances[&sector];
        if sector.in_hand() > 0 {
            return own;
        }
        let mirror = balances[&sector.turned()];
        Balance { lead: own.lead - mirror.lead, all: own.all + mirror.all }
    };
    let group = |sector: Subspace| {
        if sector < sector.turned() {
            Ordering::Less
        } else if is_level(sector) {
            Ordering::Equal
        } else {
            Ordering::Greater
        }
    };
    let mut sectors = Vec::from_iter(balances.keys().copied());
    sectors.sort_by(|&a, &b| {
        let among_equals = match group(a) {
            Ordering::Greater => b.turned().cmp(&a.turned()),
            _ => a.cmp(&b),
        };
        let by_score = (score(a).lead * score(b).all).cmp(&(score(b).lead * score(a).all));
        by_score.then(group(a).cmp(&group(b))).then(among_equals)
    });
    sectors
}

/// Numbers the sectors outwards from the middle of the level ones, which then get 0. The members of a
/// pair wait for each other.
fn numbered(order: &[Subspace]) -> BTreeMap<Subspace, i32> {
    let level = Vec::from_iter((0..order.len()).filter(|&place| is_level(order[place])));
    let (left, right) = order.split_at(level[level.len() / 2] + 1);
    let mut left = left.iter().copied().rev().peekable();
    let mut right = right.iter().copied().peekable();
    let mut values = BTreeMap::new();
    let mut number = 0;
    while values.len() < order.len() {
        number += 1;
        let left_is_paired = left.peek().is_some_and(|&sector| is_paired(sector));
        let right_is_paired = right.peek().is_some_and(|&sector| is_paired(sector));
        if !left_is_paired || right_is_paired {
            values.extend(left.next().map(|sector| (sector, -number)));
        }
        if !right_is_paired || left_is_paired {
            values.extend(right.next().map(|sector| (sector, number)));
        }
    }
    values.extend(level.into_iter().map(|place| (order[place], 0)));
    values
}

/// The published list has the pairs 9-8 and 6-3 out of this order.
fn as_published(value: i32) -> i32 {
    let size = match value.abs() {
        112 => 59,
        77 => 112,
        size @ 59..=76 => size + 1,
        size => size,
    };
    size * value.signum()
}

#[test]
#[ignore = "needs the outcomes of the standard game in MORRIS_TABLES"]
fn the_carried_sector_values_follow_from_the_whole_games_tables() {
    let game = Game::standard();
    let folder = std::env::var_os("MORRIS_TABLES").expect("MORRIS_TABLES");
    let tables = open_tables(&game, folder).unwrap();
    let kinds = kinds_of_symmetry(&game);
    let kinds: Vec<_> = kinds.par_iter().map(|&(first, size)| (fixed_sets(first), size)).collect();
    let sector = |line: &str| Vec::from_iter(line.split(' ').take(4)).join("-").parse().unwrap();
    let sectors: Vec<Subspace> = CARRIED.lines().skip(3).map(sector).collect();
    let balances = sectors.par_iter().map(|&s| (s, balance(&tables, s, &kinds))).collect();

    let values = numbered(&in_order(&balances));
    let win = values.values().map(|value| value.abs()).max().unwrap() + 1;
    let mut derived = format!("virt_loss_val: -{win}\nvirt_win_val: {win}\n498\n");
    for (sector, value) in values {
        derived += &format!("{}  {}\n", sector.to_string().replace('-', " "), as_published(value));
    }
    assert_eq!(derived, CARRIED.replace("\r\n", "\n"));
}
