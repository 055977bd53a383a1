//! The clock as text.

use crate::words::quoted;
use crate::{Error, Result};

/// Reads the plies since the last placement or capture. A number too large for any limit counts
/// as the largest.
pub fn parse_clock(text: &str) -> Result<u16> {
    let digits = text.trim();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::input(format!(
            "the clock is a whole number of plies, not {}",
            quoted(text)
        )));
    }
    Ok(digits.parse().unwrap_or(u16::MAX))
}
