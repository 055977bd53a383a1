//! `morris variants`

use std::time::Duration;

use anyhow::Result;
use indicatif::{DecimalBytes, HumanBytes, HumanCount, HumanDuration};
use rayon::prelude::*;
use serde_json::json;

use crate::Game;
use crate::cli::build::Selection;
use crate::cli::common::{Common, say, say_json};
use crate::cli::report::table;
use crate::game::Rules;
use crate::solve::{Plan, VariantCost, VariantCosts};

/// List the variants and the cost of solving them. With --variant or --rule, only that game
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    part: Selection,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print a variant's file, to read or to start your own from
    Show {
        /// A built-in variant
        name: String,
    },
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    if let Some(Command::Show { name }) = &args.command {
        let file = Game::variant_file(name)?;
        return if common.json { say(json!({ "file": file })) } else { say(file.trim_end()) };
    }
    let games = if common.variant() == "standard" && common.rules.is_empty() {
        Game::variant_names().map(Game::named).collect::<Result<_, _>>()?
    } else {
        vec![common.game()?]
    };
    let plans: Vec<Vec<Plan>> =
        games.par_iter().map(|game| args.part.plans(game, None)).collect::<Result<_>>()?;
    let costs = VariantCosts::new(&plans);
    if common.json {
        return say_json(&costs);
    }
    let heading = [
        "variant",
        "points",
        "symmetries",
        "subspaces",
        "positions",
        "disk",
        "memory",
        "one core",
        "rules",
    ];
    table(heading, costs.variants.iter().map(row))?;
    say(
        "Disk, memory and time are estimates. Rules are listed where they are not the standard ones.",
    )
}

fn row(cost: &VariantCost) -> [String; 9] {
    let unusual = Rules::default()
        .pairs()
        .filter(|(key, usual)| cost.rules.get(key).is_some_and(|value| value != usual));
    let rules = unusual.map(|(key, _)| format!("{key}={}", cost.rules[key]));
    [
        [&[cost.name.as_str()], &cost.aliases[..]].concat().join(", "),
        cost.points.to_string(),
        cost.symmetries.to_string(),
        cost.subspaces.to_string(),
        HumanCount(cost.positions).to_string(),
        DecimalBytes(cost.disk_bytes).to_string(),
        HumanBytes(cost.least_memory_bytes).to_string(),
        HumanDuration(Duration::from_secs_f64(cost.core_seconds)).to_string(),
        rules.collect::<Vec<_>>().join(" "),
    ]
}
