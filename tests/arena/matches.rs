use std::collections::HashSet;

use morris_tb::Job;
use morris_tb::engine::{Choice, Engine, Level, Limits, Match, Player, Random, Scorer, Tally};
use morris_tb::game::{History, Side};
use morris_tb::{Game, Result};

use crate::support::{game, history, json_in, run_alone, run_in};

fn level(game: &Game, number: u8) -> impl Fn() -> Result<Box<dyn Player>> {
    move || Ok(Box::new(Engine::new(game).with_level(Level::new(number)?)))
}

#[test]
fn the_scorer_counts_as_published() {
    let game = Game::standard();
    let position = history(&game, "start", "a7 b6 d7 b2").position();
    for (text, score) in [
        ("f4", 4),         // four empty neighbours
        ("g7xb6", 2 + 3),  // a mill
        ("b4", 2),         // two empty neighbours, two opposing ones, and a block
        ("d6", 3 - 1 + 2), // two of a mill with d7
        ("a4", 3 + 2),
    ] {
        let mv = game.parse_move(&position, text).unwrap();
        assert_eq!(Scorer::score(&game, &position, mv), score, "{text}");
    }
}

#[test]
fn higher_levels_win() {
    for game in [Game::standard(), game("morabaraba"), game("lasker")] {
        let tally =
            Match::new(&game).games(12).run([&level(&game, 5), &level(&game, 2)], |_| Ok(()));
        assert!(tally.unwrap().score() > 0.8, "{}", game.name());
    }
}

#[test]
fn openings_are_paired_and_varied_and_threads_change_nothing() {
    let game = Game::standard();
    let play = |threads, seed| {
        let mut games = Vec::new();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let tally = pool.build().unwrap().install(|| {
            let scorer = || Ok(Box::new(Scorer::new(0)) as _);
            Match::new(&game).games(21).seed(seed).run([&level(&game, 3), &scorer], |played| {
                games.push((played.first, played.history.moves().to_vec()));
                Ok(())
            })
        });
        (tally.unwrap(), games)
    };
    let (tally, games) = play(1, 7);
    assert_eq!(tally.games(), 21);
    for pair in games.chunks_exact(2) {
        assert_eq!((pair[0].0, pair[1].0), (Side::White, Side::Black));
        assert_eq!(pair[0].1[..4], pair[1].1[..4]);
    }
    assert_eq!(games.iter().map(|game| &game.1[..4]).collect::<HashSet<_>>().len(), 11);
    assert_ne!(play(1, 8).1, games);
    assert_eq!(play(3, 7), (tally, games));
}

/// Places on the first point for ever, which is soon illegal.
struct Stubborn;

impl Player for Stubborn {
    fn choose(&mut self, history: &History) -> Result<Choice> {
        Ok(Choice::Move(history.game().moves(&history.game().start())[0]))
    }
}

fn against_stubborn(games: u64) -> Tally {
    let contest = Match::new(&Game::standard()).games(games).opening_plies(0);
    contest.run([&|| Ok(Box::new(Random::new(0))), &|| Ok(Box::new(Stubborn))], |_| Ok(())).unwrap()
}

#[test]
fn an_illegal_move_forfeits_and_a_short_match_is_not_certain() {
    let tally = against_stubborn(20);
    assert_eq!((tally.wins, tally.forfeits), (20, [0, 20]));
    // Agresti and Coull's interval for 10 successes of 10 begins at 0.679.
    let (low, high) = tally.interval();
    assert!((low - 0.679).abs() < 0.001 && high == 1.0, "{low} {high}");
}

/// As White it would search for ever. As Black it gives up, and stops the match in its second game.
struct Endless {
    engine: Engine,
    games: u64,
    stop: Job,
}

impl Player for Endless {
    fn set_job(&mut self, flag: Job) {
        self.engine.set_job(flag);
    }

    fn choose(&mut self, history: &History) -> Result<Choice> {
        match history.position().side() {
            Side::White => self.engine.choose(history),
            Side::Black => Ok(Choice::Forfeit("it is Black".into())),
        }
    }

    fn start_game(&mut self, _: u64) -> Result<()> {
        self.games += 1;
        if self.games == 2 {
            self.stop.stop();
        }
        Ok(())
    }
}

#[test]
fn a_stopped_match_ends_its_searches_and_keeps_every_finished_game() {
    let game = Game::standard();
    let stop = Job::new();
    let endless = || {
        let engine = Engine::new(&game).with_hash_bytes(1 << 16).with_limits(Limits::default());
        Ok(Box::new(Endless { engine, games: 0, stop: stop.clone() }) as _)
    };
    let mut numbers = Vec::new();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let tally = pool.install(|| {
        let contest = Match::new(&game).games(10).opening_plies(0).stop(stop.clone());
        contest.run([&endless, &|| Ok(Box::new(Random::new(0)))], |played| {
            numbers.push(played.number);
            Ok(())
        })
    });
    assert_eq!(tally.unwrap().losses, 1);
    assert_eq!(numbers, [2]);
}

#[cfg(unix)]
#[test]
fn experience_that_cannot_be_saved_loses_no_results() {
    let folder = tempfile::tempdir().unwrap();
    // It reads as an empty folder, and not even root can write into it.
    std::os::unix::fs::symlink("nowhere", folder.path().join("lessons")).unwrap();
    let args = ["match", "engine:depth=3,experience=lessons", "random", "--games=2"];
    let (status, out, err) = run_in(folder.path(), &args, "");
    assert!(out.contains("2 won, 0 drawn, 0 lost"), "{out}");
    assert!(status == 1 && err.contains("experience was not saved: lessons"), "{status} {err}");
}

#[test]
fn a_match_saves_records_that_hold_its_results() {
    let folder = tempfile::tempdir().unwrap();
    let args = ["match", "Engine:Depth=2,weights=farin,mills=0.5", "scorer", "--games", "6"];
    let report = json_in(folder.path(), &[&args[..], &["--records", "games.pgn"]].concat());
    let text = std::fs::read_to_string(folder.path().join("games.pgn")).unwrap();
    let records = Game::standard().parse_records(&text).unwrap();
    assert_eq!(records.len(), 6);
    let won = records.iter().filter(|record| {
        record.result() == if record.tag("White") == Some(args[1]) { "1-0" } else { "0-1" }
    });
    assert_eq!(report["wins"], won.count());
    assert!(report["wins"].as_u64() > report["losses"].as_u64());
}

#[test]
fn a_bad_player_is_refused_with_the_cause() {
    for (spec, status, cause) in [
        ("wizard", 2, "unknown player"),
        ("engine:depth=0", 2, "from 1 to 100"),
        ("engine:dept=3", 2, "its options are depth"),
        ("engine:tables=maybe", 2, "true, false"),
        ("perfect:traps", 2, "KEY=VALUE"),
        ("uci:", 2, "not a command"),
        ("uci:./no-such-program", 2, "cannot run"),
        ("perfect", 1, "morris build"),
    ] {
        let (code, out, err) = run_alone(&["match", spec, "random"], "");
        assert!(code == status && out.is_empty() && err.contains(cause), "{spec}: {code} {err}");
    }
}
