//! Reviews and drills.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use morris_tb::Subspace;
use morris_tb::answers::{Drill, Drills, FileReview};
use morris_tb::study::Goal;
use serde::Deserialize;

use super::failure::{Answer, Query};
use super::games::Variant;
use super::guard::Text;
use super::state::Shared;

#[derive(Deserialize)]
pub struct Choice {
    game: Option<usize>,
}

pub async fn review(
    State(server): Shared,
    variant: Variant,
    Query(choice): Query<Choice>,
    Text(text): Text,
) -> Answer<Json<FileReview>> {
    let (number, shared) = (choice.game.unwrap_or(1), Arc::clone(&server));
    let work = move || {
        let records = variant.game().records(&text)?;
        let record = records.numbered(number)?;
        let variant = shared.games.judging(number, &record)?;
        let mut answer = FileReview::new(&variant.tables, number, &record, records)?;
        answer.review.variant = variant.name.to_string();
        Ok(answer)
    };
    server.studies.run(work).await.map(Json)
}

/// The subspaces of the moving phase that have tables, with the drills in each.
pub async fn drills(State(server): Shared, variant: Variant) -> Answer<Json<Drills>> {
    server.studies.run(move || Drills::new(&variant.tables)).await.map(Json)
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Aim {
    Win,
    Draw,
    Puzzle,
}

#[derive(Deserialize)]
pub struct Wish {
    subspace: String,
    goal: Aim,
    plies: Option<u16>,
    #[serde(default)]
    seed: u64,
}

pub async fn drill(
    State(server): Shared,
    variant: Variant,
    Query(wish): Query<Wish>,
) -> Answer<Json<Drill>> {
    let subspace: Subspace = wish.subspace.parse()?;
    let goal = match wish.goal {
        Aim::Win => wish.plies.map_or(Goal::Win, Goal::WinIn),
        Aim::Draw => Goal::Hold,
        Aim::Puzzle => Goal::Puzzle,
    };
    let work = move || Drill::new(&variant.tables, subspace, goal, wish.seed);
    server.studies.run(work).await.map(Json)
}
