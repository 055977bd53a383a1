//! A search for the fewest moves that force progress. The outcomes rule out all but winning moves.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::ControlFlow;

use super::Oracle;
use super::task::Task;
use crate::engine::search::transpositions;
use crate::game::Side;
use crate::{Error, Game, Move, Position, Result, Subspace};

/// The most positions remembered, which bounds their memory to about 70 MB.
const MOST_POSITIONS: usize = 3_500_000;
/// Steps between looks at the clock.
const POLL_STEPS: u64 = 64;
/// After so many rounds in which no position is met or proved, there is taken to be no proof.
const IDLE_ROUNDS: u8 = 4;
const NEVER: u8 = u8::MAX;

/// What is known of a position with the defender to move: bounds on the further moves that the
/// winner needs. Both are `NEVER` if the position is not lost.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    at_least: u8,
    at_most: u8,
    /// Part of the key of the position that the defence last held out in.
    refuge: u16,
}

/// The keys are hashes already.
#[derive(Default)]
struct Identity(u64);

impl Hasher for Identity {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Debug, Default)]
pub struct Prover {
    known: HashMap<u64, Bounds, BuildHasherDefault<Identity>>,
    /// The sorted keys of the positions that `known` avoids, as they would draw by repetition.
    barred: Vec<u64>,
    /// Where the winner stood, and who it is.
    stage: Option<(Subspace, Side)>,
    /// Whether a position that no table covers was taken as not lost.
    pub met_unknown: bool,
}

struct Proof<'a> {
    prover: &'a mut Prover,
    game: &'a Game,
    oracle: &'a Oracle,
    /// Whether to give up after so many steps.
    gives_up: &'a dyn Fn(u64) -> bool,
    steps: u64,
    /// Positions met or proved.
    findings: u64,
    hits: &'a mut u64,
}

/// A hash that a position shares with its images under the board's symmetries. Those that have no
/// rank are finished games, where one subspace has one outcome. One with a ban has a hash to itself.
fn key(oracle: &Oracle, position: &Position) -> u64 {
    if position.has_ban() {
        return transpositions::key(position);
    }
    let Subspace { mover, other, mover_hand, other_hand } = Subspace::of(position);
    let counts = [mover, other, mover_hand, other_hand, position.side() as u8];
    let rank = oracle.tables().index().rank(position).unwrap_or_default();
    let word =
        counts.iter().fold(rank, |word, &count| word.wrapping_mul(31).wrapping_add(count.into()));
    let mixed = word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 32
}

impl Prover {
    /// The winning move that forces progress soonest, if so many look-ups are enough to find it.
    pub fn prove(&mut self, task: &Task<'_>, most: u64, hits: &mut u64) -> Result<Option<Move>> {
        let Task { oracle, state, wins, budget } = *task;
        let game = oracle.tables().game();
        let position = &state.position();
        let own = state.bars(position).then_some(position);
        let barred = state.barred().chain(own).map(|barred| key(oracle, barred));
        self.prepare((Subspace::of(position), position.side()), barred.collect());
        let most = budget.nodes.map_or(most, |nodes| most.min(nodes / 2));
        let gives_up = |steps| steps >= most || budget.half_expired();
        let mut proof =
            Proof { prover: self, game, oracle, gives_up: &gives_up, steps: 0, findings: 0, hits };
        // The move that makes progress is ply 2 × `moves` + 1, and must come before the draw.
        let left = state.game().rules().plies_left(position.on_board(), state.clock());
        let allowed = (left.saturating_sub(1) / 2).min(usize::from(NEVER) - 2) as u8;
        let mut idle = 0;
        for moves in 0..=allowed {
            let steps = proof.steps;
            let findings = proof.findings;
            for &mv in wins {
                match proof.cannot_hold(&position.play(mv), moves) {
                    Ok(true) => return Ok(Some(mv)),
                    Ok(false) => {}
                    Err(Error::Stopped) => return Ok(None),
                    Err(error) => return Err(error),
                }
            }
            let searched = proof.steps - steps > wins.len() as u64;
            idle = if searched && proof.findings == findings { idle + 1 } else { 0 };
            if idle == IDLE_ROUNDS {
                break;
            }
        }
        Ok(None)
    }

