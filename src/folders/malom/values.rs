//! The `.secval` file: a number for each sector, from which the outcomes in its slots are counted.

use std::collections::BTreeMap;
use std::fmt;

use crate::Subspace;

#[derive(Debug)]
pub struct SectorValues {
    /// The number for a win. That for a loss is its negative.
    pub win: i32,
    pub values: BTreeMap<Subspace, i32>,
}

impl SectorValues {
    pub fn parse(text: &str) -> Option<Self> {
        let mut words = text.trim_start_matches('\u{feff}').split_whitespace();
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
        self.values.iter().try_for_each(|(sector, value)| {
            writeln!(f, "{}  {value}", sector.to_string().replace('-', " "))
        })
    }
}
