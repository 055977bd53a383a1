//! The engine and the perfect player with tables.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use morris_tb::engine::{
    Engine, Experience, Factory, Limits, Match, Perfect, Player, Random, Score, Scorer, TableUse,
    Weights,
};
use morris_tb::game::History;
use morris_tb::internal::{Exam, fit};
use morris_tb::{Game, Job, Outcome, Position, Subspace, Tables, Value, open_tables};
use tempfile::TempDir;

use crate::support::{
    chosen, damage, five_folder, folder, game, history, json_in, morris, play_out, random_game,
    run_in, stdout,
};

fn build(args: &[&str]) -> TempDir {
    let folder = folder();
    stdout(morris(folder.path()).arg("build").args(args));
    folder
}

fn five() -> Game {
    game("five")
}

fn open(game: &Game, folder: impl AsRef<Path>) -> Arc<Tables> {
    Arc::new(open_tables(game, folder).unwrap())
}

fn engine(tables: &Arc<Tables>, depth: u8) -> Engine {
    Engine::new(tables.game())
        .with_tables(tables.clone())
        .with_limits(Limits::default().depth(depth))
}

/// The longest wins that random games come upon.
fn long_wins(tables: &Tables, count: usize) -> Vec<(Position, u16)> {
    let games = (0..400).flat_map(|seed| random_game(tables.game(), seed, 40).positions().to_vec());
    let win = |position: Position| {
        let value = tables.value(&position).unwrap().unwrap();
        (value.outcome() == Outcome::Win).then(|| (position, value.plies().unwrap()))
    };
    let mut wins: Vec<_> = games.filter_map(win).collect();
    wins.sort_by_key(|&(_, plies)| std::cmp::Reverse(plies));
    wins.truncate(count);
    assert!(wins[count - 1].1 > 20);
    wins
}

#[test]
fn distances_give_the_quickest_win_and_the_longest_defence() {
    let game = five();
    let tables = open(&five(), five_folder());
    for (position, plies) in long_wins(&tables, 20) {
        let mut history = History::new(&game, position);
        let report = engine(&tables, 1).search(&history, &Limits::default()).unwrap();
        assert_eq!((report.score, report.pv.len()), (Score::Exact(Value::win(plies)), 12));
        play_out(
            &mut history,
            [&mut engine(&tables, 1), &mut Perfect::new(tables.clone(), 0)],
            500,
        );
        assert_eq!(history.moves().len(), usize::from(plies));
        assert_eq!(history.ending().unwrap().winner(), Some(position.side()));
    }
}

#[test]
fn outcomes_alone_convert_wins_without_one_repetition() {
    let game = game("five repetition=2");
    let folder = build(&["--variant=five", "--no-distances"]);
    let whole = open(&game, five_folder());
    let outcomes = open(&game, &folder);
    for (number, (position, _)) in long_wins(&whole, 40).into_iter().step_by(3).enumerate() {
        let mut winner: Box<dyn Player> = match number % 3 {
            0 => Box::new(engine(&outcomes, 1)),
            // With no nodes to search and a clock, the solver does it all, on a thread of its own.
            1 => Box::new(
                engine(&outcomes, 1)
                    .with_limits(Limits::default().nodes(0).time(Duration::from_secs(600))),
            ),
            _ => Box::new(Perfect::new(outcomes.clone(), 0)),
        };
        let mut history = History::new(&game, position);
        play_out(&mut history, [&mut *winner, &mut engine(&whole, 1)], 500);
        assert_eq!(history.ending().unwrap().winner(), Some(position.side()));
    }
}

#[test]
fn a_partial_set_gives_exact_leaves() {
    let game = five();
    let folder = build(&["--variant=five", "--phase=moving"]);
    let whole = open(&game, five_folder());
    let moving = open(&game, &folder);
    let mut decided = 0;
    for seed in 0..60 {
        let history = random_game(&game, seed, 7);
        let position = history.position();
        let limits = Limits::default().depth(3);
        let report = engine(&moving, 1).with_pruning(false).search(&history, &limits).unwrap();
        let outcome = whole.outcome(&position).unwrap().unwrap();
        assert_eq!(report.score.value().map_or(Outcome::Draw, Value::outcome), outcome);
        assert_eq!(whole.outcome(&position.play(report.best.unwrap())).unwrap(), Some(-outcome));
        assert!(report.table_hits > 0 && Subspace::of(&position).in_hand() == 3);
        decided += usize::from(outcome != Outcome::Draw);

        let mut limited = engine(&whole, 1).with_pruning(false).with_table_use(TableUse::Moving);
        assert_eq!(limited.search(&history, &limits).unwrap().nodes, report.nodes);
    }
    assert!(decided > 5);
}

