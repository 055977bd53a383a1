use std::fs;
use std::path::Path;
use std::sync::Arc;

use morris_tb::engine::{Engine, Experience, Limits, Player, Score};
use morris_tb::game::{Ending, History, Side};
use morris_tb::{Error, Game, Value};

use crate::support::{WIN_IN_ONE, chosen, history, json_in, play_out, run_in};

fn shallow(game: &Game, experience: &Arc<Experience>) -> Engine {
    Engine::new(game).with_limits(Limits::default().depth(2)).with_experience(experience.clone())
}

/// Repeats White's moves of a game, and says whether Black's are repeated too.
fn follows(engine: &mut Engine, line: &History) -> bool {
    let mut history = History::new(line.game(), line.positions()[0]);
    engine.start_game(0).unwrap();
    line.moves().iter().all(|&mv| {
        let same = history.position().side() == Side::White || chosen(engine, &history) == mv;
        history.play(mv).unwrap();
        same
    })
}

#[test]
fn the_engine_does_not_lose_the_same_way_twice() {
    let game = Game::standard();
    let folder = tempfile::tempdir().unwrap();
    let open = || Arc::new(Experience::open(&game, folder.path()).unwrap());
    let experience = open();
    let mut pupil = shallow(&game, &experience);
    let mut games = (0..20).map(|seed| {
        let mut master = Engine::new(&game)
            .with_limits(Limits::default().depth(8))
            .with_noise(5)
            .with_seed(seed);
        let mut line = history(&game, "start", "");
        pupil.start_game(0).unwrap();
        play_out(&mut line, [&mut master, &mut pupil], 100);
        line
    });
    let won = |line: &History| line.ending().and_then(Ending::winner) == Some(Side::White);
    let line = games.find(won).unwrap();
    assert!(follows(&mut pupil, &line), "it repeats itself until it learns");

    pupil.end_game(&line, Some(Side::White)).unwrap();
    assert!(!follows(&mut pupil, &line));
    experience.save().unwrap();
    assert!(!follows(&mut shallow(&game, &open()), &line), "after a restart");
    let other_rules = crate::support::game("standard flying=false");
    assert_eq!(Experience::open(&other_rules, folder.path()).unwrap().positions(), 0);

    assert_eq!(json_in(folder.path(), &["experience"])["positions"], experience.positions());
    assert_eq!(json_in(folder.path(), &["experience", "--reset"])["positions"], 0);
    assert!(follows(&mut shallow(&game, &open()), &line), "after a reset");
}

#[test]
fn experience_never_overrides_a_proved_win() {
    let game = Game::standard();
    let experience = Arc::new(Experience::new(&game));
    for man in ["b6", "d5", "f2"] {
        let won = history(&game, WIN_IN_ONE, &format!("g4-g7x{man}"));
        (0..30).for_each(|_| experience.learn(&won, Side::Black));
    }
    let start = history(&game, WIN_IN_ONE, "");
    let report = shallow(&game, &experience).search(&start, &Limits::default().depth(3)).unwrap();
    assert_eq!(report.score, Score::Forced(Value::win(1)));
}

#[test]
fn runs_that_overlap_keep_each_others_lessons() {
    let game = Game::standard();
    let folder = tempfile::tempdir().unwrap();
    let open = || Experience::open(&game, folder.path()).unwrap();
    let lines = ["a1", "d2"].map(|moves| history(&game, "start", moves));
    for (run, line) in [open(), open()].iter().zip(&lines) {
        run.learn(line, Side::Black);
        run.save().unwrap();
    }
    assert_eq!(lines.map(|line| open().tally(&line.position())), [-1, -1]);
}

#[test]
fn version_1_is_read_and_damage_is_refused() {
    let game = Game::standard();
    let folder = tempfile::tempdir().unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1.experience");
    let text = fs::read_to_string(fixture).unwrap();
    let file = Experience::file(&game, folder.path());
    fs::write(&file, &text).unwrap();
    let experience = Experience::open(&game, folder.path()).unwrap();
    let tally = |moves| experience.tally(&history(&game, "start", moves).position());
    assert_eq!([tally("g1"), tally("a7 d6"), tally("d6")], [-1, 1, 0]);

    for damaged in [
        text.replace("experience 1", "experience 2"),
        text.replace("rules ", "rules 0"),
        text.replace(" -1", " -99"),
        text.replace("end\n", ""),
    ] {
        fs::write(&file, damaged).unwrap();
        assert!(matches!(Experience::open(&game, folder.path()), Err(Error::Corrupt { .. })));
    }
    assert_eq!(run_in(folder.path(), &["play"], "").0, 1);
    assert_eq!(json_in(folder.path(), &["experience", "--reset"])["positions"], 0);
}
