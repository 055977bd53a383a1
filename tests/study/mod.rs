//! Searches for positions, opening trees, reviews and drills.

mod annotations;
mod drills;
mod find;
mod openings;
mod reports;
mod review;
