//! The options of `morris play`.

use std::path::PathBuf;

use crate::cli::experience::Folder;
use crate::cli::players::EngineArgs;

/// Play a game in the terminal
#[derive(clap::Args)]
pub struct Args {
    /// Where to begin [default: start]
    pub position: Vec<String>,
    /// The side that you play
    #[arg(long, value_enum, ignore_case = true, default_value = "white")]
    pub side: Seat,
    /// The opponent's strength: 1 to 8, or perfect, which needs the tables
    #[arg(long, default_value = "4")]
    pub level: String,
    /// Go on with the last game in this file
    #[arg(long, value_name = "FILE", conflicts_with = "position")]
    pub load: Option<PathBuf>,
    /// The seed of the opponent's choices [default: from the clock]
    #[arg(long)]
    pub seed: Option<u64>,
    /// Ask before a move of yours that the tables call a mistake
    #[arg(long)]
    pub warn: bool,
    /// Colour the men [default: on a terminal, unless NO_COLOR is set]
    #[arg(
        long,
        alias = "colour",
        value_name = "WHEN",
        default_value = "auto",
        hide_default_value = true
    )]
    pub color: clap::ColorChoice,
    #[command(flatten)]
    pub folder: Folder,
    /// Neither heed nor gather experience
    #[arg(long)]
    pub no_experience: bool,
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Seat {
    White,
    Black,
    /// Two people at one keyboard
    Both,
}
