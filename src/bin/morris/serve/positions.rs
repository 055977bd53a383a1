//! Answers about one position, or about the moves that lead to it.

use std::time::{Duration, Instant};

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use morris_tb::answers::{Analysis, Probe};
use morris_tb::game::History;
use morris_tb::notation::{Record, Transcript, parse_clock};
use morris_tb::{Game, Result};
use serde::Deserialize;
use serde_json::json;

use super::failure::{Answer, Query};
use super::games::{Variant, check_length};
use super::state::Shared;

/// How long a kept answer serves, as its table may be replaced by one with other values.
const ANSWER_LIFE: Duration = Duration::from_secs(1);

/// A position and the moves played from it.
#[derive(Deserialize)]
pub struct Line {
    #[serde(alias = "fen")]
    position: Option<String>,
    #[serde(default)]
    moves: String,
    clock: Option<String>,
}

impl Line {
    pub fn transcript(&self, game: &Game) -> Result<Transcript> {
        let mut transcript = game.parse_transcript(self.position.as_deref().unwrap_or("start"))?;
        transcript.read(&self.moves)?;
        check_length(transcript.history().moves().len())?;
        let clock = self.clock.as_deref().map(parse_clock).transpose()?;
        Ok(clock.into_iter().fold(transcript, Transcript::with_clock))
    }

    pub fn history(&self, game: &Game) -> Result<History> {
        self.transcript(game)?.into_history()
    }
}

pub async fn probe(
    State(server): Shared,
    variant: Variant,
    Query(line): Query<Line>,
) -> Answer<impl IntoResponse> {
    let transcript = line.transcript(variant.game())?;
    let history = transcript.history();
    let key = transcript.unfinished().is_none().then(|| (history.position(), history.clock()));
    let kept = key.and_then(|key| variant.answers.get(&key));
    let kept = kept.filter(|(_, made)| made.elapsed() < ANSWER_LIFE);
    let work = move || {
        let probe = Probe::new(&variant.tables, &transcript)?;
        let answer = Bytes::from(json!(probe).to_string());
        if let Some(key) = key.filter(|_| probe.is_complete()) {
            variant.answers.insert(key, (answer.clone(), Instant::now()));
        }
        Ok(answer)
    };
    let answer = match kept {
        Some((answer, _)) => answer,
        None => server.probes.run(work).await?,
    };
    Ok(([(CONTENT_TYPE, "application/json")], answer))
}

pub async fn mainline(
    State(server): Shared,
    variant: Variant,
    Query(line): Query<Line>,
) -> Answer<Json<Probe>> {
    let transcript = line.transcript(variant.game())?;
    server.probes.run(move || Probe::with_line(&variant.tables, &transcript)).await.map(Json)
}

pub async fn svg(variant: Variant, Query(line): Query<Line>) -> Answer<impl IntoResponse> {
    let position = line.history(variant.game())?.position();
    Ok(([(CONTENT_TYPE, "image/svg+xml")], variant.game().svg(&position)))
}

#[derive(Deserialize)]
pub struct Players {
    white: Option<String>,
    black: Option<String>,
}

pub async fn record(
    variant: Variant,
    Query(line): Query<Line>,
    Query(players): Query<Players>,
) -> Answer<String> {
    let record = Record::from(line.transcript(variant.game())?);
    let tags = [("White", players.white), ("Black", players.black)];
    let tags = tags.iter().filter_map(|(tag, name)| Some((tag, name.as_ref()?)));
    Ok(tags.fold(record, |record, (tag, name)| record.with_tag(tag, name)).to_string())
}

pub async fn analysis(
    State(server): Shared,
    variant: Variant,
    Query(line): Query<Line>,
) -> Answer<Json<Analysis>> {
    let history = line.history(variant.game())?;
    let work = move || {
        let mut analysis = Analysis::new(&variant.tables, &history)?;
        if analysis.value.0.is_none() {
            analysis.build = variant.build_command(&history.position());
        }
        Ok(Json(analysis))
    };
    server.probes.run(work).await
}
