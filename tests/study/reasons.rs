//! Each kind of reason, checked against its refutation over the mistakes of many games.

use std::collections::BTreeMap;

use morris_tb::game::{Ending, History, PointSet, Setup};
use morris_tb::probe::Detail;
use morris_tb::solve::Scope;
use morris_tb::study::{self, ReasonKind, ReviewedPly};
use morris_tb::{Game, Move, Outcome, Position, Tables, open_tables};
use rand::prelude::*;
use rayon::prelude::*;

use crate::support::{THREE, boards, build, built, folder, game, run_line};

/// A game of best moves, of which now and then one is replaced by any.
fn careless_game(tables: &Tables, seed: u64) -> History {
    let game = tables.game();
    let mut random = StdRng::seed_from_u64(seed);
    let mut history = History::new(game, game.start());
    while history.ending().is_none() && history.moves().len() < 70 {
        let mut moves = tables.moves(&history.position()).unwrap();
        if !random.random_bool(0.25) {
            let best = moves[0].value;
            moves.retain(|other| other.value == best);
        }
        history.play(moves.choose(&mut random).unwrap().mv).unwrap();
    }
    history
}

fn passed(game: &Game, position: &Position) -> Position {
    game.position(Setup { side: !position.side(), ..position.setup() }).unwrap()
}

fn is_mill(mv: Move) -> bool {
    mv.to().is_some() && mv.men_taken() > 0
}

fn mill_points(game: &Game, position: &Position) -> PointSet {
    game.moves(position).into_iter().filter(|&mv| is_mill(mv)).filter_map(Move::to).collect()
}

/// `history` ends with the mistake.
fn check(tables: &Tables, history: &History, ply: &ReviewedPly) -> ReasonKind {
    let game = history.game();
    let reason = ply.reason.as_ref().unwrap();
    let line = &ply.refutation;
    let loser = ply.position.side();
    let about = format!("{}: {}", game.format_position(&ply.position), reason.text);
    assert!(reason.text.ends_with('.') && reason.text.matches('.').count() == 1, "{about}");

    let mut played = history.clone();
    let mut outcome = -ply.after.unwrap().outcome();
    for &mv in line {
        played.play(mv).unwrap();
        outcome = -outcome;
        assert_eq!(tables.outcome_of(&played).unwrap(), Some(outcome), "{about}");
    }
    // The position so many plies before the end of the refutation.
    let back = |plies: usize| played.positions()[played.moves().len() - plies];
    let ends_with_a_mill = line.len() % 2 == 1 && is_mill(line[line.len() - 1]);
    let threats = || mill_points(game, &passed(game, &back(2)));
    let cannot_be_stopped = || {
        let allows = |mv| !mill_points(game, &back(2).play(mv)).is_empty();
        line.len() >= 3 && ends_with_a_mill && game.moves(&back(2)).into_iter().all(allows)
    };
    let is_zugzwang = |position: Position| {
        tables.outcome(&position).unwrap() == Some(Outcome::Loss)
            && tables.outcome(&passed(game, &position)).unwrap() != Some(Outcome::Win)
    };
    let after_better = ply.position.play(ply.better[0]);
    let holds = match reason.kind {
        ReasonKind::OpenMill => {
            line.len() == 1
                && ends_with_a_mill
                && !mill_points(game, &after_better).contains(line[0].to())
                && reason.points.contains(line[0].to())
        }
        ReasonKind::Fork => {
            cannot_be_stopped() && threats().len() > 1 && threats() == reason.points
        }
        ReasonKind::UnstoppableMill => cannot_be_stopped() && threats().len() == 1,
        ReasonKind::DoubleMill => {
            let swing = line[line.len() - 1];
            ends_with_a_mill
                && swing.from().is_some()
                && game.board().in_mills(back(1).mover()).contains(swing.from())
        }
        ReasonKind::WrongMan => game.moves(&ply.position).into_iter().any(|mv| {
            let mut other = history.clone();
            other.undo();
            other.play(mv).unwrap();
            (mv.from(), mv.to()) == (ply.mv.from(), ply.mv.to())
                && reason.text.contains(&game.format_move(&ply.position, mv))
                && tables.outcome_of(&other).unwrap() == Some(-ply.before.unwrap().outcome())
        }),
        ReasonKind::MissedMill => is_mill(ply.better[0]) && !is_mill(ply.mv),
        ReasonKind::Blockade => played.ending() == Some(Ending::Blocked(loser)),
        ReasonKind::Zugzwang if reason.text.contains("only because it must move") => {
            is_zugzwang(history.position().play(line[0]))
        }
        ReasonKind::Zugzwang => cannot_be_stopped() && threats().is_empty(),
        ReasonKind::MissedZugzwang => is_zugzwang(after_better),
        ReasonKind::DrawRule => played.ending().is_some_and(|ending| ending.winner().is_none()),
        _ => {
            let reply = game.format_move(&history.position(), line[0]);
            let captures = line.iter().filter(|mv| mv.men_taken() > 0).count();
            reason.text.contains(&reply)
                && reason.text.contains("no man is taken") == (captures == 0)
        }
    };
    assert!(holds, "{about}");
    if let Some(plies) = reason.text.split(" plies later").next().filter(|t| *t != reason.text) {
        // It counts to the last move, or to the one that makes the threat, or from the reply.
        let plies: usize = plies.rsplit(' ').next().unwrap().parse().unwrap();
        let lead = match reason.kind {
            ReasonKind::Fork | ReasonKind::UnstoppableMill | ReasonKind::Zugzwang => 2,
            ReasonKind::Other => 1,
            _ => 0,
        };
        assert_eq!(plies + lead, line.len(), "{about}");
    }
    reason.kind
}

