//! Boards, rules, positions, moves and values.

pub(crate) mod actions;
mod ban;
mod board;
#[allow(missing_docs)]
pub(crate) mod graph;
mod history;
mod identity;
mod lookup;
mod moves;
mod phase;
mod ply;
mod point;
mod position;
mod rules;
pub(crate) mod state;
pub(crate) mod subspace;
mod symmetry;
mod symmetry_search;
mod value;
mod variant;
mod variant_file;
mod variant_writer;

use std::sync::Arc;

pub use ban::Ban;
pub use board::Board;
pub use history::{Ending, History};
pub use phase::Phase;
pub use ply::Move;
pub use point::{MAX_POINTS, Point, PointSet};
pub use position::{Position, Setup, Side};
pub(crate) use rules::{Encoding, InIdentity, Origin, RULES, Rule, UciOption, Values};
pub use rules::{FullBoard, PlacingCapture, Rules, SwingBan};
pub(crate) use state::GameState;
pub use subspace::Subspace;
pub use symmetry::Symmetry;
pub use value::{Outcome, Value};

use crate::{Error, Result};

/// A board with the rules played on it. Clones are cheap.
///
/// ```
/// use morris_tb_core::Game;
///
/// let game = Game::named("standard")?.with_rule("flying=false")?;
/// assert_eq!(game.moves(&game.start()).len(), 24);
/// # Ok::<(), morris_tb_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    name: Arc<str>,
    board: Arc<Board>,
    rules: Rules,
}

impl Game {
    /// Joins a board and rules. The name is for people only.
    pub fn new(name: &str, board: impl Into<Arc<Board>>, rules: Rules) -> Result<Self> {
        let board = board.into();
        let [white, black] = rules.men.map(usize::from);
        if white.min(black) < 3 {
            return Err(Error::input("each side needs at least 3 men"));
        }
        if white + black > board.size() {
            return Err(Error::input(format!(
                "{white} and {black} men do not fit on {} points",
                board.size()
            )));
        }
        if rules.repetition == 1 {
            return Err(Error::input("rule repetition is 0 for off, or at least 2, not 1"));
        }
        Ok(Self { name: name.into(), board, rules })
    }

    /// The same game with one `KEY=VALUE` rule changed.
    pub fn with_rule(&self, rule: &str) -> Result<Self> {
        let (key, value) = rule
            .split_once('=')
            .ok_or_else(|| Error::input(format!("the rule {rule:?} is not KEY=VALUE")))?;
        let mut rules = self.rules;
        rules.set(key, value)?;
        self.with_rules(rules)
    }

    /// The same name and board with other rules.
    pub fn with_rules(&self, rules: Rules) -> Result<Self> {
        Self::new(&self.name, self.board.clone(), rules)
    }

    /// The variant's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The board.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rules.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }
}
