//! The one way from the files' values to a value under the rules in force.
//!
//! The ordinary tables know no draw rule, and the limit tables know no repetition. A draw rule can
//! only turn a win or a loss into a draw, so a draw in either stands. A win stands if the winner has
//! a way to it that meets no draw rule, and the tables show two such ways:
//!
//! - Following the distances. That meets no move limit if the distance fits the plies that are left.
//!   It passes only through smaller distances, so it repeats nothing unless a position with a
//!   smaller distance is *barred*: it has occurred so often that once more would draw.
//! - Following the waits of the limit tables or of a pack, unless a position with a smaller wait is barred.
//!
//! Any other win is in doubt. A short [search] settles most doubts, and what it cannot is unknown.

mod batch;
mod moves;
mod packed;
mod search;

pub use moves::{Line, Pitfalls};

use super::{Detail, LimitTables, Tables, Verdict};
use crate::game::{GameState, History, Outcome, Position, Rules, Side, Value};
use crate::{Error, Job, Result, Subspace};

/// The probes that one search may make, which take a few tenths of a second.
const USUAL_STEPS: usize = 100_000;
/// Those of a search for the distance of a win that is certain.
const DISTANCE_STEPS: usize = 2000;
/// With more barred positions than this, none is looked up, and each is taken to be in the way.
const MOST_BARRED: usize = 100;

/// Gives verdicts under one set of draw rules.
#[derive(Clone)]
pub struct Resolver<'a> {
    tables: &'a Tables,
    rules: Rules,
    limited: Option<LimitTables>,
    most: Detail,
    is_moving_only: bool,
    steps: usize,
    job: Option<&'a Job>,
}

/// The least distance and the least wait among the barred positions that one side has won.
#[derive(Clone, Copy, PartialEq)]
struct Floors {
    distance: u16,
    wait: u16,
}

impl Floors {
    /// Nothing is in the way.
    const NONE: Self = Self { distance: u16::MAX, wait: u16::MAX };
}

impl Tables {
    /// What is known of a game's current position, under all its rules.
    ///
    /// ```
    /// use morris_tb_core::game::History;
    /// use morris_tb_core::{Game, Tables, Value};
    ///
    /// let game = Game::standard().with_rule("no-progress=100")?;
    /// let position = game.parse_position("WW./.../.../B.B.B./.../.../..W w 0 0")?;
    /// let verdict = Tables::embedded(&game).verdict(&History::new(&game, position).with_clock(100))?;
    /// assert_eq!((verdict.value, verdict.unlimited), (Some(Value::DRAW), Some(Value::win(1))));
    /// # Ok::<(), morris_tb_core::Error>(())
    /// ```
    pub fn verdict(&self, history: &History) -> Result<Verdict> {
        Resolver::of_game(self, history)?.verdict(&history.state())
    }

    /// The same, where only the outcome is wanted. That is quicker.
    pub fn outcome_of(&self, history: &History) -> Result<Option<Outcome>> {
        Resolver::of_game(self, history)?.outcome(&history.state())
    }
}

impl<'a> Resolver<'a> {
    /// Under the rules of the tables' own game.
    pub fn new(tables: &'a Tables) -> Self {
        Self::under(tables, tables.game().rules())
    }

    /// Under a game's rules, which may differ from those of the tables in their draws.
    pub fn of_game(tables: &'a Tables, history: &History) -> Result<Self> {
        if history.game().identity() != tables.game().identity() {
            return Err(Error::input("the game and the tables differ in their rules"));
        }
        Ok(Self::under(tables, history.game().rules()))
    }

    fn under(tables: &'a Tables, rules: &Rules) -> Self {
        Self {
            tables,
            rules: *rules,
            limited: tables.limited(rules),
            most: Detail::Distances,
            is_moving_only: false,
            steps: USUAL_STEPS,
            job: None,
        }
    }

    /// Reads no more than this of the ordinary tables.
    #[must_use]
    pub(crate) fn reading(self, most: Detail) -> Self {
        Self { most, ..self }
    }

    /// Reads nothing about positions with men in hand.
    #[must_use]
    pub(crate) fn moving_only(self) -> Self {
        Self { is_moving_only: true, ..self }
    }

    /// Lets each search make at most so many probes.
    #[must_use]
    pub fn with_steps(self, steps: usize) -> Self {
        Self { steps: steps.min(self.steps), ..self }
    }

    /// Ends its searches, and the work that is built on it, when this job is stopped.
    #[must_use]
    pub fn with_job(self, job: &'a Job) -> Self {
        Self { job: Some(job), ..self }
    }

    /// Fails with [`Error::Stopped`] if the work is to end.
    pub fn go_on(&self) -> Result<()> {
        self.job.map_or(Ok(()), Job::go_on)
    }

