//! The owner's turn: the positions in which the banned move is the only best one.
//!
//! Everywhere else the ban changes nothing, and the sheets have the position's worth.

use morris_tb_core::internal::graph;

use super::card::Measure;
use super::exits::Exits;
use super::formations::Formation;
use super::{Bans, places, sheet_of};
use crate::Result;
use crate::game::{Ban, PointSet, Subspace};
use crate::solve::kernels::word::Word;
use crate::solve::sheets::cell::Cell;
use crate::solve::sheets::reader::SheetReader;
use crate::solve::sheets::sheet::Sheet;
use crate::solve::solver::Solver;

/// The positions of one formation and ban whose worth the ban changes.
struct Exceptions {
    /// The opponent's men.
    others: Box<[PointSet]>,
    worths: Box<[u16]>,
}

/// By card. It has none if the subspace's mover cannot move a man, as a ban then bars nothing.
#[derive(Default)]
pub(super) struct TurnDeck(Vec<Exceptions>);

impl TurnDeck {
    /// The opponent's men in each position of a card whose worth the ban changes, and that worth.
    #[inline(always)]
    pub fn exceptions(&self, card: usize) -> impl ExactSizeIterator<Item = (PointSet, u16)> {
        let (others, worths) = match self.0.get(card) {
            Some(Exceptions { others, worths }) => (&others[..], &worths[..]),
            None => Default::default(),
        };
        others.iter().copied().zip(worths.iter().copied())
    }
}

/// The turns in one solved subspace.
struct Turns<'a, C: Cell> {
    measure: Measure,
    solved: SheetReader<'a, C>,
    /// `None` if all its moves are exits.
    best_slides: Option<SheetReader<'a, C>>,
    exits: Exits<'a, C>,
}

impl<C: Cell> Turns<'_, C> {
    /// The exceptions of a formation's cards, each with its ban.
    #[inline(always)]
    fn exceptions(&self, formation: &Formation) -> Vec<(Ban, PointSet, u16)> {
        let men = formation.men;
        let all = self.exits.others(formation);
        let mut by_slides = match &self.best_slides {
            Some(best_slides) => best_slides.card_worths(&all, |other| [men, other]),
            None => vec![u16::NO_MOVE; all.len()],
        };
        if by_slides.iter().fold(true, |all_win, &worth| all_win & (worth == u16::LOST)) {
            return Vec::new();
        }
        self.measure.to_parents(&mut by_slides);
        let free = self.solved.card_worths(&all, |other| [men, other]);
        // A ban can matter only where its move is open, and no plain slide is as good as the best exit.
        let ends: PointSet = formation.bans.iter().map(|ban| ban.to).collect();
        let needs_exit = by_slides.iter().zip(&free).map(|(by_slides, free)| by_slides != free);
        let is_open = all.iter().map(|other| !other.contains(ends));
        let ranks =
            places(needs_exit.zip(is_open).map(|(needs_exit, is_open)| needs_exit & is_open));
        if ranks.is_empty() {
            return Vec::new();
        }
        let others = Vec::from_iter(ranks.iter().map(|&rank| all[rank as usize]));
        let mut exceptions = Vec::with_capacity(ranks.len());
        for (&rank, ranking) in ranks.iter().zip(self.exits.rank(formation, &others)) {
            let rank = rank as usize;
            let worth = by_slides[rank].min(self.measure.parent(ranking.second));
            if let Some(path) = ranking.path.filter(|_| worth != free[rank]) {
                exceptions.push((path, all[rank], worth));
            }
        }
        exceptions
    }
}

impl Solver<'_> {
    /// The turn deck of one of a solved unit's subspaces, for the unit at place `user` in the build.
    pub(super) fn turn_deck<C: Cell>(
        &self,
        bans: &Bans,
        subspace: Subspace,
        sheets: &[Sheet<C>],
        user: usize,
    ) -> Result<TurnDeck> {
        let game = self.index.game();
        if !bans.has_turns(game, subspace) {
            return Ok(TurnDeck::default());
        }
        let mut targets = Vec::new();
        for exit in graph::exits(game, subspace) {
            let target = self.after_captures(&exit, user)?;
            targets.push((exit, target));
        }
        let mut best_slides = None;
        if graph::loops(game, subspace) {
            best_slides = Some(self.best_slides(subspace, sheet_of(sheets, subspace.turned()))?);
        }
        let turns = Turns {
            measure: Measure::of(self, subspace),
            solved: SheetReader::new(self.locator(), sheet_of(sheets, subspace)),
            best_slides: best_slides.as_ref().map(|sheet| SheetReader::new(self.locator(), sheet)),
            exits: Exits::new(self, bans, subspace, &targets),
        };
        let made = self.each_formation(
            &turns.exits.formations,
            #[inline(always)]
            |formation, made: &mut Vec<Exceptions>| {
                let all = turns.exceptions(formation);
                for &ban in &formation.bans {
                    let own = all.iter().filter(|&&(path, ..)| path == ban);
                    let count = own.clone().count();
                    let mut card = (Vec::with_capacity(count), Vec::with_capacity(count));
                    card.extend(own.map(|&(_, other, worth)| (other, worth)));
                    made.push(Exceptions { others: card.0.into(), worths: card.1.into() });
                }
            },
        )?;
        Ok(TurnDeck(made.into_iter().flatten().collect()))
    }
}
