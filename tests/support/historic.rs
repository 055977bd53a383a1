//! Values under the draw rules, by a naive model that has the history in its state.

use std::collections::{BTreeMap, HashMap};

use morris_tb::game::{History, Rules};
use morris_tb::{Game, Outcome, Value};

use super::naive::{Model, Referee, State};

/// A position, and whether the side that moved first in the game is to move.
type Turn = (State, bool);

/// A game's state: how often each position has occurred since the clock was 0.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Past {
    turn: Turn,
    clock: usize,
    seen: BTreeMap<Turn, usize>,
}

impl Past {
    fn new(turn: Turn, clock: usize) -> Self {
        Self { turn, clock, seen: [(turn, 1)].into() }
    }

    fn after(&self, next: State) -> Self {
        let turn = (next, !self.turn.1);
        if next.subspace() != self.turn.0.subspace().turned() {
            return Self::new(turn, 0);
        }
        let mut seen = self.seen.clone();
        *seen.entry(turn).or_default() += 1;
        Self { turn, clock: self.clock + 1, seen }
    }
}

pub struct Historic {
    referee: Referee,
    rules: Rules,
    /// Without the draw rules.
    plain: Model,
    known: HashMap<Past, Value>,
}

impl Historic {
    pub fn new(game: &Game) -> Self {
        let known = HashMap::new();
        Self { referee: Referee::new(game), rules: *game.rules(), plain: Model::solve(game), known }
    }

    /// The value of a game's current position.
    pub fn value(&mut self, history: &History) -> Value {
        let past = Self::past(history);
        self.solve(&past)
    }

    /// The same by plain minimax, which only a short move limit lets end.
    pub fn minimax_value(&self, history: &History) -> Value {
        self.minimax(&Self::past(history), &mut HashMap::new())
    }

    fn past(history: &History) -> Past {
        let mut states = history.positions().iter().map(State::of);
        let first = Past::new((states.next().unwrap(), true), history.first_clock().into());
        states.fold(first, |past, next| past.after(next))
    }

    fn successors(&self, state: State) -> Vec<State> {
        let mut next = Vec::new();
        self.referee.successors(state, &mut next);
        next
    }

    fn limit(&self, state: State) -> Option<usize> {
        let in_endgame = state.men.iter().any(|men| men.count_ones() == 3);
        let endgame = if in_endgame { self.rules.endgame_no_progress } else { 0 };
        [self.rules.no_progress, endgame].into_iter().filter(|&n| n > 0).min().map(usize::from)
    }

    /// The value of a position that has occurred `count` times, if the game ends there, or if
    /// nobody wins even without the draw rules.
    fn end(&self, state: State, clock: usize, count: usize) -> Option<Value> {
        if self.successors(state).is_empty() {
            return Some(self.referee.ending(state));
        }
        let is_repeated = self.rules.repetition > 0 && count >= self.rules.repetition.into();
        let is_late = self.limit(state).is_some_and(|limit| clock >= limit);
        (is_repeated || is_late || self.plain.value(state) == Value::DRAW).then_some(Value::DRAW)
    }

    fn minimax(&self, past: &Past, known: &mut HashMap<Past, Value>) -> Value {
        let (state, _) = past.turn;
        if let Some(value) = self.end(state, past.clock, past.seen[&past.turn]) {
            return value;
        }
        if let Some(&value) = known.get(past) {
            return value;
        }
        let values =
            self.successors(state).into_iter().map(|next| self.minimax(&past.after(next), known));
        let value = values.map(Value::before).max().unwrap();
        known.insert(past.clone(), value);
        value
    }

    /// A quickest win repeats none of its own positions, so each later position counts once more
    /// than the game has had it. That leaves a graph of positions and clocks, solved here by rounds.
    fn solve(&mut self, past: &Past) -> Value {
        if let Some(value) = self.end(past.turn.0, past.clock, past.seen[&past.turn]) {
            return value;
        }
        if let Some(&value) = self.known.get(past) {
            return value;
        }
        let has_clock = self.limit(past.turn.0).is_some();
        let mut nodes = vec![(past.turn, past.clock)];
        let mut numbers = HashMap::new();
        // For each node, the values of the moves that end or leave the graph, and the other moves.
        let mut moves: Vec<(Vec<Value>, Vec<usize>)> = Vec::new();
        while let Some(&((state, side), clock)) = nodes.get(moves.len()) {
            let mut ends = Vec::new();
            let mut inner = Vec::new();
            for next in self.successors(state) {
                let node = ((next, !side), if has_clock { clock + 1 } else { 0 });
                let count = past.seen.get(&node.0).map_or(1, |count| count + 1);
                if next.subspace() != state.subspace().turned() {
                    ends.push(self.solve(&Past::new((next, true), 0)).before());
                } else if let Some(value) = self.end(next, node.1, count) {
                    ends.push(value.before());
                } else {
                    inner.push(*numbers.entry(node).or_insert_with(|| {
                        nodes.push(node);
                        nodes.len() - 1
                    }));
                }
            }
            moves.push((ends, inner));
        }
        let mut values = vec![Value::DRAW; nodes.len()];
        loop {
            let best = |(ends, inner): &(Vec<Value>, Vec<usize>)| {
                let inner = inner.iter().map(|&next| values[next].before());
                inner.chain(ends.iter().copied()).max().unwrap()
            };
            let next = Vec::from_iter(moves.iter().map(best));
            if next == values {
                break;
            }
            values = next;
        }
        assert!(values[0].outcome() == Outcome::Draw || values[0].plies().is_some());
        self.known.insert(past.clone(), values[0]);
        values[0]
    }
}
