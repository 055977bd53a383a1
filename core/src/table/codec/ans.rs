//! A stream of symbols in tabled asymmetric numeral systems (Duda's tANS).
//!
//! Four coders share one stream of bits, so that their look-ups overlap.

use super::model::{Context, Decoding, ESCAPE, Encoding};
use crate::table::OUTCOME_BLOCK;

pub(super) const CODERS: usize = 4;
/// Coded blocks are shorter: four outcomes make a symbol, which takes at most 16 bits.
pub(super) const MOST_BYTES: usize = OUTCOME_BLOCK;

/// Writes a stream from its end to its start.
pub(super) struct Writer<'a> {
    tables: &'a Encoding,
    room: &'a mut [u8; MOST_BYTES],
    /// Where the whole bytes start.
    start: usize,
    /// Its lowest `pending` bits come before those bytes.
    bits: u64,
    pending: u32,
    states: [u8; CODERS],
}

impl<'a> Writer<'a> {
    #[inline(always)]
    pub fn new(tables: &'a Encoding, room: &'a mut [u8; MOST_BYTES]) -> Self {
        Self { tables, room, start: MOST_BYTES, bits: 0, pending: 0, states: [0; CODERS] }
    }

    #[inline(always)]
    fn push(&mut self, value: u32, count: u32) {
        self.bits = self.bits << count | u64::from(value);
        self.pending += count;
    }

    #[inline(always)]
    fn flush(&mut self) {
        let word = self.bits.rotate_right(self.pending);
        self.room[self.start - 8..self.start].copy_from_slice(&word.to_le_bytes());
        self.start -= self.pending as usize / 8;
        self.pending %= 8;
    }

    /// The bits are written out after coder 0, so at most five other symbols may come between.
    #[inline(always)]
    pub fn put(&mut self, coder: usize, context: Context, symbol: u8) {
        let mut rule = self.tables.rule(context, symbol);
        if rule.is_absent() {
            self.push(symbol.into(), 8);
            self.flush();
            rule = self.tables.rule(context, ESCAPE);
        }
        let (state, value, count) = self.tables.before(context, rule, self.states[coder]);
        self.states[coder] = state;
        self.push(value, count);
        if coder == 0 {
            self.flush();
        }
    }

    /// Puts the states first, and before them a one and as many zeros as fill a byte.
    #[inline(always)]
    pub fn finish(mut self) -> &'a [u8] {
        self.push(u32::from_le_bytes(self.states), u32::BITS);
        self.push(1, 1);
        self.push(0, self.pending.next_multiple_of(8) - self.pending);
        self.flush();
        &self.room[self.start..]
    }
}

/// Any bytes give some symbols.
pub(super) struct Reader<'a> {
    tables: &'a Decoding,
    bytes: &'a [u8],
    /// The last eight bytes, after zeros if there are fewer.
    last: u64,
    /// In bits.
    at: usize,
    /// The bits from `at` on: enough for four symbols after a call of [`Reader::refill`].
    ahead: u64,
    /// Each is below 256. Four bytes would share a register, and wait for each other.
    states: [usize; CODERS],
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(tables: &'a Decoding, bytes: &'a [u8]) -> Self {
        let at = bytes.first().map_or(0, |first| first.trailing_zeros() as usize + 1);
        let tail = &bytes[bytes.len().saturating_sub(8)..];
        let last = tail.iter().fold(0, |last, &byte| last >> 8 | u64::from(byte) << 56);
        let mut reader = Self { tables, bytes, last, at, ahead: 0, states: [0; CODERS] };
        reader.refill();
        reader.states = [(); CODERS].map(|()| reader.pull(8).into());
        reader
    }

    #[inline(always)]
    pub fn refill(&mut self) {
        let word = match self.bytes.get(self.at / 8..self.at / 8 + 8).and_then(<[u8]>::first_chunk)
        {
            Some(&eight) => u64::from_le_bytes(eight),
            None => self
                .last
                .checked_shr((8 * (self.at / 8 + 8 - self.bytes.len())) as u32)
                .unwrap_or(0),
        };
        self.ahead = word >> (self.at % 8);
    }

    /// Gives the next eight bits, and passes `count` of them.
    #[inline(always)]
    fn pull(&mut self, count: u8) -> u8 {
        let bits = self.ahead as u8;
        self.ahead >>= count;
        self.at += usize::from(count);
        bits
    }

    #[inline(always)]
    pub fn take(&mut self, coder: usize, context: Context) -> u8 {
        let &[symbol, bits, base, mask] = self.tables.slot(context, self.states[coder] as u8);
        self.states[coder] = (base | self.pull(bits) & mask).into();
        if symbol == ESCAPE {
            self.refill();
            return self.pull(8);
        }
        symbol
    }

    /// Whether it has come to where the writer began.
    pub fn ended(&self) -> bool {
        self.at == 8 * self.bytes.len() && self.states.into_iter().all(|state| state == 0)
    }
}
