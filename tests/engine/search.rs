use morris_tb::engine::{Engine, Level, Limits, Score, Weights};
use morris_tb::game::{History, PointSet, Side};
use morris_tb::internal::bench;
use morris_tb::{Game, Value};

use crate::support::{WIN_IN_ONE, game, history, random_game, with_rules};

fn depth(plies: u8) -> Limits {
    Limits::default().depth(plies)
}

/// Minimax with no pruning of any kind. Past its depth, the mover may stop or capture.
fn minimax(engine: &Engine, history: &mut History, depth: u8, ply: i32) -> i32 {
    if let Some(ending) = history.ending() {
        return ending.winner().map_or(0, |_| ply - 30_000);
    }
    let position = history.position();
    let may_stop = depth == 0 && !history.game().must_remove(&position);
    let mut best = if may_stop { engine.evaluate(&position) } else { i32::MIN };
    for mv in history.game().moves(&position) {
        if depth > 0 || mv.men_taken() > 0 {
            history.play(mv).unwrap();
            best = best.max(-minimax(engine, history, depth.saturating_sub(1), ply + 1));
            history.undo();
        }
    }
    best
}

#[test]
fn without_pruning_the_score_is_that_of_minimax() {
    let cases = [
        (game("standard"), 2),
        (game("standard men=6 flying=false"), 3),
        (game("lasker men=5"), 2),
        (game("twelve multiple-mills=true men=6 flying=false"), 2),
        (game("six take-from-mills=true"), 4),
        (game("five repetition=2"), 5),
        (game("five no-progress=5"), 5),
        (game("five no-progress=6 endgame-no-progress=3 men=4"), 5),
        (game("nine-holes lasker=true fly-in-hand=false"), 3),
        (game("three"), 6),
        (game("three men=5,4"), 6),
        (game("nine-holes repetition=2"), 3),
        (game("three men=6,3 swing-ban=always lasker=true"), 4),
        (game("seven swing-ban=in-mill take-from-mills=true"), 3),
        (game("six placing-capture=hand"), 3),
        (game("nine-holes men=5,4 full-board=remove"), 5),
    ];
    for (game, plies) in cases {
        // One engine for all, so that old entries of its transposition table are tested too.
        let mut engine = Engine::new(&game).with_pruning(false);
        for seed in 0..12 {
            let mut history = random_game(&game, seed, 5 + 3 * seed as usize);
            let report = engine.search(&history, &depth(plies)).unwrap();
            let expected = minimax(&engine, &mut history, plies, 0);
            let place = format!("{} {}", game.name(), game.format_position(&history.position()));
            assert_eq!(report.score.number(), expected, "{place}");
            history.play(report.best.unwrap()).unwrap();
            assert_eq!(-minimax(&engine, &mut history, plies - 1, 1), expected, "{place}");
        }
    }
}

#[test]
fn the_search_heeds_the_ban() {
    let mut scores = Vec::new();
    for words in ["twelve", "morabaraba"] {
        let game = game(words);
        let mut engine = Engine::new(&game).with_pruning(false);
        let mut history = history(&game, "WWW/W.W/.../B....B/B.B/.B./B.B w 0 0", "");
        let score = engine.search(&history, &depth(3)).unwrap().score.number();
        assert_eq!(score, minimax(&engine, &mut history, 3, 0), "{words}");
        scores.push(score);
    }
    assert!(scores[0] > scores[1], "{scores:?}");
}

#[test]
fn the_bench_signature_is_pinned() {
    let bench = bench().unwrap();
    assert_eq!(
        (bench.nodes, format!("{:016x}", bench.signature)),
        (7481338, "ce0f9f1237273b8f".into())
    );
}

#[test]
fn every_variant_gets_a_legal_line_and_the_same_one_twice() {
    for name in Game::variant_names() {
        let game = game(name);
        for seed in 0..6 {
            let mut history = random_game(&game, seed, 9 * seed as usize);
            let search = || Engine::new(&game).search(&history, &Limits::default().nodes(20_000));
            let first = search().unwrap();
            let second = search().unwrap();
            assert_eq!(
                (&first.pv, first.score, first.nodes),
                (&second.pv, second.score, second.nodes)
            );
            assert!(first.nodes <= 20_000);
            assert_eq!(first.pv.first().copied(), first.best);
            first.pv.iter().for_each(|&mv| history.play(mv).unwrap());
        }
    }
}

