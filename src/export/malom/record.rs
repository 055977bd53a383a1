//! The `.exported` file: the sectors of a folder that this program wrote, and under which rules.
//!
//! A sector's own file has no room for that. The first line is `morris-tb export 1`, and each other
//! line is a sector, as `M-O-MH-OH`, and the identity of the rules in hex.

use std::collections::BTreeMap;
use std::fmt;

use crate::Subspace;

const FIRST_LINE: &str = "morris-tb export 1";

#[derive(Debug, Default)]
pub struct ExportLog {
    pub rules: BTreeMap<Subspace, u64>,
}

impl ExportLog {
    pub fn parse(text: &str) -> Option<Self> {
        let mut lines = text.lines();
        if lines.next()? != FIRST_LINE {
            return None;
        }
        let entry = |line: &str| {
            let (sector, identity) = line.split_once(' ')?;
            Some((sector.parse().ok()?, u64::from_str_radix(identity, 16).ok()?))
        };
        Some(Self { rules: lines.map(entry).collect::<Option<_>>()? })
    }
}

impl fmt::Display for ExportLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{FIRST_LINE}")?;
        for (sector, identity) in &self.rules {
            writeln!(f, "{sector} {identity:016x}")?;
        }
        Ok(())
    }
}
