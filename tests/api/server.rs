use std::fs;
use std::io::Write;
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use morris_tb::open_tables;
use serde_json::{Value as Json, json};

use crate::support::{
    MORRIS, SMALL_ENDINGS, Server, THREE, built, damage, folder, game, morris, text,
};

#[test]
fn the_api_answers_as_probe_does() {
    let server = Server::start(built(&[THREE]), &[]);
    assert!(server.address.starts_with("127.0.0.1:"));
    let mut probe = morris(server.folder.path());
    let probe = probe.args(["probe", "--json", "--variant", "three", "--moves", "b2"]).output();
    let wanted: Json = serde_json::from_slice(&probe.unwrap().stdout).unwrap();
    assert_eq!((&wanted["value"], &wanted["plies"]), (&json!("loss"), &json!(8)));
    for query in ["position=.../.W./...+b+2+3", "fen=....W...._b_2_3", "position=start&moves=B2"] {
        assert_eq!(server.get(&format!("/api/three?{query}")), (200, wanted.clone()));
    }
    let fen =
        server.get("/api/twelve?position=********/O*******/********%20b%20p%20p%201%2011%200%2012");
    assert_eq!(fen.1["position"], ".../.W./.../....../.../.../... b 11 12");
}

#[test]
fn the_api_reads_moves_as_records_do_and_warns_of_unknown_parameters() {
    let server = Server::start(folder(), &[]);
    let wanted = server.get("/api/standard?moves=d6,f4");
    for query in ["moves=1.+d6+f4", "moves=(2,1)_(2,3)", "fen=start_moves_d6&moves=f4"] {
        assert_eq!(server.get(&format!("/api/standard?{query}")), wanted);
    }
    assert_eq!(wanted.1.get("warning"), None);
    let whole = server.get("/api/standard?moves=a1,d6,d1,d2").1;
    let begun = server.get("/api/standard?moves=a1,d6,d1,d2,g1").1;
    assert_eq!((&begun["position"], &begun["unfinished"]), (&whole["position"], &json!("g1")));
    assert_eq!(begun["moves"].as_array().unwrap().len(), 2);

    let (status, mut answer) = server.get("/api/standard?move=d6");
    let warning = answer.as_object_mut().unwrap().remove("warning").unwrap();
    assert_eq!(warning, "unknown parameters are ignored: \"move\"");
    assert_eq!((status, answer), server.get("/api/standard"));
    let head = server.send("GET /api/standard/record?white=Ann&blak=Bo", "Host: localhost", b"").1;
    assert!(head.contains("morris-warning: unknown parameters are ignored: \"blak\"\r"), "{head}");
}

#[test]
fn answers_follow_the_tables_as_they_are_built() {
    let server = Server::start(folder(), &[]);
    let start = || server.get("/api/three").1;
    assert_eq!(start()["value"], "unknown");
    for (options, plies) in [(" --no-distances", Json::Null), ("", json!(9))] {
        text(server.folder.path(), &format!("build {THREE}{options}"), "");
        for answer in [start(), start()] {
            assert_eq!((&answer["value"], &answer["plies"]), (&json!("win"), &plies));
        }
    }
}

#[test]
fn analysis_tells_the_ending_the_replies_and_the_build() {
    let server = Server::start(built(&[THREE]), &["--rule", "flying=false"]);
    let view = server.get("/api/three/analysis?moves=b2+a3+b3").1;
    assert_eq!(view["men"], json!({ "white": ["b3", "b2"], "black": ["a3"] }));
    let careless = view["moves"].as_array().unwrap().last().unwrap();
    assert_eq!((&careless["value"], &careless["plies"]), (&json!("loss"), &json!(2)));
    assert_eq!(careless["replies"]["total"], 6);

    let shuffle = "a7-d7+a1-d1+d7-a7+d1-a1";
    let first = "W../WW./.../....../.../BB./B.._w_0_0";
    let view =
        server.get(&format!("/api/standard/analysis?position={first}&moves={shuffle}+{shuffle}")).1;
    assert_eq!(view["ending"], json!({ "text": "Draw by repetition", "winner": null }));
    let build = view["build"].as_str().unwrap();
    assert!(build.starts_with("morris build --rule 'flying=false' --tables "), "{build}");
    assert!(build.ends_with(" --phase moving --max-total 6"));
    let view = server.get("/api/standard/analysis?position=BW./.../.../W...../.../W../..._b_0_0").1;
    assert_eq!(view["ending"]["winner"], "white");
}

