//! Reviews and drills.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use morris_tb::study::{self, Goal};
use morris_tb::{Error, Subspace};
use serde::Deserialize;
use serde_json::json;

use super::Shared;
use super::failure::{Answer, Query};
use super::games::Variant;
use super::guard::Text;
use super::positions::check_length;
use crate::probe::value_json;
use crate::review;

#[derive(Deserialize)]
pub struct Choice {
    game: Option<usize>,
}

pub async fn review(
    State(server): Shared,
    variant: Variant,
    Query(choice): Query<Choice>,
    Text(text): Text,
) -> Answer {
    let (number, shared) = (choice.game.unwrap_or(1), Arc::clone(&server));
    let work = move || {
        let records = variant.game().records(&text)?;
        let record = review::nth(&records, number)?;
        check_length(record.history().moves().len())?;
        let variant = shared.games.playing(record.history().game()).ok_or_else(|| {
            let advice = "start the server with its --variant and --rule, or use `morris review`";
            Error::Input(format!("game {number} has other rules than are served; {advice}"))
        })?;
        let plies = study::review(&variant.tables, record.history())?;
        let mut answer = review::report(&variant.tables, number, &record, &plies)?;
        answer["variant"] = json!(*variant.name);
        answer["games"] = records.map(|record| review::title(&record)).collect();
        answer["record"] = record.to_string().into();
        Ok(answer)
    };
    server.studies.run(work).await.map(Json)
}

/// The subspaces of the moving phase that have tables, with the drills in each.
pub async fn drills(State(server): Shared, variant: Variant) -> Answer {
    let work = move || {
        let mut sets = Vec::new();
        for subspace in Subspace::all(variant.game()).into_iter().filter(|s| s.in_hand() == 0) {
            let Some(stats) = variant.tables.stats(subspace)? else { continue };
            let counts = variant.tables.histogram(subspace)?.unwrap_or_default();
            let distances = (1..counts.len()).step_by(2).filter(|&plies| counts[plies] > 0);
            sets.push(json!({
                "subspace": subspace.to_string(),
                "mover": subspace.mover,
                "other": subspace.other,
                "wins": stats.wins,
                "draws": stats.draws,
                "distances": Vec::from_iter(distances),
            }));
        }
        Ok(json!({ "subspaces": sets }))
    };
    server.studies.run(work).await.map(Json)
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Aim {
    Win,
    Draw,
}

#[derive(Deserialize)]
pub struct Wish {
    subspace: String,
    goal: Aim,
    plies: Option<u16>,
    #[serde(default)]
    seed: u64,
}

pub async fn drill(State(server): Shared, variant: Variant, Query(wish): Query<Wish>) -> Answer {
    let subspace: Subspace = wish.subspace.parse()?;
    let goal = match wish.goal {
        Aim::Win => wish.plies.map_or(Goal::Win, Goal::WinIn),
        Aim::Draw => Goal::Hold,
    };
    let work = move || {
        let none = || Error::Missing(format!("no such position was found in {subspace}"));
        let position =
            study::drill(&variant.tables, subspace, goal, wish.seed)?.ok_or_else(none)?;
        let mut answer = value_json(variant.tables.value(&position)?);
        answer["position"] = variant.game().format_position(&position).into();
        Ok(answer)
    };
    server.studies.run(work).await.map(Json)
}
