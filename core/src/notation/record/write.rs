//! Writing a record.

use std::fmt;

use super::{Notes, Record, Wording, variant};
use crate::game::{Game, Move, Position, Side};

const LINE_WIDTH: usize = 80;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wording = if self.keeps_wording { &self.wording } else { &Wording::Standard };
        if let Wording::Whole(text) = wording {
            return writeln!(f, "{text}");
        }
        let history = self.history();
        let game = history.game();
        let positions = history.positions();
        for (name, value) in self.tags().chain([("Result", self.result())]) {
            f.write_str(&tag_line(name, value))?;
        }
        if let Wording::Rules(lines) = wording {
            f.write_str(lines)?;
        } else {
            let (title, rules) = variant::tags(history);
            f.write_str(&tag_line("Variant", &title))?;
            if !rules.is_empty() {
                f.write_str(&tag_line("Rules", &rules.join(" ")))?;
            }
        }
        if positions[0] != game.start() || history.first_clock() != 0 {
            let fen = game.format_fen_with_clock(&positions[0], history.first_clock());
            let fen = fen.unwrap_or_else(|| game.format_position(&positions[0]));
            f.write_str(&tag_line("FEN", &fen))?;
        }

        let mut words = Vec::new();
        let first = NumberedPosition { position: positions[0], number: 1 };
        add_line(
            game,
            first,
            history.moves(),
            self.transcript.unfinished(),
            &self.notes,
            &mut words,
        );
        words.push(self.result().to_owned());
        write_wrapped(f, &words)
    }
}

/// Writes an empty line, and then the words in lines of at most `LINE_WIDTH`.
fn write_wrapped(f: &mut fmt::Formatter<'_>, words: &[String]) -> fmt::Result {
    let mut width = LINE_WIDTH;
    for word in words {
        width += 1 + word.len();
        if width <= LINE_WIDTH {
            write!(f, " {word}")?;
        } else {
            write!(f, "\n{word}")?;
            width = word.len();
        }
    }
    writeln!(f)
}

pub(super) fn tag_line(name: &str, value: &str) -> String {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"");
    format!("[{name} \"{}\"]\n", value.replace(char::is_control, " "))
}

/// A position with its move number.
#[derive(Clone, Copy)]
struct NumberedPosition {
    position: Position,
    number: usize,
}

/// Adds the words of a line: each move with any number before it, and each comment.
fn add_line(
    game: &Game,
    mut next: NumberedPosition,
    moves: &[Move],
    unfinished: Option<&str>,
    notes: &Notes,
    words: &mut Vec<String>,
) {
    let comment = |plies| {
        notes.comment(plies).map(|text| format!("{{{}}}", text.replace('{', "(").replace('}', ")")))
    };
    words.extend(comment(0));
    let texts =
        game.format_line(&next.position, moves).into_iter().chain(unfinished.map(str::to_owned));
    let mut resumes = true;
    for (place, text) in texts.enumerate() {
        let NumberedPosition { position, number } = next;
        let mark = notes.mark(place).unwrap_or_default();
        words.push(match position.side() {
            Side::White => format!("{number}. {text}{mark}"),
            Side::Black if resumes => format!("{number}... {text}{mark}"),
            Side::Black => format!("{text}{mark}"),
        });
        words.extend(notes.glyphs(place + 1).map(str::to_owned));
        words.extend(comment(place + 1));
        for variation in notes.variations(place) {
            let mut inner = Vec::new();
            add_line(game, next, &variation.moves, None, &variation.notes, &mut inner);
            // The bracket stays with the first move, so that no line begins as a new game would.
            let opening = inner.drain(..1 + usize::from(variation.notes.comment(0).is_some()));
            words.push(format!("({}", opening.collect::<Vec<_>>().join(" ")));
            words.append(&mut inner);
            if let Some(last) = words.last_mut() {
                last.push(')');
            }
        }
        resumes = !notes.variations(place).is_empty();
        let Some(&mv) = moves.get(place) else { break };
        next = NumberedPosition {
            position: position.play(mv),
            number: number + position.side().index(),
        };
    }
}
