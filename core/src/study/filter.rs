//! Which positions a search of the tables is for.

use std::ops::RangeInclusive;

use super::Pattern;
use crate::words::quoted;
use crate::{Error, Outcome, Result, Subspace};

/// Conditions on the positions of one subspace. All that are set must hold, under the game's
/// rules and with the clock at 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// Where to look.
    pub subspace: Subspace,
    /// The outcome for the side to move.
    pub outcome: Option<Outcome>,
    /// The distance of a win or loss.
    pub plies: Option<RangeInclusive<u16>>,
    /// Men and empty points that the position must have, in some rotation or reflection. That
    /// image of the position is the one that is found.
    pub pattern: Option<Pattern>,
    /// Whoever is to move loses.
    pub zugzwang: bool,
    /// A puzzle: a win with a legal previous move, in which one move is fastest at each of the
    /// winner's turns but the last, against every longest defence.
    pub unique: bool,
    /// A draw in which there are several moves, and all but one of them lose.
    pub only_move: bool,
}

impl Filter {
    /// Every position of a subspace.
    pub fn new(subspace: Subspace) -> Self {
        Self {
            subspace,
            outcome: None,
            plies: None,
            pattern: None,
            zugzwang: false,
            unique: false,
            only_move: false,
        }
    }

    /// Reads `win`, `draw` or `loss`.
    pub fn parse_outcome(text: &str) -> Result<Outcome> {
        let named = [Outcome::Win, Outcome::Draw, Outcome::Loss]
            .into_iter()
            .find(|outcome| outcome.to_string().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| {
            Error::input(format!("a value is win, draw or loss, not {}", quoted(text)))
        })
    }

    /// Reads `9`, `7..11`, `7..` or `..11`. Both ends count.
    pub fn parse_plies(text: &str) -> Result<RangeInclusive<u16>> {
        let end = |text: &str, if_left_out| match text.trim() {
            "" => Some(if_left_out),
            number => number.parse().ok(),
        };
        let ends = match text.split_once("..") {
            Some((first, last)) => end(first, 0).zip(end(last.trim_start_matches('='), u16::MAX)),
            None => text.trim().parse().ok().map(|plies| (plies, plies)),
        };
        let range = ends.map(|(first, last)| first..=last).filter(|range| !range.is_empty());
        range.ok_or_else(|| {
            Error::input(format!(
                "plies are a number, or a rising range as in 7..11, not {}",
                quoted(text)
            ))
        })
    }

    /// The outcomes that can pass.
    pub(super) fn outcomes(&self) -> Vec<Outcome> {
        let required = [
            self.outcome,
            self.zugzwang.then_some(Outcome::Loss),
            self.unique.then_some(Outcome::Win),
            self.only_move.then_some(Outcome::Draw),
        ];
        let mut outcomes = vec![Outcome::Win, Outcome::Draw, Outcome::Loss];
        outcomes.retain(|outcome| required.iter().flatten().all(|wanted| wanted == outcome));
        outcomes.retain(|&outcome| outcome != Outcome::Draw || self.plies.is_none());
        outcomes
    }
}
