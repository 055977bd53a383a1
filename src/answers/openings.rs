//! The first moves, and how fair the game is.

use serde::Serialize;

use super::Valuation;
use super::pairs::as_map;
use crate::game::Side;
use crate::study::Tally;
use crate::study::theory::{self, EarliestMistakes, Opening};
use crate::{Game, Position, Result, Tables};

/// How far the search for the earliest mistakes goes, in plies.
const MISTAKE_PLIES: usize = 12;

/// The first two plies, up to symmetry.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OpeningBook {
    /// The value of the start.
    #[serde(flatten)]
    pub value: Valuation,
    /// The first moves.
    pub moves: Vec<FirstMove>,
    /// For each side that can go wrong in twelve plies.
    pub earliest_mistakes: Vec<FirstMistakes>,
}

/// A first move, and the replies to it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FirstMove {
    /// The move.
    #[serde(flatten)]
    pub first: BookMove,
    /// The replies.
    pub replies: Vec<BookMove>,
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
    /// How many moves it stands for.
    pub twins: usize,
    /// The moves that can answer it.
    pub legal_replies: usize,
    /// Those of them that lose value.
    pub mistakes: usize,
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
    /// It needs the tables of the whole game.
    pub fn new(tables: &Tables) -> Result<Self> {
        let game = tables.game();
        let start = game.start();
        let mut moves = Vec::new();
        for first in theory::openings(tables, &start)? {
            let after = start.play(first.mv);
            let replies = theory::openings(tables, &after)?;
            moves.push(FirstMove {
                first: BookMove::new(game, &start, &first),
                replies: replies.iter().map(|reply| BookMove::new(game, &after, reply)).collect(),
            });
        }
        let earliest = theory::earliest_mistakes(tables, MISTAKE_PLIES)?;
        Ok(Self {
            value: Valuation(tables.value(&start)?),
            moves,
            earliest_mistakes: earliest
                .iter()
                .map(|found| FirstMistakes::new(game, found))
                .collect(),
        })
    }
}

impl BookMove {
    fn new(game: &Game, position: &Position, opening: &Opening) -> Self {
        Self {
            mv: game.format_move(position, opening.mv),
            value: opening.value.into(),
            twins: opening.twins,
            legal_replies: opening.replies,
            mistakes: opening.mistakes,
        }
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

/// Games between equally fallible players.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FairnessStudy {
    /// For each error rate.
    pub fairness: Vec<RateResults>,
}

/// The games at one error rate, counted for White.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RateResults {
    /// The chance that a player moves at random.
    pub error_rate: f64,
    /// How they ended.
    pub results: Tally,
    /// Their values when all men were placed.
    pub after_placing: Tally,
    /// How they ended after each first move.
    #[serde(serialize_with = "as_map")]
    pub by_first_move: Vec<(String, Tally)>,
}

impl FairnessStudy {
    /// Plays so many games at each rate, and calls `progress` after each game.
    pub fn new(
        tables: &Tables,
        error_rates: &[f64],
        games: u64,
        seed: u64,
        progress: impl Fn() + Sync,
    ) -> Result<Self> {
        let game = tables.game();
        let at_rate = |&error_rate| {
            let found = theory::fairness(tables, error_rate, games, seed, &progress)?;
            let named = |&(mv, tally)| (game.format_move(&game.start(), mv), tally);
            Ok(RateResults {
                error_rate,
                results: found.results,
                after_placing: found.after_placing,
                by_first_move: found.by_first_move.iter().map(named).collect(),
            })
        };
        Ok(Self { fairness: error_rates.iter().map(at_rate).collect::<Result<_>>()? })
    }
}
