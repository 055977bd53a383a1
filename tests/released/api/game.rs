//! `morris_tb::game`.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Neg, Not};
use std::sync::Arc;

use morris_tb::Result;
use morris_tb::game::{
    Board, Ending, FullBoard, Game, History, MAX_POINTS, Move, Outcome, Point, PointSet, Position,
    Rules, Setup, Side, Symmetry, Value,
};
use morris_tb::notation::Record;
use serde::Serialize;

use super::AutoTraits;

implements!(Board: Clone, Debug, AutoTraits);
const _: fn(&Board) -> usize = Board::size;
const _: fn(&Board) -> PointSet = Board::points;
const _: fn(&Board, &str) -> Option<Point> = Board::point;
const _: fn(&Board, Point) -> &str = Board::name;
const _: fn(&Board, Point) -> (f64, f64) = Board::coordinates;
const _: fn(&Board, Point) -> PointSet = Board::neighbours;
const _: fn(&Board) -> &[PointSet] = Board::mills;
const _: fn(&Board, Point) -> &[PointSet] = Board::mill_partners;
const _: fn(&Board, PointSet, Point) -> usize = Board::mills_at;
const _: fn(&Board, PointSet) -> PointSet = Board::in_mills;
const _: fn(&Board) -> &[Symmetry] = Board::symmetries;

fn board_lines(board: &Board) -> impl Iterator<Item = (Point, Point)> + Send + Sync {
    Board::lines(board)
}

implements!(Ending: Clone, Copy, Debug, Display, Eq, PartialEq, AutoTraits);
variants!(Ending: FullBoard, Repetition, NoProgress);
const _: fn(Side) -> Ending = Ending::TooFewMen;
const _: fn(Side) -> Ending = Ending::Blocked;
const _: fn(Ending) -> Option<Side> = Ending::winner;

implements!(FullBoard: Clone, Copy, Debug, Eq, Hash, PartialEq, AutoTraits);
variants!(FullBoard: Draw, Loss);

implements!(Game: Clone, Debug, AutoTraits);
const _: fn(&Game, &Position, &str) -> Vec<Move> = Game::moves_beginning;
const _: fn(&Game, &Position) -> PointSet = Game::empty;
const _: fn(&Game, PointSet) -> PointSet = Game::capturable;
const _: fn(&Game, &Position, Option<Point>, Point) -> usize = Game::captures_owed;
const _: fn(&Game, &Position) -> Vec<Move> = Game::moves;
const _: fn(&Game, &Position) -> Option<Outcome> = Game::verdict;
const _: fn(&Game, &Position, u8) -> u64 = Game::perft;
const _: fn(&Game) -> Position = Game::start;
const _: fn(&Game, Setup) -> Result<Position> = Game::position;
const _: fn() -> Game = Game::standard;
const _: fn(&str) -> Result<&'static str> = Game::variant_file;
const _: fn(&str) -> Result<Game> = Game::named;
const _: fn(&str, &str) -> Result<Game> = Game::from_toml;
const _: fn(&Game, &str) -> Result<Game> = Game::with_rule;
const _: fn(&Game) -> &str = Game::name;
const _: fn(&Game) -> &Board = Game::board;
const _: fn(&Game) -> &Rules = Game::rules;
const _: fn(&Game) -> u64 = Game::identity;
const _: fn(&Game, &Position) -> String = Game::diagram;
const _: fn(&Game, &Position) -> Option<String> = Game::format_fen;
const _: fn(&Game, &Position, &str) -> Result<Move> = Game::parse_move;
const _: fn(&Game, &Position, Move) -> String = Game::format_move;
const _: fn(&Game, &Position, &[Move]) -> Vec<String> = Game::format_line;
const _: fn(&Game, &str) -> Result<Position> = Game::parse_nnmm;
const _: fn(&Game, &Position) -> Result<String> = Game::format_nnmm;
const _: fn(&Game, &Position, &str) -> Result<Move> = Game::parse_nnmm_move;
const _: fn(&Game, Move) -> String = Game::format_nnmm_move;
const _: fn(&Game, &str) -> Result<Position> = Game::parse_position;
const _: fn(&Game, &Position) -> String = Game::format_position;
const _: fn(&Game, &str) -> Result<Vec<Record>> = Game::parse_records;
const _: fn(&Game, &Position) -> String = Game::svg;

fn game_for_each_origin(
    game: &Game,
    position: &Position,
    visit: impl FnMut(Option<Point>, PointSet),
) {
    Game::for_each_origin(game, position, visit)
}

fn game_for_each_move(game: &Game, position: &Position, visit: impl FnMut(Move)) {
    Game::for_each_move(game, position, visit)
}

fn game_for_each_unmove(game: &Game, position: &Position, visit: impl FnMut(Position)) {
    Game::for_each_unmove(game, position, visit)
}

fn game_variant_names() -> impl Iterator<Item = &'static str> + Send + Sync {
    Game::variant_names()
}

fn game_new(name: &str, board: impl Into<Arc<Board>>, rules: Rules) -> Result<Game> {
    Game::new(name, board, rules)
}

implements!(History: Clone, Debug, AutoTraits);
const _: fn(&Game, Position) -> History = History::new;
const _: fn(&History) -> &Game = History::game;
const _: fn(&History) -> Position = History::position;
const _: fn(&History) -> &[Position] = History::positions;
const _: fn(&History) -> &[Move] = History::moves;
const _: fn(&mut History, Move) -> Result<()> = History::play;
const _: fn(&mut History) -> Option<Move> = History::undo;
const _: fn(&History) -> usize = History::quiet_plies;
const _: fn(&History) -> Option<Ending> = History::ending;
const _: fn(&History, usize) -> usize = History::move_number;

