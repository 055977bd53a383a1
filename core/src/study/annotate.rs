//! Writing a review into the record that it is about.

use super::decisive_ply;
use super::review::judge_plies;
use crate::notation::{Notes, Record, Variation};
use crate::probe::Resolver;
use crate::{Result, Tables, Value};

/// How much a mistake weighs: the words that begin its remark, and its mark.
struct Weight {
    words: &'static str,
    mark: &'static str,
}

const DECIDING: Weight = Weight { words: "The deciding mistake: ", mark: "??" };
const ORDINARY: Weight = Weight { words: "A mistake: ", mark: "?" };

/// The record with a mark and the values after each mistake, and the better line as a variation.
///
/// The record's own words and marks stay, and the remarks of an earlier annotation are replaced.
/// A record that has a fault is written back exactly as it was read.
pub fn annotate(tables: &Tables, record: &Record) -> Result<Record> {
    annotate_by(&Resolver::of_game(tables, record.history())?, record)
}

pub(crate) fn annotate_by(resolver: &Resolver, record: &Record) -> Result<Record> {
    let plies = judge_plies(resolver, record.history())?;
    let decisive = decisive_ply(&plies, record);
    let mut notes = record.notes().clone();
    for (place, ply) in plies.iter().enumerate() {
        let Some([before, after]) = ply.judged() else { continue };
        remove_remarks(&mut notes, place);
        if !ply.is_mistake() {
            continue;
        }
        let words = |value: Value| match value.plies() {
            Some(plies) => format!("a {} in {plies}", value.outcome()),
            None => format!("a {}", value.outcome()),
        };
        let weight = if Some(place) == decisive { DECIDING } else { ORDINARY };
        let remark = format!("{}{} becomes {}.", weight.words, words(before), words(after));
        notes.add_comment(place + 1, &remark);
        if notes.mark(place).is_none() {
            notes.set_mark(place, weight.mark);
        }
        if !notes.variations(place).iter().any(|known| known.moves == ply.better) {
            notes.add_variation(place, Variation::new(&ply.better));
        }
    }
    Ok(record.clone().with_notes(notes).in_own_words())
}

/// Removes what an earlier annotation said of a move, perhaps from other tables, with its mark.
fn remove_remarks(notes: &mut Notes, place: usize) {
    for weight in [DECIDING, ORDINARY] {
        let Some(comment) = notes.take_comment(place + 1) else { return };
        let mut kept = String::new();
        let mut parts = comment.split(weight.words);
        kept.extend(parts.next());
        for part in parts {
            let Some(rest) = after_values(part) else {
                kept.extend([weight.words, part]);
                continue;
            };
            kept.push_str(rest);
            if notes.mark(place) == Some(weight.mark) {
                notes.remove_mark(place);
            }
        }
        notes.add_comment(place + 1, &kept);
    }
}

/// What follows words such as `a win in 5 becomes a draw.`, if `text` begins with them.
fn after_values(text: &str) -> Option<&str> {
    after_value(after_value(text)?.strip_prefix(" becomes ")?)?.strip_prefix('.')
}

fn after_value(text: &str) -> Option<&str> {
    let rest = ["a win", "a draw", "a loss"].iter().find_map(|value| text.strip_prefix(value))?;
    match rest.strip_prefix(" in ") {
        Some(plies) => Some(plies.trim_start_matches(|c: char| c.is_ascii_digit())),
        None => Some(rest),
    }
}
