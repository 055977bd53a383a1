//! What the tables and the draw rules say of the moves at the root.

use std::sync::Arc;

use super::advice::Advice;
use super::convert::Converter;
use super::task::Task;
use super::{Oracle, TableUse};
use crate::engine::limits::Budget;
use crate::engine::{Engine, Score};
use crate::game::{GameState, History};
use crate::probe::{JudgedMove, Resolver, Verdict, try_all};
use crate::{Error, Game, Move, Outcome, Result, Tables, Value};

/// Ranks moves by their verdicts, whose searches may take half of the time for a move.
struct Ranker<'a> {
    resolver: Resolver<'a>,
    state: &'a GameState,
    budget: Budget<'a>,
}

#[derive(Debug)]
pub struct Adviser {
    game: Game,
    tables: Option<Arc<Tables>>,
    usage: TableUse,
    oracle: Option<Oracle>,
    converter: Converter,
}

impl Adviser {
    pub fn new(game: &Game) -> Self {
        let usage = TableUse::All;
        let converter = Converter::default();
        Self { game: game.clone(), tables: None, usage, oracle: None, converter }
    }

    pub fn set_tables(&mut self, tables: Arc<Tables>) {
        self.tables = Some(tables);
        self.set_use(self.usage);
    }

    pub fn set_use(&mut self, usage: TableUse) {
        self.usage = usage;
        self.oracle = match &self.tables {
            Some(tables) if usage != TableUse::None => Some(Oracle::new(tables.clone(), usage)),
            _ => None,
        };
        self.forget();
    }

    pub fn forget(&mut self) {
        self.converter.forget();
    }

    /// Takes in tables that have appeared since the last advice.
    fn follow_refresh(&mut self) {
        if let Some(oracle) = &mut self.oracle
            && oracle.is_stale()
        {
            *oracle = Oracle::new(oracle.tables().clone(), self.usage);
            self.converter.retry();
        }
    }

    pub fn oracle(&self) -> Option<&Oracle> {
        self.oracle.as_ref()
    }

    /// Whether this adviser and its tables are for positions of `game`.
    pub fn suits(&self, game: &Game) -> bool {
        let identity = game.identity();
        identity == self.game.identity()
            && self.tables.as_ref().is_none_or(|tables| tables.game().identity() == identity)
    }

    /// Narrows the legal moves that the limits allow. The game has not ended.
    pub fn advise(&mut self, history: &History, budget: Budget<'_>) -> Result<Advice> {
        self.follow_refresh();
        let state = history.state();
        let mut moves = state.moves();
        moves.retain(|mv| budget.limits.among.as_ref().is_none_or(|among| among.contains(mv)));
        if moves.is_empty() {
            return Err(Error::input("there is no legal move to choose"));
        }
        let ends_in_a_draw =
            |mv: Move| state.after(mv).ending().is_some_and(|ending| ending.winner().is_none());
        let mut advice = Advice { doubts_tables: !state.is_free(), ..Advice::default() };
        let Some(oracle) = &mut self.oracle else {
            advice.draws = moves.iter().copied().filter(|&mv| ends_in_a_draw(mv)).collect();
            return Ok(Advice { moves, ..advice });
        };
        oracle.observe(history.game().rules());
        let resolver = oracle.resolver(history)?;
        if history.game().rules().move_limits().is_some() {
            advice.unlimited = resolver.clone().with_steps(0).verdict(&state)?.unlimited;
        }

        let quickest = resolver.quickest_win(&state)?.filter(|mv| moves.contains(mv));
        if let Some(quickest) = quickest {
            let ends_the_game = |mv| state.after(mv).ending().is_some();
            moves.retain(|&mv| mv == quickest || ends_the_game(mv));
        }

        if let Some(drawing) = one_drawing_move(&resolver, &state, &moves)? {
            moves = vec![drawing];
        }

        // The outcomes sort the moves, and only those that may be best need a whole verdict.
        let mut wins = Vec::new();
        let mut losses = Vec::new();
        let mut has_unknown = quickest.is_some();
        let outcome_after = |&mv: &Move| {
            let after = state.after(mv);
            resolver.apparent_outcome(&after.position(), after.clock())
        };
        for (&mv, outcome) in moves.iter().zip(try_all(moves.iter().map(outcome_after))?) {
            advice.hits += u64::from(outcome.is_some());
            match outcome.map(|outcome| -outcome) {
                _ if ends_in_a_draw(mv) => advice.draws.push(mv),
                Some(Outcome::Win) => wins.push(mv),
                Some(Outcome::Draw) => advice.draws.push(mv),
                Some(Outcome::Loss) => losses.push(mv),
                None => has_unknown = true,
            }
        }
        let ranker = Ranker { resolver, state: &state, budget };
        let wins = ranker.rank(&wins, &mut advice.draws)?;
        if !wins.is_empty() {
            advice.score = Some(winning_score(&wins, has_unknown, &state));
            choose_a_win(&mut self.converter, oracle, &ranker, &wins, &mut advice)?;
            return Ok(advice);
        }
        if has_unknown {
            return Ok(Advice { moves, ..advice });
        }
        if advice.draws.is_empty() {
            let losses = ranker.rank(&losses, &mut advice.draws)?;
            // Ranking may have found that a draw rule saves one of them.
            if advice.draws.is_empty()
                && let Some(best) = losses.first()
            {
                advice.score = score_of(best.verdict);
                advice.is_settled = has_plies_to_follow(best.verdict);
                advice.moves = equals_of_the_first(&losses);
                return Ok(advice);
            }
        }
        advice.score = Some(Score::Exact(Value::DRAW));
        advice.moves = most_promising(oracle, &state, &advice.draws)?;
        Ok(advice)
    }