#[test]
fn experience_never_overrides_the_tables() {
    let game = five();
    let tables = open(&five(), five_folder());
    for position in Exam::new(&tables, 40, 3).unwrap().positions() {
        let experience = Arc::new(Experience::new(&game));
        let ranked = tables.moves(&position).unwrap();
        for choice in &ranked {
            let mut line = History::new(&game, position);
            line.play(choice.mv).unwrap();
            let best = choice.value == ranked[0].value;
            let winner = if best { !position.side() } else { position.side() };
            (0..20).for_each(|_| experience.learn(&line, winner));
        }
        let mut misled = engine(&tables, 2).with_experience(experience);
        let mv = chosen(&mut misled, &History::new(&game, position));
        assert_eq!(tables.value(&position.play(mv)).unwrap().map(Value::before), ranked[0].value);
    }
}

#[test]
fn the_perfect_player_never_errs_and_its_traps_win_more() {
    let game = five();
    let tables = open(&five(), five_folder());
    let against = |opponent: &Factory, traps: bool| {
        let perfect = || Ok(Box::new(Perfect::new(tables.clone(), 0).with_traps(traps)) as _);
        let contest =
            Match::new(&game).games(40).opening_plies(0).adjudicate(30).tables(tables.clone());
        let mut games = HashSet::new();
        let tally = contest.run([&perfect, opponent], |played| {
            games.insert(played.history.moves().to_vec());
            Ok(())
        });
        let tally = tally.unwrap();
        assert_eq!((tally.losses, tally.players[0].mistakes), (0, Some(0)));
        assert_eq!(
            tally.players[1].mistakes,
            Some(tally.wins),
            "one error loses, and nothing else does"
        );
        assert!(games.len() > 10);
        tally.wins
    };
    assert!(against(&|| Ok(Box::new(Random::new(0))), true) > 30);
    assert!(against(&|| Ok(Box::new(Scorer::new(0))), true) > 10);
    let shallow = || Ok(Box::new(engine(&tables, 3).with_table_use(TableUse::None)) as _);
    let with = against(&shallow, true);
    let without = against(&shallow, false);
    assert!(with > 2 * without, "{with} against {without}");
}

#[test]
fn a_won_game_is_not_drawn_by_what_went_before() {
    let game = five();
    let tables = open(&five(), five_folder());
    let mut tested = 0;
    let mut converted = 0;
    for (position, _) in long_wins(&tables, 100) {
        // The best move has been made and taken back twice, so that a third time would draw.
        let best = tables.moves(&position).unwrap()[0].mv;
        let after = position.play(best);
        let back =
            |mv: morris_tb::Move| Some(morris_tb::Move::new(mv.to(), mv.from()?, mv.captures()));
        let reply = game.moves(&after)[0];
        let (Some(undo), Some(unreply)) = (back(best), back(reply)) else { continue };
        let mut history = History::new(&game, after);
        let cycle = [reply, undo, unreply, best, reply, undo, unreply];
        if cycle.iter().any(|&mv| mv.is_progress() || history.play(mv).is_err()) {
            continue;
        }
        let ranked = tables.moves(&position).unwrap();
        let wins = ranked.iter().filter(|m| m.value.unwrap().outcome() == Outcome::Win);
        let others: Vec<_> = wins.map(|m| m.mv).filter(|&mv| mv != best).collect();
        // A way round the repetition is sure where another win is as quick as the best.
        let as_quick = ranked[1..].first().is_some_and(|next| next.value == ranked[0].value);
        if !others.is_empty() && tested < 4 {
            tested += 1;
            let mut engine = engine(&tables, 2).with_limits(Limits::default().nodes(50_000));
            assert!(others.contains(&chosen(&mut engine, &history)));
        }
        if as_quick && converted < 4 {
            converted += 1;
            let mut defender = Perfect::new(tables.clone(), 0).with_traps(false);
            play_out(&mut history, [&mut engine(&tables, 2), &mut defender], 500);
            assert_eq!(history.ending().unwrap().winner(), Some(position.side()));
        }
    }
    assert_eq!((tested, converted), (4, 4));
}

