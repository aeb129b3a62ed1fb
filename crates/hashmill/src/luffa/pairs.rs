//! Two chains in each 64-bit integer: the paper's Parallel, with and without the perfect shuffle.

use super::round::{Chain, each, run, step};
use super::tables::Packed;
use super::words::Words;
use crate::cpu::Portable;
use crate::simd::Word;
use crate::unroll::unroll;

static SIDE_BY_SIDE: Packed = Packed::new(2, 1, 32);
static INTERLEAVED: Packed = Packed::new(2, 2, 1);

const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

/// A chain in each half of the integer, so that a rotation takes two shifts and two masks. An odd
/// chain runs alone.
#[inline(always)]
pub(super) fn parallel<const W: usize>(token: Portable, states: &mut [u8], inputs: &[&[u8]]) {
    run::<Words<u32>, W>(token, states, inputs, |chains| {
        each!(j in 0..W => chains[j].tweak(j));
        let (pairs, odd) = chains.as_chunks_mut();
        for (pair, [Words(low), Words(high)]) in pairs.iter_mut().enumerate() {
            let mut words = [0; 8];
            unroll!(k in 0..8 { words[k] = join(low[k], high[k]) });
            words = steps(words, &SIDE_BY_SIDE, pair, |word, bits| {
                let wrapped = join(1, 1) * ((1 << bits) - 1);
                (word << bits & !wrapped) | (word >> (32 - bits) & wrapped)
            });
            unroll!(k in 0..8 { (low[k], high[k]) = split(words[k]) });
        }
        if let [last] = odd {
            last.steps(W - 1);
        }
    });
}

/// A chain in the even bits and one in the odd bits, so that one instruction rotates both.
#[inline(always)]
pub(super) fn parallel_shuffle<const W: usize>(
    token: Portable,
    states: &mut [u8],
    inputs: &[&[u8]],
) {
    run::<Spread, W>(token, states, inputs, |chains| {
        each!(j in 0..W => chains[j].0.tweak(2 * j));
        each!(pair in 0..W.div_ceil(2) => {
            let mut words = chains[2 * pair].0.0;
            if let Some(Spread(Words(odd))) = chains.get(2 * pair + 1) {
                unroll!(k in 0..8 { words[k] |= odd[k] << 1 });
            }
            words = steps(words, &INTERLEAVED, pair, |word, bits| word.rotate_left(2 * bits));
            unroll!(side in 0..2 {
                if let Some(Spread(Words(chain))) = chains.get_mut(2 * pair + side) {
                    unroll!(k in 0..8 { chain[k] = words[k] >> side & EVEN_BITS });
                }
            });
        });
    });
}

#[inline(always)]
fn steps(
    mut words: [u64; 8],
    constants: &Packed,
    pair: usize,
    rotl: impl Fn(u64, u32) -> u64 + Copy,
) -> [u64; 8] {
    for [first, second] in &constants.0[pair] {
        words = step(words, [u64::read(first), u64::read(second)], rotl);
    }
    words
}

#[inline(always)]
fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

#[inline(always)]
fn split(both: u64) -> (u32, u32) {
    (both as u32, (both >> 32) as u32)
}

/// Each word spread over the even bits of an integer.
#[derive(Clone, Copy)]
struct Spread(Words<u64>);

/// One stage of the perfect shuffle: exchanges the middle quarters of ever smaller fields.
#[inline(always)]
fn shuffle_stage(bits: u64, stage: usize) -> u64 {
    const SECOND_QUARTERS: [u64; 5] = [
        0x0000_0000_ffff_0000,
        0x0000_ff00_0000_ff00,
        0x00f0_00f0_00f0_00f0,
        0x0c0c_0c0c_0c0c_0c0c,
        0x2222_2222_2222_2222,
    ];
    let distance = 16 >> stage;
    let difference = (bits ^ bits >> distance) & SECOND_QUARTERS[stage];
    bits ^ difference ^ difference << distance
}

impl Chain for Spread {
    type Token = Portable;

    #[inline(always)]
    fn load<'a>(token: Portable, row: impl Fn(usize) -> &'a [u8] + Copy) -> Self {
        let Words(words) = Words::<u32>::load(token, row);
        let mut spread = [0; 8];
        unroll!(k in [0 2 4 6] {
            let both = (0..5).fold(join(words[k], words[k + 1]), shuffle_stage);
            (spread[k], spread[k + 1]) = (both & EVEN_BITS, both >> 1 & EVEN_BITS);
        });
        Self(Words(spread))
    }

    #[inline(always)]
    fn store(self, out: &mut [u8], stride: usize) {
        let (Words(spread), mut words) = (self.0, [0; 8]);
        unroll!(k in [0 2 4 6] {
            let both = (0..5).rfold(spread[k] | spread[k + 1] << 1, shuffle_stage);
            (words[k], words[k + 1]) = split(both);
        });
        Words(words).store(out, stride);
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(self.0.sum(other.0))
    }

    #[inline(always)]
    fn double(self) -> Self {
        Self(self.0.times_x())
    }
}
