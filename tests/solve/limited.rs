//! Limit tables, against a naive model that has the clock in its state.

use std::collections::HashMap;
use std::sync::Arc;

use morris_tb::engine::{Engine, Limits, Perfect, Score};
use morris_tb::game::History;
use morris_tb::internal::Cpu;
use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::verify::Verifier;
use morris_tb::{Game, Job, Outcome, Position, Subspace, Tables, Value, study};
use morris_tb_core::internal::Resolver;
use proptest::prelude::*;

use crate::support::naive::{Model, Referee, State};
use crate::support::{boards, build, build_limited, contents, folder, game, last_chances, seeded};

/// Plain minimax. The clock rises with each quiet move, so no line is endless.
struct Clocked {
    referee: Referee,
    limits: [u16; 2],
    known: HashMap<(State, usize), Outcome>,
}

impl Clocked {
    fn outcome(&mut self, state: State, clock: usize) -> Outcome {
        if let Some(&outcome) = self.known.get(&(state, clock)) {
            return outcome;
        }
        let mut next = Vec::new();
        self.referee.successors(state, &mut next);
        let [usual, endgame] = self.limits.map(usize::from);
        let in_endgame = state.men.iter().any(|men| men.count_ones() == 3);
        let outcome = if next.is_empty() {
            self.referee.ending(state).outcome()
        } else if clock >= usual || (in_endgame && endgame > 0 && clock >= endgame) {
            Outcome::Draw
        } else {
            let quiet = |after: State| after.subspace() == state.subspace().turned();
            let value = |after| -self.outcome(after, if quiet(after) { clock + 1 } else { 0 });
            next.into_iter().map(value).max().unwrap()
        };
        self.known.insert((state, clock), outcome);
        outcome
    }
}

pub fn compare_with_the_clocked_model(game: &Game) {
    let folder = folder();
    let tables = build_limited(game, Scope::default(), folder.path());
    let limited = tables.limited(game.rules()).unwrap();
    let limits = [game.rules().no_progress, game.rules().endgame_no_progress];
    let mut clocked = Clocked { referee: Referee::new(game), limits, known: HashMap::new() };
    let model = Model::solve(game);
    let states = Subspace::all(game).into_iter().flat_map(|subspace| model.states(subspace));
    for state in states.chain(model.banned_states()) {
        let position = state.position(game);
        for clock in 0..=usize::from(limits[0]) + 1 {
            let value = limited.value(&position, clock).unwrap().unwrap();
            assert_eq!(value.outcome(), clocked.outcome(state, clock), "{state:?} at {clock}");
        }
        let value = limited.value(&position, 0).unwrap();
        let fresh = tables.fresh_state(&position);
        let ranked = Resolver::new(&tables).rank(&fresh, &fresh.moves()).unwrap();
        let best = ranked.iter().map(|judged| judged.verdict.limited).max();
        assert!(best.is_none_or(|best| best == value), "{state:?}: {best:?}, not {value:?}");
    }
    let verifier = Verifier::limited(game, folder.path()).unwrap();
    let report = verifier.run(&Job::new()).unwrap();
    assert!(report.passed() && report.proved, "{:?} {:?}", report.wrong, report.unchecked);
    let outcome = limited.value(&game.start(), 0).unwrap().map(|wait| wait.outcome().into());
    assert_eq!(report.start.0, outcome);
    let sample = verifier.sample(500, 0, &Job::new()).unwrap();
    assert!(sample.wrong.is_none() && sample.entries > 0, "{:?}", sample.wrong);
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn random_boards_and_limits(file in boards::variant(6..=9), usual in 1..9u16, endgame in 0..5u16) {
        let game = boards::read(&file).with_rule(&format!("no-progress={usual}")).unwrap();
        compare_with_the_clocked_model(&game.with_rule(&format!("endgame-no-progress={endgame}")).unwrap());
    }
}

/// White slides while Black still places, so a slide leaves its unit and the clock runs on.
#[test]
fn a_slide_to_a_side_that_must_place_counts_a_ply() {
    for limit in [1, 2, 3] {
        compare_with_the_clocked_model(&game(&format!("three men=3,5 no-progress={limit}")));
    }
}

