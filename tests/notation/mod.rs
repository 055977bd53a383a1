//! Positions, moves and game records as text.

mod long_records;
mod morabaraba;
mod notes;
mod pasted;
mod positions;
mod records;
mod transcripts;
