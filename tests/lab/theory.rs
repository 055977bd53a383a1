use std::collections::{BTreeMap, HashSet};

use morris_tb::answers::{FairnessStudy, LongLines, RateResults};
use morris_tb::game::{History, Side};
use morris_tb::internal::openings::{earliest_mistakes, openings};
use morris_tb::internal::theory::{reachable, survey};
use morris_tb::{Game, Job, Outcome, Position, Subspace, Tables};
use morris_tb_core::internal::Resolver;

use crate::support::{Desk, FOUR, THREE, class, four_tables, three_tables};

/// Every reachable position, with no use of symmetry.
pub fn walk(game: &Game) -> HashSet<Position> {
    let mut seen = HashSet::from([game.start()]);
    let mut open = vec![game.start()];
    while let Some(position) = open.pop() {
        let after = game.moves(&position).into_iter().map(|mv| position.play(mv));
        open.extend(after.filter(|&next| seen.insert(next)));
    }
    seen
}

/// The positions after each move, with whether it keeps the outcome.
fn successors(tables: &Tables, position: &Position) -> Vec<(Position, bool)> {
    let outcome = |p: &Position| tables.outcome(p).unwrap().unwrap();
    let after = tables.game().moves(position).into_iter().map(|mv| position.play(mv));
    after.map(|next| (next, -outcome(&next) == outcome(position))).collect()
}

#[test]
fn reachable_counts_equal_a_plain_walk() {
    for rule in ["flying=false", "lasker=true", "men=4,3", "men=5,4"] {
        let game = Game::named("three").unwrap().with_rule(rule).unwrap();
        let all = walk(&game);
        let count = reachable(&game).unwrap();
        let finished = all.iter().filter(|p| game.final_outcome(p).is_some()).count();
        let classes: HashSet<_> = all.iter().map(|p| (class(&game, p), p.side())).collect();
        let counted = [count.positions, count.finished, count.up_to_symmetry];
        assert_eq!(counted.map(|n| n as usize), [all.len(), finished, classes.len()], "{rule}");
    }
}

#[test]
fn five_men_reach_the_published_number_of_positions() {
    let desk = Desk::new();
    assert_eq!(desk.json("stats --reachable --variant five")["positions"], 17_844_721);
    desk.refuses("stats --reachable", 2, "at most 16 points");
}

#[test]
fn openings_stand_for_every_move() {
    let tables = four_tables();
    let game = tables.game();
    let start = tables.game().start();
    let second = start.play(game.parse_move(&start, "c5").unwrap());
    let third = second.play(game.parse_move(&second, "a1").unwrap());
    for position in [start, second, third] {
        let found = openings(&Resolver::new(&tables), &tables.fresh_state(&position)).unwrap();
        let all = successors(&tables, &position);
        assert_eq!(
            found.len(),
            all.iter().map(|(p, _)| class(game, p)).collect::<HashSet<_>>().len()
        );
        assert_eq!(found.iter().map(|opening| opening.twins).sum::<usize>(), all.len());
        for opening in found {
            let replies = successors(&tables, &position.play(opening.mv));
            assert_eq!(opening.replies, replies.len());
            assert_eq!(
                opening.mistakes.unwrap(),
                replies.iter().filter(|(_, keeps)| !keeps).count()
            );
        }
    }
}

#[test]
fn three_men_win_from_the_centre() {
    let desk = Desk::new();
    let report = desk.json(&format!("openings {THREE}"));
    let best = &report["moves"][0];
    assert_eq!(
        (&best["move"], &best["value"], &best["plies"]),
        (&"b2".into(), &"win".into(), &9.into())
    );
    assert_eq!(best["replies"].as_array().unwrap().len(), 2);
    let earliest = report["earliest_mistakes"].as_array().unwrap();
    assert_eq!((earliest.len(), &earliest[0]["ply"]), (1, &1.into()));
    desk.refuses("openings --variant nine-holes", 1, "morris build");
}

