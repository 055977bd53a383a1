//! What the tables add to a game in the terminal, and the board's colours.

use std::io::{self, IsTerminal};

use crate::Tables;
use crate::answers::Review;
use crate::game::History;
use crate::notation::Record;
use anyhow::Result;
use clap::ColorChoice;

use crate::cli::common::say;
use crate::cli::review;

/// What the last move gave away, if the tables call it a mistake.
pub fn warning(tables: &Tables, history: &History) -> Result<Option<String>> {
    let mut earlier = history.clone();
    earlier.undo();
    let outcomes = tables.outcome_of(&earlier)?.zip(tables.outcome_of(history)?);
    let mistake =
        outcomes.map(|(before, after)| (before, -after)).filter(|(before, after)| after < before);
    Ok(mistake.map(|(before, after)| {
        format!("That turns a {before} into a {after}. Type it again to play it all the same.")
    }))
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
    let by_default = || {
        io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    };
    match choice == ColorChoice::Always || (choice == ColorChoice::Auto && by_default()) {
        true => {
            diagram.replace('W', "\x1b[1;30;107mW\x1b[0m").replace('B', "\x1b[1;97;44mB\x1b[0m")
        }
        false => diagram,
    }
}
