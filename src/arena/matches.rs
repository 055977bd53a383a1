//! Matches between two players.

use std::collections::{BTreeMap, HashSet};
use std::sync::mpsc;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use morris_tb_core::engine::{Choice, Factory, Player};
use morris_tb_core::internal::Resolver;
use morris_tb_core::internal::random::{Generator, generator};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::sample::first_sound;
use super::{MatchResult, Played, Termination};
use crate::game::{History, Side};
use crate::{Error, Game, Job, Outcome, Position, Result, Tables};

/// Tries at an opening that the match has not had yet.
const OPENING_TRIES: usize = 10;
/// A game that the tables call won is given this many times as long before it is adjudicated.
const WON_PATIENCE: usize = 10;
/// The probes that judging one move may take, where a repetition may overturn a win. Weak players
/// repeat so often that longer searches would take nearly all of a match's time.
const JUDGING_STEPS: usize = 300;

/// Games in pairs: each opening is played twice, with the colours exchanged.
///
/// Results depend on the seed and not on the number of threads, unless a player uses the clock
/// or learns.
///
/// ```
/// use morris_tb::engine::{Match, Random, Scorer};
///
/// let result = Match::new(&morris_tb::Game::standard()).games(20).run(
///     [&|| Ok(Box::new(Scorer::new(0))), &|| Ok(Box::new(Random::new(0)))],
///     |_| Ok(()),
/// )?;
/// assert!(result.wins > result.losses);
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Match {
    game: Game,
    start: Position,
    games: u64,
    seed: u64,
    opening_plies: usize,
    quiet_plies: usize,
    tables: Option<Arc<Tables>>,
    names: [String; 2],
    job: Job,
}

/// Deals the games in order, so that openings do not depend on which thread asks.
struct Schedule {
    dealt: u64,
    rng: Generator,
    opening: History,
    used: HashSet<Position>,
}

impl Match {
    /// Two games from the start, with an opening of four plies.
    pub fn new(game: &Game) -> Self {
        Self {
            game: game.clone(),
            start: game.start(),
            games: 2,
            seed: 0,
            opening_plies: 4,
            quiet_plies: 100,
            tables: None,
            names: ["first", "second"].map(str::to_owned),
            job: Job::new(),
        }
    }

    /// The number of games.
    #[must_use]
    pub fn games(self, games: u64) -> Self {
        Self { games, ..self }
    }

    /// The seed of the openings and of the players.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The position from which the openings are played.
    #[must_use]
    pub fn start(self, start: Position) -> Self {
        Self { start, ..self }
    }

    /// The random plies that open each pair of games. With tables, they keep the value.
    #[must_use]
    pub fn opening_plies(self, opening_plies: usize) -> Self {
        Self { opening_plies, ..self }
    }

    /// Calls a game drawn after so many plies without a placement or capture, by default 100, or
    /// ten times as many while the tables call it won. 0 is never.
    #[must_use]
    pub fn adjudicate(self, quiet_plies: usize) -> Self {
        Self { quiet_plies, ..self }
    }

    /// Judges openings and moves by these tables.
    #[must_use]
    pub fn tables(self, tables: Arc<Tables>) -> Self {
        Self { tables: Some(tables), ..self }
    }

    /// What the result calls the players, by default `first` and `second`.
    #[must_use]
    pub fn names(self, names: [&str; 2]) -> Self {
        Self { names: names.map(str::to_owned), ..self }
    }

    /// Lets a job count the games. Stopping it ends the match, even in the middle of a move, with
    /// the results so far.
    #[must_use]
    pub fn job(self, job: Job) -> Self {
        Self { job, ..self }
    }

