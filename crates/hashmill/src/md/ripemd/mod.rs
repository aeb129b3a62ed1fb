//! The RIPEMD family. A compression has two independent lines, whose steps alternate here, so that
//! each runs while the other waits. `side_by_side` runs both in one register instead.

pub(crate) mod ripemd0;
pub(crate) mod ripemd128;
pub(crate) mod ripemd160;
pub(crate) mod ripemd256;
pub(crate) mod ripemd320;

#[cfg(x86_simd)]
mod side_by_side;

use super::tables::*;
use crate::simd::Lanes;
use crate::unroll::{array, unroll};
use crate::words::Compression;
use crate::words::boolean::*;
use crate::words::overlap::STAGES;

/// A member of the family, with a state of `N` words.
trait Ripemd<const N: usize> {
    fn compress<V: Lanes<Word = u32>>(state: [V; N], block: &mut impl Block<V>) -> [V; N];
}

impl<R: Ripemd<N>, const N: usize> Compression<N> for R {
    type Word = u32;
    const BIG_ENDIAN: bool = false;

    #[inline(always)]
    fn compress<V: Lanes<Word = u32>>(
        state: [V; N],
        block: &[V; 16],
        pause: impl FnMut(usize),
    ) -> [V; N] {
        <R as Ripemd<N>>::compress(state, &mut Alternating { words: block, pause, steps: 0 })
    }
}

/// A block, in the form that some technique runs its rounds on.
trait Block<V> {
    /// One round of the left line and the right, each with its own function, table and constant.
    fn round<Left: Boolean, Right: Boolean, const N: usize>(
        &mut self,
        lines: &mut [[V; N]; 2],
        tables: [&Round; 2],
        constants: [u32; 2],
    );
}

/// A step of the left line, then one of the right.
struct Alternating<'a, V, Pause> {
    words: &'a [V; 16],
    pause: Pause,
    /// So far, in each line.
    steps: usize,
}

/// Every member has at least three rounds.
const STEPS_IN_STAGE: usize = 48 / STAGES;

impl<V: Lanes<Word = u32>, Pause: FnMut(usize)> Block<V> for Alternating<'_, V, Pause> {
    #[inline(always)]
    fn round<Left: Boolean, Right: Boolean, const N: usize>(
        &mut self,
        [left, right]: &mut [[V; N]; 2],
        tables: [&Round; 2],
        constants: [u32; 2],
    ) {
        unroll!(i in 0..16 {
            *left = step::<Left, V, N>(*left, self.words[tables[0].words[i]], constants[0], tables[0].rotations[i]);
            *right = step::<Right, V, N>(*right, self.words[tables[1].words[i]], constants[1], tables[1].rotations[i]);
            if self.steps.is_multiple_of(STEPS_IN_STAGE) && self.steps / STEPS_IN_STAGE < STAGES {
                (self.pause)(self.steps / STEPS_IN_STAGE);
            }
            self.steps += 1;
        });
    }
}

#[inline(always)]
fn step<F: Boolean, V: Lanes<Word = u32>, const N: usize>(
    line: [V; N],
    word: V,
    constant: u32,
    rotation: u32,
) -> [V; N] {
    advance(line, F::sum(line[0].add(word), constant, line[1], line[2], line[3]).rotl(rotation))
}

/// The line of four words or five after a step whose rotated sum is `sum`.
#[inline(always)]
fn advance<V: Lanes, const N: usize>(line: [V; N], sum: V) -> [V; N] {
    array!(|i| match i {
        1 if N == 5 => sum.add(line[N - 1]),
        1 => sum,
        3 if N == 5 => line[2].rotl(10),
        _ => line[(i + N - 1) % N],
    })
}

/// Round `index` of a later RIPEMD. If `exchanges` is given, the lines then trade the word that
/// it names for this round.
#[inline(always)]
fn later_round<Left: Boolean, Right: Boolean, V: Lanes<Word = u32>, const N: usize>(
    lines: &mut [[V; N]; 2],
    block: &mut impl Block<V>,
    index: usize,
    exchanges: Option<[usize; N]>,
) {
    let right_constants: &[u32] =
        if N == 4 { &RIPEMD128_RIGHT_CONSTANTS } else { &RIPEMD160_RIGHT_CONSTANTS };
    let constants = [RIPEMD_LEFT_CONSTANTS[index], right_constants[index]];
    block.round::<Left, Right, N>(lines, [&RIPEMD_LEFT[index], &RIPEMD_RIGHT[index]], constants);
    if let Some(exchanges) = exchanges {
        let word = exchanges[index];
        (lines[0][word], lines[1][word]) = (lines[1][word], lines[0][word]);
    }
}

/// The rounds of RIPEMD-128 and -256.
#[inline(always)]
fn four_rounds<V: Lanes<Word = u32>>(
    mut lines: [[V; 4]; 2],
    block: &mut impl Block<V>,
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
    block: &mut impl Block<V>,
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
