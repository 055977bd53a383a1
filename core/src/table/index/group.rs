//! The symmetries that the index uses, with their multiplication table.

use crate::game::{PointSet, Symmetry};

/// The most symmetries in a group: the solver gives each one byte lane of a vector.
pub const LANES: usize = 16;

/// A symmetry, by its number in a [`Group`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Twist(u8);

impl Twist {
    pub const IDENTITY: Self = Self(0);

    /// From the low four bits.
    #[inline]
    pub fn new(bits: usize) -> Self {
        Self((bits % LANES) as u8)
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) % LANES
    }
}

/// A set of twists, such as those that leave an arrangement as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Twists(u16);

impl Twists {
    pub const IDENTITY: Self = Self(1);

    #[inline]
    pub fn size(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Iterator for Twists {
    type Item = Twist;

    #[inline]
    fn next(&mut self) -> Option<Twist> {
        let twist = (self.0 != 0).then(|| Twist(self.0.trailing_zeros() as u8));
        self.0 &= self.0.wrapping_sub(1);
        twist
    }
}

impl FromIterator<Twist> for Twists {
    fn from_iter<I: IntoIterator<Item = Twist>>(twists: I) -> Self {
        Self(twists.into_iter().fold(0, |bits, twist| bits | 1 << twist.index()))
    }
}

#[derive(Clone)]
pub struct Group {
    elements: Vec<Symmetry>,
    products: [[Twist; LANES]; LANES],
    inverses: [Twist; LANES],
}

impl Group {
    /// `elements` are a group of at most [`LANES`], the identity first.
    pub fn new(elements: Vec<Symmetry>) -> Self {
        let number = |wanted| Twist::new(elements.iter().position(|&e| e == wanted).unwrap_or(0));
        let mut products = [[Twist::IDENTITY; LANES]; LANES];
        let mut inverses = [Twist::IDENTITY; LANES];
        for (i, a) in elements.iter().enumerate() {
            inverses[i] = number(a.inverse());
            for (j, b) in elements.iter().enumerate() {
                products[i][j] = number(a.after(b));
            }
        }
        Self { elements, products, inverses }
    }

    #[inline]
    pub fn order(&self) -> usize {
        self.elements.len()
    }

    pub fn twists(&self) -> Twists {
        (0..self.order()).map(Twist::new).collect()
    }

    #[inline]
    pub fn symmetry(&self, twist: Twist) -> &Symmetry {
        &self.elements[twist.index()]
    }

    /// The image of some points whose bits make the least number.
    #[inline]
    pub fn least_image(&self, points: PointSet) -> PointSet {
        let images = self.twists().map(|twist| self.symmetry(twist).set(points).bits());
        images.min().map_or(points, PointSet::from_bits)
    }

    /// Cuts `points`, which the group keeps, into its orbits.
    pub fn orbits(&self, mut points: PointSet) -> Vec<PointSet> {
        std::iter::from_fn(|| {
            let point = points.next()?;
            let orbit: PointSet =
                self.elements.iter().map(|symmetry| symmetry.point(point)).collect();
            points = points - orbit;
            Some(orbit)
        })
        .collect()
    }

    /// The twist that applies `first`, and then `second`.
    #[inline]
    pub fn product(&self, second: Twist, first: Twist) -> Twist {
        self.products[second.index()][first.index()]
    }

    #[inline]
    pub fn inverse(&self, twist: Twist) -> Twist {
        self.inverses[twist.index()]
    }

    /// The stabiliser of an arrangement's image under `twist`, given that of the arrangement.
    pub fn conjugate(&self, stabiliser: Twists, twist: Twist) -> Twists {
        let back = self.inverse(twist);
        stabiliser.map(|fixing| self.product(twist, self.product(fixing, back))).collect()
    }
}
