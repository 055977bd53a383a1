//! A position drawn as SVG.

use crate::game::{Board, Game, Point, Position, Side};
use crate::words::escaped;

/// The drawing's units between the two closest points.
const STEP: f64 = 60.0;
const MARGIN: f64 = 50.0;
const LINE: f64 = 15.0;
/// The most steps across a drawing. Points that are closer than this allows overlap.
const MOST_STEPS: f64 = 40.0;

impl Game {
    /// Draws a position as an SVG file, with the side to move and the men in hand below it. Any game
    /// but the standard one is named there too, with its house rules.
    ///
    /// ```
    /// let game = morris_tb_core::Game::standard();
    /// assert!(game.svg(&game.start()).contains("White to move"));
    /// ```
    pub fn svg(&self, position: &Position) -> String {
        let board = self.board();
        let places = layout(self.board());
        let at = |point: Point| places[point.index()];
        let (right, bottom) =
            places.iter().fold((0.0, 0.0), |(w, h), &(x, y)| (x.max(w), y.max(h)));
        let mut caption = self.house_rules();
        if self.name() != "standard" || !caption.is_empty() {
            caption.insert(0, self.title());
        }
        let width = right + MARGIN;
        let foot = bottom + MARGIN + 40.0;
        let height = foot + LINE * caption.len() as f64;
        let lines = board.lines().map(|(a, b)| (at(a), at(b)));
        let path: String = lines.map(|((x, y), (u, v))| format!("M{x} {y}L{u} {v}")).collect();
        let mut parts = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">"#
            ),
            format!("<title>{}</title>", self.format_position(position)),
            r##"<rect width="100%" height="100%" rx="12" fill="#ecd9b4"/>"##.to_owned(),
            format!(r##"<path d="{path}" stroke="#6b5233" stroke-width="3"/>"##),
        ];
        for point in board.points() {
            let (x, y) = at(point);
            let name = board.name(point);
            let (radius, fill) = match point {
                _ if position.men(Side::White).contains(point) => (20, "#fff"),
                _ if position.men(Side::Black).contains(point) => (20, "#222"),
                _ => (5, "#6b5233"),
            };
            parts.push(format!(
                r##"<circle id="{name}" cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="#222"/>"##
            ));
            parts.push(text(x - 22.0, y + 28.0, 11, name));
        }
        let hands = [Side::White, Side::Black].map(|side| position.hand(side));
        parts.push(text(width / 2.0, foot - 32.0, 15, &format!("{} to move", position.side())));
        let hands = format!("In hand: White {}, Black {}", hands[0], hands[1]);
        parts.push(text(width / 2.0, foot - 12.0, 13, &hands));
        for (line, words) in (1..).zip(&caption) {
            parts.push(text(width / 2.0, foot - 12.0 + LINE * f64::from(line), 11, words));
        }
        parts.join("\n") + "\n</svg>\n"
    }
}

fn text(x: f64, y: f64, size: u8, words: &str) -> String {
    let words = escaped(words);
    format!(r##"<text x="{x}" y="{y}" font-size="{size}" fill="#43321d">{words}</text>"##)
}

/// Each point's place in the drawing, in whole units from the top left.
fn layout(board: &Board) -> Vec<(f64, f64)> {
    let places: Vec<_> = board.points().map(|point| board.coordinates(point)).collect();
    let mut left = f64::MAX;
    let mut top = f64::MIN;
    let mut gap = f64::MAX;
    for (index, &(x, y)) in places.iter().enumerate() {
        (left, top) = (left.min(x), top.max(y));
        gap = places[..index].iter().fold(gap, |gap, &(u, v)| gap.min((x - u).hypot(y - v)));
    }
    let extent = places.iter().fold(0.0, |extent, &(x, y)| (x - left).max(top - y).max(extent));
    let gap = gap.max(extent / MOST_STEPS);
    let scaled = |distance: f64| (MARGIN + (distance / gap).min(MOST_STEPS) * STEP).round();
    places.iter().map(|&(x, y)| (scaled(x - left), scaled(top - y))).collect()
}