    /// `first`, and the best play after it as far as the tables show it, up to `most` plies.
    pub fn line(&self, history: &History, first: Move, most: usize) -> Result<Vec<Move>> {
        let mut line = vec![first];
        if let Some(oracle) = &self.oracle {
            let resolver = oracle.resolver(history)?.with_steps(0);
            // From a pack each ply would take a search.
            if !resolver.has_packed_wait(&history.position())? {
                line.extend(resolver.line(&history.state().after(first), most - 1)?.moves);
            }
        }
        Ok(line)
    }
}

impl Ranker<'_> {
    /// These moves, best first. Those that turn out to draw go to `draws` instead.
    fn rank(&self, moves: &[Move], draws: &mut Vec<Move>) -> Result<Vec<JudgedMove>> {
        let job = self.budget.job_for_half();
        let mut ranked = match self.resolver.clone().with_job(&job).rank(self.state, moves) {
            Err(Error::Stopped) => self.resolver.clone().with_steps(0).rank(self.state, moves)?,
            ranked => ranked?,
        };
        let drawn = ranked.extract_if(.., |judged| judged.verdict.value == Some(Value::DRAW));
        draws.extend(drawn.map(|judged| judged.mv));
        Ok(ranked)
    }
}

/// The best-looking of `moves` that keeps a draw, if it would take much fetching to judge them all.
fn one_drawing_move(
    resolver: &Resolver,
    state: &GameState,
    moves: &[Move],
) -> Result<Option<Move>> {
    let position = state.position();
    if !resolver.is_dear(&position.play(moves[0]))?
        || resolver.outcome(state)? != Some(Outcome::Draw)
    {
        return Ok(None);
    }
    for mv in Engine::by_a_glance(state.game(), &position)? {
        if moves.contains(&mv) && resolver.move_outcome(state, mv)? == Some(Outcome::Draw) {
            return Ok(Some(mv));
        }
    }
    Ok(None)
}

fn score_of(verdict: Verdict) -> Option<Score> {
    verdict.value.map(Score::Exact).or(verdict.doubted().map(Score::Unlimited))
}

/// The score of a position with these wins, which are ranked, and perhaps with moves of unknown value.
fn winning_score(wins: &[JudgedMove], has_unknown: bool, state: &GameState) -> Score {
    let best = wins[0].verdict;
    let Some(value) = best.value else {
        return Score::Unlimited(best.doubted().unwrap_or(Outcome::Win.into()));
    };
    let may_be_quicker = has_unknown || Verdict::best_of(wins).value != Some(value);
    if value.plies() <= Some(1) || !may_be_quicker {
        Score::Exact(value)
    } else if state.is_free() {
        Score::Forced(value)
    } else {
        Score::Exact(Outcome::Win.into())
    }
}

/// Advises those of the ranked `wins` that make progress.
fn choose_a_win(
    converter: &mut Converter,
    oracle: &Oracle,
    ranker: &Ranker<'_>,
    wins: &[JudgedMove],
    advice: &mut Advice,
) -> Result<()> {
    let best = wins[0].verdict;
    advice.moves = equals_of_the_first(wins);
    advice.is_settled = true;
    if best.value.is_some() && has_plies_to_follow(best) {
        return Ok(());
    }
    // No win that is in doubt is taken where another is certain.
    let is_as_certain = |judged: &&JudgedMove| judged.verdict.outcome() == best.outcome();
    let wins = Vec::from_iter(wins.iter().filter(is_as_certain).map(|judged| judged.mv));
    let task = Task { oracle, state: ranker.state, wins: &wins, budget: ranker.budget };
    if let Some(mv) = converter.convert(&task, &mut advice.hits)? {
        advice.moves = vec![mv];
    } else if !has_plies_to_follow(best) {
        advice.moves = freshest(ranker.state, wins);
        advice.is_settled = false;
    }
    Ok(())
}

/// Whether the distance or the wait of a win or loss is known, or else that which is in doubt.
fn has_plies_to_follow(verdict: Verdict) -> bool {
    let value = verdict.value.or(verdict.doubted());
    [value, verdict.limited].into_iter().flatten().any(|value| value.plies().is_some())
}

fn equals_of_the_first(ranked: &[JudgedMove]) -> Vec<Move> {
    let best = ranked[0].verdict;
    let is_equal = |judged: &&JudgedMove| match best.value.and_then(Value::plies) {
        Some(_) => judged.verdict.value == best.value,
        None => judged.verdict == best,
    };
    ranked.iter().take_while(is_equal).map(|judged| judged.mv).collect()
}

/// Of moves that all draw, those where the opponent needs a draw rule, and last those where we do.
fn most_promising(oracle: &Oracle, state: &GameState, draws: &[Move]) -> Result<Vec<Move>> {
    let mut promises = Vec::new();
    for &mv in draws {
        let after = state.after(mv);
        let outcome = oracle.outcome(&after.position())?.map_or(Outcome::Draw, |outcome| -outcome);
        let is_over = after.ending().is_some();
        promises.push(if is_over { outcome.min(Outcome::Draw) } else { outcome });
    }
    let best = promises.iter().max();
    let moves = draws.iter().zip(&promises).filter(|(_, promise)| Some(*promise) == best);
    Ok(moves.map(|(&mv, _)| mv).collect())
}

/// Those of `moves` that come least near a repetition, counting the opponent's reply.
fn freshest(state: &GameState, mut moves: Vec<Move>) -> Vec<Move> {
    let staleness = |mv: &Move| {
        let after = state.position().play(*mv);
        let replies = state.game().moves(&after).into_iter();
        replies.map(|reply| state.count(&after.play(reply))).fold(state.count(&after), usize::max)
    };
    let least = moves.iter().map(staleness).min();
    moves.retain(|mv| Some(staleness(mv)) == least);
    moves
}
