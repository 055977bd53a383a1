//! `morris serve`: the web board and its API, which `docs/api.md` describes.

mod connections;
mod failure;
mod games;
mod guard;
mod page;
mod pool;
mod positions;
mod questions;
mod search;
mod state;
mod studies;
mod unread;
mod variants;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::routing::{get, post};
use serde_json::json;
use tokio::net::TcpListener;

use crate::common::{Common, note, say};
use failure::Failure;
use state::Server;

/// Serve a board for the browser, and a JSON API
#[derive(clap::Args)]
pub struct Args {
    /// The port; 0 takes any free one
    #[arg(long, default_value_t = 9240)]
    port: u16,
    /// The address to listen on; any but a loopback one opens the server to other machines
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    bind: IpAddr,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    let threads = rayon::current_num_threads();
    let server = Server::open(common, threads)?;
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
    runtime.block_on(async {
        let wanted = SocketAddr::new(args.bind, args.port);
        let listener = TcpListener::bind(wanted).await;
        let listener =
            listener.with_context(|| format!("cannot listen on {wanted}; try another --port"))?;
        let url = format!("http://{}/", listener.local_addr()?);
        if common.json { say(json!({ "url": url })) } else { say(url) }?;
        note("Open that address in a browser. Ctrl-C stops the server.");
        let local = args.bind.to_canonical().is_loopback();
        connections::accept(listener, routes(server, local)).await
    })
}

fn routes(server: Server, local: bool) -> Router {
    page::routes()
        .route("/api", get(variants::list))
        .route("/api/{variant}", get(positions::probe))
        .route("/api/{variant}/mainline", get(positions::mainline))
        .route("/api/{variant}/find", get(questions::find))
        .route("/api/{variant}/openings", get(questions::openings))
        .route("/api/{variant}/summary", post(questions::summary))
        .route("/api/{variant}/annotate", post(questions::annotate))
        .route("/api/{variant}/board", get(variants::board))
        .route("/api/{variant}/analysis", get(positions::analysis))
        .route("/api/{variant}/svg", get(positions::svg))
        .route("/api/{variant}/record", get(positions::record))
        .route("/api/{variant}/search", get(search::search))
        .route("/api/{variant}/review", post(studies::review))
        .route("/api/{variant}/drills", get(studies::drills))
        .route("/api/{variant}/drill", get(studies::drill))
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "there is nothing at this address"))
        .layer(axum::middleware::from_fn(unread::warn))
        .layer(DefaultBodyLimit::max(guard::BODY_BYTES))
        .layer(axum::middleware::from_fn_with_state(local, guard::guard))
        .with_state(Arc::new(server))
}
