//! The symmetries that the index uses, with their multiplication table.

use crate::game::{PointSet, Symmetry};

/// The most symmetries in a group: the solver gives each one byte lane of a vector.
pub const LANES: usize = 16;

/// A symmetry, by its number in a [`Group`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn(u8);

impl Turn {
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

/// A set of turns, such as those that leave an arrangement as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turns(u16);

impl Turns {
    pub const IDENTITY: Self = Self(1);

    #[inline]
    pub fn size(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Iterator for Turns {
    type Item = Turn;

    #[inline]
    fn next(&mut self) -> Option<Turn> {
        let turn = (self.0 != 0).then(|| Turn(self.0.trailing_zeros() as u8));
        self.0 &= self.0.wrapping_sub(1);
        turn
    }
}

impl FromIterator<Turn> for Turns {
    fn from_iter<I: IntoIterator<Item = Turn>>(turns: I) -> Self {
        Self(turns.into_iter().fold(0, |bits, turn| bits | 1 << turn.index()))
    }
}

#[derive(Clone)]
pub struct Group {
    elements: Vec<Symmetry>,
    products: [[Turn; LANES]; LANES],
    inverses: [Turn; LANES],
}

impl Group {
    /// `elements` are a group of at most [`LANES`], the identity first.
    pub fn new(elements: Vec<Symmetry>) -> Self {
        let number = |wanted| Turn::new(elements.iter().position(|&e| e == wanted).unwrap_or(0));
        let (mut products, mut inverses) =
            ([[Turn::IDENTITY; LANES]; LANES], [Turn::IDENTITY; LANES]);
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

    pub fn turns(&self) -> Turns {
        (0..self.order()).map(Turn::new).collect()
    }

    #[inline]
    pub fn symmetry(&self, turn: Turn) -> &Symmetry {
        &self.elements[turn.index()]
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

    /// The turn that applies `first`, and then `second`.
    #[inline]
    pub fn product(&self, second: Turn, first: Turn) -> Turn {
        self.products[second.index()][first.index()]
    }

    #[inline]
    pub fn inverse(&self, turn: Turn) -> Turn {
        self.inverses[turn.index()]
    }

    /// The stabiliser of an arrangement's image under `turn`, given that of the arrangement.
    pub fn conjugate(&self, stabiliser: Turns, turn: Turn) -> Turns {
        let back = self.inverse(turn);
        stabiliser.map(|fixing| self.product(turn, self.product(fixing, back))).collect()
    }
}
