//! `morris dataset`

mod columns;
mod expand;
mod export;
mod grade;
pub mod input;
#[cfg(feature = "parquet")]
mod parquet;

use anyhow::Result;

use crate::cli::common::Common;

/// Grade, expand and export training data
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Grade(grade::Args),
    Expand(expand::Args),
    Export(export::Args),
}

impl Args {
    pub fn is_export(&self) -> bool {
        matches!(self.command, Command::Export(_))
    }
}

pub fn run(common: &Common, args: Args) -> Result<()> {
    match args.command {
        Command::Grade(args) => grade::run(common, args),
        Command::Expand(args) => expand::run(common, args),
        Command::Export(args) => export::run(common, args),
    }
}
