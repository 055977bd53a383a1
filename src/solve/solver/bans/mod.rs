//! The values of swings, under the rule `swing-ban`.
//!
//! A swing is an exit like any capture, but the position after it has a ban, and so is in no sheet.
//! The side with the ban is its *owner*. Each position with a ban is valued once, a ply at a time:
//!
//! ```text
//!      6-5            4-6               6-4            4-6 or 3-6
//! White swings -> Black replies -> White's turn, -> no ban, unless
//!                                  with the ban     White swings elsewhere
//!   its exits      reply deck        turn deck        sheets
//! ```
//!
//! Few sets of men can swing, and the owner's men hardly change while a ban lasts. So these values go
//! by the owner's men, its *formation*. A *card* has one formation and ban, and a worth for each way
//! to add the opponent's men. A *deck* has all the cards of a subspace.
//!
//! A unit's decks follow from its sheets, and from the decks of its inputs. They are made as soon as
//! it is solved, and kept until the units that read them are. No file holds them, so a build that goes
//! on from stored tables first makes the decks of those again.

mod card;
mod formations;
mod plan;
mod replies;
mod turns;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::Detail;

use self::formations::AllFormations;
pub(crate) use self::plan::BanPlan;
use self::replies::ReplyDeck;
pub(super) use self::turns::ExitCards;
use self::turns::TurnDeck;
use super::schedule::outgrown;
use super::{Finish, Solver};
use crate::Result;
use crate::game::{Game, Subspace};
use crate::index::Index;
use crate::solve::plan::Unit;
use crate::solve::sheets::cell::{Bits, Cell, Distance};
use crate::solve::sheets::sheet::Sheet;
use crate::subsets::AllSubsets;

/// Stands for a unit's place in the build, where it has none.
const NO_PLACE: usize = usize::MAX;

/// What the units of a build share under the rule.
pub(crate) struct Bans<'a> {
    plan: &'a BanPlan,
    formations: AllFormations<'a>,
    subsets: AllSubsets,
    decks: Mutex<Decks>,
    /// It is held while the decks of stored tables are made, so that none is made twice.
    catching_up: Mutex<()>,
}

/// A unit goes by its first subspace here.
#[derive(Default)]
struct Decks {
    turns: HashMap<Subspace, Arc<TurnDeck>>,
    replies: HashMap<Subspace, Arc<ReplyDeck>>,
    /// The units that have their decks, each with a number that their distances are below.
    made: HashMap<Subspace, usize>,
    /// By unit, those that have yet to read its decks.
    readers: HashMap<Subspace, HashSet<Subspace>>,
    /// The subspaces whose decks are about to be made, with their exits once those are valued.
    begun: HashMap<Subspace, Option<ExitCards>>,
}

impl<'a> Bans<'a> {
    /// Only the decks that `units` need are ever dropped.
    pub fn new(plan: &'a BanPlan, index: &'a Index, units: &[Unit]) -> Self {
        let decks = Decks { readers: plan.readers(units), ..Decks::default() };
        Self {
            plan,
            formations: AllFormations::new(index),
            subsets: AllSubsets::default(),
            decks: Mutex::new(decks),
            catching_up: Mutex::default(),
        }
    }

    fn decks(&self) -> MutexGuard<'_, Decks> {
        self.decks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn turn_deck(&self, subspace: Subspace) -> Arc<TurnDeck> {
        self.decks().turns[&subspace].clone()
    }

    fn reply_deck(&self, subspace: Subspace) -> Arc<ReplyDeck> {
        self.decks().replies[&subspace].clone()
    }

    /// Whether a subspace's exits must also be valued by formations.
    pub fn has_cards(&self, game: &Game, subspace: Subspace) -> bool {
        let is_begun = self.decks().begun.contains_key(&subspace);
        self.plan.swings(subspace) || (is_begun && graph::movement(game, subspace).is_some())
    }

    /// Keeps a subspace's exits for its turn deck, if that is to be made.
    pub fn keep(&self, subspace: Subspace, exits: ExitCards) {
        if let Some(begun) = self.decks().begun.get_mut(&subspace) {
            *begun = Some(exits);
        }
    }

