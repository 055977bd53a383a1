//! A position drawn as SVG.

use crate::game::{Board, Game, Point, Position, Side};
use crate::words::escaped;

/// The drawing's units between the two closest points.
const STEP: f64 = 60.0;
const MARGIN: f64 = 50.0;
const CAPTION_LINE_HEIGHT: f64 = 15.0;
/// The most steps across a drawing. Points that are closer than this allows overlap.
const MOST_STEPS: f64 = 40.0;

impl Game {
    /// Draws a position as an SVG file, with the side to move and the men in hand below it. Any game
    /// but the standard one is named there too, with its house rules and any bans.
    ///
    /// ```
    /// let game = morris_tb_core::Game::standard();
    /// assert!(game.svg(&game.start()).contains("White to move"));
    /// ```
    pub fn svg(&self, position: &Position) -> String {
        let board = self.board();
        let places = layout(self.board());
        let at = |point: Point| places[point.index()];
        let right = places.iter().map(|&(x, _)| x).fold(0.0, f64::max);
        let bottom = places.iter().map(|&(_, y)| y).fold(0.0, f64::max);
        let mut caption = self.house_rules();
        if self.name() != "standard" || !caption.is_empty() {
            caption.insert(0, self.title());
        }
        for side in [Side::White, Side::Black] {
            if let Some(ban) = position.ban(side) {
                caption.push(format!("{side} may not play {} next", self.format_ban(ban)));
            }
        }
        let width = right + MARGIN;
        let foot = bottom + MARGIN + 40.0;
        let height = foot + CAPTION_LINE_HEIGHT * caption.len() as f64;
        let mut path = String::new();
        for (from, to) in board.lines() {
            let (from_x, from_y) = at(from);
            let (to_x, to_y) = at(to);
            path += &format!("M{from_x} {from_y}L{to_x} {to_y}");
        }
        let mut elements = vec![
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
            let radius = if position.occupied().contains(point) { 20 } else { 5 };
            let fill = if position.men(Side::White).contains(point) {
                "#fff"
            } else if position.men(Side::Black).contains(point) {
                "#222"
            } else {
                "#6b5233"
            };
            elements.push(format!(
                r##"<circle id="{name}" cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="#222"/>"##
            ));
            elements.push(text(x - 22.0, y + 28.0, 11, name));
        }
        let hands = [Side::White, Side::Black].map(|side| position.hand(side));
        elements.push(text(width / 2.0, foot - 32.0, 15, &format!("{} to move", position.side())));
        let hands = format!("In hand: White {}, Black {}", hands[0], hands[1]);
        elements.push(text(width / 2.0, foot - 12.0, 13, &hands));
        for (line, words) in (1..).zip(&caption) {
            elements.push(text(
                width / 2.0,
                foot - 12.0 + CAPTION_LINE_HEIGHT * f64::from(line),
                11,
                words,
            ));
        }
        elements.join("\n") + "\n</svg>\n"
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
        left = left.min(x);
        top = top.max(y);
        for &(other_x, other_y) in &places[..index] {
            gap = gap.min((x - other_x).hypot(y - other_y));
        }
    }
    let extent = places.iter().map(|&(x, y)| (x - left).max(top - y)).fold(0.0, f64::max);
    let gap = gap.max(extent / MOST_STEPS);
    let scaled = |distance: f64| (MARGIN + (distance / gap).min(MOST_STEPS) * STEP).round();
    places.iter().map(|&(x, y)| (scaled(x - left), scaled(top - y))).collect()
}
