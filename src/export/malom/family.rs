//! The three games that Malom's database has, and their sectors.

use std::collections::BTreeSet;

use crate::{Error, Game, Result, Subspace};

/// A program that reads the database. The two differ in a rule of `lasker` and of `twelve`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Program {
    /// Malom, whose rules are those of our variants.
    Malom,
    /// Sanmill.
    Sanmill,
}

/// One game's constants.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    /// The start of its files' names.
    prefix: &'static str,
    /// The bits of a slot that hold the outcome. The others hold the plies.
    pub low_bits: u32,
    /// The number for a win in the files that Malom's authors published.
    pub win: i32,
    /// The `.secval` file of those files, where we have derived it.
    pub published_values: Option<&'static str>,
    variant: &'static str,
    /// The rule in which Sanmill's game differs from Malom's. Each program reads the files alike.
    pub sanmill_rule: &'static str,
}

const FAMILIES: [Family; 3] = [
    Family {
        prefix: "std",
        low_bits: 12,
        win: 299,
        published_values: Some(include_str!("standard.secval")),
        variant: "standard",
        sanmill_rule: "flying=true",
    },
    Family {
        prefix: "lask",
        low_bits: 14,
        win: 1715,
        published_values: None,
        variant: "lasker",
        sanmill_rule: "fly-in-hand=false",
    },
    Family {
        prefix: "mora",
        low_bits: 14,
        win: 704,
        published_values: None,
        variant: "twelve",
        sanmill_rule: "full-board=loss",
    },
];

impl Family {
    /// The family of a game, and the game as `program` plays it.
    pub fn of(game: &Game, program: Program) -> Result<(Self, Game)> {
        for family in FAMILIES {
            let malom = Game::named(family.variant)?;
            let sanmill = malom.with_rule(family.sanmill_rule)?;
            let names = |game: &Game| {
                Vec::from_iter(
                    game.board().points().map(|point| game.board().name(point).to_owned()),
                )
            };
            if [malom.identity(), sanmill.identity()].contains(&game.identity())
                && game.rules().men == malom.rules().men
                && names(game) == names(&malom)
            {
                return match program {
                    Program::Sanmill => Ok((family, sanmill)),
                    Program::Malom if game.identity() == malom.identity() => Ok((family, malom)),
                    Program::Malom => Err(Error::input(format!(
                        "{} is Sanmill's rule, and not Malom's; export with --format sanmill",
                        family.sanmill_rule
                    ))),
                };
            }
        }
        Err(Error::input(
            "Malom and Sanmill read only the rules of standard, lasker and twelve, which Malom calls \
             Morabaraba",
        ))
    }

    pub fn values_file(&self) -> String {
        format!("{}.secval", self.prefix)
    }

    pub fn record_file(&self) -> String {
        format!("{}.exported", self.prefix)
    }

    pub fn sector_file(&self, sector: Subspace) -> String {
        format!("{}_{}.sec2", self.prefix, sector.to_string().replace('-', "_"))
    }
}

/// The subspaces that Malom lists: all that follow from the start if any move could capture.
pub fn sectors(game: &Game) -> BTreeSet<Subspace> {
    let mut sectors = BTreeSet::new();
    let mut open = vec![Subspace::of(&game.start())];
    while let Some(sector) = open.pop() {
        if !sectors.insert(sector) {
            continue;
        }
        let Subspace { mover, other, mover_hand, other_hand } = sector;
        let placed = mover_hand.checked_sub(1).map(|hand| (mover + 1, hand));
        let moved = (mover > 0 && game.rules().may_move(mover_hand)).then_some((mover, mover_hand));
        for (men, hand) in placed.into_iter().chain(moved) {
            let left = [Some(other), other.checked_sub(1)].into_iter().flatten();
            open.extend(
                left.filter(|left| left + other_hand >= 3)
                    .map(|left| Subspace::new(left, men, other_hand, hand)),
            );
        }
    }
    sectors
}
