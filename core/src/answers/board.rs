//! The games that can be played, and how to draw one.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::Game;
use crate::engine::Level;
use crate::game::{RULES, Rule, Side, Values};

/// What a front end offers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "{T}BySide"))]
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Board {
    /// The variant's name.
    pub variant: String,
    /// In reading order.
    pub points: Vec<NamedPoint>,
    /// Each pair of neighbours.
    pub lines: Vec<[String; 2]>,
    /// The position at the start.
    pub start: String,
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
    /// The fields of a form in which people change the rules.
    pub form: Vec<RuleField>,
    /// The command that builds its tables, for a front end to fill in.
    pub build: Option<String>,
    /// Whether the level `perfect` is [sure to finish a win](crate::engine::Perfect::always_converts)
    /// from the start, for a front end to fill in.
    pub perfect: bool,
}

/// How a form asks for one rule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct RuleField {
    /// The rule's key.
    pub key: &'static str,
    /// The words beside the field.
    pub label: &'static str,
    /// `switch` for a rule that is `true` or `false`, or else `choice`, `number` or `text`.
    pub kind: &'static str,
    /// For a switch or a choice, each value and what it means.
    pub choices: Vec<[&'static str; 2]>,
}

impl RuleField {
    fn new(rule: &Rule) -> Self {
        let kind = match rule.values {
            Values::Choices(_) if rule.is_switch() => "switch",
            Values::Choices(_) => "choice",
            Values::Number { .. } => "number",
            Values::Men => "text",
        };
        let choices = rule.choices().iter().map(|choice| [choice.name, choice.words]).collect();
        Self { key: rule.key, label: rule.label, kind, choices }
    }
}

/// A point of a drawing.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
        let usual_rules = match Game::named(game.name()) {
            Ok(usual) => usual.rules().pairs().collect(),
            Err(_) => BTreeMap::new(),
        };
        Self {
            variant: game.name().to_owned(),
            points: points.collect(),
            lines: board.lines().map(|(a, b)| [name(a), name(b)]).collect(),
            start: game.format_position(&game.start()),
            men: BySide::new(|side| game.rules().men[side.index()]),
            rules: game.rules().pairs().collect(),
            usual_rules,
            title: game.title(),
            house_rules: game.house_rules(),
            form: RULES.iter().map(RuleField::new).collect(),
            build: None,
            perfect: true,
        }
    }
}