const _: [(); 32] = [(); MAX_POINTS];

implements!(Move: Clone, Copy, Debug, Eq, Hash, PartialEq, AutoTraits);
const_fn!(Move::new, fn(Option<Point>, Point, PointSet) -> Move);
const_fn!(Move::from, fn(Move) -> Option<Point>);
const_fn!(Move::to, fn(Move) -> Point);
const_fn!(Move::captures, fn(Move) -> PointSet);
const_fn!(Move::is_progress, fn(Move) -> bool);
const _: fn(Move, &Symmetry) -> Move = Move::image;

implements!(
    Outcome: Clone, Copy, Debug, Display, Eq, Hash, Neg<Output = Outcome>, Ord, PartialEq,
    PartialOrd, Serialize, AutoTraits
);
all_variants!(Outcome: Loss, Draw, Win);

implements!(
    Point: Clone, Copy, Debug, Eq, From<Point>, Hash, Ord, PartialEq, PartialOrd, AutoTraits
);
const_fn!(Point::new, fn(usize) -> Option<Point>);
const_fn!(Point::index, fn(Point) -> usize);

implements!(
    PointSet: Clone, Copy, Debug, Default, Eq, From<Option<Point>>, From<Point>, Hash,
    Iterator<Item = Point>, PartialEq, AutoTraits
);
const _: PointSet = PointSet::EMPTY;
const_fn!(PointSet::first, fn(usize) -> PointSet);
const_fn!(PointSet::from_bits, fn(u32) -> PointSet);
const_fn!(PointSet::bits, fn(PointSet) -> u32);
const_fn!(PointSet::len, fn(PointSet) -> usize);
const_fn!(PointSet::is_empty, fn(PointSet) -> bool);

fn point_set_contains(point_set: PointSet, points: impl Into<PointSet>) -> bool {
    PointSet::contains(point_set, points)
}

/// The operators take anything that converts to a set.
fn point_set_operators<T: Into<PointSet>>(mut set: PointSet, other: fn() -> T) -> [PointSet; 5] {
    set &= other();
    set |= other();
    set ^= other();
    let collected = PointSet::from_iter([other()]);
    [set - other(), set & other(), set | other(), set ^ other(), collected]
}

implements!(Position: Clone, Copy, Debug, Eq, Hash, PartialEq, AutoTraits);
const _: fn(&Position) -> Side = Position::side;
const _: fn(&Position) -> PointSet = Position::mover;
const _: fn(&Position) -> PointSet = Position::other;
const _: fn(&Position) -> u8 = Position::mover_hand;
const _: fn(&Position) -> u8 = Position::other_hand;
const _: fn(&Position) -> usize = Position::mover_total;
const _: fn(&Position) -> usize = Position::other_total;
const _: fn(&Position) -> PointSet = Position::occupied;
const _: fn(&Position, Side) -> PointSet = Position::men;
const _: fn(&Position, Side) -> u8 = Position::hand;
const _: fn(&Position) -> Setup = Position::setup;
const _: fn(&Position, Move) -> Position = Position::play;
const _: fn(&Position, &Symmetry) -> Position = Position::image;

implements!(Rules: Clone, Copy, Debug, Default, Eq, Hash, PartialEq, AutoTraits);
fields!(Rules {
    men: [u8; 2],
    flying: bool,
    lasker: bool,
    take_from_mills: bool,
    multiple_mills: bool,
    full_board: FullBoard,
    repetition: u16,
    no_progress: u16,
});
const _: fn(&mut Rules, &str, &str) -> Result<()> = Rules::set;
const _: fn(&Rules, u8) -> bool = Rules::may_move;
const _: fn(&Rules, usize) -> bool = Rules::flies;
const _: fn(&Rules, usize) -> bool = Rules::too_few;
const _: fn(&Rules, usize, usize) -> usize = Rules::captures;

fn rules_pairs(
    rules: &Rules,
) -> impl Iterator<Item = (&'static str, String)> + use<> + Send + Sync {
    Rules::pairs(rules)
}

implements!(Setup: Clone, Copy, Debug, Default, Eq, PartialEq, AutoTraits);
all_fields!(Setup { men: [PointSet; 2], hands: [u8; 2], side: Side });

implements!(
    Side: Clone, Copy, Debug, Default, Display, Eq, Hash, Not<Output = Side>, Ord, PartialEq,
    PartialOrd, AutoTraits
);
all_variants!(Side: White, Black);
const_fn!(Side::index, fn(Side) -> usize);

implements!(Symmetry: Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd, AutoTraits);
const _: fn() -> Symmetry = Symmetry::identity;
const _: fn(&Symmetry, Point) -> Point = Symmetry::point;
const _: fn(&Symmetry, PointSet) -> PointSet = Symmetry::set;
const _: fn(&Symmetry, &Symmetry) -> Symmetry = Symmetry::after;
const _: fn(&Symmetry) -> Symmetry = Symmetry::inverse;

implements!(
    Value: Clone, Copy, Debug, Display, Eq, From<Outcome>, Hash, Ord, PartialEq, PartialOrd,
    AutoTraits
);
const _: Value = Value::DRAW;
const_fn!(Value::win, fn(u16) -> Value);
const_fn!(Value::loss, fn(u16) -> Value);
const_fn!(Value::ended, fn(Outcome) -> Value);
const_fn!(Value::outcome, fn(Value) -> Outcome);
const_fn!(Value::plies, fn(Value) -> Option<u16>);
const _: fn(Value) -> Value = Value::before;
