//! Positions of the standard game whose values a draw rule changes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use morris_tb::engine::{Match, Perfect, Player};
use morris_tb::game::History;
use morris_tb::probe::Detail;
use morris_tb::{Game, Subspace, Tables, open_tables};
use serde_json::{Value as Json, json};

use crate::support::{
    build, build_limited, copy_folder, finish, folder, game, last_chances, morris, shared, up_to,
};

const LIMIT: &str = "--rule no-progress=100";
/// A win in 131, and a draw under that limit.
const SLOW: &str = "'..B/.../..W/...WW./.B./WBB/W.W w 0 0'";
const INPUTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/faults");

/// The folders of all positions of up to ten men: without the limit tables, and with them.
fn folders() -> &'static [PathBuf; 2] {
    static FOLDERS: OnceLock<[PathBuf; 2]> = OnceLock::new();
    FOLDERS.get_or_init(|| {
        let plain = shared("ten-men", |folder| {
            build(&Game::standard(), up_to(10), Detail::Distances, folder);
        });
        let limited = shared("ten-men-limited", |folder| {
            copy_folder(&plain, folder);
            build_limited(&game("standard no-progress=100"), up_to(10), folder);
        });
        [plain, limited]
    })
}

fn ask(folder: &Path, line: &str, input: &str) -> (i32, String, String) {
    let mut command = morris(folder);
    command.args(shlex::split(line).unwrap()).current_dir(INPUTS);
    finish(command, input)
}

fn json(folder: &Path, line: &str, input: &str) -> Json {
    let (status, out, err) = ask(folder, &format!("{line} --json"), input);
    assert_eq!(status, 0, "{line}: {err}");
    serde_json::from_str(&out).unwrap()
}

#[test]
fn a_slow_win_is_a_draw_with_limit_tables_and_unknown_without() {
    let [plain, limited] = folders();
    let unlimited = json!({ "value": "win", "plies": 131 });
    for (folder, value) in [(plain, "unknown"), (limited, "draw")] {
        for line in [
            format!("probe {SLOW}"),
            "probe --batch -".into(),
            format!("openings {SLOW}"),
            format!("search {SLOW} --time-ms 50"),
        ] {
            let answer = json(folder, &format!("{line} {LIMIT}"), SLOW.trim_matches('\''));
            assert_eq!(
                (&answer["value"], &answer["plies"]),
                (&json!(value), &Json::Null),
                "{line}"
            );
            assert_eq!(answer["unlimited"], unlimited, "{line}");
        }
    }
    assert_eq!(json(limited, &format!("prove {SLOW} {LIMIT}"), "")["value"], "draw");
    let (status, out, err) = ask(plain, &format!("prove {SLOW} {LIMIT}"), "");
    assert!(status == 1 && out.is_empty() && err.contains(LIMIT), "{err}");
    assert!(json(plain, &format!("probe {SLOW}"), "").get("unlimited").is_none());
}

#[test]
fn the_only_win_in_time_comes_first_with_or_without_limit_tables() {
    let late = "--clock 97 '.B./.W./..B/.WB..B/..W/WW./..W w 0 0'";
    for folder in folders() {
        for command in ["probe", "openings --depth 1"] {
            let moves = &json(folder, &format!("{command} {late} {LIMIT}"), "")["moves"];
            assert_eq!((&moves[0]["move"], &moves[0]["plies"]), (&json!("d2-d1"), &json!(9)));
            assert_eq!(moves[1]["value"], "draw");
        }
    }
}

#[test]
fn a_line_wins_with_the_clock_at_its_last_winning_value() {
    let game = game("standard no-progress=100");
    let tables = open_tables(&game, &folders()[1]).unwrap();
    for (position, clock) in last_chances(&tables, Subspace::new(6, 4, 0, 0), 120) {
        let mut history = History::new(&game, position).with_clock(clock);
        let probe = morris_tb::answers::Probe::with_line(&tables, &history.clone().into()).unwrap();
        for text in probe.line.unwrap() {
            assert_eq!(history.ending(), None);
            history.play(game.parse_move(&history.position(), &text).unwrap()).unwrap();
        }
        assert_eq!(history.ending().unwrap().winner(), Some(position.side()));
    }
}

#[test]
fn a_game_at_its_limit_is_drawn_and_over() {
    let line = format!("--clock 100 'B.B/.W./.../BW..WB/.../.../W.W w 0 0' {LIMIT}");
    let search = json(&folders()[0], &format!("search {line}"), "");
    assert_eq!((&search["value"], &search["move"]), (&json!("draw"), &Json::Null));
    let probe = json(&folders()[0], &format!("probe {line}"), "");
    assert_eq!((&probe["value"], &probe["moves"]), (&json!("draw"), &json!([])));
}

