//! Line charts.

use plotters::prelude::*;

use super::{FONT, PALETTE, picture};
use crate::{Result, Subspace, Tables};

/// Named lines of percentages, such as a learner's scores over its training.
pub fn curves(title: &str, x_name: &str, lines: &[(&str, Vec<(f64, f64)>)]) -> Result<String> {
    chart(title, [x_name, "percent"], 100.0, |y| format!("{y:.0}"), lines)
}

/// How many positions are won and lost at each distance, or `None` if no table has distances.
pub fn distances(tables: &Tables) -> Result<Option<String>> {
    let mut counts: Vec<f64> = Vec::new();
    for subspace in Subspace::all(tables.game()) {
        let histogram = tables.histogram(subspace)?.unwrap_or_default();
        counts.resize(counts.len().max(histogram.len()), 0.0);
        for (count, more) in counts.iter_mut().zip(histogram) {
            *count += more as f64;
        }
    }
    let Some(most) = counts.iter().copied().reduce(f64::max) else { return Ok(None) };
    let line = |first| {
        let found = counts.iter().enumerate().skip(first).step_by(2).filter(|&(_, &n)| n > 0.0);
        found.map(|(plies, count)| (plies as f64, count.log10())).collect()
    };
    let title = format!("Distances in {}", tables.game().name());
    let power = |y: f64| if y.fract() == 0.0 { format!("1e{y:.0}") } else { String::new() };
    let lines = [("won for the mover", line(1)), ("lost for the mover", line(0))];
    let top = most.max(10.0).log10().ceil();
    chart(&title, ["plies to the end", "positions"], top, power, &lines).map(Some)
}

fn chart(
    title: &str,
    [x_name, y_name]: [&str; 2],
    top: f64,
    y_text: impl Fn(f64) -> String,
    lines: &[(&str, Vec<(f64, f64)>)],
) -> Result<String> {
    let xs = || lines.iter().flat_map(|(_, points)| points).map(|p| p.0).filter(|x| x.is_finite());
    let left = xs().reduce(f64::min).unwrap_or(0.0);
    let right = xs().fold(left + 1.0, f64::max);
    picture(title, (900, 560), |canvas| {
        let (plot, key) = canvas.split_vertically(490);
        let mut chart = ChartBuilder::on(&plot)
            .margin(15)
            .margin_right(40)
            .x_label_area_size(45)
            .y_label_area_size(60)
            .build_cartesian_2d(left..right, 0.0..top)?;
        (chart.configure_mesh().max_light_lines(0).label_style((FONT, 14)))
            .x_desc(x_name)
            .y_desc(y_name)
            .x_label_formatter(&|x| format!("{x}"))
            .y_label_formatter(&|&y| y_text(y))
            .y_labels(13)
            .draw()?;
        let drawn = lines.iter().filter(|(_, points)| !points.is_empty());
        for (x, ((name, points), colour)) in
            (20..).step_by(175).zip(drawn.zip(PALETTE.iter().cycle()))
        {
            let stroke = colour.stroke_width(2);
            chart.draw_series(LineSeries::new(points.iter().copied(), stroke))?;
            key.draw(&PathElement::new([(x, 14), (x + 20, 14)], stroke))?;
            key.draw_text(name, &(FONT, 14).into_font().into(), (x + 26, 9))?;
        }
        Ok(())
    })
}
