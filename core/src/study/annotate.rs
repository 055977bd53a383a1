//! Writing a review into the record that it is about.

use super::{decisive_ply, review};
use crate::notation::{Record, Variation};
use crate::{Result, Tables, Value};

/// The record with a mark and the values after each mistake, and the better line as a variation.
/// What an earlier annotation added is not added again.
pub fn annotate(tables: &Tables, record: &Record) -> Result<Record> {
    let plies = review(tables, record.history())?;
    let decisive = decisive_ply(&plies, record);
    let mut notes = record.notes().clone();
    for (place, ply) in plies.iter().enumerate().filter(|(_, ply)| ply.is_mistake()) {
        let Some([before, after]) = ply.judged() else { continue };
        // A wait is no distance to the end, so only the outcome of a limited value is given.
        let words = |value: Value| match value.plies().filter(|_| ply.limited.is_none()) {
            Some(plies) => format!("a {} in {plies}", value.outcome()),
            None => format!("a {}", value.outcome()),
        };
        let weight = if Some(place) == decisive { "The deciding mistake" } else { "A mistake" };
        let remark = format!("{weight}: {} becomes {}.", words(before), words(after));
        if !notes.comment(place + 1).is_some_and(|comment| comment.contains(&remark)) {
            notes.add_comment(place + 1, &remark);
        }
        notes.set_mark(place, if Some(place) == decisive { "??" } else { "?" });
        if !notes.variations(place).iter().any(|known| known.moves == ply.better) {
            notes.add_variation(place, Variation::new(&ply.better));
        }
    }
    Ok(record.clone().with_notes(notes))
}
