//! The games that can be played, and how to draw one.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Game;
use crate::engine::Level;
use crate::game::Side;

/// What a front end offers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Variants {
    /// The variants' names.
    pub variants: Vec<String>,
    /// The number of the engine's levels.
    pub levels: u8,
}

impl Variants {
    /// The offer of these variants.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { variants: names.into_iter().map(Into::into).collect(), levels: Level::MAX }
    }
}

/// Something that each side has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct BySide<T> {
    /// White's.
    pub white: T,
    /// Black's.
    pub black: T,
}

impl<T> BySide<T> {
    pub(super) fn new(of: impl Fn(Side) -> T) -> Self {
        Self { white: of(Side::White), black: of(Side::Black) }
    }
}

/// A board as it is drawn, with its rules.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Board {
    /// The variant's name.
    pub variant: String,
    /// In reading order.
    pub points: Vec<NamedPoint>,
    /// Each pair of neighbours.
    pub lines: Vec<[String; 2]>,
    /// The men at the start.
    pub men: BySide<u8>,
    /// Each rule's value, by its key.
    pub rules: BTreeMap<&'static str, String>,
    /// The same for the built-in variant of this name, if there is one.
    pub usual_rules: BTreeMap<&'static str, String>,
    /// What people call the game.
    pub title: String,
    /// Its house rules, each in words.
    pub house_rules: Vec<String>,
    /// The command that builds its tables, for a front end to fill in.
    pub build: Option<String>,
}

/// A point of a drawing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NamedPoint {
    /// Its name.
    pub name: String,
    /// To the right.
    pub x: f64,
    /// Upwards.
    pub y: f64,
}

impl Board {
    /// The board of a game.
    pub fn new(game: &Game) -> Self {
        let board = game.board();
        let name = |point| board.name(point).to_owned();
        let points = board.points().map(|point| {
            let (x, y) = board.coordinates(point);
            NamedPoint { name: name(point), x, y }
        });
        Self {
            variant: game.name().to_owned(),
            points: points.collect(),
            lines: board.lines().map(|(a, b)| [name(a), name(b)]).collect(),
            men: BySide::new(|side| game.rules().men[side.index()]),
            rules: game.rules().pairs().collect(),
            usual_rules: Game::named(game.name())
                .iter()
                .flat_map(|game| game.rules().pairs())
                .collect(),
            title: game.title(),
            house_rules: game.house_rules(),
            build: None,
        }
    }
}
