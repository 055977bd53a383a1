//! All that a board shows of a game's current position.

use std::cmp::Reverse;

use serde::Serialize;

use super::{BySide, Valuation, ValuedMove};
use crate::engine::Engine;
use crate::game::{Board, History, PointSet, Side};
use crate::probe::LimitTables;
use crate::sorting::Arrange;
use crate::study::{self, Pitfalls};
use crate::{Move, Result, Subspace, Tables, Value};

/// The plies that the engine looks ahead to order unknown moves, and a margin that all are within.
const GLANCE: u8 = 4;
const ANY_MARGIN: i32 = 10_000;

/// A game's current position, with its moves and how it came about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The current position.
    pub position: String,
    /// The same as Sanmill's FEN, on the boards that it has.
    pub fen: Option<String>,
    /// For the side to move.
    #[serde(flatten)]
    pub value: Valuation,
    /// Its value under the move limit, with the plies to the next placement, capture or end. `None`
    /// without a limit or its tables.
    pub limited: Option<Valuation>,
    /// The plies since the last placement or capture.
    pub clock: usize,
    /// The clock that draws the game in this position, if there is a limit.
    pub limit: Option<usize>,
    /// The side to move.
    pub side: Side,
    /// The points with a man.
    pub men: BySide<Vec<String>>,
    /// The men in hand.
    pub hands: BySide<u8>,
    /// The position that the game began in.
    pub first: String,
    /// The moves since.
    pub played: Vec<String>,
    /// The last of them.
    pub last: Option<MoveParts>,
    /// How the game has ended, if it has.
    pub ending: Option<End>,
    /// Best first, under the move limit where that is known. Among equals, the one that leaves the
    /// opponent most room to err is first, and among unknown moves the one that the engine prefers.
    pub moves: Vec<AnalysedMove>,
    /// The command that builds a missing table, for a front end to fill in.
    pub build: Option<String>,
}

/// The points of a move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MoveParts {
    /// `None` for a placement.
    pub from: Option<String>,
    /// Where the man ends.
    pub to: String,
    /// The men taken.
    pub captures: Vec<String>,
}

/// The end of a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct End {
    /// In words.
    pub text: String,
    /// `None` for a draw.
    pub winner: Option<Side>,
}

/// A legal move, and what follows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AnalysedMove {
    /// The move and its value.
    #[serde(flatten)]
    pub valued: ValuedMove,
    /// Its points.
    #[serde(flatten)]
    pub parts: MoveParts,
    /// `None` where a table is missing.
    pub replies: Option<Replies>,
}

/// The opponent's moves after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Replies {
    /// All of them.
    pub total: usize,
    /// Those that lose value.
    pub mistakes: usize,
}

impl Analysis {
    /// The analysis of a game's current position.
    pub fn new(tables: &Tables, history: &History) -> Result<Self> {
        let position = history.position();
        let limited = tables.limited(history.game().rules());
        let under_limit = limited.as_ref().map(|tables| tables.value(&position, history.clock()));
        Ok(Self {
            value: Valuation(tables.value(&position)?),
            limited: Valuation::known(under_limit)?,
            moves: moves(tables, limited.as_ref(), history)?,
            ..Self::without_values(history)
        })
    }

    /// What follows from the rules alone. Every value is unknown.
    pub fn without_values(history: &History) -> Self {
        let game = history.game();
        let board = game.board();
        let position = history.position();
        let first = &history.positions()[0];
        let unvalued = |mv| AnalysedMove {
            valued: ValuedMove {
                mv: game.format_move(&position, mv),
                value: Valuation(None),
                limited: None,
            },
            parts: MoveParts::new(board, mv),
            replies: None,
        };
        Self {
            position: game.format_position(&position),
            fen: game
                .format_fen_with_clock(&position, history.clock().try_into().unwrap_or(u16::MAX)),
            value: Valuation(None),
            limited: None,
            clock: history.clock(),
            limit: Subspace::of(&position).move_limit(game),
            side: position.side(),
            men: BySide::new(|side| names(board, position.men(side))),
            hands: BySide::new(|side| position.hand(side)),
            first: game.format_position(first),
            played: game.format_line(first, history.moves()),
            last: history.moves().last().map(|&mv| MoveParts::new(board, mv)),
            ending: history.ending().map(|end| End { text: end.to_string(), winner: end.winner() }),
            moves: game.moves(&position).into_iter().map(unvalued).collect(),
            build: None,
        }
    }
}

fn moves(
    tables: &Tables,
    limited: Option<&LimitTables>,
    history: &History,
) -> Result<Vec<AnalysedMove>> {
    let position = history.position();
    let mut moves = Vec::new();
    for ranked in tables.moves(&position)? {
        let pitfalls = study::pitfalls(tables, &position.play(ranked.mv))?;
        let analysed = AnalysedMove {
            valued: ValuedMove::new(history, limited, &ranked)?,
            parts: MoveParts::new(tables.game().board(), ranked.mv),
            replies: pitfalls.map(|found| Replies { total: found.moves, mistakes: found.mistakes }),
        };
        moves.push((analysed, pitfalls.map_or(0.0, Pitfalls::share)));
    }
    for equals in moves.chunk_by_mut(|a, b| a.0.valued.value == b.0.valued.value) {
        if equals[0].0.valued.value.0.is_none() {
            let scores = Engine::new(tables.game())
                .with_hash_bytes(1 << 18)
                .contenders(&position, GLANCE, ANY_MARGIN)?;
            let ranked = Vec::from_iter(
                scores.iter().map(|&(mv, _)| tables.game().format_move(&position, mv)),
            );
            equals.arrange_by_key(|(mv, _)| {
                ranked.iter().position(|text| *text == mv.valued.mv).unwrap_or(usize::MAX)
            });
        } else {
            equals.arrange_by(|a, b| b.1.total_cmp(&a.1));
        }
    }
    if moves.iter().all(|(mv, _)| mv.valued.limited.is_some()) {
        moves.arrange_by_key(|(mv, _)| {
            Reverse(mv.valued.limited.and_then(|v| v.0).map(Value::outcome))
        });
    }
    Ok(moves.into_iter().map(|(mv, _)| mv).collect())
}

impl MoveParts {
    fn new(board: &Board, mv: Move) -> Self {
        Self {
            from: mv.from().map(|point| board.name(point).to_owned()),
            to: board.name(mv.to()).to_owned(),
            captures: names(board, mv.captures()),
        }
    }
}

fn names(board: &Board, points: PointSet) -> Vec<String> {
    points.map(|point| board.name(point).to_owned()).collect()
}
