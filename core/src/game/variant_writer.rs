//! Writing a variant file.

use super::{Game, Point, PointSet};

impl Game {
    /// A variant file of this board and these rules, which [`Game::from_toml`] reads.
    pub fn to_toml(&self) -> String {
        let board = self.board();
        let row = |points: &[Point]| {
            format!(
                "    \"{}\",\n",
                Vec::from_iter(points.iter().map(|&point| board.name(point))).join(" ")
            )
        };
        // A mill is also a line, so its middle point is written in the middle.
        let mill = |&mill: &PointSet| {
            let mut points = Vec::from_iter(mill);
            let middle =
                points.iter().position(|&point| board.neighbours(point).contains(mill - point));
            points.swap(middle.unwrap_or(1), 1);
            row(&points)
        };
        let mills: String = board.mills().iter().map(mill).collect();
        let lines: String = board.lines().map(|(a, b)| row(&[a, b])).collect();
        let rule = |(key, value): (&str, String)| match key {
            "men" => format!("men = {:?}\n", self.rules().men),
            "full-board" => format!("{key} = \"{value}\"\n"),
            _ => format!("{key} = {value}\n"),
        };
        let rules: String = self.rules().pairs().map(rule).collect();
        let point = |point| {
            format!("{} = {:?}\n", board.name(point), <[f64; 2]>::from(board.coordinates(point)))
        };
        let points: String = board.points().map(point).collect();
        format!(
            "mills = [\n{mills}]\n\nlines = [\n{lines}]\n\n[rules]\n{rules}\n[points]\n{points}"
        )
    }
}
