//! Boards, rules, moves and variant files.

mod properties;
mod variants;
