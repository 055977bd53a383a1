//! The fixed odds of each symbol, and the coder's tables that follow from them.
//!
//! `model.txt` is part of the file format. A line has a context's two numbers, and then
//! `symbol:slots` for each symbol that is common there. The slots add up to [`STATES`].

const STATE_BITS: u32 = u8::BITS;
const STATES: usize = 1 << STATE_BITS;
/// Stands for any symbol that a context does not list. The symbol follows in eight bits.
pub(super) const ESCAPE: u8 = 255;
/// A symbol's slots lie this far apart, which spreads them evenly.
const STRIDE: usize = 163;
const CONTEXTS: usize = 4 << 8;

/// What is known before a symbol is read.
#[derive(Clone, Copy)]
pub(super) struct Context(usize);

impl Context {
    pub const DISTANCE: Self = Self(8);

    /// Of a step, after a step with this symbol.
    #[inline(always)]
    pub fn step(before: u8) -> Self {
        Self(usize::from(before % 8))
    }

    /// Of a byte, given its segment's unlikeness and the byte that predicts it.
    #[inline(always)]
    pub fn byte(unlikeness: u8, before: u8) -> Self {
        Self(usize::from(unlikeness % 4) << 8 | usize::from(before))
    }
}

/// Calls `visit` with each slot of each context: its place, its symbol, that symbol's number of
/// slots, how many of those come before this one, and how many slots the lower symbols have.
fn for_each_slot(mut visit: impl FnMut(Context, usize, u8, [u32; 3])) {
    for line in include_str!("model.txt").lines() {
        let words = line.split([' ', ':']).map(|word| word.parse().expect("the model is numbers"));
        let numbers: Vec<u16> = words.collect();
        let context = Context::byte(numbers[0] as u8, numbers[1] as u8);
        let mut owners = [0; STATES];
        let mut tallies = [[0; 3]; 256];
        let mut filled = 0;
        for &[symbol, slots] in numbers[2..].as_chunks().0 {
            tallies[usize::from(symbol)] = [slots.into(), 0, filled as u32];
            for _ in 0..slots {
                owners[filled * STRIDE % STATES] = symbol as u8;
                filled += 1;
            }
        }
        for (place, symbol) in owners.into_iter().enumerate() {
            visit(context, place, symbol, tallies[usize::from(symbol)]);
            tallies[usize::from(symbol)][1] += 1;
        }
    }
}

/// What a state gives: `[symbol, bits, base, mask]`. The next state is `base`, plus the stream's
/// next `bits` bits, and `mask` has that many ones.
type Slot = [u8; 4];

/// Only the rows of contexts that exist are ever touched.
pub(super) struct Decoding(Box<[[Slot; STATES]; CONTEXTS]>);

impl Decoding {
    pub fn new() -> Self {
        let mut rows: Box<[[Slot; STATES]; CONTEXTS]> = bytemuck::zeroed_box();
        for_each_slot(|context, place, symbol, [slots, earlier, _]| {
            let bits = STATE_BITS - (slots + earlier).ilog2();
            let base = ((slots + earlier) << bits) as u8;
            let mask = ((1u32 << bits) - 1) as u8;
            rows[context.0][place] = [symbol, bits as u8, base, mask];
        });
        Self(rows)
    }

    #[inline(always)]
    pub fn slot(&self, context: Context, state: u8) -> &Slot {
        &self.0[context.0][usize::from(state)]
    }
}

/// How to write one symbol in one context.
#[derive(Clone, Copy)]
pub(super) struct SymbolCode {
    /// Added to a state, it gives the number of bits to write above the low ten bits.
    bits: u16,
    /// Added to what is left of the state, it gives a place in [`Encoding::states`].
    place: u16,
}

impl SymbolCode {
    #[inline(always)]
    pub fn is_absent(self) -> bool {
        self.bits == 0
    }
}

pub(super) struct Encoding {
    /// By context and symbol, the two numbers of a [`SymbolCode`].
    rules: Box<[[[u16; 2]; 256]; CONTEXTS]>,
    /// By context, each symbol's slots, in order.
    states: Box<[[u8; STATES]; CONTEXTS]>,
}

impl Encoding {
    pub fn new() -> Self {
        let mut tables = Self { rules: bytemuck::zeroed_box(), states: bytemuck::zeroed_box() };
        for_each_slot(|context, place, symbol, [slots, earlier, lower]| {
            let most = STATE_BITS - slots.ilog2();
            let bits = (most << 10) + STATES as u32 - (slots << most);
            tables.states[context.0][(lower + earlier) as usize] = place as u8;
            tables.rules[context.0][usize::from(symbol)] =
                [bits as u16, lower.wrapping_sub(slots) as u16];
        });
        tables
    }

    #[inline(always)]
    pub fn rule(&self, context: Context, symbol: u8) -> SymbolCode {
        let [bits, place] = self.rules[context.0][usize::from(symbol)];
        SymbolCode { bits, place }
    }

    /// The state in which a reader finds the symbol, and the bits that then take it to `state`,
    /// with their number.
    #[inline(always)]
    pub fn before(&self, context: Context, rule: SymbolCode, state: u8) -> (u8, u32, u32) {
        let state = u32::from(state);
        let count = (state + u32::from(rule.bits)) >> 10;
        let place = ((STATES + state as usize) >> count) + usize::from(rule.place);
        (self.states[context.0][place % STATES], state & ((1 << count) - 1), count)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_model_is_that_of_format_version_1() {
        let lines: Vec<_> = include_str!("model.txt").lines().collect();
        assert_eq!(xxhash_rust::xxh3::xxh3_64(lines.join("\n").as_bytes()), 0xb2e0_7095_421f_7003);
    }
}
