//! A solver, endgame tables and a perfect player for Nine Men's Morris and its relatives.
//!
//! A [`Game`] is a board with its rules; it reads and writes positions and generates moves.
//! [`Tables`] gives the exact value of a position.
//!
//! All that probes and plays comes from the crate `morris-tb-core`, which a program that builds no
//! tables can use alone.

mod allocator;
#[cfg(feature = "api")]
pub mod api;
mod arena;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod export;
#[doc(hidden)]
pub mod internal;
mod lab;
mod memory;
pub mod output;
mod pairs;
pub mod solve;
mod store;
mod subsets;
mod user_folders;
pub mod verify;

use morris_tb_core::internal::table::index;
use morris_tb_core::internal::{draft, parallel, words};
pub use morris_tb_core::{
    Error, Game, Job, Move, Outcome, Position, Progress, Result, Subspace, Tables, Value, game,
    notation, probe, source,
};

/// Opens a game's tables as [`Tables::open`] does, and gives them this crate's solver.
///
/// With it, players convert the longest wins from tables that have no distances.
pub fn open_tables(game: &Game, folder: impl AsRef<std::path::Path>) -> Result<Tables> {
    Ok(Tables::open(game, folder)?.with_solver(std::sync::Arc::new(solve::InMemorySolver)))
}

/// What the commands print with `--json`, and the server's API returns, as values that serialise.
pub mod answers {
    pub use morris_tb_core::answers::*;

    pub use crate::arena::{
        Benchmark, ExamResult, FittedWeights, Marks, MatchPlayer, MatchResult, StoredExperience,
    };
    pub use crate::lab::dataset::{DatasetGrades, Expansion};
    pub use crate::lab::theory::{FairnessStudy, LongLine, LongLines, RateResults};
    pub use crate::lab::{
        LimitedCounts, MatchboxCurve, MatchboxRound, NetworkCurve, NetworkEpoch, Perft, Statistics,
        SubspaceCounts, Tally,
    };
    pub use crate::solve::{BuildCost, Built, StageTime, VariantCost, VariantCosts};
    pub use crate::verify::{Audited, Checks, DamagedFile, Proved, Sampled, Verified, WrongValue};
}

/// Players, and matches between them.
pub mod engine {
    pub use morris_tb_core::engine::{
        Choice, Engine, Experience, Factory, Level, Limits, Perfect, Player, Random, Report, Score,
        Scorer, Strength, TableUse, Weights,
    };

    pub use crate::arena::{Match, Played, Termination};
}

/// Work on whole folders of tables: listing, copying, packing, exporting and repairing them.
pub mod folders {
    pub use crate::export::*;
    pub use crate::verify::Repair;
}

/// What the tables teach: reviews of games, searches for positions, and drills.
pub mod study {
    pub use morris_tb_core::study::{
        Estimate, Estimator, Filter, Finder, Goal, Pattern, Reason, ReasonKind, ReviewedPly,
        annotate, annotated, decisive_ply, drill, review, review_briefly, review_last_move,
    };
}

#[cfg(doctest)]
mod guides {
    #[doc = include_str!("../docs/guides/probing.md")]
    struct Probing;

    #[doc = include_str!("../docs/guides/rust.md")]
    struct Rust;
}
