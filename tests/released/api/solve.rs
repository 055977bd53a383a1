//! `morris_tb::solve`.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use morris_tb::probe::Detail;
use morris_tb::solve::{Build, Cpu, Event, Plan, Report, Scope, Stage, Unit};
use morris_tb::{Game, Result, Subspace};
use serde::Serialize;

use super::AutoTraits;

implements!(Build: Debug, AutoTraits);
const _: fn(Build, u64) -> Build = Build::with_memory;
const _: fn(Build, Cpu) -> Build = Build::with_cpu;
const _: fn(&Build) -> &Plan = Build::plan;
const _: fn(&Build) -> Cpu = Build::cpu;
const _: fn(&Build) -> &Path = Build::folder;
const _: fn(&Build) -> Result<u64> = Build::check;
const _: fn(&Build) -> Result<Report> = Build::run;

fn build_new(plan: Plan, root: impl AsRef<Path>) -> Result<Build> {
    Build::new(plan, root)
}

fn build_damaged(plan: &Plan, root: impl AsRef<Path>) -> Result<Vec<(PathBuf, String)>> {
    Build::damaged(plan, root)
}

fn build_run_observed(
    build: &Build,
    stop: &AtomicBool,
    observe: impl FnMut(Event<'_>),
) -> Result<Report> {
    Build::run_observed(build, stop, observe)
}

implements!(Cpu: Clone, Copy, Debug, Display, Eq, PartialEq, AutoTraits);
const _: fn() -> Vec<Cpu> = Cpu::all;
const _: fn() -> Result<Cpu> = Cpu::detect;
const _: fn(&str) -> Result<Cpu> = Cpu::named;

implements!(Event<'static>: Clone, Copy, Debug, AutoTraits);
const _: fn(&'static Unit) -> Event<'static> = Event::Started;
const _: fn(&'static Unit, u64) -> Event<'static> = Event::Built;
const _: fn(&'static Unit) -> Event<'static> = Event::Found;

implements!(Plan: Debug, AutoTraits);
const _: fn(&Game, Scope, Detail) -> Result<Plan> = Plan::new;
const _: fn(&Plan) -> &Game = Plan::game;
const _: fn(&Plan) -> &[Unit] = Plan::units;
const _: fn(&Plan, &Path, Subspace) -> Result<Vec<PathBuf>> = Plan::files;
const _: fn(&Plan) -> u64 = Plan::entries;
const _: fn(&Plan) -> u64 = Plan::memory;
const _: fn(&Plan) -> u64 = Plan::disk;
const _: fn(&Plan) -> Duration = Plan::time;

implements!(Report: Clone, Debug, AutoTraits);
fields!(Report { peak_sheet_bytes: u64, stages: Vec<(Stage, Duration)> });

implements!(Scope: Clone, Copy, Debug, Default, Eq, PartialEq, AutoTraits);
fields!(Scope { moving_only: bool, max_total: Option<usize>, only: Option<Subspace> });

implements!(Stage: Clone, Copy, Debug, Eq, PartialEq, Serialize, AutoTraits);
variants!(Stage: Load, Take, Exit, Sweep, Retrograde, Tally, Store);

implements!(Unit: Clone, Debug, AutoTraits);
fields!(Unit {
    subspaces: Vec<Subspace>,
    inputs: Vec<Subspace>,
    entries: u64,
    memory: u64,
    disk: u64,
    time: Duration,
});
