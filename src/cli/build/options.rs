//! The options that choose tables, which several commands share.

use anyhow::Result;

use crate::cli::common::bad_input;
use crate::probe::Detail;
use crate::solve::{Plan, Scope};
use crate::{Game, Subspace};

/// The options that choose a part of the game.
#[derive(clap::Args)]
pub struct Extent {
    /// Only the subspaces of one phase
    #[arg(long, value_enum, default_value = "all")]
    phase: Phase,
    /// Only subspaces with at most this many men in all, board plus hand
    #[arg(long, value_name = "N")]
    max_total: Option<usize>,
}

/// The options that choose what to build.
#[derive(clap::Args)]
pub struct Selection {
    #[command(flatten)]
    pub extent: Extent,
    /// Outcomes only: quicker, and much smaller
    #[arg(long)]
    pub no_distances: bool,
    /// Insist on limit tables. They come with any move limit, as in --rule no-progress=100
    #[arg(long)]
    pub limited: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Phase {
    /// Placing and moving
    All,
    /// Empty hands
    Moving,
}

impl Extent {
    pub fn scope(&self, only: Option<Subspace>) -> Scope {
        Scope { moving_only: self.phase == Phase::Moving, max_total: self.max_total, only }
    }
}

impl Selection {
    pub fn detail(&self) -> Detail {
        if self.no_distances { Detail::Outcomes } else { Detail::Distances }
    }

    /// The plan of the ordinary tables, and then that of any limit tables.
    pub fn plans(&self, game: &Game, only: Option<Subspace>) -> Result<Vec<Plan>> {
        let scope = self.extent.scope(only);
        if self.limited && game.rules().move_limits().is_none() {
            return Err(bad_input(
                "limit tables need a move limit: the rule no-progress or endgame-no-progress",
            ));
        }
        Ok(Plan::all(game, scope, self.detail())?)
    }
}

/// A bare K, M, G or T is binary, as it is for other programs' memory options.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let binary = if text.ends_with(['k', 'K', 'm', 'M', 'g', 'G', 't', 'T']) { "iB" } else { "" };
    parse_size::parse_size(format!("{text}{binary}"))
        .map_err(|_| "a size is like 3GiB or 500M".to_owned())
}
