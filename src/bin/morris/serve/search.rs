//! The engine's and the perfect player's moves.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use morris_tb::answers::{ChosenMove, Search};
use morris_tb::engine::{Engine, Level, Limits, Perfect};
use serde::Deserialize;

use super::failure::{Answer, Query};
use super::games::Variant;
use super::positions::Line;
use super::state::Shared;
use crate::players::parse_level;

const USUAL_TIME: Duration = Duration::from_millis(500);
const MOST_TIME: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
pub struct Options {
    /// A level's number, or `perfect`.
    level: Option<String>,
    time_ms: Option<u64>,
    #[serde(default)]
    seed: u64,
}

/// Stops a search when its request is dropped, as it is when the client goes away.
struct Leash(Arc<AtomicBool>);

impl Drop for Leash {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub async fn search(
    State(server): Shared,
    variant: Variant,
    Query(line): Query<Line>,
    Query(options): Query<Options>,
) -> Answer<Response> {
    let history = line.history(variant.game())?;
    let level = options.level.as_deref().map(parse_level).transpose()?;
    let mut limits = match level {
        None => Limits::default().time(USUAL_TIME),
        Some(None) => Level::new(Level::MAX)?.limits(),
        Some(Some(level)) => level.limits(),
    };
    if let Some(time) = options.time_ms {
        limits = limits.time(Duration::from_millis(time).min(MOST_TIME));
    }
    let leash = Leash(Arc::default());
    let limits = limits.stop(leash.0.clone());
    let work = move || {
        let game = variant.game();
        let tables = variant.tables.clone();
        if level == Some(None) {
            let mv = Perfect::new(tables, options.seed).with_limits(limits).best_move(&history)?;
            return Ok(Json(ChosenMove::new(&history, mv)).into_response());
        }
        let engine = Engine::new(game).with_tables(tables).with_seed(options.seed);
        let mut engine = level.flatten().into_iter().fold(engine, Engine::with_level);
        let found = engine.search(&history, &limits)?;
        Ok(Json(Search::new(&history, &found)).into_response())
    };
    server.searches.run(work).await
}
