//! The API's rules, documents, questions and builds.

use std::time::Duration;

use serde_json::json;

use crate::support::{Server, THREE, built, folder};

const ROUND_TRIP: &str = "{first} 1. d6! {centre} (1. a1 g7 (1... g4 {aside}) 2. g1) ({or} 1. d7) 1... f4 2. d2 (2. d5?) 1/2-1/2";

#[test]
fn every_request_takes_rules() {
    let server = Server::start(built(&[THREE]), &[]);
    assert_eq!(server.get("/api/three?rule=no-progress=9&rule=repetition=0").1["plies"], 9);
    assert_eq!(server.get("/api/three?rule=flying=true").1["value"], "unknown");
    assert_eq!(server.get("/api/three").1["plies"], 9);
    let board = server.get("/api/three/board?rule=flying=true").1;
    assert_eq!(board["house_rules"], json!(["three men fly"]));
    let review = server.post("/api/three/review", b"[Rules \"flying=true\"] b2").1;
    assert_eq!(review["plies"][0]["before"], "unknown");
}

#[test]
fn a_document_keeps_all_of_its_record() {
    let server = Server::start(folder(), &[]);
    let text = format!("[White \"Ann\"]\n[Rules \"flying=false\"]\n{ROUND_TRIP}");
    let document = server
        .post(
            "/api/six/document",
            text.replace("[Rules", "[Variant \"standard\"][Rules").as_bytes(),
        )
        .1;
    let moves = document["moves"].as_array().unwrap().iter();
    let outline =
        Vec::from_iter(moves.map(|mv| format!("{}{}", mv["ply"], mv["move"].as_str().unwrap())));
    assert_eq!(outline.join(" "), "1d6 2f4 3d2 3d5 1a1 2g7 3g1 2g4 1d7");

    let post = |body: String| {
        let headers = format!("Host: localhost\r\nContent-Length: {}", body.len());
        server.send("POST /api/standard/record", &headers, body.as_bytes())
    };
    let wanted = morris_tb::Game::standard().parse_records(&text).unwrap()[0].to_string();
    assert_eq!(post(document.to_string()).2, wanted);
    for (sound, wrong) in [("\"f4\"", "\"d6\""), ("\"ply\":3", "\"ply\":9"), ("{", "[")] {
        assert_eq!(post(document.to_string().replace(sound, wrong)).0, 400, "{wrong}");
    }
}

#[test]
fn questions_reach_the_api() {
    let server = Server::start(built(&[THREE]), &[]);
    assert_eq!(server.get("/api/three/mainline").1["line"].as_array().unwrap().len(), 9);
    let found = server.get("/api/three/find?subspace=3-3-0-0&plies=3&limit=2").1;
    assert_eq!((&found["count"], &found["positions"][1]["plies"]), (&json!(2), &json!(3)));
    assert!(server.text("/api/three/openings?depth=1").1.contains("\"b2\""));
    let summary = server.post("/api/three/summary", b"[White \"Ann\"] b2 b3 a3 a2 b1").1;
    assert_eq!(
        (&summary["players"][0]["name"], &summary["players"][0]["moves"]),
        (&json!("Ann"), &json!(3))
    );
}

#[test]
fn only_the_key_builds_and_only_from_this_site() {
    let mut server = Server::start(folder(), &["--allow-origin", "https://example.org/"]);
    let key = format!("Morris-Key: {}", server.key());
    assert_ne!(key, format!("Morris-Key: {}", Server::start(folder(), &[]).key()));
    let send = |line: &str, headers: &str| {
        server.send(line, &format!("Host: localhost\r\n{headers}"), b"")
    };
    let build = "POST /api/three/build?part=all";
    for headers in [
        "Accept: */*".to_owned(),
        format!("Morris-Key: {}", "0".repeat(64)),
        format!("{key}\r\nOrigin: https://example.org"),
        format!("{key}\r\nSec-Fetch-Site: cross-site"),
    ] {
        assert_eq!(send(build, &headers).0, 403, "{headers}");
    }
    let (status, _, refusal) = send("POST /api/sunmill/build?part=all", &key);
    assert!(status == 507 && refusal.contains("not enough"), "{refusal}");
    assert_eq!(server.get("/api/three/tables").1["offers"][1]["part"], "all");
    assert_eq!(std::fs::read_dir(server.folder.path()).unwrap().count(), 0);

    assert_eq!(send(build, &format!("{key}\r\nOrigin: http://localhost")).0, 200);
    while server.get("/api/three/build").1["running"] == true {
        std::thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(server.get("/api/three").1["plies"], 9);
    assert_eq!(server.get("/api/three/tables").1["offers"], json!([]));

    let allowed = "access-control-allow-origin: https://example.org\r";
    for line in ["GET /api/three", "GET /api/chess", "OPTIONS /api/three/review"] {
        assert!((send(line, "Origin: https://example.org").1 + "\r").contains(allowed), "{line}");
    }
    assert!(!send("GET /api/three", "Origin: https://example.com").1.contains("access-control"));
}