fn kinds_in(tables: &Tables, seed: u64) -> Vec<ReasonKind> {
    let history = careless_game(tables, seed);
    let mut so_far = History::new(history.game(), history.positions()[0]);
    let mut kinds = Vec::new();
    for ply in study::review(tables, &history).unwrap() {
        so_far.play(ply.mv).unwrap();
        assert_eq!(ply.is_mistake(), ply.reason.is_some());
        if ply.is_mistake() {
            kinds.push(check(tables, &so_far, &ply));
        }
    }
    kinds
}

#[test]
fn each_reason_is_true_of_its_refutation() {
    let mut counts = BTreeMap::new();
    let mut count = |tables: &Tables, games: u64| {
        let kinds: Vec<_> =
            (0..games).into_par_iter().flat_map(|seed| kinds_in(tables, seed)).collect();
        for kind in kinds {
            *counts.entry(kind).or_insert(0) += 1;
        }
    };
    for (words, options, games) in [
        ("five", "--variant five", 600),
        ("seven men=5", "--variant seven --rule men=5", 300),
        ("five no-progress=8", "--variant five --rule no-progress=8", 150),
        ("five men=4", "--variant five --rule men=4 --no-distances", 100),
        ("six", "--variant six", 600),
        ("achi", "--variant achi", 200),
    ] {
        let folder = built(&[options]);
        count(&open_tables(&game(words), &folder).unwrap(), games);
    }
    // Double mills are rare on the small boards, but not on this one.
    let folder = folder();
    count(&build(&boards::grid(&[]), Scope::default(), Detail::Distances, folder.path()), 1500);
    assert!(counts.values().sum::<usize>() > 2000, "{counts:?}");
    assert!(counts.len() == 11 && counts.values().all(|&count| count >= 3), "{counts:?}");
}

#[test]
fn the_reason_is_in_the_review_its_json_and_its_annotation() {
    let folder = built(&[THREE]);
    let review = |options: &str| {
        run_line(folder.path(), &format!("review - {THREE} {options}"), "1. b2 b3 2. a3 a2 3. b1").1
    };
    let why = "It leaves a mill open: White closes it with c1x";
    assert!(review("").contains(&format!("why: {why}")), "{}", review(""));
    assert!(review("--annotate").split_whitespace().collect::<Vec<_>>().join(" ").contains(why));
    let answer: serde_json::Value = serde_json::from_str(&review("--json")).unwrap();
    let ply = &answer["plies"][3];
    assert_eq!(ply["reason"]["kind"], "open-mill");
    assert_eq!(ply["reason"]["points"], serde_json::json!(["a3", "b2", "c1"]));
    assert!(ply["refutation"][0].as_str().unwrap().starts_with("c1x"));
    assert_eq!(answer["plies"][0]["reason"], serde_json::Value::Null);
}
