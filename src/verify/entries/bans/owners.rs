//! The sets of men that can have a ban, each with the moves that can be banned.

use std::collections::BTreeSet;
use std::sync::Arc;

use morris_tb_core::internal::Memo;
use morris_tb_core::internal::classes::{Classes, FastMap};

use crate::game::{Ban, Point, PointSet};
use crate::index::Index;
use crate::subsets::{self, Subsets, code_among};
use crate::verify::referee::Referee;

/// The least images of all such sets of one size, with their bans.
pub(super) type BansByMen = FastMap<PointSet, BTreeSet<Ban>>;

pub(super) struct Owners<'a> {
    referee: &'a Referee,
    pub frames: Arc<Frames>,
    /// No side has more men on the board than this.
    most_men: u8,
    by_size: Memo<u8, Arc<BansByMen>>,
}

/// Turns an owner's men into their least image, under which its lists are kept.
pub(super) struct Frames {
    classes: Classes,
    /// The points of the column half. They come first in a list's order, so that neighbours in the
    /// list share a row.
    half: PointSet,
}

/// How some men are turned into their least image.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    frames: &'a Frames,
    pub least: PointSet,
    symmetry: usize,
}

impl Frames {
    #[inline(always)]
    pub fn of(&self, men: PointSet) -> Frame<'_> {
        let ([least, _], symmetry) = self.classes.least([men, PointSet::EMPTY]);
        Frame { frames: self, least, symmetry }
    }

    /// Some points beside a least image, in the order of its lists.
    pub fn in_order(&self, points: PointSet) -> impl Iterator<Item = Point> + use<> {
        (points & self.half).chain(points - self.half)
    }
}

impl Frame<'_> {
    #[inline(always)]
    pub fn ban(&self, ban: Ban) -> Ban {
        ban.image(self.frames.classes.symmetry(self.symmetry))
    }

    /// Some points beside the men, in the order of their lists.
    pub fn in_order(&self, points: PointSet) -> impl Iterator<Item = Point> {
        let images = self.frames.in_order(self.frames.classes.image(self.symmetry, points));
        images.map(|image| self.frames.classes.source(self.symmetry, image))
    }

    /// The place of the opponent's men in a list whose `open` points they stand on.
    #[inline(always)]
    pub fn rank(&self, subsets: &Subsets, open: PointSet, opponent: PointSet) -> usize {
        let Frames { classes, half } = self.frames;
        let [open, men] = [open, opponent].map(|points| classes.image(self.symmetry, points));
        let first = open & *half;
        subsets.rank(code_among(first, men) | code_among(open - first, men) << first.len())
    }
}

impl<'a> Owners<'a> {
    pub fn new(index: &Index, referee: &'a Referee, most_men: u8) -> Self {
        let symmetries = index.group.twists().map(|twist| *index.group.symmetry(twist)).collect();
        let classes = Classes::under(index.game().board(), symmetries);
        let frames = Arc::new(Frames { classes, half: index.columns.points });
        Self { referee, frames, most_men, by_size: Memo::default() }
    }

    /// Those that have a swing, and all that a reply's captures can leave of such men.
    pub fn with(&self, size: u8) -> Arc<BansByMen> {
        self.by_size.get(size, || {
            let referee = self.referee;
            let most_taken = referee.captures(referee.most_mills(), usize::MAX) as u8;
            let mut all = BansByMen::default();
            for before in size..=self.most_men.min(size.saturating_add(most_taken)) {
                let subsets = Subsets::new(referee.points.len(), before.into());
                let sets = subsets::sets(&subsets, referee.points).into_iter();
                for men in sets.filter(|&men| self.frames.of(men).least == men) {
                    let swings = referee.swings(men);
                    if !swings.is_empty() {
                        referee.take(men, (before - size).into(), &mut |left| {
                            self.add(&mut all, left, &swings)
                        });
                    }
                }
            }
            Arc::new(all)
        })
    }

    fn add(&self, all: &mut BansByMen, men: PointSet, swings: &[Ban]) {
        let frame = self.frames.of(men);
        let known = all.entry(frame.least).or_default();
        for ban in
            swings.iter().filter(|&&ban| self.referee.bars(men, ban)).map(|&ban| frame.ban(ban))
        {
            if !known.contains(&ban) {
                let twins = self.frames.classes.keeping([frame.least, PointSet::EMPTY]);
                known.extend(twins.map(|symmetry| ban.image(symmetry)));
            }
        }
    }
}
