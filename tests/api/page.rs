//! The answers that keep the web page's words true.

use serde_json::{Value as Json, json};

use crate::support::{Server, THREE, built, folder};

#[test]
fn a_report_counts_a_faulty_game_in_part_and_has_a_row_for_each_side() {
    let server = Server::start(built(&[THREE]), &[]);
    let games = "[White \"?\"][Black \"?\"] 1. b2 b3 2. a3 a3 *\n\n\
                 [White \"Ann\"][Black \"Ann\"] 1. b2 b3 2. a3 1-0";
    assert_eq!(server.post("/api/three/summary", games.as_bytes()).0, 400);
    let (status, report) = server.post("/api/three/summary?report=true", games.as_bytes());
    let each = |list: &str, key: &str| {
        Json::from_iter(report[list].as_array().unwrap().iter().map(|item| item[key].clone()))
    };
    assert_eq!(status, 200);
    assert_eq!(each("players", "name"), json!(["White", "Black", "Ann (White)", "Ann (Black)"]));
    assert_eq!(each("players", "score"), json!([0.0, 0.0, 1.0, 0.0]));
    assert_eq!(each("mistakes", "player"), json!(["White", "Ann (White)"]));
    assert_eq!(each("mistakes", "move"), json!(["a3", "a3"]));
    assert!(report["faults"][0].as_str().unwrap().starts_with("game 1,"));
}

#[test]
fn a_document_keeps_all_that_is_legal_under_other_rules() {
    let server = Server::start(folder(), &[]);
    let record = "[Rules \"lasker=true\"] 1. a1 {first} d6 (1... d2 2. a1-a4 b2) (1... g7) \
                  2. a1-d1 (2. b4) f4 1-0";
    let document = server.post("/api/standard/document", record.as_bytes()).1;
    let (_, kept) =
        server.post("/api/standard/document?convert=true", document.to_string().as_bytes());
    let moves = kept["moves"].as_array().unwrap();
    assert_eq!(
        Json::from_iter(moves.iter().map(|mv| mv["move"].clone())),
        json!(["a1", "d6", "b4", "d2", "g7"])
    );
    assert_eq!((&moves[0]["comment"], &kept["result"]), (&json!("first"), &json!("*")));
    assert_eq!(kept["rules"]["lasker"], "false");
    let warnings = kept["warnings"].to_string();
    assert!(warnings.contains("the game stops at White's move 2"), "{warnings}");
    assert!(warnings.contains("a variation stops at White's move 2"), "{warnings}");
}

#[test]
fn an_analysis_explains_its_last_move_if_asked() {
    let server = Server::start(built(&[THREE]), &[]);
    let lesson = |query| server.get(&format!("/api/three/analysis?{query}")).1["lesson"].take();
    assert_eq!(lesson("moves=b2,b3,a3,a2&explain=true")["reason"]["kind"], "open-mill");
    assert_eq!(lesson("moves=b2&explain=true")["reason"], Json::Null);
    assert_eq!(lesson("moves=b2,b3,a3,a2"), Json::Null);
}

#[test]
fn every_drill_that_is_offered_gives_a_position() {
    let server = Server::start(built(&["--variant five"]), &[]);
    let offers = server.get("/api/five/drills").1;
    let placing = offers["placing"].as_array().unwrap();
    let mut goals = Vec::from_iter(placing.iter().map(|men| (men, "goal=puzzle".to_owned())));
    for set in offers["subspaces"].as_array().unwrap() {
        let men = &set["subspace"];
        goals.extend((set["puzzles"] == true).then(|| (men, "goal=puzzle".to_owned())));
        goals.extend((set["holds"] == true).then(|| (men, "goal=draw".to_owned())));
        let distances = set["distances"].as_array().unwrap();
        goals.extend(distances.iter().map(|plies| (men, format!("goal=win&plies={plies}"))));
    }
    assert!(!placing.is_empty() && goals.len() > 50);
    let common = server.get("/api/five/drills?subspace=3-3-0-0").1;
    assert!(placing.starts_with(common["placing"].as_array().unwrap()));
    for (seed, (men, goal)) in goals.into_iter().enumerate() {
        let query = format!("subspace={}&{goal}&seed={seed}", men.as_str().unwrap());
        assert_eq!(server.get(&format!("/api/five/drill?{query}")).0, 200, "{query}");
    }
}