#[test]
fn replies_that_err_are_counted_under_the_limit() {
    let book = json(&folders()[1], &format!("openings {SLOW} --depth 1 {LIMIT}"), "");
    let text = ask(&folders()[1], &format!("probe {SLOW} {LIMIT}"), "").1;
    for (mv, mistakes, replies) in [("e5-d5", 1, 5), ("e4-e3", 2, 4), ("a1-a4", 0, 5)] {
        let found = book["moves"].as_array().unwrap().iter().find(|own| own["move"] == mv).unwrap();
        assert_eq!(
            (&found["mistakes"], &found["legal_replies"]),
            (&json!(mistakes), &json!(replies))
        );
        let row = text.lines().find(|row| row.trim().starts_with(mv)).unwrap();
        assert_eq!(
            row.contains(&format!("{mistakes} of {replies} replies")),
            mistakes > 0,
            "{row}"
        );
    }
}

#[test]
fn labels_are_the_limited_values_and_the_grades_agree() {
    let game = game("standard no-progress=100");
    let folder = &folders()[1];
    let tables = open_tables(&game, folder).unwrap();
    let limited = tables.limited(game.rules()).unwrap();
    let export = format!("dataset export --count 20000 --from all {LIMIT}");
    let mut overturned = 0;
    for row in ask(folder, &format!("{export} --format csv"), "").1.lines().skip(1) {
        let fields = Vec::from_iter(row.split(','));
        let position = game.parse_position(fields[0]).unwrap();
        let outcome = limited.outcome(&position, 0).unwrap();
        assert_eq!(fields[3], outcome.unwrap().to_string(), "{row}");
        overturned += usize::from(tables.read_outcome(&position).unwrap() != outcome);
    }
    assert!(overturned > 0);
    let grades = json(folder, &format!("dataset grade - {LIMIT}"), &ask(folder, &export, "").1);
    assert_eq!(grades["keeps_value"], 20_000);
}

#[test]
fn without_limit_tables_nothing_is_said_that_the_limit_may_overturn() {
    let plain = &folders()[0];
    let review = json(plain, "review limit-false-mistake.pgn", "");
    assert_eq!((&review["plies"][0]["mistake"], &review["unjudged"]), (&json!(false), &json!(1)));
    let fen = SLOW.trim_matches('\'');
    let script =
        format!("setoption name NMoveRule value 100\nposition fen {fen}\ngo movetime 50\n");
    let out = ask(plain, "uci", &script).1;
    assert!(out.contains("bestmove g1-d1") && !out.contains("mate"), "{out}");

    let source = folder();
    let pack = folder();
    ask(source.path(), "build --variant three", "");
    let line = format!("tables pack --variant three --to '{}'", pack.path().display());
    assert_eq!(ask(source.path(), &line, "").0, 0);
    let probe = format!("probe --variant three --moves 'b2 b3 a3 c1 a2 a1' {LIMIT}");
    let fresh = json(pack.path(), &probe, "");
    assert_eq!(
        (&fresh["value"], &fresh["unlimited"]["value"]),
        (&json!("unknown"), &json!("loss"))
    );
    let late = format!(
        "probe --variant three --clock 99 '{}' {LIMIT}",
        fresh["position"].as_str().unwrap()
    );
    assert_eq!(json(pack.path(), &late, "")["value"], "draw");
}

#[test]
fn the_move_that_draws_a_won_game_by_repetition_decides_it() {
    let plain = &folders()[0];
    let review = json(plain, "review repetition-no-mistake.txt", "");
    let plies = review["plies"].as_array().unwrap();
    let mistakes = Vec::from_iter(plies.iter().filter(|ply| ply["mistake"] == true));
    let [ply] = mistakes[..] else { panic!("{review}") };
    assert_eq!(
        (&ply["number"], &ply["move"], &ply["decisive"]),
        (&json!(5), &json!("f2-d2"), &json!(true))
    );
    assert_eq!(review["unjudged"], 0);
    let white = &json(plain, "review repetition-no-mistake.txt --summary", "")["players"][0];
    assert_eq!((&white["wins_thrown_away"], &white["accuracy"]), (&json!(1), &json!(0.75)));
}

/// Plays the moves of a game, whichever side it has.
struct Replay(History);

impl Player for Replay {
    fn choose(&mut self, history: &History) -> morris_tb::Result<morris_tb::engine::Choice> {
        Ok(morris_tb::engine::Choice::Move(self.0.moves()[history.moves().len()]))
    }
}

#[test]
fn a_match_counts_that_move_as_lost_value() {
    let game = Game::standard();
    let text = fs::read_to_string(Path::new(INPUTS).join("repetition-no-mistake.txt")).unwrap();
    let history = game.parse_records(&text).unwrap()[0].history().clone();
    let tables = Arc::new(open_tables(&game, &folders()[0]).unwrap());
    let contest = Match::new(&game).start(history.positions()[0]).opening_plies(0).games(1);
    let replay = || Ok(Box::new(Replay(history.clone())) as _);
    assert_eq!(
        contest.tables(tables).run([&replay, &replay], |_| Ok(())).unwrap().mistakes,
        [1, 0]
    );
}

