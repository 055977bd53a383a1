//! Random boards, rules and positions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use morris_tb::game::{Point, PointSet, Setup, Side};
use morris_tb::{Game, Position};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

/// The text of a variant file. Mills and lines are lists of point numbers.
pub fn file(points: usize, mills: &[Vec<usize>], lines: &[Vec<usize>], rules: &str) -> String {
    let list = |paths: &[Vec<usize>]| -> Vec<String> {
        let names = |path: &Vec<usize>| path.iter().map(|p| format!("p{p}")).collect::<Vec<_>>();
        paths.iter().map(|path| names(path).join(" ")).collect()
    };
    let points: Vec<_> =
        (0..points).map(|p| format!("p{p} = [{}, {}]", p % 5, 9 - p / 5)).collect();
    let mills = list(mills);
    let lines = list(lines);
    let points = points.join(", ");
    format!("mills = {mills:?}\nlines = {lines:?}\npoints = {{ {points} }}\nrules = {{ {rules} }}")
}

pub fn read(file: &str) -> Game {
    Game::from_toml("drawn", file).unwrap()
}

/// The symmetries that a drawn board is given. It may have more by chance.
#[derive(Clone, Copy, Debug)]
enum Pattern {
    /// Rings of so many points, which turn together. Points left over stay where they are.
    Turning(usize),
    /// The same, and a mirror.
    Mirrored(usize),
    /// The same, and the first two rings change places, as the standard board's squares do.
    Nested(usize),
    /// Any order of the first so many points.
    Shuffled(usize),
}

impl Pattern {
    fn generators(self, points: usize) -> Vec<Vec<usize>> {
        let (Self::Turning(ring)
        | Self::Mirrored(ring)
        | Self::Nested(ring)
        | Self::Shuffled(ring)) = self;
        let moved = |below: usize, image: &dyn Fn(usize) -> usize| -> Vec<usize> {
            (0..points).map(|p| if p < below && below <= points { image(p) } else { p }).collect()
        };
        let turn = moved(points / ring * ring, &|p| p / ring * ring + (p + 1) % ring);
        let mirror = moved(points / ring * ring, &|p| p / ring * ring + (ring - p % ring) % ring);
        match self {
            Self::Turning(_) => vec![turn],
            Self::Mirrored(_) => vec![turn, mirror],
            Self::Nested(_) => vec![turn, mirror, moved(2 * ring, &|p| (p + ring) % (2 * ring))],
            Self::Shuffled(_) => vec![moved(ring, &|p| (p + 1) % ring), moved(2, &|p| 1 - p)],
        }
    }

    /// The paths with all their images.
    fn close(self, points: usize, mut open: Vec<Vec<usize>>) -> BTreeSet<Vec<usize>> {
        let generators = self.generators(points);
        let mut all = BTreeSet::new();
        while let Some(path) = open.pop() {
            if all.insert(path.clone()) {
                open.extend(generators.iter().map(|g| path.iter().map(|&p| g[p]).collect()));
            }
        }
        all
    }
}

fn pattern() -> impl Strategy<Value = Pattern> {
    prop_oneof![
        Just(Pattern::Turning(1)),
        (2..=7usize).prop_map(Pattern::Turning),
        (3..=8usize).prop_map(Pattern::Mirrored),
        (2..=4usize).prop_map(Pattern::Nested),
        (3..=6usize).prop_map(Pattern::Shuffled),
    ]
}

/// Every key that changes values. The men are often unequal, and often fill the board.
fn rules(points: usize) -> impl Strategy<Value = String> {
    let choices = (
        select(&["draw", "loss", "remove"]),
        select(&["off", "always", "in-mill"]),
        select(&["board", "hand"]),
    );
    (3..=points - 3, 0..points, any::<[bool; 7]>(), choices).prop_map(
        move |(first, spare, switches, (full_board, ban, capture))| {
            let [flying, lasker, take, multiple, full, swap, in_hand] = switches;
            let second = if full { points - first } else { 3 + spare % (points - first - 2) };
            let men = if swap { [second, first] } else { [first, second] };
            format!(
                "men = {men:?}, flying = {flying}, lasker = {lasker}, take-from-mills = {take}, \
                 multiple-mills = {multiple}, full-board = {full_board:?}, fly-in-hand = {in_hand}, \
                 swing-ban = {ban:?}, placing-capture = {capture:?}"
            )
        },
    )
}

