//! `morris serve`: the web board and its API, which `docs/reference/api.md` describes.

mod builder;
mod connections;
mod failure;
mod guard;
mod offers;
mod page;
mod pool;
mod requests;
#[cfg(test)]
mod schema;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use anyhow::{Context, Result};
use hyper::Uri;
use hyper::header::HeaderValue;
use serde_json::json;
use tokio::net::TcpListener;

use crate::cli::common::{Common, note, say};
use guard::Guard;
use requests::Server;

/// Serve a board for the browser, and a JSON API
#[derive(clap::Args)]
pub struct Args {
    /// The port; 0 takes any free one
    #[arg(long, default_value_t = 9240)]
    port: u16,
    /// The address to listen on; any but a loopback one opens the server to other machines
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// Let the pages of this site read the API, as in https://example.org, or * for any; may be repeated
    #[allow(rustdoc::bare_urls, reason = "the comment is a help text")]
    #[arg(long, value_name = "ORIGIN", value_parser = parse_origin)]
    allow_origin: Vec<HeaderValue>,
}

fn parse_origin(text: &str) -> Result<HeaderValue, &'static str> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    let is_bare =
        |uri: Uri| uri.scheme().is_some() && uri.path_and_query().is_some_and(|rest| rest == "/");
    let is_origin = origin == "*" || origin.parse().is_ok_and(is_bare);
    let wrong = "an origin is a scheme and a host, as in https://example.org, or *";
    if !is_origin {
        return Err(wrong);
    }
    origin.parse().map_err(|_| wrong)
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    // A server runs for long, and should shrink again after each large request.
    let _frees = crate::allocator::PromptFrees::begin();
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
        if common.json { say(json!({ "url": url })) } else { say(&url) }?;
        note("Open that address in a browser. Ctrl-C stops the server.");
        let key = server.builder.key();
        note(format_args!(
            "This link can also build tables, so keep it to yourself: {url}#key={key}"
        ));
        let guard =
            Guard { is_local: args.bind.to_canonical().is_loopback(), origins: args.allow_origin };
        connections::accept(listener, Arc::new(server), Arc::new(guard)).await
    })
}
