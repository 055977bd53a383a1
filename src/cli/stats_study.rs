//! `morris stats --plot`, `--longest` and `--reachable`

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::Tables;
use crate::answers::{LongLine, LongLines};
use crate::cli::common::{Common, say, say_json};
use crate::cli::report::explained;
use crate::lab::theory;

#[derive(clap::Args)]
#[group(id = "study", multiple = false)]
pub struct Args {
    /// Draw SVG plots in this folder: outcomes by subspace, distances and first moves
    #[arg(long, value_name = "DIR")]
    plot: Option<PathBuf>,
    /// Give a deepest position and its line from each of the N deepest subspaces
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "3")]
    longest: Option<usize>,
    /// Count the positions that play can reach, on up to 16 points; needs no tables
    #[arg(long)]
    reachable: bool,
}

/// Does what the options ask, or gives `None` if there are none.
pub fn run(common: &Common, tables: &Tables, args: &Args) -> Option<Result<()>> {
    match args {
        Args { plot: Some(folder), .. } => Some(plot(common, tables, folder)),
        Args { longest: Some(count), .. } => Some(longest(common, tables, *count)),
        Args { reachable, .. } => reachable.then(|| count_reachable(common, tables)),
    }
}

#[cfg(not(feature = "plots"))]
fn plot(_: &Common, _: &Tables, _: &Path) -> Result<()> {
    Err(crate::cli::report::left_out("plots"))
}

#[cfg(feature = "plots")]
fn plot(common: &Common, tables: &Tables, folder: &Path) -> Result<()> {
    use crate::lab::plot;

    use crate::cli::common::{bad_input, note};

    type Draw = fn(&Tables) -> crate::Result<Option<String>>;
    let plots: [(&str, Draw, &str); 3] = [
        ("outcomes.svg", plot::outcomes, "there are no tables"),
        ("distances.svg", plot::distances, "no table has distances"),
        ("first-moves.svg", plot::first_moves, "the tables do not cover the start"),
    ];
    std::fs::create_dir_all(folder).map_err(|e| bad_input(format!("{}: {e}", folder.display())))?;
    let outputs = plots.iter().map(|(name, ..)| crate::cli::files::output(folder.join(name)));
    let outputs = outputs.collect::<Result<Vec<_>>>()?;
    let mut written = Vec::new();
    for ((name, draw, lack), output) in plots.into_iter().zip(outputs) {
        match draw(tables)? {
            Some(svg) => {
                output.write(svg)?;
                written.push(output.name().display().to_string());
            }
            None => note(format_args!("No {name}: {lack}.")),
        }
    }
    anyhow::ensure!(
        !written.is_empty(),
        "nothing to plot; `{}` makes the tables",
        tables.build_command(tables.game())
    );
    if common.json { say(serde_json::json!({ "plots": written })) } else { say(written.join("\n")) }
}

fn longest(common: &Common, tables: &Tables, count: usize) -> Result<()> {
    let found = LongLines::new(tables, count)?;
    if common.json {
        return say_json(&found);
    }
    found.longest.iter().try_for_each(
        |LongLine { subspace, position, value, unlimited, line, .. }| {
            let value = explained(*value, *unlimited, None, None);
            say(format!("{value} in {subspace}: {position}\n  {}", line.join(" ")))
        },
    )
}

fn count_reachable(common: &Common, tables: &Tables) -> Result<()> {
    let count = theory::reachable(tables.game())?;
    if common.json {
        return say_json(&count);
    }
    say(format!("Reachable positions: {}", count.positions))?;
    say(format!("Finished games among them: {}", count.finished))?;
    say(format!("Up to symmetry: {}", count.up_to_symmetry))
}
