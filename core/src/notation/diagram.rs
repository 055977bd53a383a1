//! A position drawn in plain text.

use super::position::mark;
use crate::game::{Board, Game, Point, Position};

/// Characters from one file to the next, and from one rank to the next.
const FILE_WIDTH: usize = 4;
const RANK_HEIGHT: usize = 2;

impl Game {
    /// Draws a position for a terminal. Files and ranks are labelled where the points' names
    /// follow a grid; on other boards a second drawing gives the names.
    pub fn diagram(&self, position: &Position) -> String {
        let board = self.board();
        let (mut canvas, cells) = draw_lines(board);
        let mut key = canvas.clone();
        let mut files = vec![' '; canvas[0].len()];
        let mut ranks = vec![""; canvas.len()];
        let mut on_grid = true;
        for (point, &(row, column)) in board.points().zip(&cells) {
            canvas[row][column] = mark(position, point);
            let name = board.name(point);
            key[row][column..].iter_mut().zip(name.chars()).for_each(|(cell, c)| *cell = c);
            let file = char::from(name.as_bytes()[0]);
            let rank = &name[1..];
            on_grid &= [' ', file].contains(&files[column]) && ["", rank].contains(&ranks[row]);
            (files[column], ranks[row]) = (file, rank);
        }
        let text = |cells: &[char]| cells.iter().collect::<String>();
        let mut lines: Vec<String> = (0..canvas.len())
            .map(|row| match on_grid {
                true => format!("{:>2}  {}", ranks[row], text(&canvas[row])),
                false => format!("{}    {}", text(&canvas[row]), text(&key[row])),
            })
            .collect();
        if on_grid {
            lines.push(format!("    {}", text(&files)));
        }
        lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
    }
}

/// The board's lines, and each point's row and column among them.
fn draw_lines(board: &Board) -> (Vec<Vec<char>>, Vec<(usize, usize)>) {
    // Distinct coordinates are spaced evenly, so that any drawing fits.
    let steps = |axis: &dyn Fn(Point) -> f64| {
        let mut levels: Vec<f64> = board.points().map(axis).collect();
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        board.points().map(|p| levels.partition_point(|&level| level < axis(p))).collect::<Vec<_>>()
    };
    let rows = steps(&|p| -board.coordinates(p).1);
    let columns = steps(&|p| board.coordinates(p).0);
    let cells: Vec<_> =
        rows.iter().zip(columns).map(|(r, c)| (r * RANK_HEIGHT, c * FILE_WIDTH)).collect();
    let (height, width) = cells.iter().fold((0, 0), |(h, w), &(r, c)| (h.max(r), w.max(c)));
    let mut canvas = vec![vec![' '; width + 3]; height + 1];
    for (a, b) in board.lines() {
        let (top, start) = cells[a.index()];
        let (bottom, end) = cells[b.index()];
        if top == bottom {
            canvas[top][start..end].fill('-');
        }
        let stroke = match start.cmp(&end) {
            std::cmp::Ordering::Less => '\\',
            std::cmp::Ordering::Equal => '|',
            std::cmp::Ordering::Greater => '/',
        };
        for (row, line) in canvas.iter_mut().enumerate().take(bottom).skip(top + 1) {
            line[(start * (bottom - row) + end * (row - top)) / (bottom - top)] = stroke;
        }
    }
    (canvas, cells)
}
