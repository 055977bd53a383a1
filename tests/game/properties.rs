//! What holds on every board: of the index, the symmetries, the moves and the notation.

use std::collections::{BTreeSet, HashSet};

use morris_tb::{Game, Position, Subspace, Tables, Value};
use morris_tb_core::internal::Actions;
use morris_tb_core::internal::table::index::Index;
use proptest::prelude::*;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::naive::{Model, Referee, State};
use crate::support::{boards, seeded};

fn positions(game: &Game, most: u8, seed: u64) -> Vec<Position> {
    let mut rng = StdRng::seed_from_u64(seed);
    (0..60).map(|_| boards::position(game, most, &mut rng)).collect()
}

/// Those, and some of the positions with a ban that follow them.
fn positions_and_bans(game: &Game, most: u8, seed: u64) -> Vec<Position> {
    let mut all = positions(game, most, seed);
    let mut next = 0;
    while next < all.len().min(200) {
        let position = all[next];
        let after = game.moves(&position).into_iter().map(|mv| position.play(mv));
        all.extend(after.filter(Position::has_ban).step_by(3).take(4));
        next += 1;
    }
    all
}

fn images(game: &Game, position: &Position) -> BTreeSet<State> {
    game.board().symmetries().iter().map(|symmetry| State::of(&position.image(symmetry))).collect()
}

fn compare_actions_with_moves(game: &Game, seed: u64) {
    let actions = Actions::new(game);
    let mut rng = StdRng::seed_from_u64(seed);
    for position in positions_and_bans(game, 8, seed) {
        let moves = game.moves(&position);
        let numbers = HashSet::<u64>::from_iter(moves.iter().map(|&mv| actions.of(mv)));
        assert_eq!(numbers.len(), moves.len());
        let symmetry = game.board().symmetries().choose(&mut rng).unwrap();
        for &mv in moves.sample(&mut rng, 12) {
            let action = actions.of(mv);
            let text = actions.format(action).unwrap();
            assert_eq!(actions.legal(&position, action).unwrap(), mv);
            assert_eq!(actions.read(&position, &text).unwrap(), mv);
            assert_eq!(actions.parse(&game.format_move(&position, mv)).unwrap(), action);
            let image = actions.image(action, symmetry).unwrap();
            assert_eq!(
                actions.legal(&position.image(symmetry), image).unwrap(),
                mv.image(symmetry)
            );
            assert_eq!(
                actions.legal(&position, action + 1).is_ok(),
                numbers.contains(&(action + 1))
            );
        }
        let any = rng.random_range(0..actions.count());
        assert_eq!(actions.parse(&actions.format(any).unwrap()).unwrap(), any);
        assert_eq!(actions.legal(&position, any).is_ok(), numbers.contains(&any));
    }
    assert!(actions.format(actions.count()).is_err() && actions.format(u64::MAX).is_err());
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn each_move_has_an_action_of_its_own(file in boards::any_variant(), seed: u64) {
        compare_actions_with_moves(&boards::read(&file), seed);
    }

    #[test]
    fn actions_observe_bans_and_several_mills(game in boards::swinging(10), seed: u64) {
        compare_actions_with_moves(&game, seed);
    }

    #[test]
    fn symmetries_are_a_group_that_keeps_the_board(file in boards::any_variant()) {
        let game = boards::read(&file);
        let board = game.board();
        let group = game.board().symmetries();
        for symmetry in group {
            assert_eq!(symmetry.set(board.points()), board.points());
            assert!(group.iter().all(|other| group.contains(&symmetry.after(other))));
            assert!(board.mills().iter().all(|&mill| board.mills().contains(&symmetry.set(mill))));
            for point in board.points() {
                let image = board.neighbours(symmetry.point(point));
                assert_eq!(symmetry.set(board.neighbours(point)), image);
            }
        }
    }

    /// Every rank is used, and only by one position and its images.
    #[test]
    fn the_index_is_perfect(file in boards::variant(6..=9)) {
        let game = boards::read(&file).with_rule("men=3").unwrap();
        let index = Index::new(&game);
        let model = Model::solve(&game);
        for subspace in model.subspaces().filter(|s| s.on_board() > 3) {
            let mut ranks = BTreeSet::new();
            let mut classes = BTreeSet::new();
            for state in model.states(subspace) {
                let position = state.position(&game);
                let rank = index.rank(&position).unwrap();
                let images = images(&game, &index.unrank(subspace, rank).unwrap());
                assert!(images.contains(&state));
                ranks.insert(rank);
                classes.insert(images.first().copied());
            }
            assert!(ranks.iter().copied().eq(0..index.len(subspace)));
            if index.symmetries() == game.board().symmetries().len() {
                assert_eq!(ranks.len(), classes.len());
            }
        }
    }

    #[test]
    fn rank_and_unrank_undo_each_other(file in boards::any_variant(), seed: u64) {
        let game = boards::read(&file);
        let mut rng = StdRng::seed_from_u64(seed);
        let index = Index::new(&game);
        // The look-up tables of a crowded large board take long to fill.
        let most = if game.board().size() > 20 { 3 } else { 16 };
        for position in positions(&game, most, seed) {
            let subspace = Subspace::of(&position);
            let rank = index.rank(&position).unwrap();
            let back = index.unrank(subspace, rank).unwrap();
            assert!(images(&game, &position).contains(&State::of(&back)));
            let symmetries = game.board().symmetries().iter();
            let kept = symmetries.filter(|s| index.rank(&position.image(s)) == Some(rank));
            assert!(kept.count() >= index.symmetries());

            let len = index.len(subspace);
            for rank in [0, rng.random_range(0..len), len - 1] {
                assert_eq!(index.rank(&index.unrank(subspace, rank).unwrap()), Some(rank));
            }
            assert_eq!(index.unrank(subspace, len), None);
            assert_eq!(index.unrank(subspace, u64::MAX), None);
        }
    }

    #[test]
    fn moves_are_those_of_the_naive_rules(file in boards::any_variant(), seed: u64) {
        let game = boards::read(&file);
        let referee = Referee::new(&game);
        let mut wanted = Vec::new();
        for position in positions_and_bans(&game, 9, seed) {
            let state = State::of(&position);
            referee.successors(state, &mut wanted);
            wanted.sort();
            wanted.dedup();
            let moves = game.moves(&position);
            let mut found: Vec<_> = moves.iter().map(|&mv| State::of(&position.play(mv))).collect();
            found.sort();
            assert_eq!(found, wanted, "{}", game.format_position(&position));
            let ending = wanted.is_empty().then(|| referee.ending(state));
            assert_eq!(game.final_outcome(&position).map(Value::ended), ending);
        }
    }

    #[test]
    fn unmoves_undo_exactly_the_quiet_moves(file in boards::any_variant(), seed: u64) {
        let game = boards::read(&file);
        let earlier = |position: &Position| {
            let mut all = HashSet::new();
            game.for_each_unmove(position, |before| assert!(all.insert(before)));
            all
        };
        let later = |position: &Position| -> HashSet<Position> {
            let quiet = game.moves(position).into_iter().filter(|mv| !mv.is_progress());
            quiet.map(|mv| position.play(mv).without_bans()).collect()
        };
        for position in positions(&game, 7, seed) {
            assert!(later(&position).iter().all(|after| earlier(after).contains(&position)));
            assert!(earlier(&position).iter().all(|before| later(before).contains(&position)));
        }
    }

    #[test]
    fn notation_reads_what_it_writes(file in boards::any_variant(), seed: u64) {
        let game = boards::read(&file);
        for position in positions_and_bans(&game, 9, seed) {
            let text = game.format_position(&position);
            for text in [text.to_uppercase(), text.to_lowercase(), text.replace('/', ""), text] {
                assert_eq!(game.parse_position(&text).unwrap(), position);
            }
            for mv in game.moves(&position).into_iter().take(100) {
                let text = game.format_move(&position, mv);
                assert_eq!(game.parse_move(&position, &text.to_uppercase()).unwrap(), mv);
            }
            let subspace = Subspace::of(&position);
            assert_eq!(subspace.to_string().parse::<Subspace>().unwrap(), subspace);
            let men = game.diagram(&position).matches(['W', 'B']).count();
            assert_eq!(men, position.occupied().len());
        }
    }

    #[test]
    fn a_value_is_the_same_under_every_symmetry(seed: u64) {
        let game = Game::standard();
        let mut rng = StdRng::seed_from_u64(seed);
        let tables = Tables::embedded(&game);
        let subspace = Subspace::new(3, rng.random_range(3..=5), 0, 0);
        let rank = rng.random_range(0..tables.index().len(subspace));
        let position = tables.index().unrank(subspace, rank).unwrap();
        let value = tables.moves(&position).unwrap()[0].value.unwrap();
        for symmetry in game.board().symmetries() {
            assert_eq!(tables.value(&position.image(symmetry)).unwrap(), Some(value));
        }
    }
}