#[test]
fn a_win_whose_only_way_is_barred_is_a_draw() {
    let game =
        fs::read_to_string(Path::new(INPUTS).join("repetition-false-exact-win.txt")).unwrap();
    let plain = &folders()[0];
    assert_eq!(json(plain, &format!("search '{}' --depth 4", game.trim()), "")["value"], "draw");
    let ended = format!("probe '{} e4-f4'", game.trim());
    let ended = json(plain, &ended, "");
    assert_eq!((&ended["value"], &ended["moves"]), (&json!("draw"), &json!([])));
    assert_eq!(ended["ending"]["text"], "Draw by repetition");
}

/// A solver that fails the test if a player calls on it.
#[derive(Debug)]
struct NoSolver;

impl morris_tb_core::probe::ProgressSolver for NoSolver {
    fn solve(
        &self,
        _: &Tables,
        subspace: Subspace,
        _: &morris_tb::Job,
    ) -> morris_tb::Result<Box<dyn morris_tb_core::probe::ProgressTable>> {
        panic!("{subspace} was solved")
    }
}

#[test]
fn a_win_of_over_100_plies_that_captures_in_time_needs_no_solver() {
    let game = game("standard no-progress=100");
    let [plain, limited] =
        folders().each_ref().map(|path| Arc::new(open_tables(&game, path).unwrap()));
    let long = plain.find(Subspace::new(6, 4, 0, 0), morris_tb::Value::win(101), 400).unwrap();
    let in_time = long
        .iter()
        .filter(|position| plain.value(position).unwrap().is_some_and(|v| v.plies() == Some(101)));
    let in_time = Vec::from_iter(in_time.take(3));
    assert_eq!(in_time.len(), 3);
    for position in in_time {
        let history = History::new(&game, *position);
        let tables = Tables::open(&game, &folders()[0]).unwrap().with_solver(Arc::new(NoSolver));
        let mv = Perfect::new(Arc::new(tables), 0).best_move(&history).unwrap();
        let after = limited.limited(game.rules()).unwrap().outcome(&position.play(mv), 1).unwrap();
        assert_eq!(after, Some(morris_tb::Outcome::Loss));
    }
}

#[test]
fn a_review_that_judges_nothing_says_so() {
    let empty = folder();
    assert!(
        ask(empty.path(), "review - --mistakes", "1. d6 f4").1.contains("No move could be judged")
    );
    assert_eq!(json(empty.path(), "review - --mistakes", "1. d6 f4")["unjudged"], 2);
}

#[test]
fn a_named_folder_must_exist_where_the_answer_would_not_show_it() {
    let parent = folder();
    for line in
        ["uci", "search", "play", "match random engine", "exam random", "fit", "dataset export"]
    {
        let (status, _, err) = ask(&parent.path().join("typo"), line, "");
        assert!(status == 2 && err.contains("typo"), "{line}: {err}");
    }
    assert_eq!(ask(&parent.path().join("typo"), "search --no-tables --depth 1", "").0, 0);
}

#[test]
fn a_line_says_that_a_missing_table_cuts_it_short() {
    let game = game("five");
    let folder = folder();
    let tables = build(&game, up_to(8), Detail::Distances, folder.path());
    let position = tables.find(Subspace::new(4, 4, 0, 0), morris_tb::Value::win(7), 1).unwrap()[0];
    let line = format!("probe --variant five --line '{}'", game.format_position(&position));
    assert_eq!(json(folder.path(), &line, "")["cut_short"], false);
    for name in ["3-4-0-0.wdl", "3-4-0-0.dtm"] {
        fs::remove_file(tables.folder().unwrap().join(name)).unwrap();
    }
    assert_eq!(json(folder.path(), &line, "")["cut_short"], true);
    let out = ask(folder.path(), &line, "").1;
    assert!(out.contains("cut short") || out.contains("do not show"), "{out}");
}

#[test]
fn the_advised_build_makes_the_tables_that_are_missing() {
    for (line, input) in [
        ("probe --variant three --rule men=4,3", ""),
        ("openings --variant three --rule men=4,3", ""),
        ("find --subspace 4-3-0-0 --variant three --rule men=4,3", ""),
        ("review -", "[Variant \"tapatan\"]\n1. b2 a1"),
    ] {
        let parent = folder();
        let folder = parent.path().join("my tables");
        let err = ask(&folder, line, input).2;
        let advice = err.split('`').nth(1).unwrap_or_else(|| panic!("{line}: {err}"));
        assert_eq!(ask(parent.path(), advice.strip_prefix("morris ").unwrap(), "").0, 0);
        let (status, _, err) = ask(&folder, line, input);
        assert!(status == 0 && !err.contains("morris build"), "{line}: {err}");
    }
}
