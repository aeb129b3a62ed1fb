//! The RIPEMD family. A compression has two independent lines, whose steps alternate here, so that
//! each runs while the other waits.

pub(crate) mod ripemd0;
pub(crate) mod ripemd128;
pub(crate) mod ripemd160;
pub(crate) mod ripemd256;
pub(crate) mod ripemd320;

use super::md4;
use super::tables::*;
use crate::simd::Lanes;
use crate::unroll::unroll;
use crate::words::boolean::*;

/// Four words or five.
trait Line<V: Lanes<Word = u32>>: Copy {
    fn step<F: Boolean>(self, word: V, constant: u32, rotation: u32) -> Self;
}

impl<V: Lanes<Word = u32>> Line<V> for [V; 4] {
    #[inline(always)]
    fn step<F: Boolean>(self, word: V, constant: u32, rotation: u32) -> Self {
        md4::step::<F, V>(self, word, constant, rotation)
    }
}

impl<V: Lanes<Word = u32>> Line<V> for [V; 5] {
    #[inline(always)]
    fn step<F: Boolean>(self, word: V, constant: u32, rotation: u32) -> Self {
        let [a, b, c, d, e] = self;
        [e, F::sum(a.add(word), constant, b, c, d).rotl(rotation).add(e), b, c.rotl(10), d]
    }
}

/// One round of the left line and the right, each with its own function, table and constant.
#[inline(always)]
fn round<Left: Boolean, Right: Boolean, V: Lanes<Word = u32>, L: Line<V>>(
    [left, right]: &mut [L; 2],
    block: &[V; 16],
    tables: [&Round; 2],
    constants: [u32; 2],
) {
    unroll!(i in 0..16 {
        *left = left.step::<Left>(block[tables[0].words[i]], constants[0], tables[0].rotations[i]);
        *right = right.step::<Right>(block[tables[1].words[i]], constants[1], tables[1].rotations[i]);
    });
}

/// Round `index` of a later RIPEMD. If `exchanges` is given, the lines then trade the word that
/// it names for this round.
#[inline(always)]
fn later_round<Left: Boolean, Right: Boolean, V: Lanes<Word = u32>, const N: usize>(
    lines: &mut [[V; N]; 2],
    block: &[V; 16],
    index: usize,
    exchanges: Option<[usize; N]>,
) where
    [V; N]: Line<V>,
{
    let right_constants: &[u32] =
        if N == 4 { &RIPEMD128_RIGHT_CONSTANTS } else { &RIPEMD160_RIGHT_CONSTANTS };
    let constants = [RIPEMD_LEFT_CONSTANTS[index], right_constants[index]];
    round::<Left, Right, V, _>(
        lines,
        block,
        [&RIPEMD_LEFT[index], &RIPEMD_RIGHT[index]],
        constants,
    );
    if let Some(exchanges) = exchanges {
        let word = exchanges[index];
        (lines[0][word], lines[1][word]) = (lines[1][word], lines[0][word]);
    }
}

/// The rounds of RIPEMD-128 and -256.
#[inline(always)]
fn four_rounds<V: Lanes<Word = u32>>(
    mut lines: [[V; 4]; 2],
    block: &[V; 16],
    exchanges: Option<[usize; 4]>,
) -> [[V; 4]; 2] {
    later_round::<Parity, ZSelects, V, 4>(&mut lines, block, 0, exchanges);
    later_round::<XSelects, XOrNotY, V, 4>(&mut lines, block, 1, exchanges);
    later_round::<XOrNotY, XSelects, V, 4>(&mut lines, block, 2, exchanges);
    later_round::<ZSelects, Parity, V, 4>(&mut lines, block, 3, exchanges);
    lines
}

/// The rounds of RIPEMD-160 and -320.
#[inline(always)]
fn five_rounds<V: Lanes<Word = u32>>(
    mut lines: [[V; 5]; 2],
    block: &[V; 16],
    exchanges: Option<[usize; 5]>,
) -> [[V; 5]; 2] {
    later_round::<Parity, YOrNotZ, V, 5>(&mut lines, block, 0, exchanges);
    later_round::<XSelects, ZSelects, V, 5>(&mut lines, block, 1, exchanges);
    later_round::<XOrNotY, XOrNotY, V, 5>(&mut lines, block, 2, exchanges);
    later_round::<ZSelects, XSelects, V, 5>(&mut lines, block, 3, exchanges);
    later_round::<YOrNotZ, Parity, V, 5>(&mut lines, block, 4, exchanges);
    lines
}

/// The new state of the RIPEMDs whose lines start equal.
#[inline(always)]
fn merge<V: Lanes, const N: usize>(state: [V; N], [left, right]: [[V; N]; 2]) -> [V; N] {
    let mut merged = state;
    unroll!(i in [0 1 2 3 4] {
        if i < N {
            merged[i] = state[(i + 1) % N].add(left[(i + 2) % N]).add(right[(i + 3) % N]);
        }
    });
    merged
}
