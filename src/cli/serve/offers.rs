//! What a game's folder holds, and the builds that the page offers for the rest.

use std::path::Path;

use serde::Serialize;

use crate::probe::Detail;
use crate::solve::{Build, BuildCost, Plan, Scope};
use crate::{Error, Game, Result, Subspace, Tables, folders};

/// The most men in the smallest offer.
const ENDGAME_MEN: usize = 9;

/// The parts that can be built: their names, and what they are in words.
const PARTS: [(&str, &str); 3] = [
    ("endgames", "Endgames of up to 9 men"),
    ("outcomes", "The whole game, outcomes only"),
    ("all", "The whole game, with distances"),
];

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Offers {
    /// What is built.
    built: Option<folders::RuleSet>,
    /// The parts that are not.
    offers: Vec<Offer>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Offer {
    part: &'static str,
    title: &'static str,
    #[serde(flatten)]
    cost: BuildCost,
    /// Why it cannot be built here.
    refusal: Option<String>,
}

impl Offers {
    pub fn new(tables: &Tables, root: &Path) -> Result<Self> {
        let game = tables.game();
        let mut offers = Vec::new();
        for (part, title) in PARTS {
            if part == "endgames" && Subspace::of(&game.start()).total() <= ENDGAME_MEN {
                continue;
            }
            let builds = builds(game, root, part)?;
            let cost = BuildCost::new(&builds);
            if cost.units > 0 {
                let refusal =
                    builds.iter().find_map(|build| Some(build.check().err()?.to_string()));
                offers.push(Offer { part, title, cost, refusal });
            }
        }
        let built = folders::list(root)?.into_iter().find(|set| set.name == tables.rule_set());
        Ok(Self { built, offers })
    }
}

/// The builds of the part that has this name. A move limit adds that of its tables.
pub fn builds(game: &Game, root: &Path, part: &str) -> Result<Vec<Build>> {
    let mut scope = Scope::default();
    let plans = match part {
        "endgames" => {
            scope.moving_only = true;
            scope.max_total = Some(ENDGAME_MEN);
            Plan::all(game, scope, Detail::Distances)
        }
        "outcomes" => Plan::all(game, scope, Detail::Outcomes),
        "all" => Plan::all(game, scope, Detail::Distances),
        _ => Err(Error::Input(format!("a part is one of {}", PARTS.map(|part| part.0).join(", ")))),
    };
    plans?.into_iter().map(|plan| Build::new(plan, root)).collect()
}
