//! Writing a review into the record that it is about.

use super::{Reason, ReviewedPly, decisive_ply, review};
use crate::game::{Game, Move};
use crate::notation::{Notes, Record, Variation};
use crate::{Result, Tables, Value};

/// How much a mistake weighs: the words that begin its remark, and its mark.
struct Weight {
    words: &'static str,
    mark: &'static str,
}

const DECIDING: Weight = Weight { words: "The deciding mistake: ", mark: "??" };
const ORDINARY: Weight = Weight { words: "A mistake: ", mark: "?" };
const ESTIMATED: Weight = Weight { words: "By the engine's estimate: ", mark: "?!" };

/// The first sentence of an estimated mistake's remark, after the words of its weight.
const SEEMS: &str = "this seems a mistake.";
/// The beginnings of the sentences that follow the first.
const WHY: &str = " Why: ";
const REFUTATION: &str = " Refutation: ";

/// The record with a mark, the values and the reason after each mistake, and the better line as a
/// variation.
///
/// The record's own words and marks stay, and the remarks of an earlier annotation are replaced.
/// A record that has a fault is written back exactly as it was read.
pub fn annotate(tables: &Tables, record: &Record) -> Result<Record> {
    Ok(annotated(record, &review(tables, record.history())?))
}

/// The same from the record's [`review`], which may have [estimates](super::Estimator).
pub fn annotated(record: &Record, plies: &[ReviewedPly]) -> Record {
    let game = record.history().game();
    let decisive = decisive_ply(plies, record);
    let mut notes = record.notes().clone();
    for (place, ply) in plies.iter().enumerate() {
        if let Some([before, after]) = ply.judged() {
            remove_remarks(&mut notes, place, &[DECIDING, ORDINARY, ESTIMATED]);
            if let Some(reason) = &ply.reason {
                let weight = if Some(place) == decisive { DECIDING } else { ORDINARY };
                let why = why(game, ply, reason, &ply.refutation);
                let remark = format!("{} becomes {}.{why}", in_words(before), in_words(after));
                add_remark(&mut notes, place, &weight, &remark, &ply.better);
            }
        } else if let Some(estimate) = &ply.estimate {
            remove_remarks(&mut notes, place, &[ESTIMATED]);
            // What other tables have said of the move is worth more.
            let is_settled = has_remark(&notes, place);
            if let Some(reason) = estimate.reason.as_ref().filter(|_| !is_settled) {
                let remark = format!("{SEEMS}{}", why(game, ply, reason, &estimate.refutation));
                add_remark(&mut notes, place, &ESTIMATED, &remark, &estimate.better);
            }
        }
    }
    record.clone().with_notes(notes).in_own_words()
}

fn in_words(value: Value) -> String {
    match value.plies() {
        Some(plies) => format!("a {} in {plies}", value.outcome()),
        None => format!("a {}", value.outcome()),
    }
}

fn why(game: &Game, ply: &ReviewedPly, reason: &Reason, refutation: &[Move]) -> String {
    let mut sentences = format!("{WHY}{}", reason.text);
    if !refutation.is_empty() {
        let line = game.format_line(&ply.position.play(ply.mv), refutation);
        sentences += &format!("{REFUTATION}{}.", line.join(" "));
    }
    sentences
}

fn add_remark(notes: &mut Notes, place: usize, weight: &Weight, remark: &str, better: &[Move]) {
    notes.add_comment(place + 1, &format!("{}{remark}", weight.words));
    if notes.mark(place).is_none() {
        notes.set_mark(place, weight.mark);
    }
    if !notes.variations(place).iter().any(|known| known.moves == better) {
        notes.add_variation(place, Variation::new(better));
    }
}

fn has_remark(notes: &Notes, place: usize) -> bool {
    let comment = notes.comment(place + 1).unwrap_or_default();
    comment.contains(DECIDING.words) || comment.contains(ORDINARY.words)
}

/// Removes what an earlier annotation said of a move, perhaps from other tables, with its mark.
fn remove_remarks(notes: &mut Notes, place: usize, weights: &[Weight]) {
    for weight in weights {
        let Some(comment) = notes.take_comment(place + 1) else { return };
        let mut kept = String::new();
        let mut parts = comment.split(weight.words);
        kept.extend(parts.next());
        for part in parts {
            let Some(rest) = part.strip_prefix(SEEMS).or_else(|| after_values(part)) else {
                kept.extend([weight.words, part]);
                continue;
            };
            kept.push_str(after_sentence(after_sentence(rest, WHY), REFUTATION));
            if notes.mark(place) == Some(weight.mark) {
                notes.remove_mark(place);
            }
        }
        notes.add_comment(place + 1, &kept);
    }
}

/// `text` without its first sentence, if that has this beginning.
fn after_sentence<'a>(text: &'a str, beginning: &str) -> &'a str {
    let sentence = text.strip_prefix(beginning).and_then(|rest| rest.split_once('.'));
    sentence.map_or(text, |(_, rest)| rest)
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
