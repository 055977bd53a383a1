//! The search from a position to those that a pack stores.
//!
//! A stored position settles a [`Claim`] unless both its wait and the claim are short. So a claim of
//! many plies ends within three, and a short one is searched to its end.

use std::cmp::Reverse;

use super::Pack;
use super::bounds::{ANY, Bounds, NEVER};
use super::claim::{Claim, LONG_CLAIM, MOST_UNSTORED};
use crate::probe::promise;
use crate::table::index::{Index, Men};
use crate::table::pack::CONTENTS_FILE;
use crate::{Error, Game, Move, Outcome, Position, Result, Subspace};

/// From so many plies on, it pays to ask first whether a move wins at all.
const DEEP_CLAIM: u16 = 6;
/// The most entries that a search guesses at: see [`PackSearch::or_guess`].
const MOST_GUESSES: usize = 1000;

/// How little search a move is likely to take. The easiest is tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ease {
    /// An earlier search has shown that it decides the claim, or a like one.
    Known,
    /// It leads to a position that is so many slides from a stored one.
    Slides(u8),
}

/// Each of its answers is `None` if the search comes to a subspace or a file that is not there.
pub struct PackSearch<'a> {
    pack: &'a Pack,
    index: &'a Index,
    epoch: u32,
    /// The moves of the positions on the way, each with its ease and its promise.
    moves: Vec<(Ease, usize, Move)>,
    /// By the plies of a short claim: the move that last decided one.
    killers: [Option<Move>; LONG_CLAIM as usize],
    guesses: usize,
    /// The error of the first read that was guessed at.
    lack: Option<Error>,
}

impl<'a> PackSearch<'a> {
    /// A file that is missing is looked for once in each `epoch`.
    pub fn new(pack: &'a Pack, index: &'a Index, epoch: u32) -> Self {
        let killers = [None; _];
        Self { pack, index, epoch, moves: Vec::new(), killers, guesses: 0, lack: None }
    }

    /// Whether the mover gets at least `goal`, which is a win or a draw.
    pub fn reaches(mut self, position: &Position, goal: Outcome) -> Result<Option<bool>> {
        // To draw is to deny the opponent a win.
        let outcome = if goal == Outcome::Win { Outcome::Win } else { Outcome::Loss };
        let holds = self.prove(position, Claim::new(outcome, ANY));
        unless_missing(holds.map(|holds| holds == (goal == Outcome::Win)))
    }

    /// The outcome if the next placement, capture or end must come within so many plies.
    pub fn outcome(mut self, position: &Position, plies: usize) -> Result<Option<Outcome>> {
        let plies = plies.min(ANY.into()) as u16;
        for outcome in [Outcome::Win, Outcome::Loss] {
            match unless_missing(self.prove(position, Claim::new(outcome, plies)))? {
                Some(false) => {}
                holds => return Ok(holds.map(|_| outcome)),
            }
        }
        Ok(Some(Outcome::Draw))
    }

    /// The wait of a position that has this outcome, which is a win or a loss.
    pub fn wait(mut self, position: &Position, outcome: Outcome) -> Result<Option<u16>> {
        unless_missing(self.least_plies(position, outcome))
    }

    /// A move of a won position that keeps to its wait.
    pub fn quickest_move(mut self, position: &Position) -> Result<Option<Move>> {
        let found = self.least_plies(position, Outcome::Win).and_then(|wait| {
            let found = self.deciding_move(position, Claim::new(Outcome::Win, wait));
            self.lack.take().map_or(found, Err)
        });
        Ok(unless_missing(found)?.flatten())
    }

    fn least_plies(&mut self, position: &Position, outcome: Outcome) -> Result<u16> {
        let mut is_within =
            |plies| self.prove(position, Claim { is_decided: true, ..Claim::new(outcome, plies) });
        // It is nearly always the winner who ends the wait, so every other number is tried first.
        let mut plies = u16::from(outcome == Outcome::Win);
        while !is_within(plies)? {
            plies += 2;
            // Before the search gets deep, see that the wait is not a long one.
            if (DEEP_CLAIM - 2..DEEP_CLAIM).contains(&plies) && !is_within(LONG_CLAIM)? {
                return least_long(is_within);
            }
        }
        Ok(if plies > 0 && is_within(plies - 1)? { plies - 1 } else { plies })
    }

    /// Whether a claim holds. It is an error if that rests on a guess.
    fn prove(&mut self, position: &Position, claim: Claim) -> Result<bool> {
        if !self.game().board().points().contains(position.occupied()) {
            return Err(missing());
        }
        let holds = self.holds(position, claim);
        self.lack.take().map_or(holds, Err)
    }

