//! What the tables add to a game in the terminal, and the board's colours.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::ColorChoice;

use crate::Tables;
use crate::answers::Review;
use crate::cli::common::say;
use crate::cli::review;
use crate::game::History;
use crate::notation::Record;

/// What the last move gave away, if the tables call it a mistake.
pub fn warning(tables: &Tables, history: &History) -> Result<Option<String>> {
    let mut earlier = history.clone();
    earlier.undo();
    let before = tables.outcome_of(&earlier)?;
    let after = tables.outcome_of(history)?.map(|for_opponent| -for_opponent);
    Ok(match (before, after) {
        (Some(before), Some(after)) if after < before => Some(format!(
            "That turns a {before} into a {after}. Type it again to play it all the same."
        )),
        _ => None,
    })
}

/// Lists the mistakes so far, and says whether any move could be judged.
pub fn review(tables: &Tables, record: &Record) -> Result<bool> {
    let mut review = Review::new(tables, 1, record)?;
    let unjudged = review.unjudged;
    let plies = review.plies.len();
    if unjudged == plies {
        return Ok(false);
    }
    review.plies.retain(|ply| ply.mistake);
    say(format!("\nThe tables judge {} of the {plies} plies.", plies - unjudged))?;
    say(review::rows(&review, record)[1..].join("\n").trim_end())?;
    Ok(true)
}

/// A diagram with its men in colour, if that is wanted.
pub fn coloured(diagram: String, choice: ColorChoice) -> String {
    let is_wanted = match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => {
            io::stdout().is_terminal()
                && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        }
    };
    if !is_wanted {
        return diagram;
    }
    diagram.replace('W', "\x1b[1;30;107mW\x1b[0m").replace('B', "\x1b[1;97;44mB\x1b[0m")
}
