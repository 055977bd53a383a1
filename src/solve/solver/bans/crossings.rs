//! Positions in which both sides have a ban.
//!
//! A reply may be a swing too. Then the first owner is to move, with its own ban and against the new
//! one. Such a position belongs to a turn card of the mover, and to a reply card of the other side.
//! It is kept only where the mover's own ban matters, and is then called a *crossing*. It is handed
//! from the one card to the other and back:
//!
//! 1. The turn card says what it is worth with the mover's ban alone.
//! 2. The reply card adds the moves that the other side's ban makes better.
//! 3. Beside the turn card again, it values the swings that lead to it.

use std::ops::ControlFlow::{Break, Continue};

use rayon::prelude::*;

use super::formations::{Formations, Found};
use super::turns::TurnDeck;
use crate::Result;
use crate::game::{Ban, Game, PointSet, Position};
use crate::solve::solver::Solver;

/// A position with two bans, on a card of one of the sides.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    card: u32,
    /// The other side's men and ban.
    pub men: PointSet,
    pub ban: Ban,
    pub worth: u16,
}

impl Crossing {
    /// Adds it to `list` for the card of the men `found` with their ban, if they can have that ban.
    #[inline(always)]
    pub fn file(list: &mut Vec<Self>, found: Found, own: Ban, other: (PointSet, Ban), worth: u16) {
        let Some(card) = found.card(own) else { return };
        let (men, ban) = (found.image(other.0), found.ban_image(other.1));
        list.push(Self { card: card as u32, men, ban, worth });
    }
}

/// Those of one subspace, in the order of their cards.
pub(super) struct Crossings {
    list: Vec<Crossing>,
    /// By card, the place of its first. The last card with a crossing is followed by their number.
    starts: Vec<usize>,
}

impl Crossings {
    #[inline(always)]
    pub fn on(&self, card: usize) -> &[Crossing] {
        match self.starts.get(card..card + 2) {
            Some(&[start, end]) => &self.list[start..end],
            _ => &[],
        }
    }
}

impl Solver<'_> {
    pub(super) fn sorted_crossings(&self, lists: Vec<Vec<Crossing>>) -> Crossings {
        let mut list = Vec::with_capacity(lists.iter().map(Vec::len).sum());
        list.extend(lists.into_iter().flatten());
        self.workers.threads.install(|| list.par_sort_unstable_by_key(|crossing| crossing.card));
        let mut starts = Vec::new();
        for (place, crossing) in list.iter().enumerate() {
            starts.resize(crossing.card as usize + 1, place);
        }
        starts.push(list.len());
        Crossings { list, starts }
    }

    /// The exceptions of a turn deck that the other side can have swung into, on that side's cards.
    pub(super) fn swung_into(
        &self,
        turns: &TurnDeck,
        movers: &Formations,
        others: &Formations,
    ) -> Result<Crossings> {
        let game = self.index.game();
        let lists = self.each_formation(
            movers,
            #[inline(always)]
            |mover, list: &mut Vec<Crossing>| {
                for (card, &ban) in (mover.first_card..).zip(&mover.bans) {
                    for (men, worth) in turns.exceptions(card) {
                        if !has_swing(game, men, mover.men) {
                            continue;
                        }
                        let Some(found) = others.find(men) else { continue };
                        for &swing in found.formation.swings() {
                            let swing = found.ban_source(swing);
                            if !mover.men.contains(swing.to) {
                                Crossing::file(list, found, swing, (mover.men, ban), worth);
                            }
                        }
                    }
                }
            },
        )?;
        Ok(self.sorted_crossings(lists))
    }
}

/// Whether some men have a swing that the opposing men leave open. It is quicker than finding them.
#[inline(always)]
fn has_swing(game: &Game, men: PointSet, opposing: PointSet) -> bool {
    let completions = game.board().lookup().completions(men);
    if (men & completions).is_empty() {
        return false;
    }
    let position = Position::from_parts([men, opposing], [0, 0], Default::default());
    let search = game.try_paths(&position, completions, |from, to| match from {
        Some(from) if game.is_swing(men, from, to) => Break(()),
        _ => Continue(()),
    });
    search.is_break()
}
