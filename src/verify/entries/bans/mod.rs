//! The values of positions with a swing ban, which no file holds.
//!
//! The side that has a ban is its owner. Its men are kept fixed while the opponent's go through all
//! their arrangements, which gives a *list* of cells. There are two tables of such lists for a subspace:
//!
//! | Table | The owner | It follows from |
//! |---|---|---|
//! | [`Turns`] | is to move | The sheets of its moves, and the replies to its swings |
//! | [`Replies`] | has just moved | The turns after each reply, and the replies to the opponent's swings |
//!
//! A table is worked out from the files when it is first needed, and dropped after its last use. The
//! turns also give the values of the positions that have a swing but no ban, and those are checked.

mod memory;
mod owners;
mod replies;
mod turns;

use std::collections::HashMap;
use std::sync::Arc;

use morris_tb_core::internal::table::Detail;

use self::owners::Owners;
use self::replies::Replies;
use self::turns::Turns;
use super::cell::Cell;
use super::checker::Checker;
use crate::Result;
use crate::game::Subspace;
use crate::index::Index;
use crate::subsets::AllSubsets;
use crate::verify::referee::Referee;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Turns,
    Replies,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name {
    kind: Kind,
    subspace: Subspace,
    detail: Detail,
}

impl Name {
    /// The tables that it is worked out from.
    fn sources(self, referee: &Referee) -> Vec<Self> {
        let mut sources = Vec::new();
        for way in referee.ways(self.subspace) {
            let Some(subspace) = way.after() else { continue };
            if self.kind == Kind::Replies {
                sources.push(Self { kind: Kind::Turns, subspace, ..self });
            }
            if way.moves_into_mills() && referee.may_swing(self.subspace) {
                sources.push(Self { kind: Kind::Replies, subspace, ..self });
            }
        }
        sources
    }
}

pub(super) struct BanTables<'a, C> {
    owners: Owners<'a>,
    subsets: AllSubsets,
    turns: HashMap<Name, Arc<Turns<C>>>,
    replies: HashMap<Name, Arc<Replies<C>>>,
    /// How many checks and other tables have yet to read each.
    uses: HashMap<Name, usize>,
    /// An estimate of the most memory that they take at once.
    pub most_bytes: u64,
}

/// Counts a use of a table, and returns how many are still to come.
fn count_down(uses: &mut HashMap<Name, usize>, name: Name) -> usize {
    let count = uses.entry(name).or_insert(1);
    *count = count.saturating_sub(1);
    *count
}

impl<'a, C: Cell> BanTables<'a, C> {
    /// For the checks of these tables, each at its detail, in this order.
    pub fn new(
        index: &'a Index,
        referee: &'a Referee,
        checks: impl Iterator<Item = (Subspace, Detail)>,
    ) -> Self {
        let swinging = checks.filter(|&(subspace, _)| referee.may_swing(subspace));
        let checked = Vec::from_iter(swinging.map(|(subspace, detail)| Name {
            kind: Kind::Turns,
            subspace,
            detail,
        }));
        let mut open = checked.clone();
        let mut uses = HashMap::new();
        while let Some(name) = open.pop() {
            let count = uses.entry(name).or_insert(0);
            *count += 1;
            if *count == 1 {
                open.extend(name.sources(referee));
            }
        }
        let most_men = uses.keys().map(|name| name.subspace.mover.max(name.subspace.other)).max();
        let owners = Owners::new(index, referee, most_men.unwrap_or(0));
        let most_bytes =
            memory::most_cells(referee, &owners, &checked, uses.clone()) * size_of::<C>() as u64;
        let (turns, replies) = Default::default();
        Self { owners, subsets: AllSubsets::default(), turns, replies, uses, most_bytes }
    }

    fn count_use(&mut self, name: Name) {
        if count_down(&mut self.uses, name) == 0 {
            self.turns.remove(&name);
            self.replies.remove(&name);
        }
    }
}

impl<C: Cell> Checker<'_, C> {
    /// The values of those positions of a subspace that have a swing, if it has any.
    pub(super) fn positions_with_swings(
        &mut self,
        subspace: Subspace,
        detail: Detail,
    ) -> Result<Option<Arc<Turns<C>>>> {
        if !self.referee.may_swing(subspace) {
            return Ok(None);
        }
        let name = Name { kind: Kind::Turns, subspace, detail };
        self.make(name)?;
        let turns = self.bans.turns[&name].clone();
        self.bans.count_use(name);
        Ok(Some(turns))
    }

    fn make(&mut self, name: Name) -> Result<()> {
        if self.bans.turns.contains_key(&name) || self.bans.replies.contains_key(&name) {
            return Ok(());
        }
        let sources = name.sources(self.referee);
        for &source in &sources {
            self.make(source)?;
        }
        if name.kind == Kind::Turns {
            let turns = self.turns(name)?;
            self.bans.turns.insert(name, Arc::new(turns));
        } else {
            let replies = self.replies(name)?;
            self.bans.replies.insert(name, Arc::new(replies));
        }
        for source in sources {
            self.bans.count_use(source);
        }
        Ok(())
    }
}
