//! The totals of a file of games, with all that a page needs to say what they cover.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Summary;
use super::summary::report_name;
use crate::Result;
use crate::game::GameState;
use crate::notation::Record;
use crate::probe::Resolver;
use crate::study::ReviewedPly;

/// A summary, with its games' faults and mistakes.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Report {
    /// The totals.
    #[serde(flatten)]
    pub summary: Summary,
    /// Why each game that counts only in part does.
    pub faults: Vec<String>,
    /// Those that the tables have found, and that are mistakes whatever came before their position.
    pub mistakes: Vec<PastMistake>,
}

/// A position in which a player went wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PastMistake {
    /// As in the summary.
    player: String,
    /// The game's number in the file.
    game: usize,
    title: String,
    variant: String,
    rules: BTreeMap<&'static str, String>,
    position: String,
    clock: usize,
    /// The move's number in the record.
    number: usize,
    #[serde(rename = "move")]
    mv: String,
}

impl Report {
    /// Adds the mistakes of the game that has this number, and this name for its variant.
    pub(crate) fn add_mistakes(
        &mut self,
        resolver: &Resolver,
        number: usize,
        variant: &str,
        record: &Record,
        plies: &[ReviewedPly],
    ) -> Result<()> {
        let history = record.history();
        let game = history.game();
        for ((place, ply), clock) in plies.iter().enumerate().zip(history.clocks()) {
            if !ply.is_mistake() {
                continue;
            }
            let alone = GameState::new(game, ply.position, clock);
            let outcomes = resolver.outcome(&alone)?.zip(resolver.move_outcome(&alone, ply.mv)?);
            if outcomes.is_some_and(|(before, after)| after < before) {
                self.mistakes.push(PastMistake {
                    player: report_name(record, ply.position.side()),
                    game: number,
                    title: record.title(),
                    variant: variant.to_owned(),
                    rules: game.rules().pairs().collect(),
                    position: game.format_position(&ply.position),
                    clock,
                    number: history.move_number(place),
                    mv: game.format_move(&ply.position, ply.mv),
                });
            }
        }
        Ok(())
    }
}
