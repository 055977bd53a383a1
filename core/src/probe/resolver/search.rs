//! The search that settles whether a win in the tables survives the draw rules.
//!
//! It grows a graph of positions from the root. A *leaf* that is still in doubt is hoped to be won as
//! quickly as the tables say. Each round finds the winner's quickest way under that hope, and expands
//! the doubted leaves on that way. If the way has none, the win is proved, and no other can be
//! quicker. If there is no way even under that hope, the position is drawn. This is LAO* (Hansen and
//! Zilberstein, 2001), which copes with cycles.
//!
//! Say that the root wins in 21, and its quickest move lets the loser step into a barred position.
//! The second round finds that, and hopes for the next best move, a win in 29. Each further round
//! adds a ply of that line, until its distances are below that of the barred position. The root then
//! wins in 29.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::{Floors, Resolver, winner};
use crate::game::{GameState, Outcome, Position, Rules, Side, Value};
use crate::probe::Verdict;
use crate::{Result, Subspace};

const ROOT: usize = 0;
/// The one node for all leaves that are not won.
const NOT_WON: usize = 1;
/// The plies of a node that the winner cannot win.
const NEVER: u32 = u32::MAX;
/// The plies of a leaf that no search can settle, so that a way to it is the last resort.
const LAST_RESORT: u32 = 1 << 16;
/// A probe of a pack or of a slow source counts as so many steps.
const SLOW_PROBE: usize = 100;
/// Going over so many nodes in a round counts as one step.
const NODES_A_STEP: usize = 32;
/// Without distances or waits to follow, a search can see no further than this to a move limit.
const BLIND_PLIES: usize = 12;

enum Status {
    /// A leaf that is won, in `Node::plies` if `is_exact`.
    Won { is_exact: bool },
    /// A leaf that is not won.
    NotWon,
    /// A leaf that is in doubt.
    Doubted,
    /// A leaf about which the tables say too little for any search.
    Unknown,
    /// The nodes that its moves lead to.
    Expanded(Vec<usize>),
}

struct Node {
    position: Position,
    /// 0 where no limit applies, so that a cycle comes back to the same node.
    clock: usize,
    status: Status,
    /// The win takes at least so many plies from here.
    plies: u32,
    parents: Vec<usize>,
}

/// The leaves on the winner's quickest way.
#[derive(Default)]
struct Way {
    doubted: Vec<usize>,
    has_unknown: bool,
    has_inexact: bool,
}

struct WinSearch<'a> {
    resolver: &'a Resolver<'a>,
    root: &'a GameState,
    winner: Side,
    floors: Floors,
    /// Whether a win counts only with its distance.
    needs_distance: bool,
    nodes: Vec<Node>,
    numbers: HashMap<(Position, usize), usize>,
    steps: usize,
}

impl Resolver<'_> {
    /// The value of a state whose win for `winner` is in doubt, if a short search can tell it.
    pub(super) fn search(
        &self,
        state: &GameState,
        read: Verdict,
        winner: Side,
        floors: Floors,
    ) -> Result<Option<Value>> {
        let left = self.rules.plies_left(state.position().on_board(), state.clock());
        let can_see = !self.is_blind(read) || left <= BLIND_PLIES;
        if can_see && let Some(value) = WinSearch::new(self, state, winner, floors).run()? {
            return Ok(Some(value));
        }
        if self.rules.move_limits().is_none() || state.barred().next().is_none() {
            return Ok(None);
        }
        // A loser who can force a repetition may take long over it. The clock hides such cycles.
        let rules = Rules { no_progress: 0, endgame_no_progress: 0, ..self.rules };
        let unlimited = Self { rules, limited: None, ..self.clone() };
        let value = WinSearch::new(&unlimited, state, winner, floors).run()?;
        Ok(value.filter(|&value| value == Value::DRAW))
    }

    /// The value with its distance of a state whose outcome is certain, if a search can tell it.
    pub(super) fn search_distance(
        &self,
        state: &GameState,
        outcome: Outcome,
    ) -> Result<Option<Value>> {
        let winner = winner(&state.position(), outcome);
        let search = WinSearch::new(self, state, winner, self.floors(state, winner)?);
        WinSearch { needs_distance: true, ..search }.run()
    }

    /// Whether there is a move limit, and these tables cannot show any win to beat it.
    fn is_blind(&self, read: Verdict) -> bool {
        let distance = read.unlimited.and_then(Value::plies);
        self.rules.move_limits().is_some() && distance.is_none() && read.limited.is_none()
    }
}

