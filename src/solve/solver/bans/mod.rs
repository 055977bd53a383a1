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
//! by the owner's men, its *formation*. A *card* has one formation and ban, with every way to add the
//! opponent's men. A *deck* has all the cards of a subspace.
//!
//! A ban only hurts its owner, and mostly changes nothing. So the work follows the *exceptions*, where
//! it does: from the owner's turn back to the reply, and from there back to the swing.
//!
//! A unit's decks follow from its sheets, and from the decks of its inputs. They are made as soon as
//! it is solved, and kept until the units that read them are. No file holds them, so a build that goes
//! on from stored tables first makes the decks of those again.

mod card;
mod crossings;
mod exits;
mod formations;
mod plan;
mod raised;
mod ranking;
mod replies;
mod turns;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use morris_tb_core::internal::graph;
use morris_tb_core::internal::table::Detail;

use self::formations::{AllFormations, Formation, Formations};
pub(crate) use self::plan::BanPlan;
use self::replies::ReplyDeck;
use self::turns::TurnDeck;
use super::Solver;
use super::schedule::outgrown;
use crate::Result;
use crate::game::{Game, Subspace};
use crate::index::Index;
use crate::solve::plan::Unit;
use crate::solve::runtime::workers::Stage;
use crate::solve::sheets::cell::{Bits, Cell, Distance};
use crate::solve::sheets::sheet::Sheet;
use crate::subsets::AllSubsets;

/// Stands for a unit's place in the build, where it has none.
const NO_PLACE: usize = usize::MAX;
/// The formations that a thread takes at a time.
const FORMATIONS_A_TASK: usize = 64;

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

    /// Whether a subspace's mover may have a swing.
    pub fn swings(&self, subspace: Subspace) -> bool {
        self.plan.swings(subspace)
    }

    /// Whether a subspace's mover may have a ban that bars a move.
    fn has_turns(&self, game: &Game, subspace: Subspace) -> bool {
        graph::movement(game, subspace).is_some()
            && !self.formations.with(subspace.mover).list.is_empty()
    }

    /// Whether a unit has yet to make decks that others will read.
    fn wants_decks(&self, unit: Subspace) -> bool {
        let decks = self.decks();
        decks.readers.contains_key(&unit) && !decks.made.contains_key(&unit)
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
        self.catch_up(bans, members, bans.wants_decks(members[0]))
    }

    fn catch_up(&self, bans: &Bans, members: &[Subspace], makes_decks: bool) -> Result<usize> {
        let mut distances_below = 0;
        for read in bans.plan.reads(members, makes_decks) {
            if !bans.decks().made.contains_key(&read) {
                self.make_decks_again(bans, &graph::members(self.index.game(), read))?;
            }
            distances_below = distances_below.max(bans.decks().made[&read]);
        }
        Ok(distances_below)
    }

    /// Makes the decks of a unit whose tables are stored.
    fn make_decks_again(&self, bans: &Bans, members: &[Subspace]) -> Result<()> {
        let game = self.index.game();
        let mut distances_below = self.catch_up(bans, members, true)?;
        let has_waits = self.index.kind().has_waits() && !graph::must_place(game, members[0]);
        if self.input_detail == Detail::Outcomes && !has_waits {
            return self.make_decks_from_files::<Bits>(bans, members);
        }
        for &member in members {
            let inputs = graph::inputs(game, member).into_iter().map(|input| self.table(input));
            for table in inputs.chain([self.table_with(member, Detail::Distances)]) {
                distances_below = distances_below.max(table?.histogram().map_or(0, <[u64]>::len));
            }
        }
        if outgrown::<Distance<u8>>(distances_below) {
            self.make_decks_from_files::<Distance<u16>>(bans, members)
        } else {
            self.make_decks_from_files::<Distance<u8>>(bans, members)
        }
    }

    fn make_decks_from_files<C: Cell>(&self, bans: &Bans, members: &[Subspace]) -> Result<()> {
        let game = self.index.game();
        if graph::must_place(game, members[0]) {
            // Its table may be a derived one.
            let sheet = self.input::<C>(members[0], NO_PLACE)?;
            self.make_decks(bans, std::slice::from_ref(&sheet), NO_PLACE)?;
        } else {
            let sheets = members.iter().map(|&member| self.load::<C>(member));
            self.make_decks(bans, &sheets.collect::<Result<Vec<_>>>()?, NO_PLACE)?;
        }
        bans.release(game, members[0]);
        Ok(())
    }

    /// Makes the decks of the solved unit at `place` if they are needed, and lets go of those that it
    /// has read.
    pub fn finish_bans<C: Cell>(&self, sheets: &[Sheet<C>], place: usize) -> Result<()> {
        let Some(bans) = &self.bans else { return Ok(()) };
        let game = self.index.game();
        let unit = graph::members(game, sheets[0].grid().subspace)[0];
        if bans.wants_decks(unit) {
            self.make_decks(bans, sheets, place)?;
        }
        bans.release(game, unit);
        Ok(())
    }

    fn make_decks<C: Cell>(&self, bans: &Bans, sheets: &[Sheet<C>], place: usize) -> Result<()> {
        let members = graph::members(self.index.game(), sheets[0].grid().subspace);
        for &member in &members {
            let deck = self.turn_deck(bans, member, sheets, place)?;
            bans.decks().turns.insert(member, Arc::new(deck));
        }
        let mut distances_below = 0;
        for &member in members.iter().filter(|member| bans.plan.swings(member.turned())) {
            let deck = self.reply_deck(bans, sheet_of(sheets, member))?;
            distances_below = distances_below.max(deck.distances_below);
            bans.decks().replies.insert(member, Arc::new(deck));
        }
        bans.decks().made.insert(members[0], distances_below);
        Ok(())
    }

    /// The place under which a unit first reads its inputs. If it will read them again for its turn
    /// decks, that is none, so that the cache keeps them.
    pub fn first_reader(&self, subspace: Subspace, place: usize) -> usize {
        let game = self.index.game();
        let reads_again = |bans: &Bans| {
            bans.has_turns(game, subspace) && bans.wants_decks(graph::members(game, subspace)[0])
        };
        if self.bans.as_ref().is_some_and(reads_again) { NO_PLACE } else { place }
    }

    /// Calls `work` with each formation, and what the formation's task has made so far. Gives what the
    /// tasks have made, in order.
    fn each_formation<M: Default + Send>(
        &self,
        formations: &Formations,
        work: impl Fn(&Formation, &mut M) + Sync,
    ) -> Result<Vec<M>> {
        self.workers.map(Stage::Ban, formations.list.chunks(FORMATIONS_A_TASK), |formations, _| {
            let mut made = M::default();
            self.workers.cpu.run(
                #[inline(always)]
                || {
                    for formation in formations {
                        work(formation, &mut made);
                    }
                },
            );
            Ok(made)
        })
    }
}

fn sheet_of<C>(sheets: &[Sheet<C>], subspace: Subspace) -> &Sheet<C> {
    let sheet = sheets.iter().find(|sheet| sheet.grid().subspace == subspace);
    sheet.expect("a solved unit has a sheet for each of its subspaces")
}

/// The places of the answers that are yes.
#[inline(always)]
fn places(answers: impl ExactSizeIterator<Item = bool>) -> Vec<u32> {
    let mut places = vec![0; answers.len()];
    let mut count = 0;
    for (place, answer) in (0u32..).zip(answers) {
        // A branch here could not be predicted.
        places[count] = place;
        count += usize::from(answer);
    }
    places.truncate(count);
    places
}
