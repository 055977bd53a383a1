//! The core as WebAssembly. Each instance has one service, and `index.js` talks to it in JSON.
#![cfg(target_arch = "wasm32")]

mod host;

use std::cell::RefCell;

use morris_tb_core::answers::Valuation;
use morris_tb_core::api::{Query, Reply, Request, Service, Topic};
use morris_tb_core::internal::Resolver;
use morris_tb_core::{Error, Game, Result, Tables};
use serde::Deserialize;
use serde_json::json;

thread_local! {
    static SERVICE: RefCell<Option<Service>> = const { RefCell::new(None) };
}

/// The topic `open` comes first. Its body is the text of a variant file, if there is one.
#[derive(Deserialize)]
struct Call {
    topic: String,
    variant: Option<String>,
    query: Vec<(String, String)>,
    body: Option<String>,
}

/// The status is as in HTTP, and `file` names a table that is damaged.
fn respond(call: &[u8]) -> String {
    let call = serde_json::from_slice(call).map_err(|error| Error::Input(error.to_string()));
    let error = match call.and_then(answer) {
        Ok(text) => return json!({ "status": 200, "text": text }).to_string(),
        Err(error) => error,
    };
    let (status, file) = match &error {
        Error::Input(_) => (400, None),
        Error::Missing(_) => (404, None),
        Error::Corrupt { path, .. } => (500, path.to_str()),
        _ => (500, None),
    };
    json!({ "status": status, "text": error.to_string(), "file": file }).to_string()
}

fn answer(call: Call) -> Result<String> {
    if call.topic == "open" {
        SERVICE.set(Some(open(&call)?));
        return Ok(String::new());
    }
    SERVICE.with_borrow(|service| {
        let service = service.as_ref().ok_or_else(|| Error::Input("no game is open".into()))?;
        let mut query = Query::from_iter(call.query);
        let reply = match (&*call.topic, Topic::named(&call.topic)) {
            ("variants", _) => Reply::json(&service.variants())?,
            ("value", _) => {
                let tables = service.tables(call.variant.as_deref(), &mut query)?;
                let transcript = query.transcript(tables.game())?;
                Reply::json(&Valuation(Resolver::new(&tables).turn_verdict(&transcript)?.value))?
            }
            (name, None) => return Err(Error::Missing(format!("there is no request {name:?}"))),
            (_, Some(topic)) => {
                let mut request = Request::new(topic, query);
                request.variant = call.variant;
                request.body = call.body;
                service.answer(request)?
            }
        };
        Ok(reply.text)
    })
}

fn open(call: &Call) -> Result<Service> {
    let name = call.variant.as_deref().unwrap_or("standard");
    let game =
        call.body.as_ref().map_or_else(|| Game::named(name), |text| Game::from_toml(name, text))?;
    let game = call.query.iter().try_fold(game, |game, (_, rule)| game.with_rule(rule))?;
    Ok(Service::new(&game, |game| Ok(Tables::from_source(game, host::Files))).with_timer(host::now))
}
