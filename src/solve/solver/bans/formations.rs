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
    swing_count: usize,
    /// Each of its bans has a card in a deck. This is the number of the first.
    pub first_card: usize,
}

impl Formation {
    fn new(men: PointSet, swings: Vec<Ban>) -> Self {
        Self { men, swing_count: swings.len(), bans: swings, first_card: 0 }
    }

    pub fn swings(&self) -> &[Ban] {
        &self.bans[..self.swing_count]
    }
}

/// The symmetries of the sheets, so that each cell has its formation.
struct Symmetries {
    classes: Classes,
    /// By the number of a symmetry, that of the one which undoes it.
    inverses: Vec<usize>,
    row_half: PointSet,
}

impl Symmetries {
    #[inline(always)]
    fn in_order(&self, points: PointSet) -> impl Iterator<Item = Point> + use<> {
        (points - self.row_half).chain(points & self.row_half)
    }
}

/// All formations of one number of men.
pub(super) struct Formations {
    pub list: Vec<Formation>,
    numbers: FastMap<PointSet, u32>,
    symmetries: Arc<Symmetries>,
}

/// Some men, as an image of their formation.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub formation: &'a Formation,
    symmetries: &'a Symmetries,
    /// The number of the symmetry that takes them to it.
    symmetry: usize,
}

impl Found<'_> {
    /// Points beside those men, as the formation has them.
    #[inline(always)]
    pub fn image(&self, points: PointSet) -> PointSet {
        self.symmetries.classes.image(self.symmetry, points)
    }

    #[inline(always)]
    pub fn ban_image(&self, ban: Ban) -> Ban {
        ban.image(self.symmetries.classes.symmetry(self.symmetry))
    }

    /// The reverse of [`Found::image`].
    #[inline(always)]
    pub fn source(&self, image: PointSet) -> PointSet {
        self.symmetries.classes.image(self.symmetries.inverses[self.symmetry], image)
    }

    #[inline(always)]
    pub fn ban_source(&self, image: Ban) -> Ban {
        image.image(self.symmetries.classes.symmetry(self.symmetries.inverses[self.symmetry]))
    }

    /// The number of the card for a ban of those men, if they can have that ban.
    #[inline(always)]
    pub fn card(&self, ban: Ban) -> Option<usize> {
        let image = self.ban_image(ban);
        let place = self.formation.bans.iter().position(|&known| known == image)?;
        Some(self.formation.first_card + place)
    }

    /// Points beside those men, in the order that the formation's cards have for them.
    #[inline(always)]
    pub fn in_order(&self, points: PointSet) -> impl Iterator<Item = Point> {
        let images = self.symmetries.in_order(self.image(points));
        images.map(|image| self.symmetries.classes.source(self.symmetry, image))
    }

    /// The same men under each symmetry that takes them to the formation. Mostly there is only one.
    #[inline(always)]
    pub fn twins(self) -> impl Iterator<Item = Self> {
        let men = self.source(self.formation.men);
        let all =
            (0..self.symmetries.inverses.len()).map(move |symmetry| Self { symmetry, ..self });
        all.filter(move |twin| twin.image(men) == self.formation.men)
    }
}

impl Formations {
    /// `None` if these men can have no ban.
    #[inline(always)]
    pub fn find(&self, men: PointSet) -> Option<Found<'_>> {
        let ([least, _], symmetry) = self.symmetries.classes.least([men, PointSet::EMPTY]);
        let formation = &self.list[*self.numbers.get(&least)? as usize];
        Some(Found { formation, symmetries: &self.symmetries, symmetry })
    }

    /// Points beside a formation, in the order that its cards have for them. Those of the column half
    /// come first, so that neighbours on a card lie in one row of a sheet.
    #[inline(always)]
    pub fn in_order(&self, points: PointSet) -> impl Iterator<Item = Point> + use<> {
        self.symmetries.in_order(points)
    }
}

/// The formations of each number of men, listed as they are first needed.
pub(super) struct AllFormations<'a> {
    game: &'a Game,
    symmetries: Arc<Symmetries>,
    swinging: Memo<usize, Arc<Vec<Formation>>>,
    all: Memo<usize, Arc<Formations>>,
}

impl<'a> AllFormations<'a> {
    pub fn new(index: &'a Index) -> Self {
        let game = index.game();
        let group = &index.group;
        let all = group.twists().map(|twist| *group.symmetry(twist)).collect();
        let symmetries = Arc::new(Symmetries {
            classes: Classes::under(game.board(), all),
            inverses: group.twists().map(|twist| group.inverse(twist).index()).collect(),
            row_half: index.rows.points,
        });
        Self { game, symmetries, swinging: Memo::default(), all: Memo::default() }
    }

    pub fn with(&self, men: u8) -> Arc<Formations> {
        self.all.get(men.into(), || Arc::new(self.list(men.into())))
    }

    fn least(&self, men: PointSet) -> PointSet {
        self.symmetries.classes.least([men, PointSet::EMPTY]).0[0]
    }

    /// Those that have a swing.
    fn swinging(&self, count: usize) -> Arc<Vec<Formation>> {
        let board = self.game.board();
        let flies = self.game.rules().flies(count, 0);
        let with_swings = |men: PointSet| {
            let mut swings = Vec::new();
            for from in board.in_mills(men) {
                let reach = if flies { board.points() } else { board.neighbours(from) };
                let ends = (reach - men).filter(|&to| self.game.is_swing(men, from, to));
                swings.extend(ends.map(|to| Ban { from, to }));
            }
            (!swings.is_empty()).then(|| Formation::new(men, swings))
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
        let row_half = self.symmetries.row_half;
        let mut list = Vec::from_iter(all.into_values());
        list.sort_by_cached_key(|one| (self.least(one.men & row_half).bits(), one.men.bits()));
        let mut cards = 0;
        for formation in &mut list {
            formation.first_card = cards;
            cards += formation.bans.len();
        }
        let numbers = list.iter().map(|formation| formation.men).zip(0..).collect();
        Formations { list, numbers, symmetries: self.symmetries.clone() }
    }

    /// Adds the men that a capture leaves, with those of their bans that still hold.
    fn add_after_capture(
        &self,
        all: &mut FastMap<PointSet, Formation>,
        left: PointSet,
        bans: &[Ban],
    ) {
        let classes = &self.symmetries.classes;
        let ([men, _], symmetry) = classes.least([left, PointSet::EMPTY]);
        let images = bans.iter().map(|ban| ban.image(classes.symmetry(symmetry)));
        for ban in images.filter(|&ban| self.game.ban_holds(ban, men, PointSet::EMPTY)) {
            let formation = all.entry(men).or_insert_with(|| Formation::new(men, Vec::new()));
            if !formation.bans.contains(&ban) {
                let twins = classes.keeping([men, PointSet::EMPTY]);
                let mut twins = Vec::from_iter(twins.map(|keeping| ban.image(keeping)));
                twins.sort();
                twins.dedup();
                formation.bans.extend(twins);
            }
        }
    }
}
