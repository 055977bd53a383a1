//! The pieces of a record's text.

use std::fmt;

use crate::words::quoted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::notation) enum Token<'a> {
    /// A name, and a value with its quotes.
    Tag(&'a str, &'a str),
    /// The name and value of a rule, or of an option that may be one.
    Setting(&'a str, &'a str),
    /// A move number with its dot. `resumed` is for `1...`, which comes before Black's ply.
    Number {
        digits: &'a str,
        resumed: bool,
    },
    /// A move number without a dot, or a point as PlayOK numbers them.
    Digits(&'a str),
    Point(&'a str),
    /// The name of a point that was given as `(ring,seat)`.
    Ring(&'a str),
    /// Between a move's from and to.
    Dash,
    /// Before a captured man.
    Take,
    Comment(&'a str),
    /// Words outside any bracket. `joined` says that they go on from a point, as in `b6 was worse`.
    Prose {
        text: &'a str,
        joined: bool,
    },
    /// PGN's number for a judgement, such as `$5`.
    Glyph(&'a str),
    /// A judgement of a move, such as `?!`.
    Mark(&'a str),
    /// What stands in round brackets.
    Variation(&'a str),
    /// The end of a game, with its result unless that is `*`.
    End(Option<&'static str>),
    Wrong(Flaw<'a>),
}

impl Token<'_> {
    /// Whether it names a point, or may do.
    pub fn is_play(self) -> bool {
        matches!(self, Self::Point(_) | Self::Ring(_) | Self::Digits(_))
    }

    /// Whether it stands beside the moves.
    pub fn is_note(self) -> bool {
        matches!(
            self,
            Self::Comment(_)
                | Self::Prose { .. }
                | Self::Glyph(_)
                | Self::Mark(_)
                | Self::Variation(_)
        )
    }
}

/// Something that cannot be read. It is put into words only if it is the first in its game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::notation) enum Flaw<'a> {
    Character(char),
    Word(&'a str),
    UnclosedTag,
    Said(&'static str),
}

impl fmt::Display for Flaw<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Character(c) => write!(f, "{c:?} has no meaning among moves"),
            Self::Word(word) => write!(f, "{} is no move", quoted(word)),
            Self::UnclosedTag => f.write_str("a tag is not closed on its line"),
            Self::Said(reason) => f.write_str(reason),
        }
    }
}