#[test]
fn it_solves_three_mens_morris_on_any_number_of_threads() {
    let game = game("three");
    for threads in [1, 3] {
        let mut engine = Engine::new(&game).with_pruning(false).with_threads(threads);
        let report = engine.search(&history(&game, "start", ""), &depth(9)).unwrap();
        assert_eq!(report.score, Score::Forced(Value::win(9)));
        assert_eq!(game.format_move(&game.start(), report.pv[0]), "b2");
    }
}

#[test]
fn a_stopped_search_gives_its_best_move_so_far() {
    let game = Game::standard();
    let stop = morris_tb::Job::new();
    let limits = Limits::default().job(stop.clone());
    let mut engine = Engine::new(&game).with_threads(2).with_hash_bytes(1 << 20);
    let start = history(&game, "start", "");
    let report = engine
        .search_with(&start, &limits, |report| {
            if report.depth >= 5 {
                stop.stop();
            }
        })
        .unwrap();
    assert!((5..8).contains(&report.depth) && report.best.is_some());
    let report = engine.search(&history(&game, WIN_IN_ONE, ""), &limits).unwrap();
    assert_eq!(report.score, Score::Forced(Value::win(1)));
}

#[test]
fn the_side_that_is_behind_takes_a_draw_by_rule() {
    let position = "W.W/.W./.../W.W..B/B.B/W.W/..B b 0 0";
    let shuffle = "g4-f4 a7-d7 f4-g4 d7-a7 g4-f4 a7-d7 f4-g4 d7-a7";
    let score = |rules: &[&str], moves: &str| {
        let game = with_rules(Game::standard(), rules);
        Engine::new(&game).search(&history(&game, position, moves), &depth(4)).unwrap().score
    };
    assert_eq!(score(&[], shuffle), Score::Exact(Value::DRAW));
    let standard = Game::standard();
    let white_first = position.replace(" b ", " w ");
    let one_short = history(&standard, &white_first, "a7-d7 g4-f4 d7-a7 f4-g4 a7-d7 g4-f4 d7-a7");
    let report = Engine::new(&standard).search(&one_short, &depth(4)).unwrap();
    assert_eq!(report.score, Score::Estimate(0));
    assert!(score(&["repetition=0"], shuffle).number() < -100);
    assert_eq!(score(&["no-progress=1"], ""), Score::Estimate(0));
    assert!(score(&["endgame-no-progress=1"], "").number() < -100);

    let game = game("standard no-progress=50");
    let late = history(&game, position, "").with_clock(49);
    assert_eq!(Engine::new(&game).search(&late, &depth(4)).unwrap().score, Score::Estimate(0));
}

#[test]
fn a_finished_game_has_no_move_and_other_rules_are_refused() {
    let game = Game::standard();
    let over = history(&game, WIN_IN_ONE, "g4-g7xb6");
    let report = Engine::new(&game).search(&over, &depth(3)).unwrap();
    assert_eq!((report.best, report.score), (None, Score::Exact(Value::loss(0))));
    assert!(Engine::new(&crate::support::game("six")).search(&over, &depth(3)).is_err());
    assert!(Level::new(0).is_err() && Level::new(Level::MAX + 1).is_err());
}

#[test]
fn farins_weights_count_men_freedom_and_mills() {
    for name in Game::variant_names() {
        let game = game(name);
        let engine = Engine::new(&game).with_weights(&Weights::farin());
        let board = game.board();
        for seed in 0..20 {
            for position in random_game(&game, seed, 60).positions() {
                let worth = |side: Side| {
                    let men: PointSet = position.men(side);
                    let free = men.map(|man| (board.neighbours(man) - position.occupied()).len());
                    let mills = board.mills().iter().filter(|&&mill| men.contains(mill)).count();
                    let total = men.len() + usize::from(position.hand(side));
                    (100 * total + 20 * free.sum::<usize>() + 80 * mills) as i32
                };
                assert_eq!(
                    engine.evaluate(position),
                    worth(position.side()) - worth(!position.side())
                );
            }
        }
    }
}

#[test]
fn weights_are_read_as_people_write_them() {
    let weights = Weights::default();
    assert_eq!(Weights::farin().with_text(&weights.to_string()).unwrap(), weights);
    let read = |text: &str| Weights::farin().with_text(text);
    let loose = read("\u{feff}# mine\r\n\r\nMoving.Freedom: 0.5\r\nMILLS\t2 # more\r\n").unwrap();
    assert_eq!(loose, read("moving.freedom = 0.5\nmills = 2").unwrap());
    assert_ne!(loose, Weights::farin());
    for (text, cause) in [
        ("\nmills = 0,5", "line 2"),
        ("mills = nan", "a number"),
        ("mils = 1", "unknown term"),
        ("late.mills = 1", "unknown stage"),
    ] {
        assert!(read(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}
