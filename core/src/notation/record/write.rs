//! Writing a record.

use std::fmt;

use super::{Record, variant};
use crate::game::Side;

const LINE_WIDTH: usize = 80;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (game, positions) = (self.history.game(), self.history.positions());
        let mut tag = |name: &str, value: &str| {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"");
            writeln!(f, "[{name} \"{}\"]", value.replace(char::is_control, " "))
        };
        self.tags().try_for_each(|(name, value)| tag(name, value))?;
        tag("Result", self.result())?;
        tag("Variant", variant::title(game))?;
        let rules = variant::changed_rules(game);
        if !rules.is_empty() {
            tag("Rules", &rules.join(" "))?;
        }
        if positions[0] != game.start() {
            let fen = game.format_fen(&positions[0]);
            tag("FEN", &fen.unwrap_or_else(|| game.format_position(&positions[0])))?;
        }

        let comment =
            |plies| self.comment(plies).map(|text| format!("{{{}}}", text.replace('}', ")")));
        let mut words = Vec::from_iter(comment(0));
        for (ply, (position, &mv)) in positions.iter().zip(self.history.moves()).enumerate() {
            let (number, mv) = (self.history.move_number(ply), game.format_move(position, mv));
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
