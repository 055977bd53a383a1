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
        let cells = cells(board);
        let mut men = draw_lines(board, &cells);
        let mut names = men.clone();
        let mut files = vec![' '; men[0].len()];
        let mut ranks = vec![""; men.len()];
        let mut on_grid = true;
        for (point, &Place { row, column }) in board.points().zip(&cells) {
            men[row][column] = mark(position, point);
            let name = board.name(point);
            for (place, letter) in names[row][column..].iter_mut().zip(name.chars()) {
                *place = letter;
            }
            let file = char::from(name.as_bytes()[0]);
            let rank = &name[1..];
            on_grid &= [' ', file].contains(&files[column]) && ["", rank].contains(&ranks[row]);
            files[column] = file;
            ranks[row] = rank;
        }
        let text = |characters: &[char]| characters.iter().collect::<String>();
        let mut lines = Vec::new();
        for row in 0..men.len() {
            lines.push(if on_grid {
                format!("{:>2}  {}", ranks[row], text(&men[row]))
            } else {
                format!("{}    {}", text(&men[row]), text(&names[row]))
            });
        }
        if on_grid {
            lines.push(format!("    {}", text(&files)));
        }
        lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect()
    }
}

/// The place of a character in a drawing.
#[derive(Clone, Copy)]
struct Place {
    row: usize,
    column: usize,
}

/// Where each point is drawn. Distinct coordinates are spaced evenly, so that any board fits.
fn cells(board: &Board) -> Vec<Place> {
    let rows = levels(board, |point| -board.coordinates(point).1);
    let columns = levels(board, |point| board.coordinates(point).0);
    let cell = |(row, column)| Place { row: row * RANK_HEIGHT, column: column * FILE_WIDTH };
    rows.into_iter().zip(columns).map(cell).collect()
}

/// For each point, how many distinct coordinates are smaller than its own.
fn levels(board: &Board, coordinate: impl Fn(Point) -> f64) -> Vec<usize> {
    let mut distinct: Vec<f64> = board.points().map(&coordinate).collect();
    distinct.sort_by(f64::total_cmp);
    distinct.dedup();
    let level = |point| distinct.partition_point(|&other| other < coordinate(point));
    board.points().map(level).collect()
}

/// The rows of a drawing that has only the board's lines.
fn draw_lines(board: &Board, cells: &[Place]) -> Vec<Vec<char>> {
    let last_row = cells.iter().map(|cell| cell.row).max().unwrap_or(0);
    let last_column = cells.iter().map(|cell| cell.column).max().unwrap_or(0);
    // A name of three characters may begin in the last column.
    let mut canvas = vec![vec![' '; last_column + 3]; last_row + 1];
    for (a, b) in board.lines() {
        let Place { row: top, column: start } = cells[a.index()];
        let Place { row: bottom, column: end } = cells[b.index()];
        if top == bottom {
            canvas[top][start..end].fill('-');
        }
        let stroke = match start.cmp(&end) {
            std::cmp::Ordering::Less => '\\',
            std::cmp::Ordering::Equal => '|',
            std::cmp::Ordering::Greater => '/',
        };
        for (row, line) in canvas.iter_mut().enumerate().take(bottom).skip(top + 1) {
            let column = (start * (bottom - row) + end * (row - top)) / (bottom - top);
            line[column] = stroke;
        }
    }
    canvas
}
