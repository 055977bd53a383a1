//! The first ways to go wrong.

use crate::Result;
use crate::game::{Move, Outcome, Side, Value};
use crate::probe::Resolver;
use crate::study::classes::{Classes, FastSet};

/// The search ends when a ply has more sound positions than this.
const MOST_POSITIONS: usize = 1 << 20;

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
            for &mv in &line {
                state.play(mv);
            }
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
