//! Answers about one position, or about the moves that lead to it.

use std::time::{Duration, Instant};

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use morris_tb::game::{Board, History, PointSet, Side};
use morris_tb::notation::{Record, Transcript};
use morris_tb::{Error, Game, Move, Result, study};
use serde::Deserialize;
use serde_json::json;

use super::Shared;
use super::failure::{Answer, Query};
use super::games::Variant;
use crate::probe::{self, value_json};
use crate::review::side_name;

/// The most plies in a game.
pub const GAME_PLIES: usize = 2000;
/// How long a kept answer serves, as its table may be replaced by one with other values.
const ANSWER_LIFE: Duration = Duration::from_secs(1);

/// A position and the moves played from it.
#[derive(Deserialize)]
pub struct Line {
    #[serde(alias = "fen")]
    position: Option<String>,
    #[serde(default)]
    moves: String,
}

impl Line {
    pub fn transcript(&self, game: &Game) -> Result<Transcript> {
        let mut transcript = game.parse_transcript(self.position.as_deref().unwrap_or("start"))?;
        transcript.read(&self.moves)?;
        check_length(transcript.history().moves().len())?;
        Ok(transcript)
    }

    pub fn history(&self, game: &Game) -> Result<History> {
        self.transcript(game)?.into_history()
    }
}

pub fn check_length(plies: usize) -> Result<()> {
    let long = || Error::Input(format!("the server takes games of up to {GAME_PLIES} plies"));
    (plies <= GAME_PLIES).then_some(()).ok_or_else(long)
}

pub async fn probe(
    State(server): Shared,
    variant: Variant,
    Query(line): Query<Line>,
) -> Answer<impl IntoResponse> {
    let transcript = line.transcript(variant.game())?;
    let key = transcript.unfinished().is_none().then(|| transcript.history().position());
    let kept = key.and_then(|position| variant.answers.get(&position));
    let kept = kept.filter(|(_, made)| made.elapsed() < ANSWER_LIFE);
    let work = move || {
        let report = probe::report(&variant.tables, &transcript)?;
        let answer = Bytes::from(report.to_string());
        let mut values = report["moves"].as_array().into_iter().flatten().chain([&report]);
        if let Some(position) = key
            && values.all(|value| value["value"] == "draw" || !value["plies"].is_null())
        {
            variant.answers.insert(position, (answer.clone(), Instant::now()));
        }
        Ok(answer)
    };
    let answer = match kept {
        Some((answer, _)) => answer,
        None => server.probes.run(work).await?,
    };
    Ok(([(CONTENT_TYPE, "application/json")], answer))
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

pub async fn analysis(State(server): Shared, variant: Variant, Query(line): Query<Line>) -> Answer {
    let history = line.history(variant.game())?;
    server.probes.run(move || analyse(&variant, &history).map(Json)).await
}

fn analyse(variant: &Variant, history: &History) -> Result<serde_json::Value> {
    let (tables, game, position) = (&variant.tables, variant.game(), history.position());
    let (board, value) = (game.board(), tables.value(&position)?);
    let mut moves = Vec::new();
    for ranked in tables.moves(&position)? {
        let pitfalls = study::pitfalls(tables, &position.play(ranked.mv))?;
        let mut entry = joined(value_json(ranked.value), parts(board, ranked.mv));
        entry["move"] = game.format_move(&position, ranked.mv).into();
        entry["replies"] =
            json!(pitfalls.map(|p| json!({ "total": p.moves, "mistakes": p.mistakes })));
        moves.push((ranked.value, pitfalls.map_or(0.0, study::Pitfalls::share), entry));
    }
    for equals in moves.chunk_by_mut(|a, b| a.0 == b.0) {
        equals.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
    let ending = history.ending().map(
        |ending| json!({ "text": ending.to_string(), "winner": ending.winner().map(side_name) }),
    );
    let (white, black, first) = (Side::White, Side::Black, &history.positions()[0]);
    let rest = json!({
        "position": game.format_position(&position),
        "fen": game.format_fen(&position),
        "side": side_name(position.side()),
        "men": { "white": names(board, position.men(white)), "black": names(board, position.men(black)) },
        "hands": { "white": position.hand(white), "black": position.hand(black) },
        "first": game.format_position(first),
        "played": game.format_line(first, history.moves()),
        "last": history.moves().last().map(|&mv| parts(board, mv)),
        "ending": ending,
        "moves": Vec::from_iter(moves.into_iter().map(|(_, _, entry)| entry)),
        "build": value.is_none().then(|| variant.build_command(&position)),
    });
    Ok(joined(value_json(value), rest))
}

/// Two objects' fields in one.
fn joined(mut first: serde_json::Value, mut second: serde_json::Value) -> serde_json::Value {
    if let (Some(first), Some(second)) = (first.as_object_mut(), second.as_object_mut()) {
        first.append(second);
    }
    first
}

fn names(board: &Board, points: PointSet) -> Vec<&str> {
    points.map(|point| board.name(point)).collect()
}

fn parts(board: &Board, mv: Move) -> serde_json::Value {
    let from = mv.from().map(|point| board.name(point));
    json!({ "from": from, "to": board.name(mv.to()), "captures": names(board, mv.captures()) })
}