impl<'a> WinSearch<'a> {
    fn new(resolver: &'a Resolver<'a>, root: &'a GameState, winner: Side, floors: Floors) -> Self {
        let mut search = Self {
            resolver,
            root,
            winner,
            floors,
            needs_distance: false,
            nodes: Vec::new(),
            numbers: HashMap::new(),
            steps: 0,
        };
        let clock = search.relevant_clock(&root.position(), root.clock());
        search.push(root.position(), clock, Status::Doubted, 0);
        search.push(root.position(), clock, Status::NotWon, NEVER);
        // To come back to the root is of no use to the winner, and may draw.
        search.numbers.insert((root.position(), clock), NOT_WON);
        search
    }

    fn run(mut self) -> Result<Option<Value>> {
        let mut way = Way { doubted: vec![ROOT], ..Way::default() };
        while !way.doubted.is_empty() {
            for leaf in way.doubted {
                if self.steps >= self.resolver.steps {
                    return Ok(None);
                }
                self.resolver.go_on()?;
                self.expand(leaf)?;
            }
            self.count_plies();
            if self.nodes[ROOT].plies == NEVER {
                return Ok(Some(Value::DRAW));
            }
            way = self.quickest_way();
        }
        if way.has_unknown {
            return Ok(None);
        }
        let outcome = self.winning_outcome(&self.root.position());
        let may_be_quicker = self.nodes.iter().any(|node| matches!(node.status, Status::Unknown));
        Ok(Some(match u16::try_from(self.nodes[ROOT].plies) {
            Ok(plies) if !way.has_inexact && !may_be_quicker => outcome.in_plies(plies),
            _ => outcome.into(),
        }))
    }

    /// The outcome that a position has for its mover if the winner wins it.
    fn winning_outcome(&self, position: &Position) -> Outcome {
        if position.side() == self.winner { Outcome::Win } else { Outcome::Loss }
    }

    fn relevant_clock(&self, position: &Position, clock: usize) -> usize {
        if self.resolver.rules.move_limit(position.on_board()).is_some() { clock } else { 0 }
    }

    fn push(&mut self, position: Position, clock: usize, status: Status, plies: u32) -> usize {
        self.nodes.push(Node { position, clock, status, plies, parents: Vec::new() });
        self.nodes.len() - 1
    }

    fn expand(&mut self, number: usize) -> Result<()> {
        let Node { position, clock, plies, .. } = self.nodes[number];
        let is_winners_turn = position.side() == self.winner;
        let mut children = Vec::new();
        for mv in self.root.game().moves(&position) {
            let clock = if mv.is_progress() { 0 } else { clock + 1 };
            let child = self.node(position.play(mv), clock)?;
            match self.nodes[child].status {
                Status::NotWon if is_winners_turn => {}
                Status::NotWon => {
                    children.clear();
                    break;
                }
                // No other move can be quicker.
                Status::Won { .. } if is_winners_turn && self.nodes[child].plies < plies => {
                    children = vec![child];
                    break;
                }
                _ => children.push(child),
            }
        }
        for &child in &children {
            self.nodes[child].parents.push(number);
        }
        let status = if children.is_empty() { Status::NotWon } else { Status::Expanded(children) };
        self.nodes[number].status = status;
        Ok(())
    }

    /// The number of the node of a position, which is added as a leaf if it is new.
    fn node(&mut self, position: Position, clock: usize) -> Result<usize> {
        let clock = self.relevant_clock(&position, clock);
        if let Some(&number) = self.numbers.get(&(position, clock)) {
            return Ok(number);
        }
        let number = match self.leaf(&position, clock)? {
            (Status::NotWon, _) => NOT_WON,
            (status, plies) => self.push(position, clock, status, plies),
        };
        self.numbers.insert((position, clock), number);
        Ok(number)
    }

