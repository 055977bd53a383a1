//! Requests that would cost out of proportion, and those that break HTTP's rules.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use morris_tb::api::{self, Query, Request, Service, Topic};
use morris_tb::{Error, Game, Tables};
use serde_json::json;

use crate::support::{Server, THREE, built, folder};

const FLYING: &str = "W.W/.../B../.B..W./.../.B./... w 0 0";

fn requests() -> Vec<Request> {
    let with_body = |topic| {
        let mut request = Request::new(topic, Query::default());
        request.body = Some("1. d6 f4".to_owned());
        request
    };
    let get = |topic, pairs: &[(&str, &str)]| {
        Request::new(topic, Query::from_iter(pairs.iter().copied()))
    };
    vec![
        get(Topic::Analysis, &[("position", FLYING)]),
        get(Topic::Drill, &[("subspace", "4-4-0-0"), ("goal", "puzzle")]),
        get(Topic::Drills, &[]),
        with_body(Topic::Review),
        with_body(Topic::Document),
    ]
}

fn embedded() -> Service {
    Service::new(&Game::standard(), |game| Ok(Tables::embedded(game)))
}

#[test]
fn work_stops_when_its_client_has_left() {
    let service = embedded();
    for request in requests() {
        request.job.stop();
        let topic = request.topic;
        assert!(matches!(service.answer(request), Err(Error::Stopped)), "{topic:?}");
    }
    let query = Query::from_iter([("position", FLYING)]);
    let job = morris_tb::Job::new();
    job.stop();
    assert!(matches!(api::openings(&service, None, query, &job), Err(Error::Stopped)));
}

#[test]
fn work_stops_at_its_deadline() {
    static READINGS: AtomicU64 = AtomicU64::new(0);
    let racing = || Duration::from_secs(60 * READINGS.fetch_add(1, Relaxed));
    let service = embedded().with_timer(racing);
    for request in requests() {
        let topic = request.topic;
        assert!(matches!(service.answer(request), Err(Error::Stopped)), "{topic:?}");
    }
}

#[test]
fn a_request_past_a_limit_is_refused_with_that_limit() {
    let server = Server::start(folder(), &[]);
    let refusal = |(status, answer): (u16, serde_json::Value)| {
        assert_eq!(status, 400, "{answer}");
        answer["error"].as_str().unwrap().to_owned()
    };
    let games = "1. d6 *\n".repeat(100_000);
    let many = refusal(server.post("/api/standard/document?game=all", games.as_bytes()));
    assert!(many.contains("1000 games"), "{many}");

    let tags = Vec::from_iter((0..60_000).map(|n| (format!("T{n}"), "")));
    let document = json!({ "position": "start", "tags": tags }).to_string();
    assert!(refusal(server.post("/api/standard/record", document.as_bytes())).contains("100 tags"));

    let cycle = ["a7-a4", "c5-c4", "a4-a7", "c4-c5"];
    let moves =
        Vec::from_iter((1..=8000).map(|ply| json!({ "ply": ply, "move": cycle[(ply - 1) % 4] })));
    let document = json!({ "position": FLYING, "moves": moves }).to_string();
    assert!(
        refusal(server.post("/api/standard/record", document.as_bytes())).contains("2000 plies")
    );

    let tree = format!("/api/standard/openings?depth=3&position={}", FLYING.replace(' ', "_"));
    assert!(refusal(server.get(&tree)).contains("10,000 moves"));
}

#[test]
fn methods_bodies_and_hosts_get_their_statuses() {
    let server = Server::start(built(&[THREE]), &[]);
    let host = "Host: localhost";
    for topic in ["openings", "tables", "build", "board"] {
        assert_eq!(server.send(&format!("HEAD /api/three/{topic}"), host, b"").0, 200, "{topic}");
    }
    for (line, allowed) in [
        ("PUT /api/three/openings", "GET, HEAD"),
        ("GET /api/three/review", "POST"),
        ("PUT /", "GET, HEAD"),
    ] {
        let (status, head, _) = server.send(line, host, b"");
        assert!(status == 405 && head.contains(&format!("allow: {allowed}\r")), "{head}");
    }
    let large = vec![b' '; 12_000_000];
    assert_eq!(server.post("/api/three/review", &large).0, 413);
    let chunked = [format!("{:x}\r\n", large.len()).as_bytes(), &large, b"\r\n0\r\n\r\n"].concat();
    let headers = format!("{host}\r\nTransfer-Encoding: chunked");
    assert_eq!(server.send("POST /api/three/review", &headers, &chunked).0, 413);
    assert_eq!(server.send("GET /api", "Host: other.example@localhost", b"").0, 403);
}
