//! What the tables add to a game in the terminal, and the board's colours.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::Result;
use clap::ColorChoice;

use crate::answers::Review;
use crate::cli::common::say;
use crate::cli::review;
use crate::game::History;
use crate::notation::Record;
use crate::study::Estimator;
use crate::{Tables, study};

/// What the last move gave away, if the tables call it a mistake.
pub fn warning(tables: &Tables, history: &History) -> Result<Option<String>> {
    let Some(ply) = study::review_last_move(tables, history)? else { return Ok(None) };
    let (Some(before), Some(after), Some(reason)) = (ply.before, ply.after, ply.reason) else {
        return Ok(None);
    };
    Ok(Some(format!(
        "That turns a {} into a {}. {}\nType it again to play it all the same.",
        before.outcome(),
        after.outcome(),
        reason.text
    )))
}

/// Lists the mistakes so far, and says whether any move could be judged.
pub fn review(tables: &Tables, record: &Record) -> Result<bool> {
    let mut judged = study::review(tables, record.history())?;
    Estimator::new(Duration::from_millis(review::ENGINE_MS))
        .judge(record.history(), &mut judged)?;
    let mut review = Review::of_plies(tables, 1, record, &judged)?;
    let unjudged = review.unjudged;
    let plies = review.plies.len();
    if unjudged == plies && judged.iter().all(|ply| ply.estimate.is_none()) {
        return Ok(false);
    }
    review.plies.retain(|ply| ply.mistake || ply.seems_a_mistake());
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