    fn game(&self) -> &'a Game {
        self.index.game()
    }

    fn holds(&mut self, position: &Position, mut claim: Claim) -> Result<bool> {
        let Self { pack, index, .. } = *self;
        let game = self.game();
        let subspace = Subspace::of(position);
        if claim.fails_by_the_rules(game, position) {
            return Ok(false);
        }
        if subspace.is_decided(game) {
            return Ok(game.final_outcome(position).unwrap_or(Outcome::Win) == claim.outcome);
        }
        let limit = self.limit(subspace);
        if claim.plies >= limit {
            claim.plies = ANY;
        }
        // With no ply left, the rules have shown that the game has ended as claimed.
        if claim.plies == 0 || (claim.plies == ANY && claim.is_decided) {
            return Ok(true);
        }

        // No entry holds a ban, and it ends within two plies.
        if position.has_ban() {
            return self.holds_by_moves(position, Claim { plies: claim.plies.min(limit), ..claim });
        }

        let place = pack.place(subspace).ok_or_else(missing)?;
        let men = [position.mover(), position.other()];
        let layout = index.layout(subspace);
        let is_stored = pack.contents.subspaces[place].stored.include(pack.contents.dark, men);
        let (rank, men) =
            if is_stored { layout.entry(index, men) } else { (layout.rank(index, men), men) };
        if is_stored && claim.plies == ANY {
            return Ok(self.read(place, rank, men, claim)?.most != NEVER);
        }

        let key = claim.key(place, rank);
        let mut bounds = pack.bounds.get(key);
        if let Some(holds) = bounds.is_within(claim.plies) {
            return Ok(holds);
        }
        let guesses = self.guesses;
        if is_stored {
            let stored = self.read(place, rank, men, claim)?;
            bounds = Bounds {
                least: bounds.least.max(stored.least),
                most: bounds.most.min(stored.most),
            };
            claim.unstored = 0;
        } else if claim.unstored < MOST_UNSTORED {
            claim.unstored += 1;
        } else {
            let path = pack.source.path(&pack.folder).join(CONTENTS_FILE);
            return Err(Error::corrupt(&path, "it leaves out positions that no search can find"));
        }
        let holds = self.tighten(position, claim, limit, &mut bounds)?;
        if self.guesses == guesses {
            pack.bounds.insert(key, bounds);
        }
        Ok(holds)
    }

    /// The plies that the pack's move limit allows in a subspace.
    fn limit(&self, subspace: Subspace) -> u16 {
        let limit = self.index.kind().distance_limit(self.game(), subspace);
        limit.map_or(ANY, |limit| limit.min(ANY.into()) as u16)
    }

    /// Searches the moves until the bounds tell whether the claim holds.
    fn tighten(
        &mut self,
        position: &Position,
        mut claim: Claim,
        limit: u16,
        bounds: &mut Bounds,
    ) -> Result<bool> {
        loop {
            if let Some(holds) = bounds.is_within(claim.plies) {
                return Ok(holds);
            }
            // What rests on a guess must not pass for certain further on.
            claim.is_decided |= bounds.most != NEVER && self.guesses == 0;
            let is_in_doubt = !claim.is_decided && bounds.most == NEVER;
            let plies = if claim.is_short() && claim.is_winners_turn() {
                // The proof of a quick win is far smaller than that of a slow one.
                let untried = (claim.plies - bounds.least.max(1)) / 2;
                claim.plies - 2 * untried
            } else if claim.is_short()
                && claim.plies >= DEEP_CLAIM
                && is_in_doubt
                && LONG_CLAIM < limit
            {
                // A lower limit would leave the longer claim short, and the search could then go in circles.
                LONG_CLAIM
            } else {
                claim.plies
            };
            let trial = Claim { plies: plies.min(limit), ..claim };
            bounds.learn(plies, self.holds_by_moves(position, trial)?);
        }
    }

    fn holds_by_moves(&mut self, position: &Position, claim: Claim) -> Result<bool> {
        if let Some(outcome) = self.game().final_outcome(position) {
            return Ok(outcome == claim.outcome);
        }
        if claim.fails_by_the_rules(self.game(), position) {
            return Ok(false);
        }
        Ok(self.deciding_move(position, claim)?.is_some() == claim.is_winners_turn())
    }

    /// A move with which the winner proves a claim, or the loser refutes it.
    fn deciding_move(&mut self, position: &Position, claim: Claim) -> Result<Option<Move>> {
        let game = self.game();
        let killer = self.killers.get(usize::from(claim.plies)).copied().flatten();
        let first = self.moves.len();
        game.for_each_move(position, |mv| {
            let ease = if !claim.is_short() {
                self.ease(&position.play(mv), claim.after(mv))
            } else if Some(mv) == killer {
                Ease::Known
            } else {
                Ease::Slides(0)
            };
            self.moves.push((ease, promise(game, position, mv), mv));
        });
        self.moves[first..].sort_by_key(|&(ease, promise, _)| (ease, Reverse(promise)));
        let mut found = None;
        for place in first..self.moves.len() {
            let (_, _, mv) = self.moves[place];
            if self.holds(&position.play(mv), claim.after(mv))? == claim.is_winners_turn() {
                found = Some(mv);
                break;
            }
        }
        self.moves.truncate(first);
        if let Some(killer) = self.killers.get_mut(usize::from(claim.plies)) {
            *killer = found.or(*killer);
        }
        Ok(found)
    }

    /// That of the move which has led to a position and its claim. Captures that lead away from
    /// the stored positions would otherwise take a search through ever smaller tables.
    fn ease(&self, position: &Position, claim: Claim) -> Ease {
        let Self { pack, index, .. } = *self;
        let subspace = Subspace::of(position);
        let men = [position.mover(), position.other()];
        // Only a move that ends the game leaves the pack.
        let Some(place) = pack.place(subspace) else { return Ease::Known };
        let slides = pack.slides_to_stored(subspace, men, MOST_UNSTORED);
        if slides > 0 {
            let bounds = pack.bounds.get(claim.key(place, index.layout(subspace).rank(index, men)));
            if bounds.is_within(claim.plies) == Some(!claim.is_winners_turn()) {
                return Ease::Known;
            }
        }
        Ease::Slides(slides)
    }

    /// What its file says of a stored entry, as far as a claim needs it.
    fn read(&mut self, place: usize, rank: u64, men: Men, claim: Claim) -> Result<Bounds> {
        let pack = self.pack;
        let file = pack.file(self.index, self.epoch, place)?.ok_or_else(missing)?;
        let guess = file.guess(pack.cpu, self.index, &pack.windows, rank, men);
        if !claim.is_decided
            && self.or_guess(file.outcome(pack.cpu, guess), || guess.outcome())? != claim.outcome
        {
            return Ok(Bounds { least: NEVER, most: NEVER });
        }
        let longest = file.longest(claim.outcome).min(ANY);
        if claim.plies >= longest {
            return Ok(Bounds { least: 0, most: longest });
        }
        let short = file.short().ok_or_else(missing)?;
        Ok(match self.or_guess(file.long_wait(pack.cpu, guess, claim.outcome), || None)? {
            Some(wait) => Bounds { least: wait, most: wait },
            None => Bounds { least: 0, most: short },
        })
    }

    /// What was read, or a guess if its piece has yet to be fetched.
    ///
    /// The search will then fail, and be run again. But first it goes on as if the guess were right,
    /// so that the source learns of many pieces that it can fetch together.
    fn or_guess<T>(&mut self, read: Result<T>, guess: impl FnOnce() -> T) -> Result<T> {
        match read {
            Err(error) if error.is_pending() && self.guesses < MOST_GUESSES => {
                self.guesses += 1;
                self.lack.get_or_insert(error);
                Ok(guess())
            }
            read => read,
        }
    }
}

/// The least plies beyond [`LONG_CLAIM`] that pass a test.
fn least_long(mut is_within: impl FnMut(u16) -> Result<bool>) -> Result<u16> {
    let mut too_few = LONG_CLAIM;
    let mut enough = 2 * LONG_CLAIM;
    while !is_within(enough)? {
        too_few = enough;
        enough = enough.saturating_mul(2).min(ANY);
    }
    while too_few + 1 < enough {
        let middle = too_few.midpoint(enough);
        if is_within(middle)? {
            enough = middle;
        } else {
            too_few = middle;
        }
    }
    Ok(enough)
}

/// It ends the search, which without cut-offs could take very long, and never leaves this module.
fn missing() -> Error {
    Error::Missing(String::new())
}

fn unless_missing<T>(found: Result<T>) -> Result<Option<T>> {
    match found {
        Err(Error::Missing(_)) => Ok(None),
        found => found.map(Some),
    }
}
