//! A ribbon gives one bit for each key, and takes little more than a bit for each key that it was
//! made for. It holds no keys, so any other key gets a random bit.
//!
//! A key's hash picks some of 128 neighbouring bits, and its answer is their parity. To make a ribbon
//! is to solve those equations. The method is Dillinger and Walzer's ("Ribbon filter", 2021).

/// The bytes that one equation spans.
pub const BAND: usize = 16;

/// A key's answer is `flip` plus the parity of the `picked` bits, counted from byte `start`.
pub struct Equation {
    pub start: usize,
    pub picked: u128,
    pub flip: bool,
}

impl Equation {
    /// The ribbon's length is the seed, so a longer ribbon is also a fresh try.
    #[inline(always)]
    pub fn new(key: u64, length: usize) -> Self {
        let seed = ((length as u64) << 32).wrapping_add(key);
        let [place, low, high] = [1, 2, 3].map(|step| split_mix(seed, step));
        let starts = (length.saturating_sub(BAND) + 1) as u64;
        Self {
            start: (((place >> 32) * starts) >> 32) as usize,
            picked: u128::from(high) << 64 | u128::from(low),
            flip: place & 1 == 1,
        }
    }
}

/// A ribbon's answer for a key. An empty ribbon always says no.
#[inline(always)]
pub fn answer(ribbon: &[u8], key: u64) -> bool {
    let Equation { start, picked, flip } = Equation::new(key, ribbon.len());
    let bits = match ribbon[start..].first_chunk() {
        Some(&band) => u128::from_le_bytes(band),
        None if ribbon.is_empty() => return false,
        None => ribbon.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)),
    };
    ((bits & picked).count_ones() % 2 == 1) != flip
}

/// The output of the generator SplitMix64 at this step.
#[inline(always)]
pub(super) fn split_mix(seed: u64, step: u64) -> u64 {
    let x = seed.wrapping_add(step.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
