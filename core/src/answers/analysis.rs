//! All that a board shows of a game's current position.

use serde::Serialize;

use super::{BySide, Lesson, Valuation, ValuedMove};
use crate::engine::Engine;
use crate::game::{Board, Ending, History, PointSet, Side};
use crate::probe::{JudgedMove, Pitfalls, Resolver, Verdict, try_all};
use crate::study::traps::{Lure, Traps};
use crate::{Move, Result, Subspace, Tables};

/// A game's current position, with its moves and how it came about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Analysis {
    /// The current position.
    pub position: String,
    /// The same as Sanmill's FEN, on the boards that it has.
    pub fen: Option<String>,
    /// For the side to move, under the rules in force.
    #[serde(flatten)]
    pub value: Valuation,
    /// Under a move limit, its value in the ordinary tables.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unlimited: Option<Valuation>,
    /// Its value in the limit tables, with the plies to the next placement, capture or end. `None`
    /// without a limit or its tables.
    pub limited: Option<Valuation>,
    /// The plies from a win or a loss to the next placement, capture or end, if a pack or the limit
    /// tables have them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait: Option<u16>,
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
    /// The move that the side to move may not make, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub banned: Option<BannedMove>,
    /// The position that the game began in.
    pub first: String,
    /// The moves since.
    pub played: Vec<String>,
    /// The last of them.
    pub last: Option<MoveParts>,
    /// How the game has ended, if it has. It then has no moves.
    pub ending: Option<End>,
    /// Best first. Among equals, the one that a fallible opponent most probably errs after is first, and among
    /// moves that no table covers the one that the engine prefers.
    pub moves: Vec<AnalysedMove>,
    /// The command that builds a missing table, for a front end to fill in.
    pub build: Option<String>,
    /// What was wrong with the last move, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lesson: Option<Lesson>,
}

/// The points of a move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MoveParts {
    /// `None` for a placement or a removal.
    pub from: Option<String>,
    /// Where the man ends. `None` for a removal from a full board.
    pub to: Option<String>,
    /// The men taken from the board.
    pub captures: Vec<String>,
    /// The men taken from the hand.
    #[serde(skip_serializing_if = "is_zero")]
    pub hand_captures: u8,
}

fn is_zero(count: &u8) -> bool {
    *count == 0
}

/// A move that the swing ban bars.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct BannedMove {
    /// Where the man stands.
    pub from: String,
    /// Where it may not go.
    pub to: String,
    /// Why not, in words.
    pub reason: String,
}

/// The end of a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct End {
    /// In words.
    pub text: String,
    /// `None` for a draw.
    pub winner: Option<Side>,
}

impl From<Ending> for End {
    fn from(ending: Ending) -> Self {
        Self { text: ending.to_string(), winner: ending.winner() }
    }
}

/// A legal move, and what follows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AnalysedMove {
    /// The move and its value.
    #[serde(flatten)]
    pub valued: ValuedMove,
    /// Its points.
    #[serde(flatten)]
    pub parts: MoveParts,
    /// `None` where the outcome of a reply is unknown.
    pub replies: Option<Replies>,
    /// The chance in percent that a fallible opponent's reply is a mistake, where that is known.
    pub trap_percent: Option<u8>,
}

/// The opponent's moves after a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
        Self::resolved(&Resolver::of_game(tables, history)?, history)
    }

    pub(crate) fn resolved(resolver: &Resolver, history: &History) -> Result<Self> {
        let (verdict, ranked) = resolver.turn(&history.clone().into())?;
        Ok(Self {
            value: Valuation(verdict.value),
            unlimited: Valuation::under_limit(history.game(), verdict.unlimited),
            limited: Valuation::limited(history.game(), verdict.limited),
            wait: verdict.wait(),
            moves: moves(resolver, history, ranked)?,
            ..Self::without_values(history)
        })
    }

    /// Adds what was wrong with the last move.
    #[cfg(feature = "api")]
    pub(crate) fn explain(&mut self, resolver: &Resolver, history: &History) -> Result<()> {
        let ply = crate::study::last_ply(resolver, history)?;
        self.lesson = ply.map(|ply| Lesson::of(history.game(), &ply));
        Ok(())
    }

    /// What follows from the rules alone. Every value is unknown.
    pub fn without_values(history: &History) -> Self {
        let game = history.game();
        let board = game.board();
        let position = history.position();
        let first = &history.positions()[0];
        let unvalued = |mv| AnalysedMove {
            valued: ValuedMove::new(history, &JudgedMove { mv, verdict: Verdict::default() }),
            parts: MoveParts::new(board, mv),
            replies: None,
            trap_percent: None,
        };
        Self {
            position: game.format_position(&position),
            fen: game
                .format_fen_with_clock(&position, history.clock().try_into().unwrap_or(u16::MAX)),
            value: Valuation(None),
            unlimited: Valuation::under_limit(game, None),
            limited: None,
            wait: None,
            clock: history.clock(),
            limit: Subspace::of(&position).move_limit(game),
            side: position.side(),
            men: BySide::new(|side| names(board, position.men(side))),
            hands: BySide::new(|side| position.hand(side)),
            banned: position.mover_ban().map(|ban| BannedMove {
                from: board.name(ban.from).to_owned(),
                to: board.name(ban.to).to_owned(),
                reason: game.ban_reason(ban),
            }),
            first: game.format_position(first),
            played: game.format_line(first, history.moves()),
            last: history.moves().last().map(|&mv| MoveParts::new(board, mv)),
            ending: history.ending().map(End::from),
            moves: history.state().moves().into_iter().map(unvalued).collect(),
            build: None,
            lesson: None,
        }
    }
}

fn moves(
    resolver: &Resolver,
    history: &History,
    ranked: Vec<JudgedMove>,
) -> Result<Vec<AnalysedMove>> {
    let state = history.state();
    let pitfalls = try_all(ranked.iter().map(|judged| resolver.pitfalls(&state.after(judged.mv))))?;
    let mut lures = Traps::new(history.game()).order(resolver, &state, &ranked)?;
    for unknown in lures.chunk_by_mut(|a, b| a.judged.verdict == b.judged.verdict) {
        if unknown[0].judged.verdict == Verdict::default() {
            let order = Engine::by_a_glance(history.game(), &history.position())?;
            unknown.sort_by_key(|lure| {
                order.iter().position(|&mv| mv == lure.judged.mv).unwrap_or(usize::MAX)
            });
        }
    }
    let analysed = |Lure { judged, percent }: Lure| {
        let place = ranked.iter().position(|other| other.mv == judged.mv);
        let pitfalls = place.and_then(|place| pitfalls[place]);
        AnalysedMove {
            valued: ValuedMove::new(history, &judged),
            parts: MoveParts::new(history.game().board(), judged.mv),
            replies: pitfalls
                .map(|Pitfalls { moves, mistakes }| Replies { total: moves, mistakes }),
            trap_percent: percent,
        }
    };
    Ok(lures.into_iter().map(analysed).collect())
}

impl MoveParts {
    fn new(board: &Board, mv: Move) -> Self {
        Self {
            from: mv.from().map(|point| board.name(point).to_owned()),
            to: mv.to().map(|point| board.name(point).to_owned()),
            captures: names(board, mv.captures()),
            hand_captures: mv.hand_captures(),
        }
    }
}

fn names(board: &Board, points: PointSet) -> Vec<String> {
    points.map(|point| board.name(point).to_owned()).collect()
}