#[test]
fn earliest_mistakes_equal_a_plain_search() {
    let tables = four_tables();
    let game = tables.game();
    let mut expected = BTreeMap::new();
    let mut layer = HashSet::from([game.start()]);
    for ply in 1..=5 {
        let moves: Vec<_> = (layer.iter())
            .flat_map(|p| {
                successors(&tables, p).into_iter().map(move |(next, keeps)| (*p, next, keeps))
            })
            .collect();
        let wrong: HashSet<_> =
            moves.iter().filter(|m| !m.2).map(|m| [m.0, m.1].map(|p| class(game, &p))).collect();
        if !wrong.is_empty() {
            expected.entry(moves[0].0.side()).or_insert((ply, wrong.len()));
        }
        layer = moves.iter().filter(|m| m.2).map(|m| m.1).collect();
    }
    let found = earliest_mistakes(&Resolver::new(&tables), 5).unwrap();
    assert!(!found.is_empty());
    assert_eq!(
        found.iter().map(|f| (f.side, (f.ply, f.lines.len()))).collect::<BTreeMap<Side, _>>(),
        expected
    );
    for (line, value) in found.iter().flat_map(|f| &f.lines) {
        let end = line.iter().fold(game.start(), |position, &mv| position.play(mv));
        assert_eq!(tables.value(&end).unwrap().unwrap().before(), *value);
    }
}

#[test]
fn the_survey_equals_a_plain_count() {
    let tables = four_tables();
    let game = tables.game();
    let found = survey(&tables, 5).unwrap();
    let mut layer = vec![game.start()];
    let mut by_neighbours = BTreeMap::new();
    let mut mills = 0;
    for tally in &found.plies {
        let won = layer.iter().filter(|p| tables.outcome(p).unwrap() == Some(Outcome::Win)).count();
        assert_eq!([tally.total(), tally.wins], [layer.len() as u64, won as u64]);
        let mut next = BTreeMap::new();
        for position in &layer {
            let moves = game.moves(position);
            let all = successors(&tables, position);
            mills += u64::from(moves.iter().any(|mv| !mv.captures().is_empty()));
            for (mv, &(after, keeps)) in moves.iter().zip(&all) {
                next.insert(class(game, &after), after);
                if mv.captures().is_empty() && all.iter().any(|(_, keeps)| !keeps) {
                    let counts = by_neighbours
                        .entry(game.board().neighbours(mv.to().unwrap()).len())
                        .or_insert([0; 2]);
                    *counts = [counts[0] + 1, counts[1] + u64::from(keeps)];
                }
            }
        }
        layer = next.into_values().collect();
    }
    let counted: BTreeMap<_, _> =
        found.by_neighbours.iter().map(|(&n, k)| (n, [k.moves, k.keep])).collect();
    assert_eq!((counted.len(), found.plies.len()), (2, 5));
    assert_eq!((counted, found.after_mill.total()), (by_neighbours, mills));
}

fn fairness(tables: &Tables, error_rate: f64, games: u64, seed: u64) -> RateResults {
    FairnessStudy::new(tables, &[error_rate], games, seed, &Job::new()).unwrap().fairness.remove(0)
}

#[test]
fn faultless_players_get_the_games_value_and_fallible_ones_do_not() {
    assert_eq!(fairness(&three_tables(), 0.0, 50, 1).results.wins, 50);
    assert_eq!(fairness(&four_tables(), 0.0, 50, 1).results.draws, 50);
    let fallible = fairness(&four_tables(), 0.5, 200, 1);
    assert!(fallible.results.wins > 0 && fallible.results.losses > 0);
    assert_eq!(
        fallible.by_first_move.iter().map(|(_, tally)| tally.wins).sum::<u64>(),
        fallible.results.wins
    );
    let run = |threads| {
        Desk::new().json(&format!("openings --fairness --games 100 {FOUR} --threads {threads}"))
    };
    assert_eq!(run(1), run(3));
    Desk::new().refuses(&format!("openings --fairness --error-rate 1.5 {FOUR}"), 2, "from 0 to 1");
}

#[test]
fn the_deepest_lines_are_as_long_as_their_values() {
    let tables = four_tables();
    let deepest = LongLines::new(&tables, 3).unwrap().longest;
    let most = |s| tables.stats(s).unwrap().map(|s| s.longest_win.max(s.longest_loss));
    assert_eq!(
        deepest[0].value.plies(),
        Subspace::all(tables.game()).into_iter().filter_map(most).max().unwrap()
    );
    assert_eq!(deepest.len(), 3);
    for found in deepest {
        let game = tables.game();
        let mut history = History::new(game, game.parse_position(&found.position).unwrap());
        for mv in &found.line {
            history.play(game.parse_move(&history.position(), mv).unwrap()).unwrap();
        }
        assert_eq!(Some(found.line.len() as u16), found.value.plies());
        assert_eq!(tables.game().final_outcome(&history.position()), Some(Outcome::Loss));
    }
}
