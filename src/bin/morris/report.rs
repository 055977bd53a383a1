//! Tables, shares and warnings that several commands show.

use anyhow::Result;
use morris_tb::answers::Valuation;
use morris_tb::game::Rules;
use morris_tb::{Game, Subspace, Tables, Value};

use crate::common::{Common, note, say};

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
    if common.tables(game)?.outcome(&game.start())?.is_some() {
        return Ok(());
    }
    let has_any = |tables: Tables| {
        Subspace::all(game).into_iter().any(|s| matches!(tables.detail(s), Ok(Some(_))))
    };
    let cover = if has_any(common.tables(game)?.without_embedded()) {
        "the tables cover only part of the game"
    } else if has_any(Tables::embedded(game)) {
        "there are no tables but the built-in endgames"
    } else {
        return Ok(());
    };
    note(format_args!(
        "warning: {cover}, so only such positions count; `morris build` makes the rest"
    ));
    Ok(())
}

/// The refusal of something that this build leaves out.
#[cfg(not(all(feature = "network", feature = "parquet", feature = "plots")))]
pub fn left_out(feature: &str) -> anyhow::Error {
    crate::common::bad_input(format!(
        "this morris lacks the cargo feature {feature}; build it with --features {feature}"
    ))
}

/// Says that limit tables are lacking, and how to build them.
pub fn note_ignored_limit(common: &Common, game: &Game) {
    let mut words = vec!["morris".to_owned(), "build".to_owned(), "--limited".to_owned()];
    if game.name() != "standard" {
        words.extend(["--variant".to_owned(), quoted_for_shell(game.name())]);
    }
    let usual = Game::named(game.name()).map_or_else(|_| Rules::default(), |game| *game.rules());
    for (key, value) in game.rules().pairs().filter(|pair| !usual.pairs().any(|same| same == *pair))
    {
        words.extend(["--rule".to_owned(), format!("{key}={value}")]);
    }
    if let Some(folder) = common.chosen_folder() {
        words.extend(["--tables".to_owned(), quoted_for_shell(&folder.to_string_lossy())]);
    }
    note(format_args!(
        "These values ignore the move limit. `{}` makes tables that observe it.",
        words.join(" ")
    ));
}

/// What a move limit makes of a value, where that is another outcome.
pub fn limit_remark(value: Valuation, limited: Option<Valuation>, limit: Option<usize>) -> String {
    let rule =
        limit.map_or_else(|| "the move limit".to_owned(), |limit| format!("the {limit}-ply rule"));
    match (value.0, limited.and_then(|limited| limited.0)) {
        (Some(value), Some(Value::DRAW)) if value != Value::DRAW => {
            format!(", but {rule} draws it")
        }
        (None, Some(limited)) => format!(", and a {} under {rule}", limited.outcome()),
        _ => String::new(),
    }
}

fn quoted_for_shell(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
