//! `morris variants`

use anyhow::Result;
use indicatif::{DecimalBytes, HumanBytes, HumanCount, HumanDuration};
use morris_tb::Game;
use morris_tb::game::Rules;
use morris_tb::solve::Plan;
use rayon::prelude::*;
use serde_json::json;

use crate::build::Part;
use crate::common::{Common, say};
use crate::report::table;

/// List the variants and the cost of solving them. With --variant or --rule, only that game
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    part: Part,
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
    let plans: Vec<Plan> =
        games.par_iter().map(|game| args.part.plan(game, None)).collect::<Result<_>>()?;
    if common.json {
        return say(json!({ "variants": plans.iter().map(report).collect::<Vec<_>>() }));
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
    table(heading, plans.iter().map(row))?;
    say(
        "Disk, memory and time are estimates. Rules are listed where they are not the standard ones.",
    )
}

fn subspaces(plan: &Plan) -> usize {
    plan.units().iter().map(|unit| unit.subspaces.len()).sum()
}

fn row(plan: &Plan) -> [String; 9] {
    let (game, standard) = (plan.game(), Rules::default().pairs().collect::<Vec<_>>());
    let rules = game.rules().pairs().filter(|pair| !standard.contains(pair));
    [
        Game::variant_aliases(game.name())
            .fold(game.name().to_owned(), |names, alias| names + ", " + alias),
        game.board().size().to_string(),
        game.board().symmetries().len().to_string(),
        subspaces(plan).to_string(),
        HumanCount(plan.entries()).to_string(),
        DecimalBytes(plan.disk()).to_string(),
        HumanBytes(plan.memory()).to_string(),
        HumanDuration(plan.time()).to_string(),
        rules.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" "),
    ]
}

fn report(plan: &Plan) -> serde_json::Value {
    let (game, board) = (plan.game(), plan.game().board());
    let rules: serde_json::Value = game.rules().pairs().collect();
    json!({
        "name": game.name(), "aliases": Game::variant_aliases(game.name()).collect::<Vec<_>>(),
        "points": board.size(), "lines": board.lines().count(),
        "mills": board.mills().len(), "symmetries": board.symmetries().len(), "rules": rules,
        "subspaces": subspaces(plan), "positions": plan.entries(), "disk_bytes": plan.disk(),
        "least_memory_bytes": plan.memory(), "core_seconds": plan.time().as_secs_f64(),
    })
}