    /// The tables that it reads.
    pub fn tables(&self) -> &'a Tables {
        self.tables
    }

    /// What is known of a state, for the side to move.
    pub fn verdict(&self, state: &GameState) -> Result<Verdict> {
        let mut verdict = self.resolve(state, self.read(&state.position(), state.clock())?)?;
        // Where the limit tables have settled the outcome, the distance is still to be found.
        if let Some(outcome) = verdict.outcome()
            && verdict.limited.is_some()
            && verdict.value != Some(Value::DRAW)
            && verdict.value.and_then(Value::plies).is_none()
            && verdict.unlimited.and_then(Value::plies).is_some()
        {
            let brief = self.clone().with_steps(DISTANCE_STEPS);
            verdict.value = brief.search_distance(state, outcome)?.or(verdict.value);
        }
        Ok(verdict)
    }

    /// The outcome of [`Resolver::verdict`]. It reads no distance where it needs none.
    pub fn outcome(&self, state: &GameState) -> Result<Option<Outcome>> {
        if let Some(ending) = state.ending() {
            return Ok(Some(ending.winner().map_or(Outcome::Draw, |_| Outcome::Loss)));
        }
        let position = state.position();
        if state.is_free() {
            return self.unlimited_outcome(&position);
        }
        let limited = self.limited_outcome(&position, state.clock())?;
        if limited.is_some() && state.barred().next().is_none() {
            return Ok(limited);
        }
        let is_drawn = |outcome| outcome == Some(Outcome::Draw);
        if is_drawn(limited) || is_drawn(self.unlimited_outcome(&position)?) {
            return Ok(Some(Outcome::Draw));
        }
        Ok(self.resolve(state, self.read(&position, state.clock())?)?.outcome())
    }

    /// The outcome in the limit tables, or else in the ordinary ones. A draw is certain, and a win or
    /// a loss may yet be a draw.
    pub(crate) fn apparent_outcome(
        &self,
        position: &Position,
        clock: usize,
    ) -> Result<Option<Outcome>> {
        match self.limited_outcome(position, clock)? {
            None => self.unlimited_outcome(position),
            limited => Ok(limited),
        }
    }

    fn may_read(&self, position: &Position) -> bool {
        !self.is_moving_only || Subspace::of(position).in_hand() == 0
    }

    fn unlimited_outcome(&self, position: &Position) -> Result<Option<Outcome>> {
        if !self.may_read(position) {
            return Ok(self.tables.game().final_outcome(position));
        }
        self.tables.read_outcome(position)
    }

    fn limited_outcome(&self, position: &Position, clock: usize) -> Result<Option<Outcome>> {
        match &self.limited {
            Some(limited) if self.may_read(position) => limited.outcome(position, clock),
            _ => Ok(None),
        }
    }

    /// A verdict with only what the files say.
    fn read(&self, position: &Position, clock: usize) -> Result<Verdict> {
        let mut read = Verdict::default();
        read.unlimited = match self.tables.game().final_outcome(position) {
            Some(outcome) => Some(Value::ended(outcome)),
            None if !self.may_read(position) => return Ok(read),
            None if self.most == Detail::Distances => self.tables.read_value(position)?,
            None => self.tables.read_outcome(position)?.map(Value::from),
        };
        if let Some(limited) = &self.limited {
            read.limited = limited.value(position, clock)?;
        }
        Ok(read)
    }

    /// Adds the value under the rules in force to what the files say of a state.
    fn resolve(&self, state: &GameState, read: Verdict) -> Result<Verdict> {
        let position = state.position();
        let value = match (state.ending(), read.doubted().map(Value::outcome)) {
            (Some(ending), _) if ending.winner().is_none() => Some(Value::DRAW),
            (_, None) => None,
            (_, Some(Outcome::Draw)) => Some(Value::DRAW),
            (_, Some(outcome)) => {
                let winner = winner(&position, outcome);
                let floors = self.floors(state, winner)?;
                let read =
                    if floors == Floors::NONE { read } else { self.add_wait(&position, read)? };
                match self.settle(&position, state.clock(), read, floors) {
                    None => self.search(state, read, winner, floors)?,
                    settled => settled,
                }
            }
        };
        Ok(Verdict { value, ..read })
    }

    /// The value under the rules in force, if what the files say is enough to tell it.
    fn settle(
        &self,
        position: &Position,
        clock: usize,
        read: Verdict,
        floors: Floors,
    ) -> Option<Value> {
        let left = self.rules.plies_left(position.on_board(), clock);
        let distance = read.unlimited.and_then(Value::plies);
        let is_drawn = [read.unlimited, read.limited].contains(&Some(Value::DRAW));
        if is_drawn || (left == 0 && self.tables.game().final_outcome(position).is_none()) {
            return Some(Value::DRAW);
        }
        // After a capture a smaller limit may apply.
        let least_limit = self.rules.move_limits().map(|[_, least]| usize::from(least));
        let safe_plies = least_limit.map(|least| least.min(left));
        let fits = match (distance, safe_plies) {
            (_, None) => true,
            (Some(distance), Some(safe)) => usize::from(distance) <= safe,
            (None, Some(_)) => false,
        };
        if fits && read.unlimited.is_some() && distance.unwrap_or(u16::MAX) <= floors.distance {
            return read.unlimited;
        }
        let limited = read.limited?;
        let wait = limited.plies().unwrap_or(u16::MAX);
        (wait <= floors.wait).then(|| limited.outcome().into())
    }

    fn floors(&self, state: &GameState, winner: Side) -> Result<Floors> {
        if state.barred().nth(MOST_BARRED).is_some() {
            return Ok(Floors { distance: 0, wait: 0 });
        }
        let mut floors = Floors::NONE;
        for barred in state.barred() {
            let read = self.add_wait(barred, self.read(barred, 0)?)?;
            let won = if barred.side() == winner { Outcome::Win } else { Outcome::Loss };
            let floor = |value: Option<Value>| match value {
                Some(value) if value.outcome() != won => u16::MAX,
                _ => value.and_then(Value::plies).unwrap_or(0),
            };
            // The limit tables have no win that the ordinary ones lack.
            if floor(read.unlimited.or(read.limited)) == u16::MAX {
                continue;
            }
            floors.distance = floors.distance.min(floor(read.unlimited));
            floors.wait = floors.wait.min(floor(read.limited));
        }
        Ok(floors)
    }
}

/// The side that wins a position that is won or lost for its mover.
fn winner(position: &Position, outcome: Outcome) -> Side {
    if outcome == Outcome::Win { position.side() } else { !position.side() }
}

impl std::fmt::Debug for Resolver<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Resolver").field("tables", self.tables).finish_non_exhaustive()
    }
}
