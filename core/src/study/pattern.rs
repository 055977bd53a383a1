//! A board on which some points may hold anything.

use crate::game::{Game, PointSet, Position, Side};
use crate::words::{counted, quoted};
use crate::{Error, Result, Subspace};

/// What must stand on some points, as in `WW?/???/…`: `W`, `B`, `.` for nothing, and `?` for anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// White's points, Black's, and the empty ones.
    fixed: [PointSet; 3],
}

impl Pattern {
    /// Reads a mark for each point, in reading order. Spaces and `/` may part the rows.
    pub fn parse(game: &Game, text: &str) -> Result<Self> {
        let marks: Vec<char> = text.chars().filter(|&c| c != '/' && !c.is_whitespace()).collect();
        let size = game.board().size();
        if marks.len() != size {
            return Err(Error::input(format!(
                "the pattern has {}, and the board has {size}",
                counted(marks.len(), "point")
            )));
        }
        let mut fixed = [PointSet::EMPTY; 3];
        for (point, mark) in game.board().points().zip(marks) {
            match "WB.".find(mark.to_ascii_uppercase()) {
                Some(kind) => fixed[kind] |= point,
                None if mark == '?' => {}
                None => {
                    return Err(Error::input(format!(
                        "a pattern has W, B, . and ?, not {}",
                        quoted(&mark.to_string())
                    )));
                }
            }
        }
        Ok(Self { fixed })
    }

    /// Whether a position matches as it stands.
    pub fn matches(&self, position: &Position) -> bool {
        let [white, black, empty] = self.fixed;
        position.men(Side::White).contains(white)
            && position.men(Side::Black).contains(black)
            && (position.occupied() & empty).is_empty()
    }

    /// Refuses a subspace in which no position can match.
    pub(super) fn check_fits(&self, game: &Game, subspace: Subspace) -> Result<()> {
        let mover = subspace.position(game, [PointSet::EMPTY; 2]).side();
        let men = |side| usize::from(if side == mover { subspace.mover } else { subspace.other });
        let room = [men(Side::White), men(Side::Black), game.board().size() - subspace.on_board()];
        for ((points, room), what) in
            self.fixed.iter().zip(room).zip(["white man", "black man", "empty point"])
        {
            if points.len() > room {
                let wanted = counted(points.len(), what).replace("mans", "men");
                return Err(Error::input(format!(
                    "the pattern has {wanted}, but {subspace}, with {mover} to move, has {room}"
                )));
            }
        }
        Ok(())
    }

    /// For each symmetry of the board, the pattern of the positions whose image under it matches.
    pub(super) fn origins(&self, game: &Game) -> Vec<Self> {
        let inverses = game.board().symmetries().iter().map(|symmetry| symmetry.inverse());
        inverses.map(|back| Self { fixed: self.fixed.map(|points| back.set(points)) }).collect()
    }
}
