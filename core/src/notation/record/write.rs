//! Writing a record.

use std::fmt;

use super::{Record, variant};
use crate::game::Side;

const LINE_WIDTH: usize = 80;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let history = self.history();
        let game = history.game();
        let positions = history.positions();
        let mut tag = |name: &str, value: &str| {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"");
            writeln!(f, "[{name} \"{}\"]", value.replace(char::is_control, " "))
        };
        self.tags().try_for_each(|(name, value)| tag(name, value))?;
        tag("Result", self.result())?;
        let (title, rules) = variant::tags(history);
        tag("Variant", title)?;
        if !rules.is_empty() {
            tag("Rules", &rules.join(" "))?;
        }
        if positions[0] != game.start() || history.first_clock() != 0 {
            let fen = game.format_fen_with_clock(&positions[0], history.first_clock());
            tag("FEN", &fen.unwrap_or_else(|| game.format_position(&positions[0])))?;
        }

        let comment = |plies| {
            self.comment(plies)
                .map(|text| format!("{{{}}}", text.replace('{', "(").replace('}', ")")))
        };
        let mut words = Vec::from_iter(comment(0));
        let mut moves = game.format_line(&positions[0], history.moves());
        moves.extend(self.transcript.unfinished().map(str::to_owned));
        for (ply, (position, mv)) in positions.iter().zip(moves).enumerate() {
            let number = history.move_number(ply);
            words.push(match position.side() {
                Side::White => format!("{number}. {mv}"),
                Side::Black if ply == 0 => format!("{number}... {mv}"),
                Side::Black => mv,
            });
            words.extend(comment(ply + 1));
        }
        words.push(self.result().to_owned());
        let mut width = LINE_WIDTH;
        for word in words {
            let fits = width + 1 + word.len() <= LINE_WIDTH;
            width = if fits { width + 1 + word.len() } else { word.len() };
            write!(f, "{}{word}", if fits { ' ' } else { '\n' })?;
        }
        writeln!(f)
    }
}