#[test]
fn bad_requests_get_their_status_and_reason() {
    let server = Server::start(folder(), &[]);
    let endless = "a7-d7_a1-d1_d7-a7_d1-a1_".repeat(501);
    let endless =
        format!("/api/standard?position=W../WW./.../....../.../BB./B.._w_0_0&moves={endless}");
    for (path, status, reason) in [
        ("/api/standard?position=WW+w+1+1", 400, "wrong length"),
        ("/api/standard?position=", 400, "0 fields"),
        ("/api/standard?moves=d6+d6", 400, "d6 is occupied"),
        (&endless, 400, "2000 plies"),
        ("/api/standard/search?level=99", 400, "from 1 to 8, or perfect"),
        ("/api/standard/search?time_ms=soon", 400, "time_ms"),
        ("/api/standard/drill?subspace=4&goal=win", 400, "a subspace is"),
        ("/api/standard/drill?subspace=9-9-0-0&goal=win", 404, "morris build"),
        ("/api/standard/drill?subspace=200-200-99-99&goal=win", 404, "never reaches"),
        ("/api/standard/search?level=perfect", 404, "morris build"),
        ("/api/standard?rule=flying", 400, "KEY=VALUE"),
        ("/api/standard?moves=d6&moves=f4", 400, "more than once"),
        ("/api/standard/find?subspace=3-3-0-0&limit=1001", 400, "at most 1000"),
        ("/api/standard/openings?depth=4", 400, "depth of 3"),
        ("/api/standard/review", 405, "method"),
        ("/api/standard/nonsense", 404, "nothing"),
        ("/api/chess?position=start", 404, "unknown variant"),
        ("/api/Cargo.toml", 404, "unknown variant"),
        ("/Cargo.toml", 404, "nothing"),
        ("/../Cargo.toml", 404, "nothing"),
    ] {
        let (found, answer) = server.get(path);
        assert!(
            found == status && answer["error"].as_str().unwrap().contains(reason),
            "{found} {answer}"
        );
    }
    assert_eq!(server.post("/api/standard/review", b"d6 \xff").0, 400);
    assert_eq!(
        server.post("/api/standard/review", format!("{:1000}", "d6").repeat(1000).as_bytes()).0,
        200
    );
    let large = "Host: localhost\r\nContent-Length: 1000001";
    assert_eq!(server.send("POST /api/standard/review", large, b"").0, 413);
}

#[test]
fn only_local_host_names_are_served() {
    let server = Server::start(folder(), &[]);
    let ask =
        |path: &str, host: &str| server.send(&format!("GET {path}"), &format!("Host: {host}"), b"");
    for host in ["localhost", "LOCALHOST:80", "[::1]:9240", &server.address] {
        let (status, headers, _) = ask("/", host);
        assert!(status == 200 && headers.contains("default-src 'self'"), "{host}");
    }
    for host in ["example.com", "localhost.example.com", "127.0.0.1.example.com", ""] {
        assert_eq!([ask("/", host).0, ask("/api/standard", host).0], [403; 2], "{host}");
    }
}

#[test]
fn every_file_of_the_page_is_served() {
    let server = Server::start(folder(), &[]);
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("web/page");
    for file in fs::read_dir(page).unwrap().map(Result::unwrap) {
        let path = format!("/{}", file.file_name().display()).replace("index.html", "");
        assert_eq!(server.text(&path), (200, fs::read_to_string(file.path()).unwrap()));
    }
}

#[test]
fn a_corrupt_table_is_a_500_until_it_is_repaired() {
    let folder = built(&[THREE]);
    damage(folder.path());
    let server = Server::start(folder, &[]);
    let paths = ["/api/three", "/api/three/analysis", "/api/three/search"];
    for path in paths {
        assert_eq!(server.get(path).0, 500, "{path}");
    }
    assert_eq!(server.get("/api/standard").0, 200);
    text(server.folder.path(), &format!("build {THREE} --repair"), "");
    for path in paths {
        assert_eq!(server.get(path).1["plies"], 9, "{path}");
    }
}

#[test]
fn a_kept_answer_does_not_outlive_its_table() {
    let server = Server::start(built(&[THREE]), &[]);
    assert_eq!(server.get("/api/three").1["value"], "win");
    fs::remove_dir_all(open_tables(&game("three"), &server.folder).unwrap().folder().unwrap())
        .unwrap();
    std::thread::sleep(Duration::from_secs(1));
    assert_eq!(server.get("/api/three").1["value"], "unknown");
}