#[test]
fn a_win_is_converted_within_a_move_limit_that_allows_it() {
    let free = open(&five(), five_folder());
    let outcomes = build(&["--variant=five", "--no-distances"]);
    for (position, _) in long_wins(&free, 6) {
        // The quickest win against the longest defence shows a limit that is worth testing.
        let mut line = History::new(&five(), position);
        let mut longest_wait = 0;
        while line.ending().is_none() {
            line.play(chosen(&mut engine(&free, 1), &line)).unwrap();
            longest_wait = longest_wait.max(line.quiet_plies());
        }
        assert!(longest_wait > 4);
        for (limit, winner) in [(2 * longest_wait, Some(position.side())), (2, None)] {
            let game = game(&format!("five no-progress={limit}"));
            for folder in [five_folder(), outcomes.path()] {
                let mut history = History::new(&game, position);
                let mut attacker = Perfect::new(open(&game, folder), 0);
                play_out(
                    &mut history,
                    [&mut attacker, &mut engine(&open(&game, five_folder()), 1)],
                    500,
                );
                assert_eq!(history.ending().unwrap().winner(), winner, "limit {limit}");
            }
        }
    }
}

#[test]
fn a_stopped_perfect_player_still_keeps_the_value() {
    let folder = build(&["--variant=five", "--no-distances"]);
    let whole = open(&five(), five_folder());
    let outcomes = open(&five(), &folder);
    let job = Job::new();
    job.stop();
    let stopped = Limits::default().job(job);
    let out_of_time = Limits::default().time(Duration::ZERO);
    let wins = long_wins(&whole, 3).into_iter().map(|(position, _)| position);
    for position in wins.chain([five().start()]) {
        for limits in [&stopped, &out_of_time] {
            let mut player = Perfect::new(outcomes.clone(), 0).with_limits(limits.clone());
            let after = position.play(chosen(&mut player, &History::new(&five(), position)));
            let kept = whole.outcome(&after).unwrap().map(|outcome| -outcome);
            assert_eq!(kept, whole.outcome(&position).unwrap());
        }
    }
}

#[test]
fn fitted_weights_foretell_outcomes_and_the_exam_ranks_players() {
    let tables = open(&five(), five_folder());
    let fitted = fit(&tables, 5000, 1).unwrap();
    assert!(fitted.accuracy > fitted.baseline + 0.05, "{fitted:?}");
    let exam = Exam::new(&tables, 300, 0).unwrap();
    let kept = |player: &mut dyn Player| exam.sit(player, &morris_tb::Job::new()).unwrap().all.kept;
    let with = |weights| engine(&tables, 1).with_table_use(TableUse::None).with_weights(weights);
    let marks: [usize; 4] = [
        kept(&mut Random::new(0)),
        kept(&mut with(&Weights::farin())),
        kept(&mut with(&fitted.weights)),
        kept(&mut engine(&tables, 1)),
    ];
    assert!(marks.is_sorted_by(|a, b| a < b) && marks[3] == 300, "{marks:?}");
}

#[test]
fn the_commands_use_the_tables() {
    let folder = five_folder();
    let scratch = tempfile::tempdir().unwrap();
    let report = json_in(folder, &["search", "--variant=five", "--depth=2"]);
    assert_eq!((&report["value"], &report["source"]), (&"draw".into(), &"exact".into()));
    assert_eq!(
        json_in(folder, &["search", "--variant=five", "--depth=2", "--no-tables"])["table_hits"],
        0
    );
    let report = json_in(folder, &["match", "perfect", "random", "--variant=five", "--games=4"]);
    assert_eq!(report["players"][0]["mistakes"], 0);
    assert_eq!(report["players"][1]["mistakes"], report["wins"]);
    assert_eq!(
        json_in(folder, &["exam", "perfect", "--variant=five", "--positions=30"])["kept"],
        30
    );

    let (_, weights, _) = run_in(folder, &["fit", "--variant=five", "--positions=1000"], "");
    fs::write(scratch.path().join("five.txt"), weights).unwrap();
    let score =
        |weights| json_in(scratch.path(), &["search", "--depth=1", weights])["score"].clone();
    assert_ne!(score("--weights=five.txt"), score("--weights=fitted"));
    assert_eq!(run_in(scratch.path(), &["fit", "--variant=six"], "").0, 1);
}

#[test]
fn a_corrupt_table_is_an_error() {
    let folder = build(&["--variant=five", "--phase=moving"]);
    damage(folder.path());
    let game = five();
    let limits = Limits::default().depth(14);
    let mut engine = engine(&open(&game, &folder), 1).with_threads(2);
    let error = engine.search(&history(&game, "start", ""), &limits).unwrap_err();
    assert!(matches!(error, morris_tb::Error::Corrupt { .. }), "{error}");
    let (status, out, _) = run_in(folder.path(), &["uci", "--variant=five"], "go depth 14\n");
    assert!(status == 1 && out.contains("fails its checksum"), "{out}");
}
