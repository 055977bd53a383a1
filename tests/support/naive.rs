//! The rules stated a second time, and solved on the plain graph of all positions.
//!
//! It takes from the library only the board's lists and the rule switches: no move generation, no
//! symmetry and no index.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use morris_tb::game::{Ban, FullBoard, PlacingCapture, PointSet, Rules, Setup, Side, SwingBan};
use morris_tb::{Game, Position, Subspace, Value};

/// Men on the board, one bit a point, and men in hand: the mover's and then the other side's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    pub men: [u32; 2],
    pub hands: [u8; 2],
    /// The two points of each side's last move, if it may not be taken back. Otherwise 0.
    pub bans: [u32; 2],
}

impl State {
    pub fn of(position: &Position) -> Self {
        Self {
            men: [position.mover().bits(), position.other().bits()],
            hands: [position.mover_hand(), position.other_hand()],
            bans: [position.mover_ban(), position.other_ban()]
                .map(|ban| ban.map_or(0, |ban| 1 << ban.from.index() | 1 << ban.to.index())),
        }
    }

    /// With White to move, unless White does not have so many men.
    pub fn position(self, game: &Game) -> Position {
        let [mover, other] = self.men.map(PointSet::from_bits);
        let [a, b] = self.hands;
        let white = Setup { men: [mover, other], hands: [a, b], side: Side::White };
        let black = Setup { men: [other, mover], hands: [b, a], side: Side::Black };
        let mut position = game.position(white).or_else(|_| game.position(black)).unwrap();
        for (men, ban) in [mover, other].into_iter().zip(self.bans.map(PointSet::from_bits)) {
            if let Some((from, to)) = (ban & men).zip(ban - men).next() {
                position = game.with_ban(position, Ban { from, to }).unwrap();
            }
        }
        position
    }

    pub fn subspace(self) -> Subspace {
        let [mover, other] = self.men.map(|men| men.count_ones() as u8);
        Subspace::new(mover, other, self.hands[0], self.hands[1])
    }

    fn total(self) -> u32 {
        self.men[0].count_ones() + u32::from(self.hands[0])
    }
}

