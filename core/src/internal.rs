//! What the crate `morris-tb`, the bindings and the tests share with this one.
//!
//! None of it is for other programs, and any release may change it. The same goes for the methods that
//! the documentation hides.

#[cfg(feature = "api")]
pub use crate::answers::report::Report;
pub use crate::cpu::{Cpu, instructions};
pub use crate::engine::search::scale::DOUBTED_WIN;
pub use crate::game::actions::Actions;
pub use crate::game::state::GameState;
pub use crate::game::subspace::choose;
pub use crate::lines::LineSplitter;
pub use crate::memo::Memo;
pub use crate::probe::needs::build_command;
pub use crate::probe::pack::{Pack, PackSearch};
pub use crate::probe::resolver::{Line, Pitfalls, Resolver};
pub use crate::probe::verdict::JudgedMove;
pub use crate::study::unsolved::unsolved;

pub mod classes {
    pub use crate::study::classes::*;
}

#[cfg(feature = "fs")]
pub mod draft {
    pub use crate::draft::*;
}

pub mod eval {
    pub use crate::engine::eval::*;
}

pub mod graph {
    pub use crate::game::graph::*;
}

pub mod openings {
    pub use crate::study::openings::*;
}

pub mod parallel {
    pub use crate::parallel::map;
}

pub mod random {
    pub use crate::engine::random::*;
}

pub mod table {
    pub use crate::table::*;
}

pub mod words {
    pub use crate::words::*;
}