#[test]
fn the_time_limit_binds_the_perfect_player() {
    let server = Server::start(built(&["--variant nine-holes"]), &[]);
    let moves = |time: &str| {
        let path =
            |seed| format!("/api/nine-holes/search?level=perfect&seed={seed}&time_ms={time}");
        Vec::from_iter((0..8).map(|seed| server.get(&path(seed)).1["move"].to_string()))
    };
    // With no time to look for traps, it takes any sound move.
    assert_ne!(moves("0"), moves("2000"));
    assert!(!moves("0").contains(&"null".to_owned()));
}

#[test]
fn searches_are_capped_and_probes_pass_them() {
    let server = Server::start(folder(), &["--threads", "2"]);
    let finished = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        let search = || {
            let status = server.get("/api/standard/search?time_ms=86400000").0;
            finished.fetch_add(1, Ordering::SeqCst);
            status
        };
        let searches = [(); 6].map(|()| scope.spawn(search));
        while finished.load(Ordering::SeqCst) < searches.len() {
            assert_eq!(server.get("/api/standard").0, 200);
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        let mut statuses = searches.map(|search| search.join().unwrap());
        statuses.sort();
        assert_eq!([statuses[0], statuses[5]], [200, 503]);
    });
}

#[cfg(unix)]
#[test]
fn clients_that_stall_are_dropped_and_the_server_goes_on() {
    let folder = folder();
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -n 256 && exec "$0" serve --port 0 --threads 2"#]);
    command.arg(MORRIS).env("MORRIS_TABLES", folder.path());
    let server = Server::spawn(folder, command);

    let request = "GET /api HTTP/1.1\r\nHost: localhost\r\n\r\n";
    let post =
        "POST /api/standard/review HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\nd6";
    let unfinished_body = server.connect(post);
    let idle_after_answer = server.connect(request);
    let mut dripping = server.connect("GET /api HTTP/1.1\r\nSlow: ");
    let mut deaf = server.connect("");
    let stalled: Vec<_> = (0..260).map(|n| server.connect(["", "GET /ap"][n % 2])).collect();
    std::thread::scope(|scope| {
        // Each of these goes on until the server closes its connection.
        scope.spawn(move || {
            while dripping.write_all(b"x").is_ok() {
                std::thread::sleep(Duration::from_millis(200));
            }
        });
        let script = request.replace("/api", "/main.js");
        scope.spawn(move || while deaf.write_all(script.as_bytes()).is_ok() {});
        assert_eq!(server.get("/api/standard").0, 200);
    });
    let rest = |stream: TcpStream| std::io::read_to_string(stream).unwrap();
    assert!(rest(unfinished_body).starts_with("HTTP/1.1 408"));
    assert!(rest(idle_after_answer).starts_with("HTTP/1.1 200"));
    stalled.into_iter().for_each(|stream| assert_eq!(rest(stream), ""));
}

#[test]
fn a_variant_file_is_served_under_its_name() {
    let folder = folder();
    let file = folder.path().join("my board.toml");
    fs::write(&file, morris_tb::Game::variant_file("three").unwrap()).unwrap();
    let server = Server::start(folder, &["--variant", file.to_str().unwrap()]);
    assert_eq!(server.get("/api").1["variants"][0], "my board");
    let board = server.get("/api/my%20board/board").1;
    assert_eq!(board["points"][0], json!({ "name": "a3", "x": 1.0, "y": 3.0 }));
    assert_eq!(board["lines"].as_array().unwrap().len(), 16);
    let record = server.text("/api/my%20board/record?moves=b2&white=%22%5D%0AAnn").1;
    let review = server.post("/api/my%20board/review", record.as_bytes()).1;
    assert_eq!(
        (&review["variant"], &review["tags"]["White"]),
        (&json!("my board"), &json!("\"] Ann"))
    );
}

#[test]
fn drills_are_listed_and_drawn() {
    let server = Server::start(built(&[SMALL_ENDINGS]), &[]);
    let sets = server.get("/api/six/drills").1;
    let sets = sets["subspaces"].as_array().unwrap();
    assert_eq!(sets.len(), 6);
    let longest = sets[1]["distances"].as_array().unwrap().last().unwrap();
    let subspace = sets[1]["subspace"].as_str().unwrap();
    let drill =
        server.get(&format!("/api/six/drill?subspace={subspace}&goal=win&plies={longest}")).1;
    let position = drill["position"].as_str().unwrap().replace(' ', "_");
    assert_eq!(&server.get(&format!("/api/six?position={position}")).1["plies"], longest);
}
