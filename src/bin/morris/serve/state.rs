//! What all requests share.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;

use super::failure::{Answer, Failure};
use super::games::{Games, Variant};
use super::pool::Pool;
use crate::common::Common;

/// Each kind of work has a pool of its own, so that none waits for another.
pub struct Server {
    pub games: Games,
    pub probes: Pool,
    pub studies: Pool,
    pub searches: Pool,
}

pub type Shared = axum::extract::State<Arc<Server>>;

impl Server {
    pub fn open(common: &Common, threads: usize) -> anyhow::Result<Self> {
        Ok(Self {
            games: Games::open(common)?,
            // Probes may wait for the disk, so there are more of them than cores.
            probes: Pool::new("probes", 4 * threads),
            studies: Pool::new("reviews and drills", threads),
            // One core stays free for probes.
            searches: Pool::new("searches", (threads - 1).max(1)),
        })
    }
}

impl FromRequestParts<Arc<Server>> for Variant {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Answer<Self> {
        let name = axum::extract::Path::<String>::from_request_parts(parts, server).await;
        let variant = name.ok().and_then(|name| server.games.named(&name));
        // Tables may be built or repaired while the server runs.
        variant.inspect(|variant| variant.tables.refresh()).cloned().ok_or_else(|| {
            let names = server.games.names().join(", ");
            Failure::new(StatusCode::NOT_FOUND, format!("unknown variant; this server has {names}"))
        })
    }
}
