//! The `morris` program: one module a command.

mod bench;
mod build;
#[cfg(feature = "network")]
mod candle;
mod common;
mod dataset;
mod exam;
mod experience;
mod files;
mod find;
mod fit;
mod help;
mod interrupt;
mod matches;
mod openings;
mod perft;
mod plan;
mod play;
mod players;
mod probe;
mod progress;
mod prove;
mod report;
mod review;
mod search;
#[cfg(feature = "serve")]
mod serve;
mod stats;
mod stats_study;
mod tables;
mod train;
mod uci;
mod variants;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::Error;
use common::Common;

/// Solves Nine Men's Morris and its relatives, and answers from the tables
#[derive(Parser)]
#[command(name = "morris", version)]
struct Cli {
    #[command(flatten)]
    common: Common,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Args),
    Probe(probe::Args),
    Find(find::Args),
    Tables(tables::Args),
    Stats(stats::Args),
    Variants(variants::Args),
    Plan(plan::Args),
    Verify(verify::Args),
    Prove(prove::Args),
    Search(search::Args),
    Play(play::Args),
    #[cfg(feature = "serve")]
    Serve(serve::Args),
    Review(review::Args),
    Match(matches::Args),
    Uci(uci::Args),
    Exam(exam::Args),
    Fit(fit::Args),
    Experience(experience::Args),
    Perft(perft::Args),
    Openings(openings::Args),
    Dataset(dataset::Args),
    Train(train::Args),
    Bench(bench::Args),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// Whether it would go on with estimates or the embedded endgames, and its answer not show that.
    fn hides_missing_tables(&self) -> bool {
        match self {
            Self::Search(args) => !args.engine.no_tables,
            Self::Play(args) => !args.engine.no_tables,
            Self::Uci(args) => !args.engine.no_tables,
            Self::Dataset(args) => args.is_export(),
            Self::Match(_) | Self::Exam(_) | Self::Fit(_) => true,
            _ => false,
        }
    }
}

/// A folder of tables that the user has named must exist.
fn require_folder(common: &Common) -> anyhow::Result<()> {
    match common.chosen_folder() {
        Some(folder) if !folder.exists() => {
            Err(common::bad_input(format!("there is no folder {}", folder.display())))
        }
        _ => Ok(()),
    }
}

/// Reads the command line, or ends the program with its help or its fault.
fn parse() -> Cli {
    let matches = help::grouped(Cli::command()).try_get_matches();
    let cli = matches.and_then(|matches| Cli::from_arg_matches(&matches));
    cli.unwrap_or_else(|error| help::with_meant_command(error).exit())
}

fn run(Cli { common, command }: Cli) -> anyhow::Result<()> {
    interrupt::survive_file_size_limit();
    files::output(files::STANDARD)?;
    common.start_threads(matches!(command, Command::Plan(_)))?;
    if command.hides_missing_tables() {
        require_folder(&common)?;
    }
    match command {
        Command::Build(args) => build::run(&common, args),
        Command::Probe(args) => probe::run(&common, args),
        Command::Find(args) => find::run(&common, args),
        Command::Tables(args) => tables::run(&common, args),
        Command::Stats(args) => stats::run(&common, args),
        Command::Variants(args) => variants::run(&common, args),
        Command::Plan(args) => plan::run(&common, args),
        Command::Verify(args) => verify::run(&common, args),
        Command::Prove(args) => prove::run(&common, args),
        Command::Search(args) => search::run(&common, args),
        Command::Play(args) => play::run(&common, args),
        #[cfg(feature = "serve")]
        Command::Serve(args) => serve::run(&common, args),
        Command::Review(args) => review::run(&common, args),
        Command::Match(args) => matches::run(&common, args),
        Command::Uci(args) => uci::run(&common, args),
        Command::Exam(args) => exam::run(&common, args),
        Command::Fit(args) => fit::run(&common, args),
        Command::Experience(args) => experience::run(&common, args),
        Command::Perft(args) => perft::run(&common, args),
        Command::Openings(args) => openings::run(&common, args),
        Command::Dataset(args) => dataset::run(&common, args),
        Command::Train(args) => train::run(&common, args),
        Command::Bench(args) => bench::run(&common, args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "morris", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

/// Runs the program on the process's arguments, and gives its exit status.
pub fn main() -> ExitCode {
    #[cfg(feature = "network")]
    candle::use_no_threads_of_its_own();
    let Err(error) = run(parse()) else {
        return ExitCode::SUCCESS;
    };
    let cause = match error.downcast_ref() {
        Some(Error::Io { cause, .. }) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    if cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    common::note(format_args!("morris: {error:#}"));
    ExitCode::from(if matches!(error.downcast_ref(), Some(Error::Input(_))) { 2 } else { 1 })
}
