//! Tables and shares, as the commands show them.

use anyhow::Result;

use crate::common::say;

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
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let cell = |(column, (text, width))| match column {
            0 => format!("{text:<width$}"),
            _ => format!("  {text:>width$}"),
        };
        say(row.iter().zip(widths).enumerate().map(cell).collect::<String>().trim_end())
    })
}

/// The refusal of something that this build leaves out.
#[cfg(not(all(feature = "network", feature = "parquet", feature = "plots")))]
pub fn left_out(feature: &str) -> anyhow::Error {
    crate::common::bad_input(format!(
        "this morris lacks the cargo feature {feature}; build it with --features {feature}"
    ))
}
