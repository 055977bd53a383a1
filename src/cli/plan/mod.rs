//! `morris plan`

mod make;
mod snakemake;

use std::collections::HashMap;
use std::path::{self, Path};

use anyhow::Result;
use serde::Serialize;

use crate::cli::build::Selection;
use crate::cli::common::{Common, bad_input, say_json};
use crate::solve::Plan;
use crate::{Game, Subspace};

/// Write the work units as a workflow file. Its jobs call `build --only`
#[derive(clap::Args)]
pub struct Args {
    /// The kind of file
    #[arg(long, value_enum, default_value = "make")]
    format: Format,
    #[command(flatten)]
    part: Selection,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A Makefile for GNU Make 4.3 or later
    Make,
    /// A Snakefile
    Snakemake,
}

#[derive(Serialize)]
struct Workflow {
    /// The words that every task's command begins with.
    command: Vec<String>,
    /// The rule set's own folder, which holds all files.
    folder: String,
    units: Vec<Task>,
}

#[derive(Default, Serialize)]
struct Task {
    subspace: String,
    inputs: Vec<String>,
    outputs: Vec<String>,
    threads: usize,
    memory_bytes: u64,
    /// An estimate of its time on one core.
    core_seconds: u64,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let game = common.game()?;
    let root = path::absolute(common.folder()?)?;
    let plans = args.part.plans(&game, None)?;
    let folder = common.tables(&game)?.folder().map_or(Ok(root.clone()), path::absolute)?;
    let variant = match Game::named(common.variant()) {
        Ok(game) => game.name().to_owned(),
        Err(_) => text(&path::absolute(common.variant())?)?,
    };
    let mut command = vec![text(&std::env::current_exe()?)?, "build".to_owned()];
    command.extend(["--variant".to_owned(), variant, "--tables".to_owned(), text(&root)?]);
    for rule in &common.rules {
        command.extend(["--rule".to_owned(), rule.split_whitespace().collect()]);
    }
    if args.part.no_distances {
        command.push("--no-distances".to_owned());
    }
    if args.part.limited {
        command.push("--limited".to_owned());
    }
    let workflow =
        Workflow { command, folder: text(&folder)?, units: tasks(&plans, &root, &folder)? };
    match args.format {
        _ if common.json => say_json(&workflow),
        Format::Make => make::write(&workflow),
        Format::Snakemake => snakemake::write(&workflow),
    }
}

/// A task does its unit in every plan. Files are named from `folder`, the rule set's own.
fn tasks(plans: &[Plan], root: &Path, folder: &Path) -> Result<Vec<Task>> {
    let mut tasks: Vec<Task> = Vec::new();
    let mut places = HashMap::new();
    for (plan, unit) in
        plans.iter().flat_map(|plan| plan.units().iter().map(move |unit| (plan, unit)))
    {
        let names = |subspaces: &[Subspace]| -> Result<Vec<String>> {
            let mut files = Vec::new();
            for &subspace in subspaces {
                files.extend(plan.files(root, subspace)?);
            }
            files.iter().map(|file| text(file.strip_prefix(folder)?)).collect()
        };
        let place = *places.entry(unit.subspaces[0]).or_insert_with(|| {
            tasks.push(Task { subspace: unit.subspaces[0].to_string(), ..Task::default() });
            tasks.len() - 1
        });
        let task = &mut tasks[place];
        task.inputs.extend(names(&unit.inputs)?);
        task.outputs.extend(names(&unit.subspaces)?);
        task.core_seconds += unit.time.as_secs() + 1;
        task.threads = rayon::current_num_threads().min(task.core_seconds as usize);
        // A unit that is built alone may use smaller pages, and waste up to a quarter of each.
        task.memory_bytes = task.memory_bytes.max(unit.memory / 3 * 4);
    }
    Ok(tasks)
}

fn text(path: &Path) -> Result<String> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    text.map(str::to_owned).ok_or_else(|| {
        bad_input(format!("a workflow file cannot name {path:?}: it is not one line of UTF-8 text"))
    })
}
