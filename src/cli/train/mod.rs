//! `morris train`

mod matchbox;
#[cfg(feature = "network")]
mod network;

use std::path::PathBuf;

use anyhow::Result;

use crate::Tables;
use crate::cli::common::{Common, bad_input};
use crate::cli::files;
use crate::lab::dataset::{Example, Sampler, Source, SplitPart};
use crate::output::Output;

/// Positions that are drawn for a test.
const HELD_OUT: usize = 10_000;

/// Train a learner, and score it against the tables
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    learner: Learner,
}

#[derive(clap::Subcommand)]
enum Learner {
    Matchbox(matchbox::Args),
    #[cfg(feature = "network")]
    Network(network::Args),
    /// Train a policy network; this build lacks the cargo feature network
    #[cfg(not(feature = "network"))]
    Network {
        #[arg(hide = true, allow_hyphen_values = true)]
        ignored: Vec<String>,
    },
}

/// The options of both learners.
#[derive(clap::Args)]
struct LearnerArgs {
    /// The learner's file. If it exists, training goes on from it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Decides all chance
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Draw the learning curve as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    match args.learner {
        Learner::Matchbox(args) => matchbox::run(common, args),
        #[cfg(feature = "network")]
        Learner::Network(args) => network::run(common, args),
        #[cfg(not(feature = "network"))]
        Learner::Network { .. } => Err(crate::cli::report::left_out("network")),
    }
}

type Curve = (&'static str, Vec<(f64, f64)>);

impl LearnerArgs {
    /// Refuses before the training what would fail after it. Gives the place for the plot.
    fn check(&self) -> Result<Option<Output>> {
        #[cfg(not(feature = "plots"))]
        if self.plot.is_some() {
            return Err(crate::cli::report::left_out("plots"));
        }
        if files::output(&self.out)?.is_standard_output() {
            return Err(bad_input("--out names the learner's file, and cannot be standard output"));
        }
        self.plot.as_ref().map(files::output).transpose()
    }
}

#[cfg_attr(not(feature = "plots"), allow(unused_variables))]
fn draw(plot: Option<Output>, title: &str, x_name: &str, curves: &[Curve]) -> Result<()> {
    #[cfg(feature = "plots")]
    if let Some(plot) = plot {
        plot.write(crate::lab::plot::curves(title, x_name, curves)?)?;
    }
    Ok(())
}

/// A line through those of `points` that have a `y`.
fn curve<T>(
    name: &'static str,
    points: &[T],
    x: fn(&T) -> u64,
    y: impl Fn(&T) -> Option<f64>,
) -> Curve {
    (name, points.iter().filter_map(|point| Some((x(point) as f64, y(point)?))).collect())
}

/// Positions of random games, each with one of its best moves.
fn sample(
    tables: &Tables,
    part: SplitPart,
    count: usize,
    seed: u64,
) -> crate::Result<Vec<Example>> {
    let labelled = Sampler::new(tables, Source::Reachable, seed)?.only(part).take(count)?;
    Ok(labelled.into_iter().map(|labelled| labelled.example).collect())
}
