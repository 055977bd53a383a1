//! The names that South Africa's Morabaraba federation gives the points.
//!
//! The squares are E (outer), A and R (inner). Each is numbered from 1 at its top left corner,
//! clockwise. Six of those names are also ours, for other points:
//!
//! | Name | A1 | A4 | A7 | E3 | E4 | E5 |
//! |---|---|---|---|---|---|---|
//! | The federation's point | b6 | f4 | b2 | g7 | g4 | g1 |

use super::fen::NAMES;
use super::mfen::RINGS;
use crate::{Error, Game, Result};

/// Our name for the point that the federation calls `name`.
fn our_name(name: &str) -> Option<&'static str> {
    let &[square, seat @ b'1'..=b'8'] = name.as_bytes() else { return None };
    let square = b"EAR".iter().position(|known| known.eq_ignore_ascii_case(&square))?;
    Some(RINGS[8 * square + usize::from(seat - b'1')])
}

/// Whose names a game's moves have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Ours,
    Federation,
}

impl Naming {
    /// Our name for a point.
    pub fn translate(self, name: &str) -> &str {
        match self {
            Self::Ours => name,
            Self::Federation => our_name(name).unwrap_or(name),
        }
    }
}

/// What the names in a game's moves show of its [`Naming`].
#[derive(Clone, Copy, Default)]
pub(super) struct Signs {
    /// Names that the federation does not have.
    others: usize,
    /// Names that only it has.
    own: usize,
    /// Names that we have too.
    shared: usize,
    /// Names in small letters. The federation writes capitals.
    small: usize,
}

impl Signs {
    pub fn add(&mut self, name: &str) {
        if our_name(name).is_none() {
            self.others += 1;
        } else if NAMES.iter().any(|ours| ours.eq_ignore_ascii_case(name)) {
            self.shared += 1;
        } else {
            self.own += 1;
        }
        self.small += usize::from(name.starts_with(char::is_lowercase));
    }

    /// Whether the names are plainly the federation's. One such name in small letters is more likely
    /// a slip of the finger.
    pub fn are_the_federations(self) -> bool {
        self.others == 0 && (self.own > 1 || (self.own == 1 && self.small == 0))
    }

    /// Whether the names could as well be the federation's as ours.
    pub fn are_ambiguous(self) -> bool {
        self.shared > 0 && self.others + self.own + self.small == 0
    }

    /// It is an error if moves of the tournament game could be in either.
    pub fn naming(self, game: &Game) -> Result<Naming> {
        if self.are_ambiguous() && game.name() == "morabaraba" {
            return Err(Error::input(
                "it is unclear whether these names are the federation's, whose A1 is our b6, or \
                 ours; write ours in small letters",
            ));
        }
        let is_theirs = self.are_the_federations() && game.has_board_of("twelve");
        Ok(if is_theirs { Naming::Federation } else { Naming::Ours })
    }
}
