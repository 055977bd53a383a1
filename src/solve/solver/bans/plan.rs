//! Which units read which decks, and what that costs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use morris_tb_core::internal::choose;
use morris_tb_core::internal::graph::{self, Exit};
use morris_tb_core::internal::table::Detail;

use crate::game::{Game, Subspace, SwingBan};
use crate::index::Index;
use crate::solve::plan::Unit;

/// A unit goes by its first subspace here.
#[derive(Debug)]
pub(crate) struct BanPlan {
    game: Game,
    symmetries: usize,
    /// For each move from one mill into another, the men that those two mills take. That is mostly 5.
    swing_sizes: Vec<usize>,
    fewest_men: usize,
}

impl BanPlan {
    /// `None` if the game has no ban, or its board no swing.
    pub fn new(index: &Index) -> Option<Self> {
        let game = index.game();
        let board = game.board();
        if game.rules().swing_ban == SwingBan::Off {
            return None;
        }
        let mut swing_sizes = Vec::new();
        for from in board.points() {
            for to in board.points() - from {
                for &left in board.mill_partners(from).iter().filter(|pair| !pair.contains(to)) {
                    let closed = board.mill_partners(to).iter().filter(|pair| !pair.contains(from));
                    let reaches = |&men: &usize| {
                        board.neighbours(from).contains(to) || game.rules().flies(men, 0)
                    };
                    swing_sizes
                        .extend(closed.map(|&pair| (pair | left | from).len()).filter(reaches));
                }
            }
        }
        let fewest_men = *swing_sizes.iter().min()?;
        Some(Self { game: game.clone(), symmetries: index.symmetries(), swing_sizes, fewest_men })
    }

    /// Whether a subspace's mover may have a swing.
    pub fn swings(&self, subspace: Subspace) -> bool {
        usize::from(subspace.mover) >= self.fewest_men
            && graph::movement(&self.game, subspace).is_some()
    }

    /// Whether there may be swings among the moves of one of its exits.
    pub fn may_swing(&self, subspace: Subspace, exit: &Exit) -> bool {
        exit.moves_a_man() && *exit.mills.end() > 0 && self.swings(subspace)
    }

    /// The units whose decks are read to solve a unit, and perhaps to make its own.
    pub fn reads(&self, members: &[Subspace], makes_decks: bool) -> BTreeSet<Subspace> {
        let mut units = BTreeSet::new();
        for &member in members {
            let has_replies = makes_decks && self.swings(member.turned());
            for exit in graph::exits(&self.game, member) {
                if let Some(input) = exit.input(&self.game)
                    && (has_replies || self.may_swing(member, &exit))
                {
                    units.insert(graph::members(&self.game, input)[0]);
                }
            }
        }
        units
    }

    /// The subspaces of all units whose decks have to be made before this one is solved.
    pub fn all_read(&self, members: &[Subspace]) -> Vec<Subspace> {
        let mut seen = HashSet::new();
        let mut all = Vec::new();
        let mut open = Vec::from_iter(self.reads(members, true));
        while let Some(unit) = open.pop() {
            if seen.insert(unit) {
                let members = graph::members(&self.game, unit);
                open.extend(self.reads(&members, true));
                all.extend(members);
            }
        }
        all
    }

    /// For each unit whose decks are needed to solve `units`, those that read them.
    pub fn readers(&self, units: &[Unit]) -> HashMap<Subspace, HashSet<Subspace>> {
        let mut readers: HashMap<_, HashSet<_>> = HashMap::new();
        let mut open = Vec::from_iter(units.iter().map(|unit| (unit.subspaces[0], false)));
        while let Some((unit, makes_decks)) = open.pop() {
            for read in self.reads(&graph::members(&self.game, unit), makes_decks) {
                if !readers.contains_key(&read) {
                    open.push((read, true));
                }
                readers.entry(read).or_default().insert(unit);
            }
        }
        readers
    }

    /// About how many worths the cards of a subspace's mover have.
    fn worths(&self, subspace: Subspace) -> f64 {
        if !self.swings(subspace) {
            return 0.0;
        }
        let points = self.game.board().size();
        let men = usize::from(subspace.mover);
        let formations = |&size: &usize| Some(choose(points - 1 - size, men.checked_sub(size)?));
        let cards: u64 = self.swing_sizes.iter().filter_map(formations).sum();
        // Where any man may be taken, many formations keep a ban but lose their swing.
        let rules = self.game.rules();
        let more =
            if rules.take_from_mills && rules.swing_ban == SwingBan::Always { 4.0 } else { 1.0 };
        more * cards as f64 / self.symmetries as f64
            * choose(points - men, subspace.other.into()) as f64
    }

    /// An estimate of the memory that a subspace's two decks take.
    pub fn bytes(&self, subspace: Subspace, detail: Detail) -> u64 {
        let bytes_a_worth = if detail == Detail::Outcomes { 0.5 } else { 3.0 };
        (self.worths(subspace) * bytes_a_worth) as u64
    }

    /// An estimate of the most memory that decks take while these subspaces are solved. The decks of
    /// one number of men are dropped while those of the next are made.
    pub fn most_bytes(&self, subspaces: &[Subspace], detail: Detail) -> u64 {
        let mut by_total = HashMap::new();
        let mut largest = 0;
        for &subspace in subspaces {
            let bytes = self.bytes(subspace, detail);
            *by_total.entry(subspace.total()).or_insert(0) += bytes;
            largest = largest.max(bytes);
        }
        let levels = if self.game.rules().multiple_mills { 3 } else { 1 };
        levels * by_total.into_values().max().unwrap_or(0) + 2 * largest
    }

    /// An estimate of the time for a subspace's decks on one core.
    pub fn time(&self, subspace: Subspace, detail: Detail) -> Duration {
        let nanoseconds_a_worth = if detail == Detail::Outcomes { 55.0 } else { 260.0 };
        Duration::from_secs_f64(self.worths(subspace) * nanoseconds_a_worth * 1e-9)
    }
}
