//! Tables, shares and warnings that several commands show.

use anyhow::Result;

use crate::answers::Valuation;
use crate::cli::common::{Common, note, say};
use crate::{Game, Outcome, Subspace, Tables, Value};

/// `part` as a percentage of `whole`, unless that is nothing.
pub fn percentage(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 * 100.0 / whole as f64)
}

/// The same as text.
pub fn percent(part: u64, whole: u64) -> String {
    percentage(part, whole).map_or_else(|| "-".to_owned(), |share| format!("{share:.2}%"))
}

/// Writes aligned columns: the first to the left, the others to the right.
pub fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Result<()> {
    let rows: Vec<[String; N]> = [heading.map(str::to_owned)].into_iter().chain(rows).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    rows.iter().try_for_each(|row| {
        let cell = |(column, (text, width))| match column {
            0 => format!("{text:<width$}"),
            _ => format!("  {text:>width$}"),
        };
        say(row.iter().zip(widths).enumerate().map(cell).collect::<String>().trim_end())
    })
}

/// Warns where positions that are drawn from the tables cannot stand for the whole game.
pub fn warn_of_partial_tables(common: &Common, game: &Game) -> Result<()> {
    let tables = common.tables(game)?;
    if tables.has_outcome(&game.start())? {
        return Ok(());
    }
    let has_any = |tables: Tables| {
        Subspace::all(game).into_iter().any(|s| matches!(tables.covers(s), Ok(true)))
    };
    let cover = if has_any(common.tables(game)?.without_embedded()) {
        "the tables cover only part of the game"
    } else if has_any(Tables::embedded(game)) {
        "there are no tables but the built-in endgames"
    } else {
        return Ok(());
    };
    note(format_args!(
        "warning: {cover}, so only such positions count; `{}` makes the rest",
        tables.build_command(game)
    ));
    Ok(())
}

/// The refusal of something that this build leaves out.
#[cfg(not(all(feature = "network", feature = "parquet", feature = "plots")))]
pub fn left_out(feature: &str) -> anyhow::Error {
    crate::cli::common::bad_input(format!(
        "this morris lacks the cargo feature {feature}; build it with --features {feature}"
    ))
}

/// Says how to build the tables that decide what a move limit leaves in doubt.
pub fn advise_limit_tables(tables: &Tables, game: &Game) {
    let command = tables.build_command(game);
    note(format_args!("`{command}` makes the tables that tell what the move limit draws."));
}

/// A value, and what the draw rules have made of the tables' value where that is another.
///
/// The others are an answer's fields of the same names.
pub fn explained(
    value: Valuation,
    unlimited: Option<Valuation>,
    limited: Option<Valuation>,
    limit: Option<usize>,
) -> String {
    let Some(unlimited) = unlimited.and_then(|unlimited| unlimited.0) else {
        return value.to_string();
    };
    let rule = match (limited.and_then(|limited| limited.0).map(Value::outcome), limit) {
        (Some(Outcome::Win | Outcome::Loss), _) => "a repetition".to_owned(),
        (None, _) if value.0.is_some() => "a draw rule".to_owned(),
        (_, Some(limit)) => format!("the {limit}-ply rule"),
        (_, None) => "the move limit".to_owned(),
    };
    let outcome = unlimited.outcome();
    match value.0 {
        None => format!("{value} (a {outcome}, unless {rule} draws it)"),
        Some(value) if value.outcome() != outcome => format!("{value} ({rule} draws a {outcome})"),
        Some(_) => value.to_string(),
    }
}
