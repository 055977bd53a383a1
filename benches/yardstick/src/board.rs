//! Sets of points as bits. Each square is a byte, clockwise from the middle of its top side.

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch, _pdep_u32, _pext_u32};

pub const ALL: u32 = 0xff_ffff;
const MIDDLES: u32 = 0x55_5555;

/// The bits of `set` that lie in `within`, moved together.
pub fn squeeze(set: u32, within: u32) -> u32 {
    // SAFETY: the yardstick runs only where there is BMI2.
    unsafe { _pext_u32(set, within) }
}

/// The reverse of [`squeeze`].
pub fn spread(set: u32, within: u32) -> u32 {
    // SAFETY: as above.
    unsafe { _pdep_u32(set, within) }
}

pub fn prefetch<T>(list: &[T], place: usize) {
    // SAFETY: a prefetch reads nothing.
    unsafe { _mm_prefetch(list.as_ptr().wrapping_add(place).cast(), _MM_HINT_T0) }
}

/// Each bit of a set, as a set of its own.
pub fn singles(mut set: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

fn clockwise(set: u32) -> u32 {
    (set << 1 & 0xfe_fefe) | (set >> 7 & 0x01_0101)
}

fn anticlockwise(set: u32) -> u32 {
    (set >> 1 & 0x7f_7f7f) | (set << 7 & 0x80_8080)
}

pub fn in_mills(men: u32) -> u32 {
    let sides = men & clockwise(men) & anticlockwise(men) & MIDDLES;
    let spokes = men & men >> 8 & men >> 16 & 0x55;
    sides | clockwise(sides) | anticlockwise(sides) | (spokes * 0x01_0101)
}

/// A bit for each slide: 24 clockwise, 24 anticlockwise, 8 inwards and 8 outwards.
pub fn slides(men: u32, empty: u32) -> u64 {
    u64::from(men & anticlockwise(empty))
        | u64::from(men & clockwise(empty)) << 24
        | u64::from(squeeze(men & empty >> 8, 0x5555)) << 48
        | u64::from(squeeze(men >> 8 & empty, 0x5555)) << 56
}

/// The two points of the slide with this bit.
pub fn slide_ends(bit: u32) -> u32 {
    match bit {
        0..24 => 1 << bit | clockwise(1 << bit),
        24..48 => 1 << (bit - 24) | anticlockwise(1 << (bit - 24)),
        _ => 0x101 << ((bit - 48) % 8 * 2),
    }
}

/// The image of a point under one of the 16 symmetries.
pub fn image(symmetry: u32, point: u32) -> u32 {
    let square = if symmetry & 8 == 0 { point / 8 } else { 2 - point / 8 };
    let step = if symmetry & 4 == 0 { point % 8 } else { (8 - point % 8) % 8 };
    square * 8 + (step + 2 * (symmetry & 3)) % 8
}
