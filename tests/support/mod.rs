//! What the tests share: running `morris`, games, small tables, a server's client, and naive models.

pub mod boards;
pub mod compare;
mod desk;
mod files;
pub mod forge;
mod games;
pub mod historic;
pub mod naive;
mod program;
mod server;
mod shared;
mod site;
pub mod stopping;
mod tables;
pub mod uci;

use proptest::test_runner::{Config, RngSeed};

pub use desk::*;
pub use files::*;
pub use games::*;
pub use program::*;
pub use server::*;
pub use shared::*;
pub use site::*;
pub use tables::*;

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override these, for a longer hunt.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}
