//! Openings to any depth.

use std::collections::HashMap;

use super::{Opening, openings};
use crate::game::{GameState, History, Side};
use crate::probe::Resolver;
use crate::study::classes::{Class, Classes};
use crate::words::grouped;
use crate::{Error, Move, Result};

/// What a tree is to hold.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Shape {
    /// Its plies.
    pub depth: usize,
    /// At the turns of this side it has only one move: of the best, the one that a fallible opponent
    /// most probably answers with a mistake. That is a repertoire.
    pub chooser: Option<Side>,
    /// A tree of more moves is an error.
    pub most_moves: usize,
}

impl Shape {
    /// A tree of up to 200,000 moves.
    pub fn new(depth: usize, chooser: Option<Side>) -> Self {
        Self { depth, chooser, most_moves: 200_000 }
    }
}

/// A move of an opening tree, and what follows it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Branch {
    /// The move.
    pub opening: Opening,
    /// The replies, in the order of [`openings`].
    pub replies: Vec<Branch>,
    /// The line from the root that reaches this position, or a symmetric one, and has its replies.
    pub same_as: Option<Vec<Move>>,
}

struct Grower<'a> {
    resolver: &'a Resolver<'a>,
    classes: Classes,
    shape: Shape,
    /// The first of the shortest lines to each position, by its side and the clock that counts.
    lines: HashMap<(Class, Side, Option<usize>), Vec<Move>>,
    moves: usize,
}

/// The moves from a game's current position, with symmetry and transpositions merged.
pub fn tree(resolver: &Resolver, history: &History, shape: Shape) -> Result<Vec<Branch>> {
    let classes = Classes::new(history.game().board());
    let mut grower = Grower { resolver, classes, shape, lines: HashMap::new(), moves: 0 };
    grower.grow(&history.state(), &mut Vec::new())
}

impl Grower<'_> {
    fn grow(&mut self, state: &GameState, line: &mut Vec<Move>) -> Result<Vec<Branch>> {
        if self.shape.depth == line.len() {
            return Ok(Vec::new());
        }
        let mut moves = openings(self.resolver, state)?;
        if self.shape.chooser == Some(state.position().side()) {
            moves.truncate(1);
        }
        self.moves += moves.len();
        if self.moves > self.shape.most_moves {
            return Err(Error::input(format!(
                "the tree has over {} moves; take a smaller depth",
                grouped(self.shape.most_moves as u64)
            )));
        }
        let mut branches = Vec::new();
        for opening in moves {
            let after = state.after(opening.mv);
            let position = after.position();
            line.push(opening.mv);
            let clock = state.game().rules().move_limit(position.on_board()).map(|_| after.clock());
            let key = (self.classes.of(&position), position.side(), clock);
            let same_as = self.lines.get(&key).filter(|known| known.len() <= line.len()).cloned();
            let mut replies = Vec::new();
            if same_as.is_none() {
                self.lines.insert(key, line.clone());
                replies = self.grow(&after, line)?;
            }
            line.pop();
            branches.push(Branch { opening, replies, same_as });
        }
        Ok(branches)
    }
}
