//! Writing a variant file.

use super::{Board, Game, Point, PointSet, RULES, Rule, Rules, Values};

impl Game {
    /// A variant file of this board and these rules, which [`Game::from_toml`] reads.
    pub fn to_toml(&self) -> String {
        let board = self.board();
        let mut text = String::from("mills = [\n");
        for &mill in board.mills() {
            text += &path_row(board, &in_line_order(board, mill));
        }
        text += "]\n\nlines = [\n";
        for (a, b) in board.lines() {
            text += &path_row(board, &[a, b]);
        }
        text += "]\n\n[rules]\n";
        for rule in RULES {
            text += &format!("{} = {}\n", rule.key, toml_value(rule, self.rules()));
        }
        text += "\n[points]\n";
        for point in board.points() {
            let (x, y) = board.coordinates(point);
            text += &format!("{} = [{x:?}, {y:?}]\n", board.name(point));
        }
        text
    }
}

/// A mill is also a line, so its middle point is written in the middle.
fn in_line_order(board: &Board, mill: PointSet) -> Vec<Point> {
    let mut points: Vec<Point> = mill.collect();
    let is_middle = |&point: &Point| board.neighbours(point).contains(mill - point);
    if let Some(middle) = points.iter().position(is_middle) {
        points.swap(middle, 1);
    }
    points
}

fn path_row(board: &Board, points: &[Point]) -> String {
    let names: Vec<&str> = points.iter().map(|&point| board.name(point)).collect();
    format!("    \"{}\",\n", names.join(" "))
}

fn toml_value(rule: &Rule, rules: &Rules) -> String {
    match rule.values {
        Values::Men => format!("{:?}", rules.men),
        Values::Choices(_) if !rule.is_switch() => format!("\"{}\"", rule.value(rules)),
        Values::Choices(_) | Values::Number { .. } => rule.value(rules),
    }
}
