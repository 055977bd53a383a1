//! The moves of a position up to symmetry, and the first ways to go wrong.

use crate::game::{Move, Outcome, Position, Side, Value};
use crate::sorting::Arrange;
use crate::study::choices::{self, BATCH, Choices};
use crate::study::classes::{Classes, FastSet};
use crate::{Result, Tables};

/// The search for mistakes ends when a ply has more sound positions than this.
const MOST_POSITIONS: usize = BATCH * 8;

/// A move that stands for its symmetric twins.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// The first of the twins, in reading order.
    pub mv: Move,
    /// How many legal moves it stands for.
    pub twins: usize,
    /// Its value for the side that makes it.
    pub value: Value,
    /// The opponent's legal replies.
    pub replies: usize,
    /// Those replies that give up the opponent's outcome.
    pub mistakes: usize,
}

/// The moves of a position up to symmetry: best first, and then by the share of replies that
/// are mistakes.
///
/// ```
/// use morris_tb::{Game, Tables, study::theory::openings};
///
/// let game = Game::standard();
/// let position = game.parse_position("WW./W../.../....../.../.B./BB. w 0 0")?;
/// let moves = openings(&Tables::embedded(&game), &position)?;
/// assert_eq!(moves[0].value.to_string(), "win 1");
/// # Ok::<(), morris_tb::Error>(())
/// ```
pub fn openings(tables: &Tables, position: &Position) -> Result<Vec<Opening>> {
    let classes = Classes::new(tables.game().board());
    let mut found: Vec<Opening> = Vec::new();
    for mv in tables.game().moves(position) {
        let after = position.play(mv);
        let is_twin = |o: &&mut Opening| classes.of(&position.play(o.mv)) == classes.of(&after);
        if let Some(twin) = found.iter_mut().find(is_twin) {
            twin.twins += 1;
            continue;
        }
        let value = choices::value(tables, &after)?.before();
        let replies = Choices::require(tables, &[after])?.remove(0);
        let (replies, mistakes) = (replies.moves.len(), replies.mistakes());
        found.push(Opening { mv, twins: 1, value, replies, mistakes });
    }
    found.arrange_by(|a, b| {
        b.value.cmp(&a.value).then((b.mistakes * a.replies).cmp(&(a.mistakes * b.replies)))
    });
    Ok(found)
}

/// The first moves with which a side can give up its outcome, after faultless play by both.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EarliestMistakes {
    /// The side that errs.
    pub side: Side,
    /// The ply of the mistakes, where the first placement is 1.
    pub ply: usize,
    /// A line from the start for each mistake up to symmetry, with the value of its last move
    /// for the side that makes it. The worst come first.
    pub lines: Vec<(Vec<Move>, Value)>,
}

/// Each side's earliest mistakes within `plies`. A side that is lost from the start has none.
pub fn earliest_mistakes(tables: &Tables, plies: usize) -> Result<Vec<EarliestMistakes>> {
    let (start, classes) = (tables.game().start(), Classes::new(tables.game().board()));
    let mut waiting = match choices::value(tables, &start)?.outcome() {
        Outcome::Win => vec![Side::White],
        Outcome::Draw => vec![Side::White, Side::Black],
        Outcome::Loss => vec![Side::Black],
    };
    let (mut found, mut positions, mut lines) = (Vec::new(), vec![start], vec![Vec::new()]);
    for ply in 1..=plies {
        if waiting.is_empty() || positions.is_empty() || positions.len() > MOST_POSITIONS {
            break;
        }
        let side = positions[0].side();
        let (mut sound, mut wrong, mut seen) = (Vec::new(), Vec::new(), FastSet::default());
        for (choices, line) in Choices::require(tables, &positions)?.iter().zip(&lines) {
            for &(mv, outcome) in &choices.moves {
                let after = choices.position.play(mv);
                let keeps = outcome == choices.outcome;
                // A mistake is a move, so two that lead to one position both count.
                let before = (!keeps).then(|| classes.of(&choices.position));
                if (keeps || waiting.contains(&side)) && seen.insert((before, classes.of(&after))) {
                    let line: Vec<Move> = line.iter().copied().chain([mv]).collect();
                    match keeps {
                        true => sound.push((after, line)),
                        false => wrong.push((line, choices::value(tables, &after)?.before())),
                    }
                }
            }
        }
        if !wrong.is_empty() {
            wrong.arrange_by_key(|&(_, value)| value);
            found.push(EarliestMistakes { side, ply, lines: wrong });
            waiting.retain(|&other| other != side);
        }
        (positions, lines) = sound.into_iter().unzip();
    }
    Ok(found)
}
