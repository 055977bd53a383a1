//! The moves of a position up to symmetry, and the first ways to go wrong.

use crate::Result;
use crate::game::{GameState, Move, Outcome, Side, Value};
use crate::lab::choices::{self, BATCH};
use crate::lab::classes::{Classes, FastSet};
use crate::probe::{Pitfalls, Resolver, Verdict};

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
    /// For the side that makes it.
    pub verdict: Verdict,
    /// The opponent's legal replies.
    pub replies: usize,
    /// Those replies that give up the opponent's outcome, unless a draw rule leaves one in doubt.
    pub mistakes: Option<usize>,
}

/// The moves of a state up to symmetry: best first, and then by the share of replies that are
/// mistakes. It is an error if a table that they need is missing.
pub fn openings(resolver: &Resolver, state: &GameState) -> Result<Vec<Opening>> {
    let tables = resolver.tables();
    let classes = Classes::new(tables.game().board());
    let class = |mv| classes.of(&state.position().play(mv));
    // Barred positions may set a move apart from its mirror image.
    let has_twins = state.barred().next().is_none();
    let mut found: Vec<Opening> = Vec::new();
    for mv in state.moves() {
        let after = state.after(mv);
        let is_twin = |other: &&mut Opening| {
            class(other.mv) == class(mv)
                && state.count(&state.position().play(other.mv)) == state.count(&after.position())
        };
        if let Some(twin) = found.iter_mut().find(is_twin).filter(|_| has_twins) {
            twin.twins += 1;
            continue;
        }
        let pitfalls = resolver.pitfalls(&after)?;
        if pitfalls.is_none() {
            require_tables(resolver, &after)?;
        }
        found.push(Opening {
            mv,
            twins: 1,
            verdict: resolver.move_verdict(state, mv)?,
            replies: after.moves().len(),
            mistakes: pitfalls.map(|Pitfalls { mistakes, .. }| mistakes),
        });
    }
    found.sort_by(|a, b| {
        let [wrong_a, wrong_b] = [a, b].map(|opening| opening.mistakes.unwrap_or(0));
        let by_traps = (wrong_b * a.replies.max(1)).cmp(&(wrong_a * b.replies.max(1)));
        a.verdict.standing().cmp(&b.verdict.standing()).then(by_traps)
    });
    Ok(found)
}

/// Fails if the tables lack a state's position, or one that its moves lead to.
fn require_tables(resolver: &Resolver, state: &GameState) -> Result<()> {
    let position = state.position();
    for next in state.moves().into_iter().map(|mv| position.play(mv)).chain([position]) {
        if resolver.tables().read_outcome(&next)?.is_none() {
            return Err(choices::unsolved(resolver.tables(), &position));
        }
    }
    Ok(())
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

/// Each side's earliest mistakes within `plies`. A side that is lost from the start has none. The
/// search ends where the outcome of a move is unknown.
pub fn earliest_mistakes(resolver: &Resolver, plies: usize) -> Result<Vec<EarliestMistakes>> {
    let tables = resolver.tables();
    let start = tables.fresh_state(&tables.game().start());
    let classes = Classes::new(tables.game().board());
    let Some(mut outcome) = resolver.outcome(&start)? else { return Ok(Vec::new()) };
    let mut waiting = match outcome {
        Outcome::Win => vec![Side::White],
        Outcome::Draw => vec![Side::White, Side::Black],
        Outcome::Loss => vec![Side::Black],
    };
    let mut found = Vec::new();
    let mut side = Side::White;
    let mut sound_lines: Vec<Vec<Move>> = vec![Vec::new()];
    for ply in 1..=plies {
        if waiting.is_empty() || sound_lines.len() > MOST_POSITIONS {
            break;
        }
        let mut wrong = Vec::new();
        let mut seen = FastSet::default();
        for line in std::mem::take(&mut sound_lines) {
            resolver.go_on()?;
            let mut state = start.clone();
            line.iter().for_each(|&mv| state.play(mv));
            for mv in state.moves() {
                let Some(own) = resolver.move_outcome(&state, mv)? else { return Ok(found) };
                let keeps = own == outcome;
                // A mistake is a move, so two that lead to one position both count.
                let before = (!keeps).then(|| classes.of(&state.position()));
                let after = classes.of(&state.position().play(mv));
                if (keeps || waiting.contains(&side)) && seen.insert((before, after)) {
                    let line = [&line[..], &[mv]].concat();
                    if keeps {
                        sound_lines.push(line);
                    } else {
                        let value = resolver.move_verdict(&state, mv)?.value;
                        wrong.push((line, value.unwrap_or(own.into())));
                    }
                }
            }
        }
        if !wrong.is_empty() {
            wrong.sort_by_key(|&(_, value)| value);
            found.push(EarliestMistakes { side, ply, lines: wrong });
            waiting.retain(|&other| other != side);
        }
        side = !side;
        outcome = -outcome;
    }
    Ok(found)
}
