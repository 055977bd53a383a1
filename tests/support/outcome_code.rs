//! The code of an outcome block, done slowly and as `docs/reference/format.md` words it.

use std::collections::HashMap;
use std::sync::LazyLock;

const ESCAPE: u8 = 255;

/// The symbol, the bits to read, and what they are added to.
type Slot = (u8, u32, usize);

/// By context, by state.
static MODEL: LazyLock<HashMap<[u8; 2], Vec<Slot>>> = LazyLock::new(|| {
    let context = |line: &str| {
        let numbers: Vec<usize> = line.split([' ', ':']).map(|n| n.parse().unwrap()).collect();
        let listed = numbers[2..].chunks(2).flat_map(|pair| vec![pair[0] as u8; pair[1]]);
        let mut symbols = [0; 256];
        listed.enumerate().for_each(|(n, symbol)| symbols[163 * n % 256] = symbol);
        let slot = |state: usize| {
            let count = |among: &[u8]| among.iter().filter(|&&s| s == symbols[state]).count();
            let x = count(&symbols) + count(&symbols[..state]);
            (symbols[state], 8 - x.ilog2(), (x << (8 - x.ilog2())) - 256)
        };
        ([numbers[0] as u8, numbers[1] as u8], (0..256).map(slot).collect())
    };
    include_str!("../../core/src/table/codec/model.txt").lines().map(context).collect()
});

pub fn decode(code: &[u8], length: usize) -> Vec<u8> {
    if code.len() == 1 {
        return vec![code[0]; length];
    }
    let all =
        code[1..].iter().flat_map(|&byte| (0..8).map(move |bit| usize::from(byte >> bit & 1)));
    let mut bits = all.skip_while(|&bit| bit == 0).skip(1);
    let mut read = |count: u32| (0..count).map(|at| bits.next().unwrap() << at).sum::<usize>();
    let mut states = [(); 4].map(|()| read(8));
    let mut take = |lane: usize, context: [u8; 2]| {
        let (symbol, count, base) = MODEL[&context][states[lane]];
        states[lane] = base + read(count);
        if symbol == ESCAPE { read(8) as u8 } else { symbol }
    };
    let mut bytes = vec![code[0]; 64];
    let mut step = 0;
    let mut distance = 1;
    for _ in 0..length.div_ceil(16) {
        step = take(0, [0, step]);
        if step % 2 == 1 {
            distance = usize::from(take(1, [0, 8])) + 1;
        }
        for place in 0..16 {
            let before = bytes[bytes.len() - distance];
            bytes.push(if step < 2 { before } else { take(place % 4, [step / 2, before]) });
        }
    }
    bytes[64..][..length].to_vec()
}

/// Predicts every byte by the one before, which the solver would not.
pub fn encode(block: &[u8]) -> Vec<u8> {
    let Some(&first) = block.first() else { return Vec::new() };
    let mut symbols = Vec::new();
    let mut before = first;
    for place in 0..block.len().next_multiple_of(16) {
        if place % 16 == 0 {
            symbols.push((0, [0, if place == 0 { 0 } else { 6 }], 6));
        }
        let byte = block.get(place).copied().unwrap_or(0);
        symbols.push((place % 4, [3, before], byte));
        before = byte;
    }
    let mut states = [0; 4];
    let mut fields = Vec::new();
    for (lane, context, mut symbol) in symbols.into_iter().rev() {
        // A forged byte that holds no outcomes has no context, and any other will do.
        let slots = MODEL.get(&context).unwrap_or(&MODEL[&[3, 0]]);
        if symbol == ESCAPE || slots.iter().all(|slot| slot.0 != symbol) {
            fields.push((usize::from(std::mem::replace(&mut symbol, ESCAPE)), 8));
        }
        let after = states[lane];
        let leads =
            |&(s, count, base): &(u8, u32, usize)| s == symbol && base >> count == after >> count;
        states[lane] = slots.iter().position(leads).unwrap();
        let (_, count, base) = slots[states[lane]];
        fields.push((after - base, count));
    }
    fields.extend(states.into_iter().rev().map(|state| (state, 8)).chain([(1, 1)]));
    let backwards = fields
        .into_iter()
        .flat_map(|(value, count)| (0..count).rev().map(move |at| (value >> at & 1) as u8));
    let mut bits: Vec<u8> = backwards.collect();
    bits.resize(bits.len().next_multiple_of(8), 0);
    let bytes = bits.rchunks(8).map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit));
    [first].into_iter().chain(bytes).collect()
}
