//! `morris_tb::verify`.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::AtomicBool;

use morris_tb::verify::{
    Audit, Event, Manifest, Proof, Report, Sample, Verifier, Wrong, prove, prove_observed,
};
use morris_tb::{Error, Game, Outcome, Position, Result, Subspace, Tables, Value};

use super::AutoTraits;

const _: fn(&Tables, &Position) -> Result<Proof> = prove;

fn call_prove_observed(
    tables: &Tables,
    position: &Position,
    observe: impl Fn(u64) + Sync,
) -> Result<Proof> {
    prove_observed(tables, position, observe)
}

implements!(Audit: Clone, Debug, AutoTraits);
fields!(Audit {
    intact: Manifest,
    matching: usize,
    differing: Vec<PathBuf>,
    damaged: Vec<(PathBuf, String)>,
    missing: Vec<PathBuf>,
});
const _: fn(&Audit) -> bool = Audit::passed;

implements!(Event: Clone, Copy, Debug, AutoTraits);
const _: fn(Subspace) -> Event = Event::Started;
const _: fn(u64) -> Event = Event::Advanced;

implements!(Manifest: Clone, Debug, Display, Eq, FromStr<Err = Error>, PartialEq, AutoTraits);
const _: fn(&Game) -> Option<Manifest> = Manifest::built_in;
const _: fn(&Manifest) -> usize = Manifest::files;

implements!(Proof: Clone, Copy, Debug, AutoTraits);
fields!(Proof { outcome: Outcome, nodes: u64, probes: u64 });

implements!(Report: Clone, Debug, AutoTraits);
fields!(Report {
    tables: usize,
    entries: u64,
    resumed: usize,
    outcomes_only: usize,
    unchecked: Vec<Subspace>,
    wrong: Option<Wrong>,
    start: Option<Value>,
    proved: bool,
    manifest: Manifest,
});
const _: fn(&Report) -> bool = Report::passed;

implements!(Sample: Clone, Debug, Default, AutoTraits);
fields!(Sample { entries: u64, unchecked: Vec<Subspace>, wrong: Option<Wrong> });

implements!(Verifier: Debug, AutoTraits);
const _: fn(&Verifier) -> Result<Report> = Verifier::run;
const _: fn(Verifier, &[Subspace]) -> Result<Verifier> = Verifier::only;
const _: fn(Verifier, u64) -> Verifier = Verifier::with_memory;
const _: fn(Verifier, bool) -> Verifier = Verifier::with_resume;
const _: fn(&Verifier) -> &Path = Verifier::folder;
const _: fn(&Verifier) -> u64 = Verifier::entries;

fn verifier_run_observed(
    verifier: &Verifier,
    stop: &AtomicBool,
    observe: impl Fn(Event),
) -> Result<Report> {
    Verifier::run_observed(verifier, stop, observe)
}

fn verifier_quick(
    verifier: &Verifier,
    manifest: Option<&Manifest>,
    stop: &AtomicBool,
    observe: impl Fn(Event),
) -> Result<Audit> {
    Verifier::quick(verifier, manifest, stop, observe)
}

fn verifier_sample(
    verifier: &Verifier,
    count: u64,
    seed: u64,
    observe: impl Fn(Event),
) -> Result<Sample> {
    Verifier::sample(verifier, count, seed, observe)
}

fn verifier_new(game: &Game, root: impl AsRef<Path>) -> Result<Verifier> {
    Verifier::new(game, root)
}

implements!(Wrong: Clone, Copy, Debug, Eq, PartialEq, AutoTraits);
fields!(Wrong { position: Position, stored: Value, implied: Value });
