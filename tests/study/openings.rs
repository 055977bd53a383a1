//! Trees and repertoires.

use std::collections::HashSet;

use morris_tb::game::{History, Side};
use morris_tb::internal::openings::{self, Branch, Shape};
use morris_tb::notation::Notes;
use morris_tb::{Game, Move, Position, Subspace, Tables};
use morris_tb_core::internal::Resolver;

use crate::support::{five_folder, five_tables, json, text};

fn tree(tables: &Tables, root: Position, shape: Shape) -> Vec<Branch> {
    openings::tree(&Resolver::new(tables), &History::new(tables.game(), root), shape).unwrap()
}

fn leaves(position: &Position, branches: &[Branch], depth: usize, found: &mut Vec<Position>) {
    for branch in branches.iter().filter(|branch| branch.same_as.is_none()) {
        let after = position.play(branch.opening.mv);
        match depth {
            1 => found.push(after),
            _ => leaves(&after, &branch.replies, depth - 1, found),
        }
    }
}

#[test]
fn a_tree_has_each_reachable_class_once() {
    let tables = five_tables();
    let game = tables.game();
    let root = game.parse_position("start moves a5").unwrap();
    let mut plain = vec![root];
    for _ in 0..3 {
        plain = plain
            .iter()
            .flat_map(|position| game.moves(position).into_iter().map(|mv| position.play(mv)))
            .collect();
    }
    let class = |position: &Position| (Subspace::of(position), tables.index().rank(position));
    let mut found = Vec::new();
    leaves(&root, &tree(&tables, root, Shape::new(3, None)), 3, &mut found);
    let classes: HashSet<_> = plain.iter().map(class).collect();
    assert_eq!(found.len(), classes.len());
    assert_eq!(HashSet::from_iter(found.iter().map(class)), classes);
    let book = json(five_folder(), "openings --variant five --moves a5 --depth 3", "");
    assert_eq!(book["position"], game.format_position(&root));
    assert!(book.to_string().contains(r#""same_as":[""#));
}

fn count(moves: &[Move], notes: &Notes) -> usize {
    let variations = (0..moves.len()).flat_map(|place| notes.variations(place));
    moves.len() + variations.map(|line| count(&line.moves, &line.notes)).sum::<usize>()
}

fn size(branches: &[Branch]) -> usize {
    branches.iter().map(|branch| 1 + size(&branch.replies)).sum()
}

#[test]
fn a_repertoire_answers_every_move_and_survives_as_a_record() {
    let tables = five_tables();
    let start = tables.game().start();
    let tree = tree(&tables, start, Shape::new(4, Some(Side::Black)));
    assert_eq!(tree.iter().map(|branch| branch.opening.twins).sum::<usize>(), 16);
    for branch in &tree {
        let [ours] = &branch.replies[..] else { panic!("{branch:?}") };
        let after = start.play(branch.opening.mv);
        assert_eq!(ours.opening.verdict.value, tables.value(&after).unwrap());
        assert_eq!(ours.replies.iter().map(|reply| reply.opening.twins).sum::<usize>(), 14);
    }
    let saved = text(five_folder(), "openings --variant five --repertoire black --out -", "");
    let [record] = &Game::standard().parse_records(&saved).unwrap()[..] else { panic!("{saved}") };
    assert_eq!(count(record.history().moves(), record.notes()), size(&tree));
    assert_eq!(record.to_string(), saved);
}
