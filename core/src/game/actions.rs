//! One number for each move, as a model's outputs need.

use super::subspace::choose;
use super::{Game, Move, Point, PointSet, Position, Symmetry};
use crate::words::quoted;
use crate::{Error, Result};

/// The numbers of a game's moves, which are the same in every position.
///
/// An *action* is `(origin * points + target) * captures + capture`. The origin of a placement is
/// `points`. The capture is 0 for none, and `1 + point` for one man. Where one move can take more,
/// the pairs follow, and then the triples, each in the order of their bits. A removal from a full
/// board is a placement that takes the man on its own target.
///
/// ```
/// use morris_tb_core::Game;
/// use morris_tb_core::internal::Actions;
///
/// // a7 is point 0, d7 is 1 and g7 is 2. There are 25 origins, 24 targets and 25 captures.
/// let actions = Actions::new(&Game::standard());
/// assert_eq!(actions.count(), 25 * 24 * 25);
/// assert_eq!(actions.parse("d7-a7xg7")?, (1 * 24 + 0) * 25 + (1 + 2));
/// assert_eq!(actions.format(603)?, "d7-a7xg7");
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Actions {
    game: Game,
    points: u64,
    /// The first capture of no man, of one man, and so on.
    first_captures: Vec<u64>,
    captures: u64,
}

impl Actions {
    /// Those of this board and these rules.
    pub fn new(game: &Game) -> Self {
        let board = game.board();
        let rules = game.rules();
        let most_men = usize::from(rules.men[0].max(rules.men[1]));
        let most_taken = rules.captures(board.most_mills(), most_men).max(1);
        let mut first_captures = Vec::new();
        let mut captures = 0;
        for men in 0..=most_taken {
            first_captures.push(captures);
            captures += choose(board.size(), men);
        }
        Self { game: game.clone(), points: board.size() as u64, first_captures, captures }
    }

    /// Every action is less than this. Many of those numbers are never legal.
    pub fn count(&self) -> u64 {
        (self.points + 1) * self.points * self.captures
    }

    /// The action of a legal move.
    #[inline]
    pub fn of(&self, mv: Move) -> u64 {
        let number = |point: Point| point.index() as u64;
        let origin = mv.from().map_or(self.points, number);
        let target = mv.to().or(mv.captures().next()).map_or(0, number);
        let mut capture = self.first_captures[mv.captures().len()];
        for (earlier, man) in mv.captures().enumerate() {
            capture += choose(man.index(), earlier + 1);
        }
        (origin * self.points + target) * self.captures + capture
    }

    /// The points of an action, as a move that need not be legal anywhere.
    fn points_of(&self, action: u64) -> Result<Move> {
        let point = |number: u64| self.game.board().points().nth(number as usize);
        let path = action / self.captures;
        let target = point(path % self.points).filter(|_| action < self.count());
        let Some(target) = target else {
            let last = self.count() - 1;
            return Err(Error::input(format!("an action is from 0 to {last}, not {action}")));
        };
        let origin = point(path / self.points);
        let taken = self.men_of(action % self.captures);
        if origin.is_none() && taken == target.into() {
            return Ok(Move::removal(target));
        }
        Ok(Move::new(origin, target, taken))
    }

    fn men_of(&self, capture: u64) -> PointSet {
        let count = self.first_captures.partition_point(|&first| first <= capture) - 1;
        let mut rest = capture - self.first_captures[count];
        let mut men = PointSet::EMPTY;
        for place in (1..=count).rev() {
            let fits = |point: &Point| choose(point.index(), place) <= rest;
            let man = self.game.board().points().take_while(fits).last();
            rest -= man.map_or(0, |man| choose(man.index(), place));
            men |= man;
        }
        men
    }

    /// The move that an action is in a position. An error says why it is illegal.
    pub fn legal(&self, position: &Position, action: u64) -> Result<Move> {
        let mv = self.points_of(action)?;
        match self.game.legal_move(position, mv) {
            Some(legal) => Ok(legal),
            None => self.game.parse_move(position, &self.game.format_move(position, mv)),
        }
    }

    /// Reads a legal move. Unlike [`Game::parse_move`], it takes the captures in any order, as
    /// [`Actions::format`] cannot know which orders are legal.
    pub fn read(&self, position: &Position, text: &str) -> Result<Move> {
        self.game.parse_move(position, text).or_else(|error| {
            self.parse(text).and_then(|action| self.legal(position, action)).map_err(|_| error)
        })
    }

    /// The image of an action under a symmetry of the board.
    pub fn image(&self, action: u64, symmetry: &Symmetry) -> Result<u64> {
        Ok(self.of(self.points_of(action)?.image(symmetry)))
    }

    /// Writes an action as a move, with its captures in reading order.
    pub fn format(&self, action: u64) -> Result<String> {
        Ok(self.game.format_move(&self.game.start(), self.points_of(action)?))
    }

    /// The action of a move's text, whether or not it is legal anywhere.
    pub fn parse(&self, text: &str) -> Result<u64> {
        let mv = self.named(&text.trim().to_ascii_lowercase());
        let wrong = || Error::input(format!("{} is no move of this game", quoted(text)));
        mv.map(|mv| self.of(mv)).ok_or_else(wrong)
    }

    fn named(&self, text: &str) -> Option<Move> {
        let point = |name| self.game.board().point(name);
        let mut parts = text.split('x');
        let path = parts.next()?;
        let men: Vec<Point> = parts.map(point).collect::<Option<_>>()?;
        let taken = PointSet::from_iter(men.iter().copied());
        if taken.len() < men.len() || men.len() >= self.first_captures.len() {
            return None;
        }
        Some(match (path.split_once('-'), &men[..]) {
            (Some((from, to)), _) => Move::new(Some(point(from)?), point(to)?, taken),
            (None, &[man]) if path.is_empty() => Move::removal(man),
            (None, _) => Move::new(None, point(path)?, taken),
        })
    }
}
