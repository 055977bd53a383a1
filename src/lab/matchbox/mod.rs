//! A learner made of boxes of beads, after Michie's MENACE and Gardner's hexapawn machine.
//!
//! A turn is a series of draws, each of a point: where to place or which man to lift, where to put
//! the lifted man, and whom to capture. Each draw has a box for its position up to symmetry, with a
//! bead for each legal point.

mod file;
mod train;

pub use train::Goal;

use morris_tb_core::internal::classes::{Classes, FastMap};
use morris_tb_core::internal::random::{Generator, generator};

use super::chance;
use crate::game::{Game, Move, Point, PointSet, Position};

/// A matchbox learner.
///
/// ```
/// use morris_tb::internal::matchbox::{Goal, Matchbox};
/// use morris_tb::{Game, Job, Tables};
///
/// let game = Game::named("three")?;
/// let tables = Tables::embedded(&game);
/// let mut learner = Matchbox::new(&game, Goal::Game);
/// let first = learner.train(&tables, 10_000, 1, &Job::new())?;
/// let second = learner.train(&tables, 10_000, 1, &Job::new())?;
/// assert!(second.losses < first.losses);
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matchbox {
    game: Game,
    goal: Goal,
    games: u64,
    classes: Classes,
    /// The beads that each box has lost, as points of its least image. Full boxes are left out.
    removed: FastMap<Label, PointSet>,
}

/// What is written on a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Label {
    /// The least image of the mover's and the other side's men. A lifted man is in both.
    men: [PointSet; 2],
    /// From the low byte: the mover's hand, the other hand, and the captures owed.
    counts: u32,
}

/// A bead drawn from a box. Its points are those of the box's least image.
#[derive(Clone, Copy, Debug)]
struct DrawnBead {
    label: Label,
    bead: Point,
    /// The beads that were in the box.
    beads: PointSet,
}

impl Matchbox {
    /// A learner whose boxes are all full.
    pub fn new(game: &Game, goal: Goal) -> Self {
        let classes = Classes::new(game.board());
        Self { game: game.clone(), goal, games: 0, classes, removed: FastMap::default() }
    }

    /// What it is trained for.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The games that it has trained on.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The number of boxes that have lost a bead.
    pub fn boxes(&self) -> usize {
        self.removed.len()
    }

    /// A move drawn from the boxes, where an empty box counts as full. `None` if the game is over.
    pub fn choose(&self, position: &Position, seed: u64) -> Option<Move> {
        let mut rng = generator(seed, 0);
        self.turn(position, |men, counts, legal| match self.draw(men, counts, legal, &mut rng) {
            Some((point, _)) => Some(point),
            None => chance::any_point(legal, &mut rng),
        })
    }

    /// Makes a move of the points that `pick` chooses, given each box's men, counts and legal points.
    #[inline]
    fn turn(
        &self,
        position: &Position,
        mut pick: impl FnMut([PointSet; 2], u32, PointSet) -> Option<Point>,
    ) -> Option<Move> {
        let game = &self.game;
        let mover = position.mover();
        let other = position.other();
        let hands = |p: &Position| u32::from(p.mover_hand()) | u32::from(p.other_hand()) << 8;
        if game.must_remove(position) {
            return pick([mover, other], hands(position), game.capturable(other))
                .map(Move::removal);
        }
        let mut first = PointSet::EMPTY;
        game.for_each_origin(position, |from, targets| match from {
            None => first |= targets,
            Some(man) if !targets.is_empty() => first |= man,
            Some(_) => {}
        });
        let mut from = None;
        let mut to = pick([mover, other], hands(position), first)?;
        if mover.contains(to) {
            from = Some(to);
            let mut reach = PointSet::EMPTY;
            game.for_each_origin(position, |man, targets| {
                if man == from {
                    reach = targets;
                }
            });
            to = pick([mover, other | from], hands(position), reach)?;
        }
        let mut taken = PointSet::EMPTY;
        for owed in (1..=game.captures_owed(position, from, to) as u32).rev() {
            let counts = hands(position) - u32::from(from.is_none()) + (owed << 16);
            let victims = other - taken;
            taken |= pick([(mover - from) | to, victims], counts, game.capturable(victims))?;
        }
        Some(game.completed(position, Move::new(from, to, taken)))
    }

    /// Draws one of the `legal` points, unless the box is empty.
    #[inline]
    fn draw(
        &self,
        men: [PointSet; 2],
        counts: u32,
        legal: PointSet,
        rng: &mut Generator,
    ) -> Option<(Point, DrawnBead)> {
        let (men, symmetry) = self.classes.least(men);
        let label = Label { men, counts };
        let removed = self.removed.get(&label).copied().unwrap_or_default();
        let beads = self.classes.image(symmetry, legal) - removed;
        let bead = chance::any_point(beads, rng)?;
        Some((self.classes.source(symmetry, bead), DrawnBead { label, bead, beads }))
    }
}
