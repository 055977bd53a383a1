//! A game in progress. Its calls are so short that they keep the GIL.

use std::sync::Arc;

use morris_tb::api::Query;
use morris_tb::game::{History, Side};
use morris_tb::internal::Actions;
use morris_tb::{Error, Move, Position};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyString};

use crate::session::Session;
use crate::work::raise;
use crate::{Pairs, rows};

#[pyclass]
#[derive(Clone)]
pub struct Play {
    pub history: History,
    pub actions: Arc<Actions>,
}

/// The legal move that a user has given, as text or as an action.
pub fn legal(actions: &Actions, position: &Position, given: &Bound<PyAny>) -> PyResult<Move> {
    let mv = if let Ok(text) = given.cast::<PyString>() {
        actions.read(position, text.to_str()?)
    } else if let Ok(action) = given.extract() {
        actions.legal(position, action)
    } else {
        let last = actions.count() - 1;
        let given = given.repr()?;
        Err(Error::Input(format!("a move is text, or an action from 0 to {last}, not {given}")))
    };
    mv.map_err(raise)
}

fn name(side: Side) -> &'static str {
    match side {
        Side::White => "white",
        Side::Black => "black",
    }
}

impl Play {
    fn for_each_move(&self, visit: impl FnMut(Move)) {
        if self.history.ending().is_none() {
            self.history.game().for_each_move(&self.history.position(), visit);
        }
    }
}

#[pymethods]
impl Play {
    #[new]
    fn new(session: &Session, query: Pairs) -> PyResult<Self> {
        let transcript = Query::from_iter(query).transcript(&session.game).map_err(raise)?;
        let history = transcript.into_history().map_err(raise)?;
        Ok(Self { history, actions: session.actions.clone() })
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    fn push(&mut self, mv: &Bound<PyAny>) -> PyResult<()> {
        self.history.check_going_on().map_err(raise)?;
        let mv = legal(&self.actions, &self.history.position(), mv)?;
        self.history.play(mv).map_err(raise)
    }

    fn action(&self, mv: &Bound<PyAny>) -> PyResult<u64> {
        Ok(self.actions.of(legal(&self.actions, &self.history.position(), mv)?))
    }

    fn pop(&mut self) -> Option<String> {
        let mv = self.history.undo()?;
        Some(self.history.game().format_move(&self.history.position(), mv))
    }

    fn moves(&self) -> Vec<String> {
        let position = self.history.position();
        let mut texts = Vec::new();
        self.for_each_move(|mv| texts.push(self.history.game().format_move(&position, mv)));
        texts
    }

    fn actions(&self) -> Vec<u64> {
        let mut actions = Vec::new();
        self.for_each_move(|mv| actions.push(self.actions.of(mv)));
        actions
    }

    fn mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        PyByteArray::new_with(py, self.actions.count() as usize, |mask| {
            self.for_each_move(|mv| mask[self.actions.of(mv) as usize] = 1);
            Ok(())
        })
    }

    /// The board, the hands and the clock, each number in two bytes.
    fn observation<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let position = self.history.position();
        rows::check_has_row(&position).map_err(raise)?;
        let mut board = Vec::new();
        let mut hands = Vec::new();
        rows::write(self.history.game(), &position, &mut board, &mut hands);
        let clock = i16::try_from(self.history.clock()).unwrap_or(i16::MAX);
        let row = board.iter().chain(&hands).map(|byte| i16::from(byte.cast_signed()));
        let bytes = Vec::from_iter(row.chain([clock]).map(i16::to_le_bytes));
        Ok(PyByteArray::new(py, bytes.as_flattened()))
    }

    /// How it has ended, and the winner.
    fn ending(&self) -> Option<(String, Option<&'static str>)> {
        let ending = self.history.ending()?;
        Some((ending.to_string(), ending.winner().map(name)))
    }

    fn text(&self) -> String {
        self.history.game().format_position(&self.history.position())
    }

    fn side(&self) -> &'static str {
        name(self.history.position().side())
    }

    fn clock(&self) -> usize {
        self.history.clock()
    }

    fn plies(&self) -> usize {
        self.history.moves().len()
    }

    /// White's points, and then Black's.
    fn men(&self) -> [Vec<&str>; 2] {
        let board = self.history.game().board();
        let names =
            |side| self.history.position().men(side).map(|point| board.name(point)).collect();
        [Side::White, Side::Black].map(names)
    }

    fn hands(&self) -> (u8, u8) {
        let position = self.history.position();
        (position.hand(Side::White), position.hand(Side::Black))
    }

    /// The first position, its clock, and the moves since.
    fn past(&self) -> (String, u16, Vec<String>) {
        let game = self.history.game();
        let first = &self.history.positions()[0];
        let moves = game.format_line(first, self.history.moves());
        (game.format_position(first), self.history.first_clock(), moves)
    }
}
