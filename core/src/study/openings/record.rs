//! A tree of openings as a game record.

use super::{Branch, Opening};
use crate::Result;
use crate::game::History;
use crate::notation::{Notes, Record, Variation};

/// A game so far, and a tree from its last position as its further moves and their variations.
pub fn record(history: &History, branches: &[Branch]) -> Result<Record> {
    let mut line = Variation::new(history.moves());
    extend(history, &mut line, branches);
    let mut whole = history.clone();
    for &mv in &line.moves[history.moves().len()..] {
        whole.play(mv)?;
    }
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
    let Opening { verdict, replies, mistakes, .. } = branch.opening;
    let mut comment = match verdict.value {
        Some(value) => value.to_string().replace(" -", ""),
        None => "unknown".to_owned(),
    };
    if let Some(mistakes @ 1..) = mistakes {
        comment += &format!("; {mistakes} of {replies} replies go wrong");
    }
    if let Some(line) = &branch.same_as {
        comment +=
            &format!("; as after {}", root.game().format_line(&root.position(), line).join(" "));
    }
    notes.add_comment(place + 1, &comment);
}