    /// Plays as many games at once as rayon has threads, and calls `report` with each, in order.
    /// A match that is stopped reports every game that had ended, so numbers may be missing.
    pub fn run(
        &self,
        players: [&Factory<'_>; 2],
        report: impl FnMut(&Played) -> Result<()>,
    ) -> Result<MatchResult> {
        let schedule = self.schedule();
        let (sender, receiver) = mpsc::sync_channel(64);
        self.job.begin(self.games, "games");
        // The players have a job of their own, so that a failure can stop them too.
        let playing = self.job.part();
        let work = |sender: &mpsc::SyncSender<Result<Played>>| {
            let mut players = [players[0]()?, players[1]()?];
            for player in &mut players {
                player.set_job(playing.clone());
            }
            while let Some((number, opening)) = self.deal(&schedule)? {
                let played = self.play(&mut players, number, opening, &playing)?;
                sender.send(Ok(played)).map_err(|_| Error::Stopped)?;
            }
            Ok(())
        };
        thread::scope(|scope| {
            for _ in 0..self.games.min(rayon::current_num_threads() as u64) {
                let sender = sender.clone();
                scope.spawn(move || match work(&sender) {
                    Ok(()) | Err(Error::Stopped) => {}
                    Err(error) => drop(sender.send(Err(error))),
                });
            }
            drop(sender);
            let result = self.gather(receiver, report);
            playing.stop();
            result
        })
    }

    /// Plays the same games as [`Match::run`], but one at a time and on this thread. A match that is
    /// stopped ends with [`Error::Stopped`].
    #[doc(hidden)]
    pub fn run_in_turn(
        &self,
        players: &mut [Box<dyn Player>; 2],
        mut report: impl FnMut(&Played),
    ) -> Result<MatchResult> {
        let schedule = self.schedule();
        let mut result = MatchResult::new(self.names.clone());
        self.job.begin(self.games, "games");
        for player in players.iter_mut() {
            player.set_job(self.job.clone());
        }
        while let Some((number, opening)) = self.deal(&schedule)? {
            self.job.go_on()?;
            let played = self.play(players, number, opening, &self.job)?;
            result.add(&played);
            self.job.advance(1);
            report(&played);
        }
        Ok(result)
    }

    fn schedule(&self) -> Mutex<Schedule> {
        Mutex::new(Schedule {
            dealt: 0,
            rng: generator(self.seed, 0),
            opening: History::new(&self.game, self.start),
            used: HashSet::new(),
        })
    }

    /// Counts and reports the games in order.
    fn gather(
        &self,
        games: mpsc::Receiver<Result<Played>>,
        mut report: impl FnMut(&Played) -> Result<()>,
    ) -> Result<MatchResult> {
        let mut result = MatchResult::new(self.names.clone());
        let mut count = |result: &mut MatchResult, played: &Played| {
            result.add(played);
            self.job.advance(1);
            report(played)
        };
        // The games that have ended before one with a smaller number.
        let mut early = BTreeMap::new();
        for played in games {
            let played = played?;
            early.insert(played.number, played);
            while let Some(played) = early.remove(&(result.games + 1)) {
                count(&mut result, &played)?;
            }
        }
        for played in early.values() {
            count(&mut result, played)?;
        }
        Ok(result)
    }

    /// The number and opening of the next game.
    fn deal(&self, schedule: &Mutex<Schedule>) -> Result<Option<(u64, History)>> {
        let schedule = &mut *schedule.lock().unwrap_or_else(PoisonError::into_inner);
        if schedule.dealt == self.games {
            return Ok(None);
        }
        if schedule.dealt.is_multiple_of(2) {
            for _ in 0..OPENING_TRIES {
                schedule.opening = self.opening(&mut schedule.rng)?;
                if schedule.used.insert(schedule.opening.position()) {
                    break;
                }
            }
        }
        schedule.dealt += 1;
        Ok(Some((schedule.dealt, schedule.opening.clone())))
    }

    fn opening(&self, rng: &mut Generator) -> Result<History> {
        let mut history = History::new(&self.game, self.start);
        for _ in 0..self.opening_plies {
            let position = history.position();
            let mut moves = self.game.moves(&position);
            moves.retain(|&mv| self.game.final_outcome(&position.play(mv)).is_none());
            moves.shuffle(rng);
            let mv = match &self.tables {
                Some(tables) if tables.outcome(&position)?.is_some() => {
                    first_sound(tables, &position, &moves)?
                }
                _ => moves.first().copied(),
            };
            let Some(mv) = mv else { break };
            history.play(mv)?;
            if history.ending().is_some() {
                history.undo();
                break;
            }
        }
        Ok(history)
    }

    fn outcome(&self, history: &History) -> Result<Option<Outcome>> {
        let Some(tables) = &self.tables else { return Ok(None) };
        Resolver::of_game(tables, history)?.with_steps(JUDGING_STEPS).outcome(&history.state())
    }

    /// Whether a game has gone on too long without a placement or capture. Where its `outcome` is in
    /// doubt, the position's own counts.
    fn is_stale(&self, history: &History, outcome: Option<Outcome>) -> Result<bool> {
        let quiet = history.quiet_plies();
        if self.quiet_plies == 0 || quiet < self.quiet_plies {
            return Ok(false);
        }
        let outcome = match (outcome, &self.tables) {
            (None, Some(tables)) => tables.read_outcome(&history.position())?,
            _ => outcome,
        };
        let is_decided = outcome.is_some_and(|outcome| outcome != Outcome::Draw);
        Ok(!is_decided || quiet >= self.quiet_plies.saturating_mul(WON_PATIENCE))
    }

    fn play(
        &self,
        players: &mut [Box<dyn Player>; 2],
        number: u64,
        mut history: History,
        job: &Job,
    ) -> Result<Played> {
        let first = if number % 2 == 1 { Side::White } else { Side::Black };
        let mut rng = generator(self.seed, number);
        let mut judged = [0; 2];
        let mut mistakes = [0; 2];
        for player in players.iter_mut() {
            player.start_game(rng.random())?;
        }
        let mut outcome = self.outcome(&history)?;
        let termination = loop {
            let side = history.position().side();
            if history.is_blocked_at_limit()
                && (players[0].claims_draw(&history)? || players[1].claims_draw(&history)?)
            {
                break Termination::Adjudicated;
            } else if let Some(ending) = history.ending() {
                break Termination::Rules(ending);
            } else if self.is_stale(&history, outcome)? {
                break Termination::Adjudicated;
            }
            let player = usize::from(side != first);
            let choice = players[player].choose(&history)?;
            // Checked after the choice, as an interrupt may also have ended an outside engine.
            job.go_on()?;
            match choice {
                Choice::Move(mv) if history.play(mv).is_ok() => {}
                Choice::Move(mv) => {
                    let text = self.game.format_move(&history.position(), mv);
                    break Termination::Forfeit(side, format!("illegal move {text}"));
                }
                Choice::Forfeit(reason) => break Termination::Forfeit(side, reason),
                Choice::Draw => break Termination::Adjudicated,
                other => return Err(Error::input(format!("a match cannot take {other:?}"))),
            }
            let before = std::mem::replace(&mut outcome, self.outcome(&history)?);
            if let (Some(before), Some(after)) = (before, outcome) {
                judged[player] += 1;
                mistakes[player] += u64::from(-after < before);
            }
        };
        let winner = match termination {
            Termination::Rules(ending) => ending.winner(),
            _ => None,
        };
        for player in players {
            player.end_game(&history, winner)?;
        }
        Ok(Played { number, first, history, termination, judged, mistakes })
    }
}
