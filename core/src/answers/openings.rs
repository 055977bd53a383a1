//! The first moves, and the first mistakes.

use serde::Serialize;

use super::Valuation;
use crate::game::{History, Side};
use crate::probe::Resolver;
use crate::study::openings::{Branch, EarliestMistakes, earliest_mistakes};
use crate::{Game, Position, Result};

/// How far the search for the earliest mistakes goes, in plies.
const MISTAKE_PLIES: usize = 12;

/// The moves from a position, with symmetry and transpositions merged.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OpeningBook {
    /// The position.
    pub position: String,
    /// Its value.
    #[serde(flatten)]
    pub value: Valuation,
    /// Under a move limit, the value in the ordinary tables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlimited: Option<Valuation>,
    /// The first moves.
    pub moves: Vec<BookMove>,
    /// From the start only: for each side that can go wrong in twelve plies.
    pub earliest_mistakes: Vec<FirstMistakes>,
}

/// A move that stands for those symmetric to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    #[serde(rename = "move")]
    pub mv: String,
    /// For the side that makes it.
    #[serde(flatten)]
    pub value: Valuation,
    /// Under a move limit, the value in the ordinary tables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlimited: Option<Valuation>,
    /// How many moves it stands for.
    pub twins: usize,
    /// The moves that can answer it.
    pub legal_replies: usize,
    /// Those of them that lose value, unless a draw rule leaves one in doubt.
    pub mistakes: Option<usize>,
    /// The chance in percent that a fallible opponent makes one of those.
    pub trap_percent: Option<u8>,
    /// The replies, as deep as the book goes.
    pub replies: Vec<BookMove>,
    /// The line from the book's position that leads to the same, and has the replies.
    pub same_as: Option<Vec<String>>,
}

/// The earliest moves by which a side loses value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FirstMistakes {
    /// The side.
    pub side: Side,
    /// The ply at which it first can.
    pub ply: usize,
    /// The ways to, up to symmetry.
    pub lines: Vec<ValuedLine>,
}

/// Moves from the start.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ValuedLine {
    /// The moves.
    pub line: Vec<String>,
    /// The value of the last, for the side that makes it.
    #[serde(flatten)]
    pub value: Valuation,
}

impl OpeningBook {
    /// The answer for a tree of openings from this position.
    pub fn new(resolver: &Resolver, history: &History, tree: &[Branch]) -> Result<Self> {
        let game = history.game();
        let root = &history.position();
        let mut earliest = Vec::new();
        if *root == game.start() {
            earliest = earliest_mistakes(resolver, MISTAKE_PLIES)?;
        }
        let verdict = resolver.verdict(&history.state())?;
        Ok(Self {
            position: game.format_position(root),
            value: Valuation(verdict.value),
            unlimited: Valuation::under_limit(game, verdict.unlimited),
            moves: BookMove::list(game, root, root, tree),
            earliest_mistakes: earliest
                .iter()
                .map(|found| FirstMistakes::new(game, found))
                .collect(),
        })
    }
}

impl BookMove {
    fn list(game: &Game, root: &Position, position: &Position, branches: &[Branch]) -> Vec<Self> {
        let one = |Branch { opening, replies, same_as }: &Branch| Self {
            mv: game.format_move(position, opening.mv),
            value: Valuation(opening.verdict.value),
            unlimited: Valuation::under_limit(game, opening.verdict.unlimited),
            twins: opening.twins,
            legal_replies: opening.replies,
            mistakes: opening.mistakes,
            trap_percent: opening.trap_percent,
            replies: Self::list(game, root, &position.play(opening.mv), replies),
            same_as: same_as.as_ref().map(|line| game.format_line(root, line)),
        };
        branches.iter().map(one).collect()
    }
}

impl FirstMistakes {
    fn new(game: &Game, found: &EarliestMistakes) -> Self {
        let lines = found.lines.iter().map(|(line, value)| ValuedLine {
            line: game.format_line(&game.start(), line),
            value: (*value).into(),
        });
        Self { side: found.side, ply: found.ply, lines: lines.collect() }
    }
}
