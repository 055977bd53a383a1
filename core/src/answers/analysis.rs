//! All that a board shows of a game's current position.

use serde::Serialize;

use super::{BySide, Valuation, ValuedMove};
use crate::game::{Board, History, PointSet, Side};
use crate::study::{self, Pitfalls};
use crate::{Move, Position, Result, Tables};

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
    /// Best first, and among equals the one that leaves the opponent most room to err.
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
        let game = tables.game();
        let board = game.board();
        let position = history.position();
        let first = &history.positions()[0];
        Ok(Self {
            position: game.format_position(&position),
            fen: game.format_fen(&position),
            value: Valuation(tables.value(&position)?),
            side: position.side(),
            men: BySide::new(|side| names(board, position.men(side))),
            hands: BySide::new(|side| position.hand(side)),
            first: game.format_position(first),
            played: game.format_line(first, history.moves()),
            last: history.moves().last().map(|&mv| MoveParts::new(board, mv)),
            ending: history.ending().map(|end| End { text: end.to_string(), winner: end.winner() }),
            moves: moves(tables, &position)?,
            build: None,
        })
    }
}

fn moves(tables: &Tables, position: &Position) -> Result<Vec<AnalysedMove>> {
    let mut moves = Vec::new();
    for ranked in tables.moves(position)? {
        moves.push((ranked, study::pitfalls(tables, &position.play(ranked.mv))?));
    }
    let share = |pitfalls: Option<Pitfalls>| pitfalls.map_or(0.0, Pitfalls::share);
    for equals in moves.chunk_by_mut(|a, b| a.0.value == b.0.value) {
        equals.sort_by(|a, b| share(b.1).total_cmp(&share(a.1)));
    }
    let analysed = moves.into_iter().map(|(ranked, pitfalls)| AnalysedMove {
        valued: ValuedMove::new(tables.game(), position, &ranked),
        parts: MoveParts::new(tables.game().board(), ranked.mv),
        replies: pitfalls.map(|found| Replies { total: found.moves, mistakes: found.mistakes }),
    });
    Ok(analysed.collect())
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
