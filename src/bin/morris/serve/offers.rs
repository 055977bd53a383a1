//! What a game's folder holds, and the builds that the page offers for the rest.

use std::path::Path;

use morris_tb::answers::BuildCost;
use morris_tb::folders;
use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::{Error, Game, Result, Subspace, Tables};
use serde::Serialize;

/// The most men in the smallest offer.
const ENDGAME_MEN: usize = 9;

/// The parts that can be built: their names, and what they are in words.
const PARTS: [(&str, &str); 4] = [
    ("endgames", "Endgames of up to 9 men"),
    ("outcomes", "The whole game, outcomes only"),
    ("all", "The whole game, with distances"),
    ("limited", "The whole game under this move limit"),
];

#[derive(Serialize)]
pub struct Offers {
    /// What is built.
    built: Option<folders::RuleSet>,
    /// The parts that are not.
    offers: Vec<Offer>,
}

#[derive(Serialize)]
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
            let is_needless = match part {
                "endgames" => Subspace::of(&game.start()).total() <= ENDGAME_MEN,
                "limited" => tables.limited(game.rules()).is_none(),
                _ => false,
            };
            if is_needless {
                continue;
            }
            let build = build(game, root, part)?;
            if !build.plan().units().is_empty() {
                let refusal = build.check().err().map(|error| error.to_string());
                offers.push(Offer { part, title, cost: BuildCost::new(&[build]), refusal });
            }
        }
        let built = folders::list(root)?.into_iter().find(|set| set.name == tables.rule_set());
        Ok(Self { built, offers })
    }
}

/// The build of the part that has this name.
pub fn build(game: &Game, root: &Path, part: &str) -> Result<Build> {
    let mut scope = Scope::default();
    let plan = match part {
        "endgames" => {
            scope.moving_only = true;
            scope.max_total = Some(ENDGAME_MEN);
            Plan::new(game, scope, Detail::Distances)
        }
        "outcomes" => Plan::new(game, scope, Detail::Outcomes),
        "all" => Plan::new(game, scope, Detail::Distances),
        "limited" => Plan::limited(game, scope),
        _ => Err(Error::Input(format!("a part is one of {}", PARTS.map(|part| part.0).join(", ")))),
    };
    Build::new(plan?, root)
}
