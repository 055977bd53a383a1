//! Each filter against a plain loop over every position.

use std::collections::HashSet;

use morris_tb::game::{PointSet, Side};
use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Plan, Scope};
use morris_tb::study::{Filter, Finder, Pattern};
use morris_tb::{Game, Job, Outcome, Position, Subspace, Tables, Value, open_tables};

use crate::support::{class, five_folder, five_tables, json, quoted, run, text};

/// Every arrangement, with no use of the index.
fn arrangements(game: &Game, subspace: Subspace) -> Vec<Position> {
    let sets = |men: u8| {
        let all = (0..1u32 << game.board().size())
            .filter(move |bits| bits.count_ones() == u32::from(men));
        Vec::from_iter(all.map(|bits| {
            game.board()
                .points()
                .filter(|point| bits >> point.index() & 1 == 1)
                .collect::<PointSet>()
        }))
    };
    let others = sets(subspace.other);
    let with = |mover: PointSet| {
        others
            .iter()
            .filter(move |&&other| (other & mover).is_empty())
            .map(move |&other| subspace.position(game, [mover, other]))
    };
    sets(subspace.mover).into_iter().flat_map(with).collect()
}

/// Gives the number of matches.
fn compare(tables: &Tables, filter: &Filter, passes: impl Fn(&Position) -> bool) -> usize {
    let game = tables.game();
    let plain: HashSet<_> = arrangements(game, filter.subspace)
        .iter()
        .filter(|p| passes(p))
        .map(|p| class(game, p))
        .collect();
    let finder = || Finder::new(tables, filter.clone()).unwrap();
    for found in
        [finder().take(usize::MAX).unwrap(), finder().with_seed(3).take(usize::MAX).unwrap()]
    {
        assert!(found.iter().all(&passes), "{filter:?}");
        assert_eq!(found.len(), plain.len(), "{filter:?}");
        assert_eq!(HashSet::from_iter(found.iter().map(|p| class(game, p))), plain, "{filter:?}");
    }
    assert_eq!(finder().count().unwrap(), plain.len() as u64);
    assert_eq!(finder().with_seed(1).take(3).unwrap().len(), plain.len().min(3));
    plain.len()
}

fn is_unique(tables: &Tables, position: &Position) -> bool {
    let value = tables.value(position).unwrap().unwrap();
    let best = |position: &Position| {
        let moves = tables.moves(position).unwrap();
        Vec::from_iter(
            moves
                .iter()
                .filter(|ranked| ranked.value == moves[0].value)
                .map(|ranked| position.play(ranked.mv)),
        )
    };
    let goes_on = || matches!(best(position)[..], [after] if best(&after).iter().all(|next| is_unique(tables, next)));
    value.outcome() == Outcome::Win && (value == Value::win(1) || goes_on())
}

#[test]
fn every_filter_in_every_subspace_of_small_games() {
    // The second board has more symmetries than the index uses.
    for name in ["three", "nine-holes"] {
        let game = Game::named(name).unwrap().with_rule("men=4").unwrap();
        let folder = tempfile::tempdir().unwrap();
        Build::new(Plan::new(&game, Scope::default(), Detail::Distances).unwrap(), &folder)
            .unwrap()
            .run(&Job::new())
            .unwrap();
        let tables = open_tables(&game, &folder).unwrap();
        let value = |position: &Position| tables.value(position).unwrap().unwrap();
        let subspaces = Subspace::all(&game);
        let before = subspaces.iter().flat_map(|&subspace| arrangements(&game, subspace));
        let after = before.flat_map(|position| {
            game.moves(&position).into_iter().map(move |mv| position.play(mv))
        });
        let key =
            |position: &Position| (Subspace::of(position), position.mover(), position.other());
        let reached: HashSet<_> = after.map(|position| key(&position)).collect();
        let mut matches = [0; 5];
        for &subspace in &subspaces {
            let with = |change: &dyn Fn(&mut Filter)| {
                let mut filter = Filter::new(subspace);
                change(&mut filter);
                filter
            };
            for outcome in [Outcome::Win, Outcome::Draw, Outcome::Loss] {
                matches[0] += compare(&tables, &with(&|f| f.outcome = Some(outcome)), |p| {
                    value(p).outcome() == outcome
                });
            }
            matches[1] += compare(&tables, &with(&|f| f.plies = Some(2..=5)), |p| {
                value(p).plies().is_some_and(|n| (2..=5).contains(&n))
            });
            matches[2] += compare(&tables, &with(&|f| f.unique = true), |p| {
                is_unique(&tables, p) && reached.contains(&key(p))
            });
            if subspaces.contains(&subspace.turned()) {
                let passed =
                    |p: &Position| subspace.turned().position(&game, [p.other(), p.mover()]);
                matches[3] += compare(&tables, &with(&|f| f.zugzwang = true), |p| {
                    [*p, passed(p)].iter().all(|p| value(p).outcome() == Outcome::Loss)
                });
            }
            if subspace.mover > 0 && subspace.other > 0 {
                let pattern = Pattern::parse(&game, "wB?/ ??. /???").unwrap();
                let [a3, b3, c2] = ["a3", "b3", "c2"].map(|name| game.board().point(name).unwrap());
                let fits = |p: &Position| {
                    p.men(Side::White).contains(a3)
                        && p.men(Side::Black).contains(b3)
                        && !p.occupied().contains(c2)
                };
                matches[4] += compare(&tables, &with(&|f| f.pattern = Some(pattern)), fits);
            }
        }
        assert!(matches.iter().all(|&count| count > 0), "{name}: {matches:?}");
    }
}