    /// Drops the decks that only this unit had yet to read.
    fn release(&self, game: &Game, unit: Subspace) {
        let Decks { turns, replies, made, readers, .. } = &mut *self.decks();
        for (&read, readers) in readers {
            if readers.remove(&unit) && readers.is_empty() {
                made.remove(&read);
                for member in graph::members(game, read) {
                    turns.remove(&member);
                    replies.remove(&member);
                }
            }
        }
    }
}

impl Solver<'_> {
    /// Gets the decks that a unit reads. Gives a number that all their distances are below.
    pub fn prepare_bans(&self, members: &[Subspace]) -> Result<usize> {
        let Some(bans) = &self.bans else { return Ok(0) };
        let _alone = bans.catching_up.lock().unwrap_or_else(PoisonError::into_inner);
        let makes_decks = bans.decks().readers.contains_key(&members[0]);
        self.catch_up(bans, members, makes_decks)
    }

    fn catch_up(&self, bans: &Bans, members: &[Subspace], makes_decks: bool) -> Result<usize> {
        let mut distances_below = 0;
        for read in bans.plan.reads(members, makes_decks) {
            if !bans.decks().made.contains_key(&read) {
                self.make_decks_again(bans, &graph::members(self.index.game(), read))?;
            }
            distances_below = distances_below.max(bans.decks().made[&read]);
        }
        if makes_decks {
            bans.decks().begun.extend(members.iter().map(|&member| (member, None)));
        }
        Ok(distances_below)
    }

    /// Makes the decks of a unit whose tables are stored.
    fn make_decks_again(&self, bans: &Bans, members: &[Subspace]) -> Result<()> {
        let game = self.index.game();
        let mut distances_below = self.catch_up(bans, members, true)?;
        if graph::must_place(game, members[0]) {
            return self.finish_bans::<Bits>(members, &[]);
        }
        if self.input_detail == Detail::Outcomes && !self.index.kind().has_waits() {
            return self.make_decks_from_files::<Bits>(members);
        }
        for &member in members {
            let inputs = graph::inputs(game, member).into_iter().map(|input| self.table(input));
            for table in inputs.chain([self.table_with(member, Detail::Distances)]) {
                distances_below = distances_below.max(table?.histogram().map_or(0, <[u64]>::len));
            }
        }
        if outgrown::<Distance<u8>>(distances_below) {
            self.make_decks_from_files::<Distance<u16>>(members)
        } else {
            self.make_decks_from_files::<Distance<u8>>(members)
        }
    }

    fn make_decks_from_files<C: Cell>(&self, members: &[Subspace]) -> Result<()> {
        for &member in members {
            self.best_exits::<C>(member, Finish::Worth, NO_PLACE)?;
        }
        let sheets = members.iter().map(|&member| self.load::<C>(member));
        self.finish_bans(members, &sheets.collect::<Result<Vec<_>>>()?)
    }

    /// Makes a solved unit's decks if they are needed, and lets go of those that it has read.
    pub fn finish_bans<C: Cell>(&self, members: &[Subspace], sheets: &[Sheet<C>]) -> Result<()> {
        let Some(bans) = &self.bans else { return Ok(()) };
        let game = self.index.game();
        if bans.decks().begun.contains_key(&members[0]) {
            let mut distances_below = 0;
            for &member in members {
                let exits = bans.decks().begun.remove(&member).flatten();
                if !graph::must_place(game, member) {
                    let deck = self.turn_deck(bans, member, exits, sheets)?;
                    distances_below = distances_below.max(deck.distances_below);
                    bans.decks().turns.insert(member, Arc::new(deck));
                }
            }
            for &member in members.iter().filter(|member| bans.plan.swings(member.turned())) {
                let deck = self.reply_deck(bans, member)?;
                distances_below = distances_below.max(deck.distances_below);
                bans.decks().replies.insert(member, Arc::new(deck));
            }
            bans.decks().made.insert(members[0], distances_below);
        }
        bans.release(game, members[0]);
        Ok(())
    }
}