/// The file of a random board with random rules.
pub fn variant(points: RangeInclusive<usize>) -> impl Strategy<Value = String> {
    (points, pattern()).prop_flat_map(|(points, pattern)| {
        let path = |length| subsequence((0..points).collect::<Vec<_>>(), length).prop_shuffle();
        let most = if matches!(pattern, Pattern::Turning(1 | 2)) { points } else { 3 };
        let drawn = (vec(path(3), 0..=most), vec(path(2), 0..=most), rules(points));
        drawn.prop_map(move |(mills, lines, rules)| {
            let mills = pattern.close(points, mills);
            let lines = pattern.close(points, lines);
            // A file lists a mill once, so its other orders go in as lines.
            let sides = mills.iter().flat_map(|mill| mill.windows(2));
            let sorted = |path: &[usize]| BTreeSet::from_iter(path.to_vec());
            let lines: BTreeMap<_, _> = sides
                .chain(lines.iter().map(Vec::as_slice))
                .map(|l| (sorted(l), l.to_vec()))
                .collect();
            let mills: BTreeMap<_, _> = mills.iter().map(|m| (sorted(m), m.clone())).collect();
            let [mills, lines] = [mills, lines].map(|paths| Vec::from_iter(paths.into_values()));
            file(points, &mills, &lines, &rules)
        })
    })
}

/// The same where every line joins an even point to an odd one, so that the solver sweeps by parity.
pub fn two_coloured(points: usize) -> impl Strategy<Value = String> {
    let colour = move |first: usize| Vec::from_iter((first..points).step_by(2));
    let mill = (0..2usize)
        .prop_flat_map(move |ends| (subsequence(colour(ends), 2), select(colour(1 - ends))))
        .prop_map(|(ends, middle)| vec![ends[0], middle, ends[1]]);
    let line = (select(colour(0)), select(colour(1))).prop_map(|(even, odd)| vec![even, odd]);
    let drawn = (btree_set(mill, 1..=4), btree_set(line, points / 2..=points), rules(points));
    drawn.prop_map(move |(mills, lines, rules)| {
        file(points, &Vec::from_iter(mills), &Vec::from_iter(lines), &rules)
    })
}

/// A random board with so many mills that both sides often swing, under random rules with a ban.
pub fn swinging(points: usize) -> impl Strategy<Value = Game> {
    let mill = subsequence(Vec::from_iter(0..points), 3);
    let drawn = (btree_set(mill, points / 2..=2 * points), rules(points), any::<[bool; 2]>());
    drawn.prop_map(move |(mills, rules, [always, is_even])| {
        let game = read(&file(points, &Vec::from_iter(mills), &[], &rules));
        let ban = if always { "swing-ban=always" } else { "swing-ban=in-mill" };
        let game = game.with_rule(ban).unwrap();
        if is_even { game.with_rule(&format!("men={}", points / 2)).unwrap() } else { game }
    })
}

/// The file of a random board of any size, or of a built-in variant.
pub fn any_variant() -> impl Strategy<Value = String> {
    let files: Vec<_> = Game::variant_names().map(|n| Game::variant_file(n).unwrap()).collect();
    prop_oneof![variant(6..=32), select(files).prop_map(str::to_owned)]
}

/// A position with at most `most` men a side on the board. Play need not be able to reach it.
pub fn position(game: &Game, most: u8, rng: &mut impl rand::RngExt) -> Position {
    let mut free: Vec<Point> = game.board().points().collect();
    let side = if rng.random() { Side::White } else { Side::Black };
    let mut setup = Setup { side, ..Setup::default() };
    for (colour, men) in game.rules().men.into_iter().enumerate() {
        let placed = rng.random_range(0..=men.min(most));
        let take = |_| free.swap_remove(rng.random_range(0..free.len()));
        setup.men[colour] = (0..placed).map(take).collect::<PointSet>();
        setup.hands[colour] = if rng.random() { rng.random_range(0..=men - placed) } else { 0 };
    }
    game.position(setup).unwrap()
}

/// Three rows of four points. Each three in a line are a mill, so that four men are enough to swing.
pub fn grid(rules: &[&str]) -> Game {
    let rows = (0..3)
        .flat_map(|row| [0, 1].map(|first| Vec::from_iter(4 * row + first..4 * row + first + 3)));
    let columns = (0..4).map(|column| vec![column, column + 4, column + 8]);
    let mills = Vec::from_iter(rows.chain(columns));
    super::with_rules(read(&file(12, &mills, &[], "men = 6")), rules)
}