#[test]
fn tables_of_many_spans_whether_stored_or_derived() {
    let tables = five_tables();
    for subspace in [Subspace::new(4, 4, 0, 0), Subspace::new(4, 5, 1, 0)] {
        let entries = tables.index().len(subspace);
        let all =
            Vec::from_iter((0..entries).map(|rank| tables.index().unrank(subspace, rank).unwrap()));
        let values = tables.values(&all).unwrap();
        let longest = tables.stats(subspace).unwrap().unwrap().longest_win.unwrap();
        for plies in [1..=4, longest - 2..=longest] {
            let is_wanted =
                |value: &Option<Value>| value.unwrap().plies().is_some_and(|n| plies.contains(&n));
            let plain = Vec::from_iter(
                all.iter().zip(&values).filter(|(_, value)| is_wanted(value)).map(|(p, _)| *p),
            );
            let mut filter = Filter::new(subspace);
            filter.plies = Some(plies.clone());
            assert!(entries > 1 << 15 && !plain.is_empty());
            assert_eq!(Finder::new(&tables, filter).unwrap().take(usize::MAX).unwrap(), plain);
        }
    }
}

#[test]
fn the_command_lists_counts_and_refuses() {
    let find = "find --variant five --subspace 5-4-0-0";
    let puzzles = format!("{find} --unique --plies 5..9 --limit 4 --seed 7");
    let lines = text(five_folder(), &puzzles, "");
    assert_eq!(lines, text(five_folder(), &format!("{puzzles} --threads 1"), ""));
    assert_ne!(lines, text(five_folder(), &puzzles.replace("seed 7", "seed 8"), ""));
    let first = lines.lines().next().unwrap();
    let probe = json(five_folder(), &format!("probe --variant five --line '{first}'"), "");
    assert_eq!(probe["plies"], probe["line"].as_array().unwrap().len());
    assert_eq!(json(five_folder(), &puzzles, "")["positions"][0]["position"], first);

    let classes =
        &json(five_folder(), "stats --variant five --subspace 5-4-0-0 --classes", "")["subspaces"];
    assert_eq!(
        text(five_folder(), &format!("{find} --value WIN --count"), "").trim(),
        classes[0]["classes"]["wins"].to_string()
    );
    assert_eq!(
        json(five_folder(), "stats --variant five --phase moving", "")["subspaces"]
            .as_array()
            .unwrap()
            .len(),
        9
    );

    let folder = tempfile::tempdir().unwrap();
    let sheet = folder.path().join("sheet.html");
    text(five_folder(), &format!("{puzzles} --sheet {}", quoted(&sheet)), "");
    let page = std::fs::read_to_string(sheet).unwrap();
    assert_eq!((page.matches("<svg").count(), page.matches("<li>").count()), (4, 4));
    assert!(page.split("Solutions").nth(1).unwrap().contains(probe["line"][0].as_str().unwrap()));

    for (arguments, status, cause) in [
        (&["5-4-0-0", "--plies", "900"][..], 0, "No position"),
        (&["3-3-0-0", "--pattern", "WWWW????????????"], 2, "4 white men"),
        (&["3-3-0-0", "--pattern", "W?"], 2, "2 points"),
        (&["3-3-0-0", "--plies", "9..3"], 2, "rising"),
        (&["7-3-0-0"], 2, "no table 7-3-0-0"),
    ] {
        let (found, out, err) = run(
            five_folder(),
            &[&["find", "--variant", "five", "--subspace"], arguments].concat(),
            "",
        );
        assert!(found == status && out.is_empty() && err.contains(cause), "{arguments:?}: {err}");
    }
}