/// A limit that no wait reaches changes no outcome. This board's waits outgrow a byte.
#[test]
fn long_waits_and_derived_layers() {
    let mills = [vec![0, 11, 4], vec![2, 1, 4]];
    let lines = [vec![10, 6, 0, 3, 2, 5, 8, 7, 10, 9, 1], vec![3, 5, 4], vec![6, 7], vec![2, 12]];
    let rules = "men = 5, flying = false, no-progress = 1000";
    let game = boards::read(&boards::file(13, &mills, &lines, rules));
    let folder = folder();
    let tables = build(&game, Scope::default(), Detail::Outcomes, folder.path());
    build_limited(&game, Scope::default(), folder.path());
    let limited = tables.limited(game.rules()).unwrap();
    let mut longest = None;
    for subspace in Subspace::all(&game) {
        let [plain, under] =
            [tables.stats(subspace), limited.stats(subspace)].map(|s| s.unwrap().unwrap());
        assert_eq!((plain.wins, plain.losses), (under.wins, under.losses), "{subspace}");
        longest = longest.max(under.longest_win);
    }
    assert!(longest > Some(126), "{longest:?}");
    assert!(Verifier::limited(&game, folder.path()).unwrap().run(&Job::new()).unwrap().passed());
}

#[test]
fn every_kernel_writes_the_same_bytes() {
    let game = game("five men=4 no-progress=6");
    let files = Cpu::all().into_iter().map(|cpu| {
        let folder = folder();
        let plan = Plan::limited(&game, Scope::default()).unwrap();
        Build::new(plan, folder.path()).unwrap().with_cpu(cpu).run(&Job::new()).unwrap();
        contents(folder.path())
    });
    let files: Vec<_> = files.collect();
    assert!(files.len() > 1 && files.iter().all(|one| *one == files[0]));
}

/// Checks that `perfect` wins each against itself, and that a ply later the defender draws.
pub fn play_out(tables: &Arc<Tables>, chances: &[(Position, u16)]) {
    for (seed, &(position, clock)) in (0..).zip(chances) {
        for (clock, winner) in [(clock, Some(position.side())), (clock + 1, None)] {
            let mut history = History::new(tables.game(), position).with_clock(clock);
            let mut player = Perfect::new(tables.clone(), seed).with_traps(false);
            while history.ending().is_none() {
                history.play(player.best_move(&history).unwrap()).unwrap();
            }
            assert_eq!(history.ending().unwrap().winner(), winner, "{position:?} at {clock}");
            assert!(!study::review(tables, &history).unwrap().iter().any(|ply| ply.is_mistake()));
        }
    }
}

#[test]
fn the_perfect_player_wins_in_time_and_draws_when_it_is_too_late() {
    let game = game("five no-progress=12");
    let folder = folder();
    let mut scope = Scope::default();
    scope.moving_only = true;
    let tables = Arc::new(build_limited(&game, scope, folder.path()));
    let chances = last_chances(&tables, Subspace::new(5, 4, 0, 0), 100);
    play_out(&tables, &chances);
    build(&game, scope, Detail::Distances, folder.path());
    tables.refresh();
    play_out(&tables, &chances);

    let &(position, clock) = chances.iter().min_by_key(|(_, clock)| *clock).unwrap();
    let score = |clock| {
        let history = History::new(&game, position).with_clock(clock);
        let mut engine = Engine::new(&game).with_tables(tables.clone());
        engine.search(&history, &Limits::default().depth(3)).unwrap().score
    };
    assert!(matches!(score(clock), Score::Exact(value) if value.outcome() == Outcome::Win));
    assert_eq!(score(clock + 1), Score::Exact(Value::DRAW));
}

#[test]
fn without_limit_tables_no_score_is_one_that_the_limit_overturns() {
    let game = game("five no-progress=4");
    let folder = folder();
    let mut scope = Scope::default();
    scope.moving_only = true;
    let tables = Arc::new(build(&game, scope, Detail::Distances, folder.path()));
    let apart = crate::support::folder();
    let limited = build_limited(&game, scope, apart.path());
    let mut engine = Engine::new(&game).with_tables(tables.clone());
    let mut outcomes = Vec::new();
    for position in tables.find(Subspace::new(5, 5, 0, 0), Value::win(15), 200).unwrap() {
        let history = History::new(&game, position);
        let report = engine.search(&history, &Limits::default().depth(2)).unwrap();
        let truth = limited.outcome(&position).unwrap();
        assert_eq!(report.score.value().map(Value::outcome), truth, "{position:?}");
        assert_eq!(report.unlimited, Some(Value::win(15)));
        outcomes.extend(truth);
    }
    assert!(outcomes.contains(&Outcome::Win) && outcomes.contains(&Outcome::Draw));
}
