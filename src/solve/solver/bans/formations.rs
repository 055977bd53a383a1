//! The sets of men that a ban can belong to.

use std::sync::Arc;

use morris_tb_core::internal::Memo;
use morris_tb_core::internal::classes::{Classes, FastMap};

use crate::game::{Ban, Game, Point, PointSet};
use crate::index::Index;
use crate::subsets::{self, Subsets};

/// One side's men, in their least image.
#[derive(Clone)]
pub(super) struct Formation {
    pub men: PointSet,
    /// Its swings, and then the other moves that can be banned. Those were swings until a capture
    /// broke the mill that they leave.
    pub bans: Vec<Ban>,
    pub swing_count: usize,
    /// Whether a capture that ends a ban can leave these men.
    pub may_be_freed: bool,
}

impl Formation {
    pub fn swings(&self) -> &[Ban] {
        &self.bans[..self.swing_count]
    }
}

/// All formations of one number of men.
pub(super) struct Formations {
    pub list: Vec<Formation>,
    numbers: FastMap<PointSet, usize>,
    classes: Arc<Classes>,
}

/// Some men, as an image of their formation.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub number: usize,
    pub formation: &'a Formation,
    classes: &'a Classes,
    /// The number of the symmetry that takes them to it.
    symmetry: usize,
}

impl Found<'_> {
    /// Points beside those men, as the formation has them.
    #[inline(always)]
    pub fn image(&self, points: PointSet) -> PointSet {
        self.classes.image(self.symmetry, points)
    }

    #[inline(always)]
    pub fn ban_image(&self, ban: Ban) -> Ban {
        ban.image(self.classes.symmetry(self.symmetry))
    }

    /// The place of a ban of those men among the formation's.
    #[inline(always)]
    pub fn place_of(&self, ban: Ban) -> Option<usize> {
        let image = self.ban_image(ban);
        self.formation.bans.iter().position(|&known| known == image)
    }

    /// Points beside those men, in the order that the formation's cards have for them.
    pub fn in_order(&self, points: PointSet) -> impl Iterator<Item = Point> {
        self.image(points).map(|image| self.classes.source(self.symmetry, image))
    }
}

impl Formations {
    #[inline(always)]
    pub fn find(&self, men: PointSet) -> Option<Found<'_>> {
        let ([least, _], symmetry) = self.classes.least([men, PointSet::EMPTY]);
        let number = *self.numbers.get(&least)?;
        Some(Found { number, formation: &self.list[number], classes: &self.classes, symmetry })
    }

    /// For men that have swung, and for what a capture leaves of those.
    #[inline(always)]
    pub fn of(&self, men: PointSet) -> Found<'_> {
        self.find(men).expect("all men that a swing or its reply leaves are listed")
    }
}

/// The formations of each number of men, listed as they are first needed.
pub(super) struct AllFormations<'a> {
    game: &'a Game,
    rows: PointSet,
    classes: Arc<Classes>,
    swinging: Memo<usize, Arc<Vec<Formation>>>,
    all: Memo<usize, Arc<Formations>>,
}

impl<'a> AllFormations<'a> {
    /// Under the symmetries of the sheets, so that each cell has its formation.
    pub fn new(index: &'a Index) -> Self {
        let game = index.game();
        let symmetries = index.group.twists().map(|twist| *index.group.symmetry(twist)).collect();
        let classes = Arc::new(Classes::under(game.board(), symmetries));
        Self {
            game,
            rows: index.rows.points,
            classes,
            swinging: Memo::default(),
            all: Memo::default(),
        }
    }

    pub fn with(&self, men: u8) -> Arc<Formations> {
        self.all.get(men.into(), || Arc::new(self.list(men.into())))
    }

    fn least(&self, men: PointSet) -> PointSet {
        self.classes.least([men, PointSet::EMPTY]).0[0]
    }

    /// Those that have a swing.
    fn swinging(&self, count: usize) -> Arc<Vec<Formation>> {
        let board = self.game.board();
        let flies = self.game.rules().flies(count, 0);
        let with_swings = |men: PointSet| {
            let mut bans = Vec::new();
            for from in board.in_mills(men) {
                let reach = if flies { board.points() } else { board.neighbours(from) };
                let ends = (reach - men).filter(|&to| self.game.is_swing(men, from, to));
                bans.extend(ends.map(|to| Ban { from, to }));
            }
            let swing_count = bans.len();
            (swing_count > 0).then_some(Formation { men, bans, swing_count, may_be_freed: false })
        };
        self.swinging.get(count, || {
            let all = subsets::sets(&Subsets::new(board.size(), count), board.points());
            let least = all.into_iter().filter(|&men| self.least(men) == men);
            Arc::new(least.filter_map(with_swings).collect())
        })
    }

    fn list(&self, count: usize) -> Formations {
        let rules = self.game.rules();
        let by_men = |formation: &Formation| (formation.men, formation.clone());
        let mut all = FastMap::from_iter(self.swinging(count).iter().map(by_men));
        let most_men = usize::from(rules.men[0].max(rules.men[1]));
        let most_taken = rules.captures(self.game.board().most_mills(), usize::MAX);
        for before in count + 1..=most_men.min(count + most_taken) {
            for larger in self.swinging(before).iter() {
                for taken in self.game.capture_sets(larger.men, before - count) {
                    self.add_after_capture(&mut all, larger.men - taken, larger.swings());
                }
            }
        }
        // Formations that agree on the row half read the same rows of a sheet.
        let mut list = Vec::from_iter(all.into_values());
        list.sort_by_cached_key(|one| (self.least(one.men & self.rows).bits(), one.men.bits()));
        let numbers = list.iter().map(|formation| formation.men).zip(0..).collect();
        Formations { list, numbers, classes: self.classes.clone() }
    }

    /// Adds the men that a capture leaves, with what becomes of the bans that they may have had.
    fn add_after_capture(
        &self,
        all: &mut FastMap<PointSet, Formation>,
        left: PointSet,
        bans: &[Ban],
    ) {
        let ([men, _], symmetry) = self.classes.least([left, PointSet::EMPTY]);
        let unlisted = || Formation { men, bans: Vec::new(), swing_count: 0, may_be_freed: false };
        let formation = all.entry(men).or_insert_with(unlisted);
        for ban in bans.iter().map(|ban| ban.image(self.classes.symmetry(symmetry))) {
            if !self.game.ban_holds(ban, men, PointSet::EMPTY) {
                formation.may_be_freed = true;
            } else if !formation.bans.contains(&ban) {
                let twins = self.classes.keeping([men, PointSet::EMPTY]);
                let mut twins = Vec::from_iter(twins.map(|keeping| ban.image(keeping)));
                twins.sort();
                twins.dedup();
                formation.bans.extend(twins);
            }
        }
    }
}
