//! A game as a tree of moves, for a board that edits it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::{History, Side};
use crate::notation::{DEEPEST_VARIATION, MOST_TAGS, Notes, Record, Variation};
use crate::words::quoted;
use crate::{Error, Game, Move, Position, Result};

/// A record's content. It can be changed, and made into a record again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Document {
    /// The name of its variant.
    pub variant: String,
    /// Each rule's value, by its key.
    pub rules: BTreeMap<String, String>,
    /// Where it begins.
    pub position: String,
    /// The clock there.
    pub clock: u16,
    /// Its tags' names and values.
    pub tags: Vec<(String, String)>,
    /// `1-0`, `0-1`, `1/2-1/2` or `*`.
    pub result: String,
    /// The comment before the first move.
    pub comment: String,
    /// Each move follows the last before it that has one ply less. Of those that follow one move, the
    /// first is the main line. So `1. d6 (1. a1 g7) f4` is d6 at ply 1, f4 at 2, a1 at 1 and g7 at 2.
    pub moves: Vec<DocumentMove>,
    /// Why reading stopped early.
    pub error: Option<String>,
    /// Where the record's rules were overruled, or its last turn is unfinished.
    pub warnings: Vec<String>,
    /// The title of each game in its file.
    pub games: Vec<String>,
}

/// One move of a [`Document`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct DocumentMove {
    /// Its depth in the tree, from 1.
    pub ply: usize,
    /// The move.
    #[serde(rename = "move")]
    pub mv: String,
    /// Such as `?`, or nothing.
    pub mark: String,
    /// The comment that follows it.
    pub comment: String,
    /// The comment before it, where it begins a variation.
    pub preface: String,
}

impl Document {
    /// The content of a record.
    pub fn new(record: &Record) -> Self {
        let history = record.history();
        let game = history.game();
        let first = history.positions()[0];
        let mut moves = Vec::new();
        add_line(game, first, 0, history.moves(), record.notes(), &mut moves);
        let mut warnings = record.warnings().to_vec();
        if let Some(turn) = record.transcript().unfinished() {
            warnings.push(format!("the last turn, {turn}, still owes its capture"));
        }
        let comment = moves.first_mut().map(|first| std::mem::take(&mut first.preface));
        Self {
            variant: game.name().to_owned(),
            rules: game.rules().pairs().map(|(key, value)| (key.to_owned(), value)).collect(),
            position: game.format_position(&first),
            clock: history.first_clock(),
            tags: record.tags().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            result: record.result().to_owned(),
            comment: comment.or(record.comment(0).map(str::to_owned)).unwrap_or_default(),
            moves,
            error: record.fault().map(str::to_owned),
            warnings,
            games: Vec::new(),
        }
    }

    /// Its record, on the board of `game` and under its own rules. An illegal move is an error.
    pub fn record(&self, game: &Game) -> Result<Record> {
        if self.tags.len() > MOST_TAGS {
            return Err(Error::input(format!("a game has at most {MOST_TAGS} tags")));
        }
        let mut rules = *game.rules();
        for (key, value) in &self.rules {
            rules.set(key, value)?;
        }
        let game = game.with_rules(rules)?;
        let first = game.parse_position(&self.position)?;
        let mut notes = Notes::default();
        notes.add_comment(0, &self.comment);
        let mut rest = &self.moves[..];
        let main =
            read_line(&game, first, 0, &mut rest, Variation { moves: Vec::new(), notes }, 0)?;
        if !rest.is_empty() {
            return Err(Error::input("a move of the document follows none of one ply less"));
        }
        let mut history = History::new(&game, first).with_clock(self.clock);
        for &mv in &main.moves {
            history.play(mv)?;
        }
        let mut record = Record::new(history).with_notes(main.notes);
        for (name, value) in &self.tags {
            record = record.with_tag(name, value);
        }
        Ok(match &*self.result {
            "1-0" => record.with_result(Some(Side::White)),
            "0-1" => record.with_result(Some(Side::Black)),
            "1/2-1/2" => record.with_result(None),
            "*" | "" => record,
            other => {
                let result = quoted(other);
                return Err(Error::input(format!(
                    "a result is 1-0, 0-1, 1/2-1/2 or *, not {result}"
                )));
            }
        })
    }

