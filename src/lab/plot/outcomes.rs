//! Outcomes by subspace.

use std::collections::BTreeMap;

use plotters::prelude::*;

use super::{Canvas, Drawn, colour, label, picture};
use crate::game::Outcome;
use crate::probe::Stats;
use crate::{Result, Subspace, Tables};

const CELL: i32 = 26;
const MARGIN: i32 = 70;
const PANELS_ACROSS: usize = 5;
const ORDER: [Outcome; 3] = [Outcome::Win, Outcome::Draw, Outcome::Loss];

/// A panel for each pair of hands, with a cell for each subspace that shows its shares of wins,
/// draws and losses. `None` if there are no tables, or under a move limit no limit tables.
pub fn outcomes(tables: &Tables) -> Result<Option<String>> {
    let mut panels: BTreeMap<_, Vec<(Subspace, Stats)>> = BTreeMap::new();
    let limited = tables.limited(tables.game().rules());
    for subspace in Subspace::all(tables.game()) {
        let stats = match &limited {
            Some(limited) => limited.stats(subspace)?,
            None => tables.stats(subspace)?,
        };
        if let Some(stats) = stats {
            let hands = (subspace.in_hand(), subspace.other_hand);
            panels.entry(hands).or_default().push((subspace, stats));
        }
    }
    let cells = |panel: &Vec<_>| {
        let [(left, right), (bottom, top)] = spans(panel);
        i32::from((right - left).max(top - bottom)) + 1
    };
    let Some(most) = panels.values().map(cells).max() else { return Ok(None) };
    let side = most.max(3) * CELL + MARGIN;
    let width = (side * panels.len().min(PANELS_ACROSS) as i32).max(700);
    let height = side * panels.len().div_ceil(PANELS_ACROSS) as i32 + 110;
    let title = format!("Outcomes for the mover in {}", tables.game().name());
    let svg = picture(&title, (width as u32, height as u32), |canvas| {
        let axes = "Across: the mover's men on the board. Up: the other side's.";
        label(canvas, axes, 14, (width / 2, 12))?;
        for (x, outcome) in (width / 2 - 110..).step_by(80).zip(ORDER) {
            canvas.draw(&Rectangle::new([(x, 30), (x + 14, 44)], colour(outcome).filled()))?;
            label(canvas, &outcome.to_string(), 14, (x + 36, 37))?;
        }
        panels.values().enumerate().try_for_each(|(number, panel)| {
            let column = (number % PANELS_ACROSS) as i32;
            let row = (number / PANELS_ACROSS) as i32;
            draw_panel(canvas, panel, (column * side + MARGIN / 2, row * side + 95))
        })
    });
    svg.map(Some)
}

/// The least and most men on the board, of the mover and of the other side.
fn spans(panel: &[(Subspace, Stats)]) -> [(u8, u8); 2] {
    let span = |men: fn(&Subspace) -> u8| {
        let all = || panel.iter().map(|(subspace, _)| men(subspace));
        (all().min().unwrap_or(0), all().max().unwrap_or(0))
    };
    [span(|s| s.mover), span(|s| s.other)]
}

fn draw_panel(canvas: &Canvas, panel: &[(Subspace, Stats)], (x, y): (i32, i32)) -> Drawn {
    let [(left, right), (bottom, top)] = spans(panel);
    let column = |men: u8| x + i32::from(men - left) * CELL;
    let row = |men: u8| y + i32::from(top - men) * CELL;
    let hands = format!("Hands {} and {}", panel[0].0.mover_hand, panel[0].0.other_hand);
    label(canvas, &hands, 14, ((x + column(right) + CELL) / 2, y - 14))?;
    for men in left..=right {
        label(canvas, &men.to_string(), 12, (column(men) + CELL / 2, row(bottom) + CELL + 8))?;
    }
    for men in bottom..=top {
        label(canvas, &men.to_string(), 12, (x - 10, row(men) + CELL / 2))?;
    }
    for (subspace, stats) in panel {
        let x = column(subspace.mover);
        let y = row(subspace.other);
        let ends =
            [0, stats.wins, stats.wins + stats.draws, stats.wins + stats.draws + stats.losses];
        let edge =
            |end: u64| x + (end as f64 / ends[3] as f64 * f64::from(CELL - 2)).round() as i32;
        for (bar, outcome) in ends.windows(2).zip(ORDER).filter(|(b, _)| edge(b[0]) < edge(b[1])) {
            let corners = [(edge(bar[0]), y), (edge(bar[1]), y + CELL - 2)];
            canvas.draw(&Rectangle::new(corners, colour(outcome).filled()))?;
        }
    }
    Ok(())
}
