//! Rules of thumb, tested on every position of the first plies.

use std::collections::BTreeMap;

use morris_tb_core::internal::classes::{Classes, FastSet};
use serde::Serialize;

use crate::game::{Game, Move, Position};
use crate::lab::Tally;
use crate::lab::choices::{BATCH, Choices};
use crate::{Error, Result, Tables};

/// The most positions in one ply.
const MOST_POSITIONS: usize = 1 << 21;

/// How many moves of some kind keep the outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Kept {
    /// Moves of this kind.
    pub moves: u64,
    /// Those that keep the outcome.
    pub keep: u64,
}

impl Kept {
    fn add(&mut self, keeps: bool) {
        self.moves += 1;
        self.keep += u64::from(keeps);
    }
}

/// Counts over every position, up to symmetry, that any play reaches in the first plies.
///
/// A position is *critical* if some of its moves keep the outcome and others do not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// The outcomes for the side to move, before each ply.
    pub plies: Vec<Tally>,
    /// The number of critical positions.
    pub critical: u64,
    /// Their moves without a capture, by the number of neighbours of the point reached.
    pub by_neighbours: BTreeMap<usize, Kept>,
    /// Their moves that make two of a mill whose third point is empty, and close none.
    pub threats: Kept,
    /// Their moves that neither close a mill nor threaten one.
    pub quiet: Kept,
    /// Their moves that close a mill, each with its best capture.
    pub mills: Kept,
    /// In all positions, the outcome for a side that closes a mill and makes the best capture.
    pub after_mill: Tally,
}

/// Surveys the moves of the first `plies`.
pub fn survey(tables: &Tables, plies: usize) -> Result<Survey> {
    let game = tables.game();
    let mut survey = Survey::default();
    for layer in layers(game, plies)? {
        let mut tally = Tally::default();
        for batch in layer.chunks(BATCH) {
            for choices in Choices::require(tables, batch)? {
                tally.add(choices.outcome);
                survey.add(game, &choices);
            }
        }
        survey.plies.push(tally);
    }
    Ok(survey)
}

/// The positions before each ply, up to symmetry.
fn layers(game: &Game, plies: usize) -> Result<Vec<Vec<Position>>> {
    let classes = Classes::new(game.board());
    let mut layers = Vec::new();
    let mut layer = vec![game.start()];
    for ply in 1..=plies {
        if ply == plies {
            layers.push(layer);
            break;
        }
        let mut next = Vec::new();
        let mut seen = FastSet::default();
        for position in &layer {
            let after = game.moves(position).into_iter().map(|mv| position.play(mv));
            next.extend(after.filter(|after| seen.insert(classes.of(after))));
            if next.len() > MOST_POSITIONS {
                return Err(Error::input(format!(
                    "a survey of this game covers at most {ply} plies: \
                     the next has over {MOST_POSITIONS} positions"
                )));
            }
        }
        layers.push(std::mem::replace(&mut layer, next));
    }
    Ok(layers)
}

impl Survey {
    fn add(&mut self, game: &Game, choices: &Choices) {
        let critical = choices.mistakes() > 0;
        self.critical += u64::from(critical);
        let path = |mv: Move| (mv.from(), mv.to());
        for twins in choices.moves.chunk_by(|a, b| path(a.0) == path(b.0)) {
            let Some(&(mv, outcome)) = twins.iter().max_by_key(|(_, outcome)| outcome) else {
                continue;
            };
            let Some(to) = mv.to() else { continue };
            let keeps = outcome == choices.outcome;
            let closes = mv.men_taken() > 0;
            if closes {
                self.after_mill.add(outcome);
            }
            if !critical {
                continue;
            }
            if closes {
                self.mills.add(keeps);
                continue;
            }
            let neighbours = game.board().neighbours(to).len();
            self.by_neighbours.entry(neighbours).or_default().add(keeps);
            if threatens(game, &choices.position, mv) {
                self.threats.add(keeps);
            } else {
                self.quiet.add(keeps);
            }
        }
    }
}

fn threatens(game: &Game, position: &Position, mv: Move) -> bool {
    let own = position.mover() - mv.from();
    let open = |&pair| (own & pair).len() == 1 && (position.other() & pair).is_empty();
    mv.to().is_some_and(|to| game.board().mill_partners(to).iter().any(open))
}
