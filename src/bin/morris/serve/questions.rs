//! Searches, opening trees and reports on many games, each within limits of time and size.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use morris_tb::answers::{Found, OpeningBook, Review, Summary};
use morris_tb::game::Side;
use morris_tb::notation::Record;
use morris_tb::study::{self, Filter, Finder, Pattern, theory};
use morris_tb::{Error, Result, Tables};
use serde::{Deserialize, Serialize};

use super::failure::{Answer, Query};
use super::games::{Games, Variant};
use super::guard::Text;
use super::positions::Line;
use super::state::Shared;

const MOST_TIME: Duration = Duration::from_secs(5);
/// The positions of a search unless it asks for more or fewer, and the most.
const POSITIONS: [usize; 2] = [20, 1000];
/// The most plies in a tree of openings, and in a repertoire.
const DEPTHS: [usize; 2] = [3, 6];

#[derive(Deserialize)]
pub struct Wanted {
    subspace: String,
    value: Option<String>,
    plies: Option<String>,
    pattern: Option<String>,
    #[serde(default)]
    zugzwang: bool,
    #[serde(default)]
    unique: bool,
    limit: Option<usize>,
    seed: Option<u64>,
}

#[derive(Serialize)]
pub struct TimedSearch {
    #[serde(flatten)]
    found: Found,
    /// The time ran out, so there may be more.
    timed_out: bool,
}

pub async fn find(
    State(server): Shared,
    variant: Variant,
    Query(wanted): Query<Wanted>,
) -> Answer<Json<TimedSearch>> {
    let [usual, most] = POSITIONS;
    let limit = wanted.limit.unwrap_or(usual);
    if limit > most {
        return Err(Error::Input(format!("the server gives at most {most} positions")).into());
    }
    let mut filter = Filter::new(wanted.subspace.parse()?);
    filter.outcome = wanted.value.as_deref().map(Filter::parse_outcome).transpose()?;
    filter.plies = wanted.plies.as_deref().map(Filter::parse_plies).transpose()?;
    filter.pattern =
        wanted.pattern.map(|text| Pattern::parse(variant.game(), &text)).transpose()?;
    filter.zugzwang = wanted.zugzwang;
    filter.unique = wanted.unique;
    filter.within_limit = wanted.unique;
    let work = move || {
        let started = Instant::now();
        let finder =
            wanted.seed.into_iter().fold(Finder::new(&variant.tables, filter)?, Finder::with_seed);
        let finder = finder.with_progress(|_| {
            if started.elapsed() < MOST_TIME { Continue(()) } else { Break(()) }
        });
        let mut positions = Vec::new();
        let ended = finder.for_each(limit, |found| {
            positions.extend_from_slice(found);
            Ok(())
        });
        let timed_out = match ended {
            Err(Error::Stopped) => true,
            ended => ended.map(|()| false)?,
        };
        Ok(Json(TimedSearch { found: Found::new(&variant.tables, &positions)?, timed_out }))
    };
    server.studies.run(work).await
}

#[derive(Deserialize)]
pub struct Shape {
    depth: Option<usize>,
    /// `white` or `black`.
    repertoire: Option<String>,
}

pub async fn openings(
    State(server): Shared,
    variant: Variant,
    Query(line): Query<Line>,
    Query(shape): Query<Shape>,
) -> Answer<Json<OpeningBook>> {
    let root = line.history(variant.game())?.position();
    let chooser = shape.repertoire.map(|name| {
        let side = [Side::White, Side::Black]
            .into_iter()
            .find(|side| side.to_string().eq_ignore_ascii_case(&name));
        side.ok_or_else(|| Error::Input("a repertoire is for white or black".into()))
    });
    let chooser = chooser.transpose()?;
    let depth = shape.depth.unwrap_or(2);
    let most = DEPTHS[usize::from(chooser.is_some())];
    if depth > most {
        return Err(
            Error::Input(format!("the server gives such a tree to a depth of {most}")).into()
        );
    }
    let work = move || {
        OpeningBook::new(
            &variant.tables,
            &root,
            &theory::tree(&variant.tables, &root, depth, chooser)?,
        )
    };
    server.studies.run(work).await.map(Json)
}

/// Visits the games of a text, each with its number and tables. A fault in any is an error.
fn each_game(
    games: &Games,
    variant: &Variant,
    text: &str,
    mut visit: impl FnMut(&Tables, usize, &Record) -> Result<()>,
) -> Result<()> {
    let started = Instant::now();
    for (number, record) in (1..).zip(variant.game().records(text)?) {
        if let Some(fault) = record.fault() {
            return Err(Error::Input(format!("game {number}, {fault}")));
        } else if started.elapsed() > MOST_TIME {
            return Err(Error::Input(format!(
                "the server's time ran out at game {number}; `morris review` takes any number"
            )));
        }
        visit(&games.judging(number, &record)?.tables, number, &record)?;
    }
    Ok(())
}

pub async fn summary(
    State(server): Shared,
    variant: Variant,
    Text(text): Text,
) -> Answer<Json<Summary>> {
    let shared = Arc::clone(&server);
    let work = move || {
        let mut summary = Summary::default();
        each_game(&shared.games, &variant, &text, |tables, number, record| {
            summary.add(record, &Review::new(tables, number, record)?);
            Ok(())
        })?;
        Ok(Json(summary))
    };
    server.studies.run(work).await
}

pub async fn annotate(State(server): Shared, variant: Variant, Text(text): Text) -> Answer<String> {
    let shared = Arc::clone(&server);
    let work = move || {
        let mut annotated = String::new();
        each_game(&shared.games, &variant, &text, |tables, _, record| {
            annotated += &format!("{}\n", study::annotate(tables, record)?);
            Ok(())
        })?;
        Ok(annotated)
    };
    server.studies.run(work).await
}
