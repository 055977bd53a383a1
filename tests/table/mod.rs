//! Table files, old and damaged.

mod damage;
mod frozen;