    fn leaf(&mut self, position: &Position, clock: usize) -> Result<(Status, u32)> {
        let resolver = self.resolver;
        let subspace = Subspace::of(position);
        let is_slow =
            !subspace.is_decided(self.root.game()) && resolver.tables.is_slow(subspace)?;
        self.steps += if is_slow { SLOW_PROBE } else { 1 };
        let winning = self.winning_outcome(position);
        // The outcome alone rules out most moves, and is far quicker to read.
        let is_other = |outcome: Option<Outcome>| outcome.is_some_and(|own| own != winning);
        if self.root.bars(position) || is_other(resolver.apparent_outcome(position, clock)?) {
            return Ok((Status::NotWon, NEVER));
        }
        let mut read = resolver.read(position, clock)?;
        // After a placement or capture no barred position can come again.
        let own = Subspace::of(&self.root.position());
        let has_roots_men = subspace.total() == own.total() && subspace.in_hand() == own.in_hand();
        let floors = if has_roots_men { self.floors } else { Floors::NONE };
        if floors != Floors::NONE {
            read = resolver.add_wait(position, read)?;
        }
        let plies = |value: Option<Value>| value.and_then(Value::plies).map(u32::from);
        Ok(match resolver.settle(position, clock, read, floors) {
            Some(Value::DRAW) => (Status::NotWon, NEVER),
            won @ Some(_) if plies(won).is_some() || !self.needs_distance => {
                (Status::Won { is_exact: plies(won).is_some() }, plies(won).unwrap_or(0))
            }
            Some(_) if plies(read.unlimited).is_none() => (Status::Unknown, LAST_RESORT),
            None if read.doubted().is_none() || (resolver.is_blind(read) && !has_roots_men) => {
                (Status::Unknown, LAST_RESORT)
            }
            _ => (Status::Doubted, plies(read.unlimited).or(plies(read.limited)).unwrap_or(0)),
        })
    }

    /// Works out the plies of the expanded nodes from those of the leaves, the smallest first.
    fn count_plies(&mut self) {
        self.steps += self.nodes.len() / NODES_A_STEP;
        let mut queue = BinaryHeap::new();
        // For each node, how many more of its moves must be won before it is.
        let mut awaited = vec![0; self.nodes.len()];
        for (number, node) in self.nodes.iter_mut().enumerate() {
            match &node.status {
                Status::Expanded(children) => {
                    let is_winners_turn = node.position.side() == self.winner;
                    awaited[number] = if is_winners_turn { 1 } else { children.len() };
                    node.plies = NEVER;
                }
                Status::NotWon => node.plies = NEVER,
                _ => queue.push(Reverse((node.plies, number))),
            }
        }
        while let Some(Reverse((plies, number))) = queue.pop() {
            self.nodes[number].plies = plies;
            for &parent in &self.nodes[number].parents {
                if awaited[parent] == 1 {
                    queue.push(Reverse((plies + 1, parent)));
                }
                awaited[parent] = awaited[parent].saturating_sub(1);
            }
        }
    }

    /// Follows one quickest move of the winner, and every move of the loser.
    fn quickest_way(&self) -> Way {
        let mut way = Way::default();
        let mut is_visited = vec![false; self.nodes.len()];
        let mut ahead = vec![ROOT];
        while let Some(number) = ahead.pop() {
            if std::mem::replace(&mut is_visited[number], true) {
                continue;
            }
            let node = &self.nodes[number];
            match &node.status {
                Status::Won { is_exact } => way.has_inexact |= !is_exact,
                Status::Doubted => way.doubted.push(number),
                Status::Unknown | Status::NotWon => way.has_unknown = true,
                Status::Expanded(children) if node.position.side() == self.winner => {
                    // Of equal moves, the one with least left to search.
                    let merit = |&&child: &&usize| {
                        let child = &self.nodes[child];
                        (child.plies, matches!(child.status, Status::Doubted))
                    };
                    ahead.extend(children.iter().min_by_key(merit));
                }
                Status::Expanded(children) => ahead.extend(children),
            }
        }
        way
    }
}
