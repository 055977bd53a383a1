//! Answers about the variants themselves.

use axum::Json;
use axum::extract::State;
use morris_tb::answers::{Board, Variants};

use super::games::Variant;
use super::state::Shared;

pub async fn list(State(server): Shared) -> Json<Variants> {
    Json(Variants::new(server.games.names()))
}

pub async fn board(variant: Variant) -> Json<Board> {
    let mut board = Board::new(variant.game());
    board.variant = variant.name.to_string();
    board.build = Some(variant.build.to_string());
    Json(board)
}