/// A text with one character replaced, added or removed.
fn mistyped(text: &str, rng: &mut StdRng) -> String {
    let keys: Vec<char> = "WBwb./ 0123456789adgx,é-".chars().collect();
    let mut chars: Vec<char> = text.chars().collect();
    let at = rng.random_range(0..chars.len());
    let removed = rng.random_range(0..=1);
    let added = (removed == 0 || rng.random_bool(0.8)).then(|| *keys.choose(rng).unwrap());
    chars.splice(at..at + removed, added);
    chars.into_iter().collect()
}

/// What is read must be what the text says: it is written back the same, but for separators.
#[test]
fn a_mistyped_text_is_read_as_it_stands_or_refused() {
    let game = Game::standard();
    let mut rng = StdRng::seed_from_u64(5);
    let marks = |text: &str| text.to_lowercase().replace(['/', ' ', ',', '0'], "");
    let mut read = [0, 0];
    let mut tried = 0;
    for position in (0..120).flat_map(|seed| positions(&game, 9, seed)) {
        let moves = game.moves(&position);
        let Some(&mv) = moves.choose(&mut rng) else { continue };
        tried += 1;
        let text = mistyped(&game.format_position(&position), &mut rng);
        if let Ok(found) = game.parse_position(&text) {
            assert_eq!(game.position(found.setup()).unwrap(), found);
            assert_eq!(marks(&game.format_position(&found)), marks(&text));
            read[0] += 1;
        }
        let text = mistyped(&game.format_move(&position, mv), &mut rng);
        if let Ok(found) = game.parse_move(&position, &text) {
            assert!(moves.contains(&found), "{text}");
            assert_eq!(marks(&game.format_move(&position, found)), marks(&text));
            read[1] += 1;
        }
    }
    assert!(read.iter().all(|count| (100..tried / 2).contains(count)), "{read:?} of {tried}");
}

#[test]
fn perft() {
    let game = Game::standard();
    let counts = [1, 2, 3, 4, 5, 6].map(|depth| game.perft(&game.start(), depth));
    assert_eq!(counts, [24, 552, 12_144, 255_024, 5_140_800, 99_274_176]);
}
