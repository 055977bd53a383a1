//! Searches for positions, opening trees, reviews and drills.

mod annotations;
mod drills;
mod estimates;
mod find;
mod openings;
mod reasons;
mod reports;
mod review;
mod traps;
