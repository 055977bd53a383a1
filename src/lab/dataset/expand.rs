//! An example's images under the board's symmetries.

use serde::Serialize;

use super::Example;
use crate::game::{Board, Game, Point, PointSet, Position};
use crate::{Error, Result, Tables};

/// The image of each point. Unlike a symmetry, it need not keep the lines.
type Map = Vec<Point>;

/// Gives the distinct images of examples.
///
/// ```
/// use morris_tb::internal::dataset::{Example, Expander};
///
/// let game = morris_tb::Game::standard();
/// let corner = game.start().play(game.parse_move(&game.start(), "a7")?);
/// let images = Expander::new(&game).images(Example::new(corner, None));
/// assert_eq!(images.symmetric.len(), 8);
/// # Ok::<(), morris_tb::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Expander {
    symmetric: Vec<Map>,
    /// Applied where both sides have three men on the board.
    extra: Vec<Map>,
}

/// The images of one example. No position occurs twice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Images {
    /// Those under true symmetries, the example itself first.
    pub symmetric: Vec<Example>,
    /// Those that only the published rule adds.
    pub extra: Vec<Example>,
}

impl Expander {
    /// Uses the board's symmetries.
    pub fn new(game: &Game) -> Self {
        let board = game.board();
        let maps = board.symmetries().iter().map(|s| board.points().map(|p| s.point(p)).collect());
        Self { symmetric: maps.collect(), extra: Vec::new() }
    }

    /// Follows the NNMM datasets, in their order. With three men a side on the board, they also
    /// exchange the outer and middle squares, which keeps values only if both sides fly.
    pub fn as_published(game: &Game) -> Result<Self> {
        let standard = Game::standard();
        let board = standard.board();
        if game.board().mills() != board.mills() || !game.board().lines().eq(board.lines()) {
            return Err(Error::input("the published expansion is for the standard board"));
        }
        let squares = |sizes: [f64; 3]| {
            map(board, move |x, y| {
                let size = x.abs().max(y.abs());
                let scale = |along: f64| along / size * sizes[size as usize - 1];
                (scale(x), scale(y))
            })
        };
        let then = |first: &Map, second: &Map| first.iter().map(|p| second[p.index()]).collect();
        let turn = map(board, |x, y| (y, -x));
        let mirror = map(board, |x, y| (-x, y));
        let mut symmetric: Vec<Map> = vec![board.points().collect()];
        for turns in 0..3 {
            symmetric.push(then(&symmetric[turns], &turn));
        }
        for doubling in [mirror, squares([3.0, 2.0, 1.0])] {
            symmetric.extend(symmetric.iter().map(|m| then(m, &doubling)).collect::<Vec<_>>());
        }
        let exchange = squares([1.0, 3.0, 2.0]);
        Ok(Self { extra: symmetric[1..].iter().map(|m| then(m, &exchange)).collect(), symmetric })
    }

    /// The images. Where several have one position, the first one's move is kept.
    pub fn images(&self, example: Example) -> Images {
        let mut seen = Vec::new();
        let mut distinct = |maps: &[Map]| -> Vec<Example> {
            let mut images = Vec::new();
            for map in maps {
                let image = image(example, map);
                if !seen.contains(&image.position) {
                    seen.push(image.position);
                    images.push(image);
                }
            }
            images
        };
        let three_each = example.position.mover().len() == 3 && example.position.other().len() == 3;
        let symmetric = distinct(&self.symmetric);
        Images { symmetric, extra: distinct(if three_each { &self.extra } else { &[] }) }
    }
}

/// The map that `motion` makes of coordinates about the centre of the standard board.
fn map(board: &Board, motion: impl Fn(f64, f64) -> (f64, f64)) -> Map {
    let centred = |point| {
        let (x, y) = board.coordinates(point);
        (x - 4.0, y - 4.0)
    };
    let image = |(x, y)| board.points().find(|&point| centred(point) == motion(x, y));
    board.points().map(centred).filter_map(image).collect()
}

fn image(Example { position, mv }: Example, map: &Map) -> Example {
    let point = |point: Point| map.get(point.index()).copied().unwrap_or(point);
    let set = |points: PointSet| points.map(point).collect();
    let men = [position.mover(), position.other()];
    let hands = [position.mover_hand(), position.other_hand()];
    Example {
        position: Position::from_parts(men.map(set), hands, position.side()),
        mv: mv.map(|mv| mv.renamed(point)),
    }
}

/// How the extra images compare with their originals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Changes {
    /// Extra images.
    pub extra: u64,
    /// Those with men in hand.
    pub with_men_in_hand: u64,
    /// Those with another outcome.
    pub outcome_changes: u64,
    /// Those with the same outcome at another distance.
    pub distance_changes: u64,
    /// Those that no table covers.
    pub unknown: u64,
}

impl Changes {
    /// Counts the extra images of more examples, in one batch of probes.
    pub fn add(&mut self, tables: &Tables, images: &[Images]) -> Result<()> {
        let pairs: Vec<[Position; 2]> = (images.iter())
            .flat_map(|all| all.extra.iter().map(|one| [all.symmetric[0].position, one.position]))
            .collect();
        for (pair, values) in pairs.iter().zip(tables.values(pairs.as_flattened())?.chunks(2)) {
            self.extra += 1;
            self.with_men_in_hand += u64::from(pair[0].mover_hand() + pair[0].other_hand() > 0);
            match *values {
                [Some(a), Some(b)] if a.outcome() != b.outcome() => self.outcome_changes += 1,
                [Some(a), Some(b)] => self.distance_changes += u64::from(a != b),
                _ => self.unknown += 1,
            }
        }
        Ok(())
    }
}

/// A dataset's expansion by symmetry.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Expansion {
    /// The lines read.
    pub total: u64,
    /// Those of them that are no example.
    pub malformed: u64,
    /// The lines written.
    pub written: u64,
    /// What the images that are no symmetries do to the values.
    #[serde(flatten)]
    pub changes: Changes,
}