    /// The same game under other rules, without the lines that are illegal there. A warning says where
    /// each of those began. The result stays only if the main line does.
    #[cfg(feature = "api")]
    pub(crate) fn under(&self, game: &Game) -> Result<Self> {
        let first = game.parse_position(&self.position)?;
        let mut kept = Self { moves: Vec::new(), warnings: Vec::new(), ..self.clone() };
        kept.rules = game.rules().pairs().map(|(key, value)| (key.to_owned(), value)).collect();
        kept.position = game.format_position(&first);
        let mut line = History::new(game, first);
        for (place, written) in self.moves.iter().enumerate() {
            while line.moves().len() >= written.ply && line.undo().is_some() {}
            if line.moves().len() + 1 != written.ply {
                continue;
            }
            let position = line.position();
            match game.parse_move(&position, &written.mv) {
                Ok(mv) => {
                    line.play(mv)?;
                    let mv = game.format_move(&position, mv);
                    kept.moves.push(DocumentMove { mv, ..written.clone() });
                }
                Err(error) => {
                    let is_main = written.ply == place + 1;
                    let what = if is_main { "the game" } else { "a variation" };
                    let number = line.move_number(line.moves().len());
                    kept.warnings.push(format!(
                        "{what} stops at {}'s move {number}: {error}",
                        position.side()
                    ));
                    if is_main {
                        kept.result = "*".to_owned();
                    }
                }
            }
        }
        Ok(kept)
    }
}

/// Adds a line that begins after so many `plies`, and then its variations, the latest first.
fn add_line(
    game: &Game,
    mut position: Position,
    plies: usize,
    moves: &[Move],
    notes: &Notes,
    out: &mut Vec<DocumentMove>,
) {
    // A document has no other place for glyphs.
    let comment = |plies| {
        Vec::from_iter(notes.glyphs(plies).into_iter().chain(notes.comment(plies))).join(" ")
    };
    let mut positions = Vec::new();
    for (place, &mv) in moves.iter().enumerate() {
        out.push(DocumentMove {
            ply: plies + place + 1,
            mv: game.format_move(&position, mv),
            mark: notes.mark(place).unwrap_or_default().to_owned(),
            comment: comment(place + 1),
            preface: if place == 0 { comment(0) } else { String::new() },
        });
        positions.push(position);
        position = position.play(mv);
    }
    for (place, &position) in positions.iter().enumerate().rev() {
        for variation in notes.variations(place) {
            add_line(game, position, plies + place, &variation.moves, &variation.notes, out);
        }
    }
}

/// Takes what [`add_line`] wrote off `rest`. The lines that could replace its first move belong to
/// the line that it branches from, unless it is the main one, at `depth` 0.
fn read_line(
    game: &Game,
    mut position: Position,
    plies: usize,
    rest: &mut &[DocumentMove],
    mut line: Variation,
    depth: usize,
) -> Result<Variation> {
    if depth > DEEPEST_VARIATION {
        return Err(Error::input(format!("variations may be nested {DEEPEST_VARIATION} deep")));
    }
    let next_ply = |rest: &[DocumentMove]| rest.first().map(|next| next.ply);
    let mut positions = Vec::new();
    while next_ply(rest) == Some(plies + positions.len() + 1)
        && let Some(next) = rest.split_off_first()
    {
        let place = positions.len();
        let mv = game.parse_move(&position, &next.mv)?;
        line.moves.push(mv);
        line.notes.add_comment(place, &next.preface);
        line.notes.add_mark(place, &next.mark);
        line.notes.add_comment(place + 1, &next.comment);
        positions.push(position);
        position = position.play(mv);
    }
    for (place, &position) in positions.iter().enumerate().skip(depth.min(1)).rev() {
        while next_ply(rest) == Some(plies + place + 1) {
            let variation =
                read_line(game, position, plies + place, rest, Variation::default(), depth + 1)?;
            line.notes.add_variation(place, variation);
        }
    }
    Ok(line)
}
