//! The parts that a move has on the two halves, and those on the column half as a list.

use std::collections::HashMap;

use morris_tb_core::internal::graph::MoveKind;

use crate::game::{Board, Point, PointSet};
use crate::index::{Half, Index, Men, Parities, Shape, Twist};
use crate::solve::kernels::{Step, StepList};

/// The kinds of move. A capture is a pass of its own, on the position that the mill leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Place,
    Slide,
    Fly,
    /// The side to move loses a man, and keeps the turn.
    Take,
    /// The turn passes, and no man moves.
    Pass,
}

impl From<MoveKind> for Action {
    fn from(kind: MoveKind) -> Self {
        match kind {
            MoveKind::Place => Self::Place,
            MoveKind::Slide => Self::Slide,
            MoveKind::Fly => Self::Fly,
            MoveKind::Remove => Self::Pass,
        }
    }
}

impl Action {
    pub fn parts(self, index: &Index) -> Vec<HalfChanges> {
        use Change::{Lift, Put, Stay};
        let part = |rows, columns, crossing| HalfChanges { rows, columns, crossing };
        let within = |change| [part(change, Stay, None), part(Stay, change, None)].into_iter();
        let across = |crossing| [part(Lift, Put, crossing), part(Put, Lift, crossing)];
        match self {
            Self::Place => within(Put).collect(),
            Self::Pass => vec![part(Stay, Stay, None)],
            Self::Take => within(Change::Take).collect(),
            // Only some orbits are joined by lines, so taking them apart spares pairs that never meet.
            Self::Slide => within(Change::Slide)
                .chain(crossings(index).into_iter().map(Some).flat_map(across))
                .collect(),
            Self::Fly => within(Change::Fly).chain(across(None)).collect(),
        }
    }
}

/// The column half's orbits; or all its points, if they are in so many that each would get little work.
fn crossings(index: &Index) -> Vec<PointSet> {
    let half = &index.columns;
    if half.orbits.len() <= 3 { half.orbits.clone() } else { vec![half.points] }
}

/// What a move does to the mover's men on one half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Change {
    Stay,
    /// A man leaves for the other half.
    Lift,
    /// A man arrives, from the hand or the other half.
    Put,
    Slide,
    Fly,
    /// A man is captured.
    Take,
}

/// One way of making a change.
pub(crate) struct Changed {
    /// The men afterwards, in the same order as before.
    after: Men,
    /// The mover's men among which mills count.
    pub own: PointSet,
    /// The point where a man arrives, or else the one that it leaves.
    pub end: Option<Point>,
}

impl Change {
    /// Whether the man whose mills count is on this half.
    pub fn has_the_man(self) -> bool {
        !matches!(self, Self::Stay | Self::Lift)
    }

    /// Calls `visit` with each way of making this change to `men`.
    #[inline]
    pub fn each(
        self,
        board: &Board,
        half: &Half,
        [mover, other]: Men,
        mut visit: impl FnMut(Changed),
    ) {
        let empty = half.points - mover - other;
        let mut moved = |own: PointSet, end| visit(Changed { after: [own, other], own, end });
        match self {
            Self::Stay => moved(mover, None),
            Self::Lift => mover.for_each(|from| moved(mover - from, Some(from))),
            Self::Put => empty.for_each(|to| moved(mover | to, Some(to))),
            Self::Slide | Self::Fly => mover.for_each(|from| {
                let reach = if self == Self::Fly { empty } else { empty & board.neighbours(from) };
                for to in reach {
                    moved((mover - from) | to, Some(to));
                }
            }),
            Self::Take => mover.for_each(|man| {
                visit(Changed { after: [mover - man, other], own: mover, end: Some(man) })
            }),
        }
    }
}

/// The changes to the two halves that make up some of the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct HalfChanges {
    pub rows: Change,
    pub columns: Change,
    /// If the man slides from one half to the other: the points of the column half that it may use.
    pub crossing: Option<PointSet>,
}

impl HalfChanges {
    /// The men on a half as the target subspace sees them: unless a man is taken, the turn passes.
    #[inline]
    pub fn after(self, changed: &Changed) -> Men {
        let [mover, other] = changed.after;
        if self.rows == Change::Take || self.columns == Change::Take {
            [mover, other]
        } else {
            [other, mover]
        }
    }
}

/// What the legality and the mills of a step depend on, in the frame of its target.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct StepKind {
    /// If the man crosses along a line, the points of the row half at its other end.
    pub across: Option<PointSet>,
    /// The mills that the man can be in, and whose points on this half are all the mover's.
    pub mills: Vec<u16>,
}

/// Every step of one part from the classes of one shape.
pub(crate) struct Steps {
    pub list: StepList,
    pub kinds: Vec<StepKind>,
}

impl Steps {
    /// The steps from the classes of some `parities`. With `mills_only`, those that can close no mill
    /// are left out. `None` if there is no step.
    pub fn new(
        index: &Index,
        shape: Shape,
        parities: Parities,
        part: HalfChanges,
        mills_only: bool,
    ) -> Option<Self> {
        let board = index.game().board();
        let half = &index.columns;
        let sources = &half.classes(shape).list;
        let mut steps = Vec::new();
        let mut kinds = Vec::new();
        let mut numbers = HashMap::new();
        let mut targets = 0;
        let mut kind = StepKind { across: None, mills: Vec::new() };
        for (source, class) in sources.iter().enumerate() {
            if !parities.include(index.dark, class.men) {
                continue;
            }
            part.columns.each(board, half, class.men, |changed| {
                if part.crossing.is_some_and(|points| !points.contains(changed.end)) {
                    return;
                }
                let (shape, target, twist) = half.classify(part.after(&changed));
                kind.describe(index, part, &changed, twist);
                if kind.across == Some(PointSet::EMPTY) || (mills_only && kind.mills.is_empty()) {
                    return;
                }
                let number = numbers.get(&kind).copied().unwrap_or_else(|| {
                    numbers.insert(kind.clone(), kinds.len());
                    kinds.push(kind.clone());
                    kinds.len() - 1
                });
                targets = half.classes(shape).list.len();
                steps.push((target, Step::new(source, number, twist)));
            });
        }
        (!steps.is_empty()).then(|| Self {
            list: StepList::new(steps, sources.len(), targets, kinds.len()),
            kinds,
        })
    }
}

impl StepKind {
    fn describe(&mut self, index: &Index, part: HalfChanges, changed: &Changed, twist: Twist) {
        let board = index.game().board();
        let rows = index.rows.points;
        let back = index.group.symmetry(index.group.inverse(twist));
        let own = back.set(changed.own);
        let end = changed.end.map(|point| back.point(point));
        self.across = if part.crossing.is_some() {
            end.map(|end| board.neighbours(end) & rows)
        } else {
            None
        };
        let man = if part.columns.has_the_man() { end.into() } else { self.across.unwrap_or(rows) };
        let possible = |mill: PointSet| own.contains(mill - rows) && !(mill & man).is_empty();
        self.mills.clear();
        self.mills.extend(
            (0..).zip(board.mills()).filter(|&(_, &mill)| possible(mill)).map(|(number, _)| number),
        );
    }
}
