//! Lanes that transpose the next block between the steps of the present one.
//!
//! Intel's cores shuffle 512 bits on one port only. A whole transposition at once leaves the other
//! idle, which shows where a block has as few steps as MD4's and MD5's.

use core::hint::black_box;

use super::{Compression, load_state, store_state};
use crate::simd::{Inputs, Lanes, Transposed, prefetch};
use crate::unroll::unroll;

const BLOCK: usize = 64;
/// The first block overlaps with nothing, so fewer do not pay for the second buffer.
const FEWEST_BLOCKS: usize = 4;
/// Four that gather lines, and four that transpose them.
pub(crate) const STAGES: usize = 8;

/// A compression on four little-endian words that can pause.
pub(crate) trait Pausing: Compression<4, Word = u32> {
    /// Calls `pause` with each stage in turn, evenly spread over the steps.
    fn compress_pausing<V: Lanes<Word = u32>>(
        state: [V; 4],
        block: &[V; 16],
        pause: impl FnMut(usize),
    ) -> [V; 4];
}

/// Makes `$hash`, which is [`Pausing`], a plain `Compression` too.
macro_rules! compress_without_pauses {
    ($hash:ty) => {
        impl $crate::words::Compression<4> for $hash {
            type Word = u32;
            const BIG_ENDIAN: bool = false;

            #[inline(always)]
            fn compress<V: Lanes<Word = u32>>(state: [V; 4], block: [V; 16]) -> [V; 4] {
                Self::compress_pausing(
                    state,
                    &block,
                    #[inline(always)]
                    |_| {},
                )
            }
        }
    };
}
pub(crate) use compress_without_pauses;

#[inline(always)]
pub(crate) fn run<C: Pausing, V: Transposed>(token: V::Token, states: &mut [u8], inputs: &[&[u8]]) {
    if inputs[0].len() < FEWEST_BLOCKS * BLOCK {
        return super::run::<C, V, 4>(token, states, inputs);
    }
    let inputs = Inputs::new(inputs, V::COUNT);
    let mut state = load_state::<V, 4>(token, states, false);
    let blocks = inputs.blocks(BLOCK);
    let mut first = V::load_block(
        token,
        #[inline(always)]
        move |lane| inputs.block(lane, 0, BLOCK),
    );
    let mut second = [V::splat(token, 0); 16];
    let (mut present, mut next) = black_box((&mut first, &mut second));
    for index in 1..=blocks {
        state = C::compress_pausing(
            state,
            present,
            #[inline(always)]
            |stage| {
                if index < blocks {
                    load_stage(token, inputs, index, stage, next);
                }
            },
        );
        (present, next) = (next, present);
    }
    store_state(state, states, false);
}

#[inline(always)]
fn load_stage<V: Transposed>(
    token: V::Token,
    inputs: Inputs<'_>,
    index: usize,
    stage: usize,
    block: &mut [V; 16],
) {
    let quads = block.as_chunks_mut::<4>().0;
    if let Some(quad) = stage.checked_sub(4) {
        let words = V::transpose(quads[quad]);
        unroll!(i in 0..4 { quads[quad][i] = words[i].pin() });
    } else {
        let row = {
            #[inline(always)]
            move |lane| {
                let row = inputs.block(lane, index, BLOCK);
                prefetch(row, BLOCK);
                row
            }
        };
        let lines = V::gather_lines(token, row, stage);
        unroll!(quad in 0..4 { quads[quad][stage] = lines[quad].pin() });
    }
}
