//! Making a ribbon, by solving its equations.

use morris_tb_core::internal::table::pack::ribbon::{BAND, Equation};

/// The first try has one spare byte for so many equations, and each later try as many more again as
/// the second number gives.
const EQUATIONS_A_SPARE_BYTE: [usize; 2] = [8 * 50, 8 * 200];

/// A short ribbon that gives each key its answer. The keys must differ.
#[inline(always)]
pub(super) fn solve(answers: &[(u64, bool)]) -> Vec<u8> {
    let [first, further] = EQUATIONS_A_SPARE_BYTE.map(|each| answers.len() / each);
    let mut length = answers.len().div_ceil(8) + first;
    loop {
        match solve_in(answers, length) {
            Some(ribbon) => return ribbon,
            None => length += further + 1,
        }
    }
}

/// Gaussian elimination. Each equation ends at the first bit that it picks and no other has taken.
#[inline(always)]
fn solve_in(answers: &[(u64, bool)], length: usize) -> Option<Vec<u8>> {
    let within = u128::MAX.unbounded_shr(8 * BAND.saturating_sub(length) as u32);
    let mut rows = vec![0u128; 8 * length];
    let mut parities = vec![false; 8 * length];
    for &(key, answer) in answers {
        let Equation { start, picked, flip } = Equation::new(key, length);
        let mut bit = 8 * start;
        let mut row = picked & within;
        let mut parity = answer != flip;
        while row != 0 {
            bit += row.trailing_zeros() as usize;
            row >>= row.trailing_zeros();
            if rows[bit] == 0 {
                rows[bit] = row;
                parities[bit] = parity;
            }
            row ^= rows[bit];
            parity ^= parities[bit];
        }
        if parity {
            return None;
        }
    }
    let mut ribbon = vec![0; length];
    let mut later_bits = 0u128;
    for bit in (0..8 * length).rev() {
        later_bits <<= 1;
        let is_set = ((later_bits & rows[bit]).count_ones() % 2 == 1) != parities[bit];
        later_bits |= u128::from(is_set);
        ribbon[bit / 8] |= u8::from(is_set) << (bit % 8);
    }
    Some(ribbon)
}

#[cfg(test)]
mod tests {
    use morris_tb_core::internal::table::pack::ribbon::answer;

    use super::*;

    #[test]
    fn a_ribbon_gives_every_answer_in_little_more_than_a_bit_each() {
        for count in (0..300).chain([20_000]) {
            let answers = Vec::from_iter((0..count).map(|n: u64| (3 * n, n % 7 < 3)));
            let ribbon = solve(&answers);
            assert!(answers.iter().all(|&(key, wanted)| answer(&ribbon, key) == wanted));
            assert!(ribbon.len() <= answers.len() * 105 / 800 + 3, "{count}: {}", ribbon.len());
        }
    }
}
