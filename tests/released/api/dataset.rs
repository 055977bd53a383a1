//! `morris_tb::study::dataset`.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::io::BufRead;

use morris_tb::study::Tally;
use morris_tb::study::dataset::{
    Changes, Counts, Example, Expander, Graded, Images, Labelled, Line, Part, Phase, Reader,
    Report, Sampler, Source, Split, Verdict, grade,
};
use morris_tb::{Game, Move, Outcome, Position, Result, Tables, Value};
use serde::Serialize;

use super::AutoTraits;

const _: fn(&Tables, &[Example]) -> Result<Vec<Graded>> = grade;

implements!(Changes: Clone, Copy, Debug, Default, Eq, PartialEq, Serialize, AutoTraits);
fields!(Changes {
    extra: u64,
    with_men_in_hand: u64,
    outcome_changes: u64,
    distance_changes: u64,
    unknown: u64,
});
const _: fn(&mut Changes, &Tables, &[Images]) -> Result<()> = Changes::add;

implements!(Counts: Clone, Copy, Debug, Default, Eq, PartialEq, Serialize, AutoTraits);
fields!(Counts {
    total: u64,
    legal: u64,
    illegal: u64,
    unknown: u64,
    keeps_value: u64,
    fastest: u64,
    without_distance: u64,
    loses_value: u64,
    states: u64,
    values: Tally,
});

implements!(Example: Clone, Copy, Debug, Eq, PartialEq, AutoTraits);
fields!(Example { position: Position, mv: Option<Move> });
const _: fn(Position, Option<Move>) -> Example = Example::new;
const _: fn(&Example, &Game) -> Option<Move> = Example::legal_move;
const _: fn(&Example, &Game) -> Result<String> = Example::format;

implements!(Expander: Clone, Debug, AutoTraits);
const _: fn(&Game) -> Expander = Expander::new;
const _: fn(&Game) -> Result<Expander> = Expander::as_published;
const _: fn(&Expander, Example) -> Images = Expander::images;

implements!(Graded: Clone, Copy, Debug, Eq, PartialEq, AutoTraits);
fields!(Graded { example: Example, before: Option<Value>, after: Option<Value>, verdict: Verdict });

implements!(Images: Clone, Debug, Eq, PartialEq, AutoTraits);
fields!(Images { symmetric: Vec<Example>, extra: Vec<Example> });

implements!(Labelled: Clone, Debug, Eq, PartialEq, AutoTraits);
fields!(Labelled { example: Example, value: Value, best: Vec<Move>, part: Part });

implements!(Line: Debug, Send, Sync, Unpin);
fields!(Line { number: u64, example: Result<Example> });

implements!(Part: Clone, Copy, Debug, Display, Eq, PartialEq, AutoTraits);
all_variants!(Part: Train, Test);

implements!(
    Phase: Clone, Copy, Debug, Display, Eq, Ord, PartialEq, PartialOrd, Serialize, AutoTraits
);
variants!(Phase: Placing, Moving, Flying);
const _: fn(&Game, &Position) -> Phase = Phase::of;

implements!(
    Reader<&'static [u8]>: Debug, Iterator<Item = core::result::Result<Line,
    std::io::Error>>, AutoTraits
);

fn reader_new<R: BufRead>(game: &Game, input: R) -> Reader<R> {
    Reader::new(game, input)
}

fn reader_bytes_read<R: BufRead>(reader: &Reader<R>) -> u64 {
    Reader::bytes_read(reader)
}

implements!(Report: Clone, Debug, Default, Eq, PartialEq, Serialize, AutoTraits);
fields!(Report {
    all: Counts,
    by_phase: BTreeMap<Phase, Counts>,
    by_value: BTreeMap<Outcome, Counts>,
});
const _: fn(&mut Report, &Game, &Graded) = Report::add;

implements!(Sampler<'static>: Debug, Send, Sync, Unpin);

fn sampler_new<'a>(tables: &'a Tables, source: Source, seed: u64) -> Result<Sampler<'a>> {
    Sampler::new(tables, source, seed)
}

fn sampler_with_split<'a>(sampler: Sampler<'a>, split: Split) -> Sampler<'a> {
    Sampler::with_split(sampler, split)
}

fn sampler_only<'a>(sampler: Sampler<'a>, part: Part) -> Sampler<'a> {
    Sampler::only(sampler, part)
}

fn sampler_take<'a>(sampler: &mut Sampler<'a>, count: usize) -> Result<Vec<Labelled>> {
    Sampler::take(sampler, count)
}

implements!(Source: Clone, Copy, Debug, Eq, PartialEq, AutoTraits);
variants!(Source: Reachable, All);

implements!(Split: Clone, Debug, AutoTraits);
const _: fn(&Game) -> Split = Split::new;
const _: fn(Split, f64) -> Result<Split> = Split::with_test_share;
const _: fn(&Split, &Position) -> Part = Split::part;

implements!(Verdict: Clone, Copy, Debug, Display, Eq, PartialEq, AutoTraits);
variants!(Verdict: Illegal, Unknown, Loses, Keeps, Fastest, State);
