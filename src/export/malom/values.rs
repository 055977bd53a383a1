//! The `.secval` file: a number for each sector, from which the outcomes in its slots are counted.
//!
//! Files mix only if they were written for the same numbers, and Sanmill's app adds published files to
//! a folder by itself. `tests/export/sector_values.rs` derives `standard.secval` from our tables.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::family::Family;
use crate::Subspace;

#[derive(Debug)]
pub struct SectorValues {
    /// The number for a win. That for a loss is its negative.
    pub win: i32,
    pub values: BTreeMap<Subspace, i32>,
}

impl SectorValues {
    /// The values for an export of the `chosen` sectors into a folder that has the file `found` and the
    /// sectors `present`, and whether they are new to it. The error says why there are none.
    pub fn choose(
        family: Family,
        found: Option<&str>,
        all: &BTreeSet<Subspace>,
        chosen: &[Subspace],
        present: &BTreeSet<Subspace>,
    ) -> Result<(Self, bool), String> {
        let found = found
            .map(|text| Self::parse(text).ok_or("it is no list of sector values"))
            .transpose()?;
        let published = family.published_values.and_then(Self::parse);
        // Zeros mix with no published file. They serve only where no such file can be missing.
        let zeros_serve = published.is_none() && chosen.len() == all.len();
        let zeros =
            || Self { win: family.win, values: all.iter().map(|&sector| (sector, 0)).collect() };
        let (values, is_new) = match (found, published) {
            (Some(found), _) if zeros_serve || !found.is_zeros() => (found, false),
            (Some(_), _) if !present.is_empty() => {
                return Err(
                    "its values are all 0, so the published sectors would be misread beside it; \
                            export into an empty folder, or one with the published files"
                        .into(),
                );
            }
            (None, _) if !present.is_empty() => {
                return Err(
                    "it is missing, and the sectors beside it mean nothing without it".into()
                );
            }
            (_, Some(published)) => (published, true),
            (_, None) if zeros_serve => (zeros(), true),
            (_, None) => {
                return Err(
                    "a part of this game needs the published file of this name, which comes \
                            with Sanmill and with Malom's database"
                        .into(),
                );
            }
        };
        for sector in chosen {
            let value = values.values.get(sector).ok_or(format!("it does not list {sector}"))?;
            if values.win + value.abs() >= 1 << (family.low_bits - 1) {
                return Err(format!("its value for {sector} is too large"));
            }
        }
        Ok((values, is_new))
    }

    fn is_zeros(&self) -> bool {
        self.values.values().all(|&value| value == 0)
    }

    fn parse(text: &str) -> Option<Self> {
        let mut words = crate::words::without_byte_order_mark(text).split_whitespace();
        let mut labelled = |label| {
            words.next().filter(|&word| word == label).and(words.next())?.parse::<i16>().ok()
        };
        let loss = labelled("virt_loss_val:")?;
        let win = labelled("virt_win_val:").filter(|&win| win > 0 && loss == -win)?;
        let numbers: Vec<i16> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let (&count, numbers) = numbers.split_first()?;
        let (rows, []) = numbers.as_chunks::<5>() else { return None };
        let row = |&[mover, other, mover_hand, other_hand, value]: &[i16; 5]| {
            let [mover, other, mover_hand, other_hand] =
                [mover, other, mover_hand, other_hand].map(|men| u8::try_from(men).ok());
            Some((Subspace::new(mover?, other?, mover_hand?, other_hand?), value.into()))
        };
        let values: BTreeMap<_, _> = rows.iter().map(row).collect::<Option<_>>()?;
        (usize::try_from(count) == Ok(values.len())).then_some(Self { win: win.into(), values })
    }
}

impl fmt::Display for SectorValues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "virt_loss_val: {}\nvirt_win_val: {}\n{}",
            -self.win,
            self.win,
            self.values.len()
        )?;
        for (sector, value) in &self.values {
            writeln!(f, "{}  {value}", sector.to_string().replace('-', " "))?;
        }
        Ok(())
    }
}
