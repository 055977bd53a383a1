//! The moves of a position up to symmetry.

use crate::Result;
use crate::game::{GameState, Move};
use crate::probe::{JudgedMove, Pitfalls, Resolver, Verdict};
use crate::study::classes::Classes;
use crate::study::traps::Traps;
use crate::study::unsolved;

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
    /// The chance in percent that a fallible opponent makes one of those.
    pub trap_percent: Option<u8>,
}

/// The moves of a state up to symmetry: best first, and then by the chance that a fallible
/// opponent errs. It is an error if a table that they need is missing.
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
        if has_twins && let Some(twin) = found.iter_mut().find(is_twin) {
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
            trap_percent: None,
        });
    }
    found.sort_by_key(|opening| opening.verdict.standing());
    let ranked =
        Vec::from_iter(found.iter().map(|&Opening { mv, verdict, .. }| JudgedMove { mv, verdict }));
    let lures = Traps::new(state.game()).order(resolver, state, &ranked)?;
    found.sort_by_key(|opening| lures.iter().position(|lure| lure.judged.mv == opening.mv));
    for (opening, lure) in found.iter_mut().zip(lures) {
        opening.trap_percent = lure.percent;
    }
    Ok(found)
}

/// Fails if the tables lack a state's position, or one that its moves lead to.
fn require_tables(resolver: &Resolver, state: &GameState) -> Result<()> {
    let position = state.position();
    for next in state.moves().into_iter().map(|mv| position.play(mv)).chain([position]) {
        if !resolver.tables().has_outcome(&next)? {
            return Err(unsolved(resolver.tables(), &position));
        }
    }
    Ok(())
}
