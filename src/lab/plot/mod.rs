//! Plots, as SVG text.

mod board;
mod lines;
mod outcomes;

pub use board::first_moves;
pub use lines::{curves, distances};
pub use outcomes::outcomes;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::game::Outcome;
use crate::{Error, Result};

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

const FONT: &str = "sans-serif";
/// Colours that stay apart for readers who cannot tell red from green.
const PALETTE: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(110, 110, 110),
];

fn colour(outcome: Outcome) -> RGBColor {
    match outcome {
        Outcome::Win => RGBColor(86, 160, 220),
        Outcome::Draw => RGBColor(215, 215, 215),
        Outcome::Loss => PALETTE[1],
    }
}

/// A picture of this many pixels, with `draw` filling what is below its title.
fn picture(title: &str, size: (u32, u32), draw: impl FnOnce(&Canvas) -> Drawn) -> Result<String> {
    let mut svg = String::new();
    let whole = |svg| {
        let canvas = SVGBackend::with_string(svg, size).into_drawing_area();
        canvas.fill(&WHITE)?;
        draw(&canvas.margin(10, 0, 0, 0).titled(title, (FONT, 20))?)?;
        canvas.present()
    };
    whole(&mut svg).map_err(|cause| Error::input(format!("cannot plot {title}: {cause}")))?;
    Ok(svg)
}

/// Writes text with its middle `at`.
fn label(canvas: &Canvas, text: &str, size: u32, at: (i32, i32)) -> Drawn {
    let style = TextStyle::from((FONT, size).into_font());
    canvas.draw_text(text, &style.pos(Pos::new(HPos::Center, VPos::Center)), at)
}