/// Each set bit alone.
fn bits(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

pub struct Referee {
    all: u32,
    /// Each is the two ends of a line.
    lines: Vec<u32>,
    mills: Vec<u32>,
    rules: Rules,
}

impl Referee {
    pub fn new(game: &Game) -> Self {
        let board = game.board();
        Self {
            all: board.points().bits(),
            lines: board.lines().map(|(a, b)| 1 << a.index() | 1 << b.index()).collect(),
            mills: board.mills().iter().map(|mill| mill.bits()).collect(),
            rules: *game.rules(),
        }
    }

    fn may_move(&self, hand: u8) -> bool {
        hand == 0 || self.rules.lasker
    }

    /// Fills `next` with the state after each ply. Two orders of the same captures give it twice.
    pub fn successors(&self, state: State, next: &mut Vec<State>) {
        next.clear();
        if state.total() < 3 {
            return;
        }
        let State { men: [own, opposing], hands: [hand, opposing_hand], bans } = state;
        let empty = self.all & !own & !opposing;
        if empty == 0 && self.rules.full_board == FullBoard::Remove {
            let passed = State { men: [opposing, own], hands: [opposing_hand, hand], bans: [0; 2] };
            self.capture(passed, 1, next);
        }
        let mut arrive = |from: u32, to: u32, hand: u8| {
            if from | to == bans[0] {
                return;
            }
            let own = own & !from | to;
            let closed = self.mills_through(to, own);
            let mut owed = if self.rules.multiple_mills { closed } else { closed.min(1) };
            let mut opposing_hand = opposing_hand;
            while from == 0
                && self.rules.placing_capture == PlacingCapture::Hand
                && owed > 0
                && opposing_hand > 0
            {
                opposing_hand -= 1;
                owed -= 1;
            }
            let bans = [bans[1], if from != 0 && closed > 0 { from | to } else { 0 }];
            self.capture(
                State { men: [opposing, own], hands: [opposing_hand, hand], bans },
                owed,
                next,
            );
        };
        if hand > 0 {
            bits(empty).for_each(|to| arrive(0, to, hand - 1));
        }
        let flies =
            self.rules.flying && state.total() == 3 && (hand == 0 || self.rules.fly_in_hand);
        if self.may_move(hand) && flies {
            bits(own).for_each(|from| bits(empty).for_each(|to| arrive(from, to, hand)));
        } else if self.may_move(hand) {
            for line in self.lines.iter().filter(|&line| line & own != 0 && line & empty != 0) {
                arrive(line & own, line & empty, hand);
            }
        }
    }

    fn mills_through(&self, point: u32, men: u32) -> usize {
        self.mills.iter().filter(|&&mill| mill & point != 0 && mill & men == mill).count()
    }

    /// Whether the rules forbid a side to take back its last move, which has closed a mill.
    fn bars_a_move(&self, state: State, side: usize) -> bool {
        let men = state.men[side];
        let man = state.bans[side] & men;
        let origin = state.bans[side] & !men & !state.men[1 - side];
        let would_close =
            man != 0 && origin != 0 && self.mills_through(origin, men ^ man ^ origin) > 0;
        match self.rules.swing_ban {
            SwingBan::Always => would_close,
            SwingBan::InMill => would_close && self.mills_through(man, men) > 0,
            _ => false,
        }
    }

    /// Takes `owed` men, one after another, from the side that is to move in `state`.
    fn capture(&self, state: State, owed: usize, next: &mut Vec<State>) {
        let [victims, own] = state.men;
        if owed == 0 || victims == 0 {
            let bans =
                [0, 1].map(|side| if self.bars_a_move(state, side) { state.bans[side] } else { 0 });
            return next.push(State { bans, ..state });
        }
        let in_mills = self.mills.iter().filter(|&&m| m & victims == m).fold(0, |all, m| all | m);
        let safe = if self.rules.take_from_mills || in_mills == victims { 0 } else { in_mills };
        for man in bits(victims & !safe) {
            self.capture(State { men: [victims & !man, own], ..state }, owed - 1, next);
        }
    }

    /// The value of a state with no successor.
    pub fn ending(&self, state: State) -> Value {
        let full = state.men[0] | state.men[1] == self.all;
        let drawn = state.total() >= 3 && full && self.rules.full_board == FullBoard::Draw;
        if drawn { Value::DRAW } else { Value::loss(0) }
    }
}

/// Plies to the end, odd for a win and even for a loss. `None` is a draw.
type Plies = Option<u16>;

/// The values of a whole game on a board of up to about 20 points.
pub struct Model {
    referee: Referee,
    /// By size, all sets of points.
    sets: Vec<Vec<u32>>,
    /// Each set's place in its list.
    places: Vec<u32>,
    solved: BTreeMap<Subspace, Vec<Plies>>,
    /// The states with a ban that moves have led to. Bans soon end, so plain minimax values them.
    banned: Mutex<HashMap<State, Value>>,
}

impl Model {
    pub fn solve(game: &Game) -> Self {
        let referee = Referee::new(game);
        let mut sets = vec![Vec::new(); 33];
        let mut places = Vec::new();
        for set in 0..=referee.all {
            let list = &mut sets[set.count_ones() as usize];
            places.push(list.len() as u32);
            list.push(set);
        }
        let mut model =
            Self { referee, sets, places, solved: BTreeMap::new(), banned: Mutex::default() };
        Subspace::all(game).into_iter().for_each(|subspace| model.solve_subspace(subspace));
        model
    }

    /// The subspaces that it was given, and all that their moves lead to.
    pub fn subspaces(&self) -> impl Iterator<Item = Subspace> {
        self.solved.keys().copied()
    }

    pub fn states(&self, subspace: Subspace) -> Vec<State> {
        let hands = [subspace.mover_hand, subspace.other_hand];
        let mut states = Vec::new();
        for &mover in &self.sets[usize::from(subspace.mover)] {
            let others = self.sets[usize::from(subspace.other)].iter().filter(|&o| o & mover == 0);
            states.extend(others.map(|&other| State { men: [mover, other], hands, bans: [0; 2] }));
        }
        states
    }

    /// Those with a ban that moves lead to, in a fixed order.
    pub fn banned_states(&self) -> Vec<State> {
        let mut states = Vec::from_iter(self.banned.lock().unwrap().keys().copied());
        states.sort();
        states
    }

    pub fn value(&self, state: State) -> Value {
        match self.plies(state) {
            None => Value::DRAW,
            Some(plies) if plies % 2 == 1 => Value::win(plies),
            Some(plies) => Value::loss(plies),
        }
    }

    /// The longest distance in the game.
    pub fn longest(&self) -> u16 {
        self.solved.values().flatten().flatten().copied().max().unwrap_or(0)
    }

    fn plies(&self, state: State) -> Plies {
        if state.total() < 3 {
            Some(0)
        } else if state.bans != [0; 2] {
            self.value_with_ban(state).plies()
        } else {
            self.solved[&state.subspace()][self.slot(state)]
        }
    }

    fn value_with_ban(&self, state: State) -> Value {
        if let Some(&value) = self.banned.lock().unwrap().get(&state) {
            return value;
        }
        let mut next = Vec::new();
        self.referee.successors(state, &mut next);
        let best = next.into_iter().map(|after| self.value(after).before()).max();
        let value = best.unwrap_or(self.referee.ending(state));
        self.banned.lock().unwrap().insert(state, value);
        value
    }

    /// Solves all that a state's value is read from.
    fn solve_for(&mut self, state: State) {
        if state.total() < 3 {
            return;
        }
        if state.bans == [0; 2] {
            self.solve_subspace(state.subspace());
        } else if !self.banned.get_mut().unwrap().contains_key(&state) {
            let mut next = Vec::new();
            self.referee.successors(state, &mut next);
            next.into_iter().for_each(|after| self.solve_for(after));
            self.value_with_ban(state);
        }
    }

    fn slots(&self, subspace: Subspace) -> usize {
        self.sets[usize::from(subspace.mover)].len() * self.sets[usize::from(subspace.other)].len()
    }

    fn slot(&self, state: State) -> usize {
        let [mover, other] = state.men.map(|men| self.places[men as usize] as usize);
        mover * self.sets[state.men[1].count_ones() as usize].len() + other
    }

    /// Solves a subspace, together with the turned one if men can move to and fro between them.
    fn solve_subspace(&mut self, subspace: Subspace) {
        if self.solved.contains_key(&subspace) {
            return;
        }
        let mut group = vec![subspace];
        let slots = self.slots(subspace);
        let hands = [subspace.mover_hand, subspace.other_hand];
        let can_return = hands.iter().all(|&hand| self.referee.may_move(hand))
            && subspace.mover > 0
            && subspace.other > 0;
        if can_return && subspace.turned() != subspace {
            group.push(subspace.turned());
        }
        let mut plies: Vec<Plies> = vec![None; slots * group.len()];
        // For each state, the moves that are not yet known to lose.
        let mut hopes = vec![0u32; plies.len()];
        // Moves within the group, as (to, from).
        let mut edges: Vec<(u32, u32)> = Vec::new();
        // By distance d: the states that have a move to a state that ends in d plies.
        let mut news: BTreeMap<u16, Vec<u32>> = BTreeMap::new();
        let mut next = Vec::new();
        let mut lost = Vec::new();
        for (member, &counts) in group.iter().enumerate() {
            for state in self.states(counts) {
                let from = member * slots + self.slot(state);
                self.referee.successors(state, &mut next);
                hopes[from] = next.len() as u32;
                if next.is_empty() && self.referee.ending(state) != Value::DRAW {
                    plies[from] = Some(0);
                    lost.push(from as u32);
                }
                for &after in &next {
                    if let Some(member) = group.iter().position(|&s| s == after.subspace())
                        && after.bans == [0; 2]
                    {
                        edges.push(((member * slots + self.slot(after)) as u32, from as u32));
                        continue;
                    }
                    self.solve_for(after);
                    if let Some(distance) = self.plies(after) {
                        news.entry(distance).or_default().push(from as u32);
                    }
                }
            }
        }
        edges.sort_unstable_by_key(|edge| edge.0);
        let before = |state: u32| {
            let rest = &edges[edges.partition_point(|edge| edge.0 < state)..];
            rest.iter().take_while(move |edge| edge.0 == state).map(|edge| edge.1)
        };
        news.entry(0).or_default().extend(lost.into_iter().flat_map(before));
        while let Some((distance, states)) = news.pop_first() {
            for state in states {
                let at = state as usize;
                hopes[at] -= distance as u32 % 2;
                if plies[at].is_none() && (distance % 2 == 0 || hopes[at] == 0) {
                    plies[at] = Some(distance + 1);
                    news.entry(distance + 1).or_default().extend(before(state));
                }
            }
        }
        self.solved.extend(group.into_iter().zip(plies.chunks(slots).map(<[Plies]>::to_vec)));
    }
}