    /// Keeps what still holds. More barred positions can undo a proof, but no lower bound.
    fn prepare(&mut self, stage: (Subspace, Side), mut barred: Vec<u64>) {
        barred.sort_unstable();
        let is_still_barred = |old| barred.binary_search(old).is_ok();
        if self.stage != Some(stage)
            || self.known.len() >= MOST_POSITIONS
            || !self.barred.iter().all(is_still_barred)
        {
            self.known = HashMap::default();
        } else if barred != self.barred {
            for bounds in self.known.values_mut() {
                bounds.at_most = NEVER;
            }
        }
        let shut = Bounds { at_least: NEVER, at_most: NEVER, refuge: 0 };
        self.known.extend(barred.iter().map(|&key| (key, shut)));
        self.stage = Some(stage);
        self.barred = barred;
    }
}

impl Proof<'_> {
    fn bounds(&mut self, position: &Position, key: u64) -> Result<Bounds> {
        self.steps += 1;
        let known = &mut self.prover.known;
        if self.steps.is_multiple_of(POLL_STEPS)
            && ((self.gives_up)(self.steps) || known.len() >= MOST_POSITIONS)
        {
            return Err(Error::Stopped);
        }
        if let Some(&bounds) = known.get(&key) {
            return Ok(bounds);
        }
        *self.hits += 1;
        self.findings += 1;
        let is_lost = self.oracle.is_lost(position)?;
        self.prover.met_unknown |= is_lost.is_none();
        let lost = is_lost == Some(true);
        let bounds = Bounds { at_least: if lost { 0 } else { NEVER }, at_most: NEVER, refuge: 0 };
        known.insert(key, bounds);
        Ok(bounds)
    }

    /// Whether the side to move is lost, and cannot hold off progress for `moves` more moves.
    fn cannot_hold(&mut self, position: &Position, moves: u8) -> Result<bool> {
        let own = key(self.oracle, position);
        let mut bounds = self.bounds(position, own)?;
        if moves < bounds.at_least || moves >= bounds.at_most {
            return Ok(moves >= bounds.at_most);
        }
        let mut defences = Vec::with_capacity(32);
        self.game.for_each_move(position, |mv| {
            if !mv.is_progress() {
                let after = position.play(mv);
                defences.push((key(self.oracle, &after), after));
            }
        });
        let last = defences.iter().position(|&(key, _)| key as u16 == bounds.refuge);
        defences.rotate_left(last.unwrap_or(0));
        let mut refuge = None;
        for (key, after) in defences {
            if self.prover.barred.binary_search(&key).is_ok() || !self.forces(&after, moves)? {
                refuge = Some(key as u16);
                break;
            }
        }
        // A cycle may have come back here with fewer moves, and found a tighter bound.
        bounds = self.bounds(position, own)?;
        if let Some(refuge) = refuge {
            bounds.at_least = moves + 1;
            bounds.refuge = refuge;
        } else {
            bounds.at_most = bounds.at_most.min(moves);
            self.findings += 1;
        }
        self.prover.known.insert(own, bounds);
        Ok(refuge.is_none())
    }

    /// Whether the winner, to move, forces progress in at most `moves` moves.
    fn forces(&mut self, position: &Position, moves: u8) -> Result<bool> {
        if moves == 0 {
            return Ok(false);
        }
        let mut tries = Vec::with_capacity(32);
        self.game.for_each_move(position, |mv| tries.push((!mv.is_progress(), position.play(mv))));
        tries.sort_by_key(|&(quiet, _)| quiet);
        for (quiet, after) in tries {
            let done = if !quiet {
                self.bounds(&after, key(self.oracle, &after))?.at_least != NEVER
            } else if moves == 1 && !self.is_cornered(&after) {
                false
            } else {
                self.cannot_hold(&after, moves - 1)?
            };
            if done {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the side to move has no quiet move. Asking this first spares most probes.
    fn is_cornered(&self, position: &Position) -> bool {
        let quiet = |from: Option<_>, to| match self.game.captures_owed(position, from, to) {
            0 if from.is_some() => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        self.game.try_paths(position, self.game.board().points(), quiet).is_continue()
    }
}
