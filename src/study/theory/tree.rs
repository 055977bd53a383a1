//! Openings to any depth.

use std::collections::HashMap;

use super::{Opening, openings};
use crate::game::{History, Side};
use crate::notation::{Notes, Record, Variation};
use crate::study::classes::{Class, Classes};
use crate::words::grouped;
use crate::{Error, Move, Position, Result, Tables};

/// The most moves in a tree.
const MOST_MOVES: usize = 200_000;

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
    tables: &'a Tables,
    classes: Classes,
    chooser: Option<Side>,
    /// The first of the shortest lines to each position.
    lines: HashMap<(Class, usize), Vec<Move>>,
    moves: usize,
}

/// The moves from a position for `depth` plies, with symmetry and transpositions merged.
///
/// At the turns of `chooser` it has only one move: of the best, the one that leaves the largest
/// share of mistakes. That is a repertoire. A tree of over 200,000 moves is an error.
pub fn tree(
    tables: &Tables,
    position: &Position,
    depth: usize,
    chooser: Option<Side>,
) -> Result<Vec<Branch>> {
    let classes = Classes::new(tables.game().board());
    Grower { tables, classes, chooser, lines: HashMap::new(), moves: 0 }.grow(
        position,
        &mut Vec::new(),
        depth,
    )
}

impl Grower<'_> {
    fn grow(
        &mut self,
        position: &Position,
        line: &mut Vec<Move>,
        depth: usize,
    ) -> Result<Vec<Branch>> {
        if depth == line.len() {
            return Ok(Vec::new());
        }
        let mut moves = openings(self.tables, position)?;
        if self.chooser == Some(position.side()) {
            moves.truncate(1);
        }
        self.moves += moves.len();
        if self.moves > MOST_MOVES {
            return Err(Error::input(format!(
                "the tree has over {} moves; take a smaller depth",
                grouped(MOST_MOVES as u64)
            )));
        }
        let mut branches = Vec::new();
        for opening in moves {
            let after = position.play(opening.mv);
            line.push(opening.mv);
            let key = (self.classes.of(&after), after.side().index());
            let same_as = self.lines.get(&key).filter(|known| known.len() <= line.len()).cloned();
            let mut replies = Vec::new();
            if same_as.is_none() {
                self.lines.insert(key, line.clone());
                replies = self.grow(&after, line, depth)?;
            }
            line.pop();
            branches.push(Branch { opening, replies, same_as });
        }
        Ok(branches)
    }
}

/// A game so far, and a tree from its last position as its further moves and their variations.
pub fn record(history: &History, branches: &[Branch]) -> Result<Record> {
    let mut line = Variation::new(history.moves());
    extend(history, &mut line, branches);
    let mut whole = history.clone();
    line.moves[history.moves().len()..].iter().try_for_each(|&mv| whole.play(mv))?;
    Ok(Record::new(whole).with_notes(line.notes))
}

/// Follows the first of each set of branches. The others become variations.
fn extend(root: &History, line: &mut Variation, branches: &[Branch]) {
    let Some((first, others)) = branches.split_first() else { return };
    let place = line.moves.len();
    line.moves.push(first.opening.mv);
    describe(root, first, place, &mut line.notes);
    for other in others.chunks(1) {
        let mut variation = Variation::default();
        extend(root, &mut variation, other);
        line.notes.add_variation(place, variation);
    }
    extend(root, line, &first.replies);
}

fn describe(root: &History, branch: &Branch, place: usize, notes: &mut Notes) {
    let Opening { value, replies, mistakes, .. } = branch.opening;
    let mut comment = value.to_string().replace(" -", "");
    if mistakes > 0 {
        comment += &format!("; {mistakes} of {replies} replies go wrong");
    }
    if let Some(line) = &branch.same_as {
        comment +=
            &format!("; as after {}", root.game().format_line(&root.position(), line).join(" "));
    }
    notes.add_comment(place + 1, &comment);
}
