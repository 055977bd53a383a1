use std::collections::HashSet;

use morris_tb::study::{Goal, drill};
use morris_tb::{Error, Outcome, Subspace, Value, open_tables};

use crate::support::{SMALL_ENDINGS, built, game};

const MEN: Subspace = Subspace::new(4, 4, 0, 0);

#[test]
fn there_is_a_drill_for_exactly_the_distances_that_occur() {
    let folder = built(&[SMALL_ENDINGS]);
    let tables = open_tables(&game("six"), &folder).unwrap();
    let counts = tables.histogram(MEN).unwrap().unwrap();
    assert!(counts.len() > 10);
    for plies in 0..counts.len() as u16 + 2 {
        let found = drill(&tables, MEN, Goal::WinIn(plies), 1).unwrap();
        let exists = plies % 2 == 1 && counts.get(usize::from(plies)) > Some(&0);
        assert_eq!(found.is_some(), exists, "{plies}");
        if let Some(position) = found {
            assert_eq!(Subspace::of(&position), MEN);
            assert_eq!(tables.moves(&position).unwrap()[0].value, Some(Value::win(plies)));
        }
    }
    let unbuilt = drill(&tables, Subspace::new(6, 6, 0, 0), Goal::Win, 1);
    assert!(matches!(unbuilt, Err(Error::Missing(_))));
}

#[test]
fn one_move_holds_a_drawing_drill_and_the_seed_chooses_it() {
    let folder = built(&[SMALL_ENDINGS]);
    let tables = open_tables(&game("six"), &folder).unwrap();
    let hold = |seed| drill(&tables, MEN, Goal::Hold, seed).unwrap().unwrap();
    let positions: HashSet<_> = (0..20).map(hold).collect();
    assert!(positions.len() > 15 && positions.contains(&hold(3)));
    for position in positions {
        let moves = tables.moves(&position).unwrap();
        let outcomes: Vec<_> = moves.iter().map(|m| m.value.unwrap().outcome()).collect();
        assert_eq!(outcomes[..2], [Outcome::Draw, Outcome::Loss]);
    }
}

#[test]
fn outcomes_alone_give_wins_of_any_length() {
    let folder = built(&[&format!("{SMALL_ENDINGS} --no-distances")]);
    let tables = open_tables(&game("six"), &folder).unwrap();
    let position = drill(&tables, MEN, Goal::Win, 5).unwrap().unwrap();
    assert_eq!(tables.outcome(&position).unwrap(), Some(Outcome::Win));
    assert!(matches!(drill(&tables, MEN, Goal::WinIn(3), 5), Err(Error::Missing(_))));
}
