//! A board: its points, lines and mills.

use super::lookup::Lookup;
use super::{MAX_POINTS, Point, PointSet, Symmetry, symmetry_search};

/// A point's name and its place in a drawing.
#[derive(Clone, Debug)]
pub(super) struct Site {
    pub name: String,
    pub x: f64,
    pub y: f64,
}

/// Points joined by lines, with the triples that are mills. Boards come from variant files.
///
/// ```
/// let game = morris_tb_core::Game::standard();
/// let board = game.board();
/// let corner = board.point("a7").unwrap();
/// let neighbours: Vec<&str> = board.neighbours(corner).map(|point| board.name(point)).collect();
/// assert_eq!(neighbours, ["d7", "a4"]);
/// ```
#[derive(Clone, Debug)]
pub struct Board {
    sites: Vec<Site>,
    points: PointSet,
    neighbours: [PointSet; MAX_POINTS],
    mills: Vec<PointSet>,
    /// For each point, the other two points of every mill through it.
    partners: [Vec<PointSet>; MAX_POINTS],
    lookup: Lookup,
    symmetries: Vec<Symmetry>,
}

impl Board {
    /// `sites` are in reading order, and every line and mill lies on them.
    pub(super) fn new(sites: Vec<Site>, lines: &[[Point; 2]], mut mills: Vec<PointSet>) -> Self {
        let mut neighbours = [PointSet::EMPTY; MAX_POINTS];
        for &[a, b] in lines {
            neighbours[a.index()] |= b;
            neighbours[b.index()] |= a;
        }
        mills.sort_by_key(|mill| mill.bits());
        let mut partners: [Vec<PointSet>; MAX_POINTS] = Default::default();
        for &mill in &mills {
            for point in mill {
                partners[point.index()].push(mill - point);
            }
        }
        let points = PointSet::first(sites.len());
        let lookup = Lookup::new(&neighbours, &partners);
        let symmetries = symmetry_search::find(points, &neighbours, &partners);
        Self { sites, points, neighbours, mills, partners, lookup, symmetries }
    }

    /// The number of points.
    #[inline]
    pub fn size(&self) -> usize {
        self.sites.len()
    }

    /// All points.
    #[inline]
    pub fn points(&self) -> PointSet {
        self.points
    }

    /// The point of this name, in any letter case.
    pub fn point(&self, name: &str) -> Option<Point> {
        self.points().find(|&point| self.name(point).eq_ignore_ascii_case(name))
    }

    /// A point's name, or `?` for one that is not on this board.
    pub fn name(&self, point: Point) -> &str {
        self.sites.get(point.index()).map_or("?", |site| &site.name)
    }

    /// Where to draw a point: x grows to the right, and y upwards.
    pub fn coordinates(&self, point: Point) -> (f64, f64) {
        self.sites.get(point.index()).map_or((0.0, 0.0), |site| (site.x, site.y))
    }

    /// The points one step along a line from `point`.
    #[inline]
    pub fn neighbours(&self, point: Point) -> PointSet {
        self.neighbours[point.index()]
    }

    /// Each pair of neighbours, once.
    pub fn lines(&self) -> impl Iterator<Item = (Point, Point)> + '_ {
        self.points().flat_map(|a| {
            let later = self.neighbours(a).filter(move |&b| a < b);
            later.map(move |b| (a, b))
        })
    }

    /// The mill lines, each of three points.
    #[inline]
    pub fn mills(&self) -> &[PointSet] {
        &self.mills
    }

    /// The other two points of each mill through `point`.
    #[inline]
    pub fn mill_partners(&self, point: Point) -> &[PointSet] {
        &self.partners[point.index()]
    }

    /// The most mills through any one point.
    pub fn most_mills(&self) -> usize {
        self.partners.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// How many mills a man on `point` forms with `men`.
    #[inline]
    pub fn mills_at(&self, men: PointSet, point: Point) -> usize {
        self.mill_partners(point).iter().filter(|&&pair| men.contains(pair)).count()
    }

    /// Those of `men` that stand in a mill.
    #[inline]
    pub fn in_mills(&self, men: PointSet) -> PointSet {
        men & self.lookup.completions(men)
    }

    #[inline]
    #[doc(hidden)]
    pub fn lookup(&self) -> &Lookup {
        &self.lookup
    }

    /// The permutations of the points that keep lines and mills, the identity first.
    ///
    /// They always form a group. On a board with more than 48 symmetries it is a subgroup.
    pub fn symmetries(&self) -> &[Symmetry] {
        &self.symmetries
    }
}
