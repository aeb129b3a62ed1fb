//! Hashes that expand a block's sixteen words to one for each step: SHA-1 and SHA-2.

use super::{Compression, load_block, load_state, store_state};
use crate::simd::{Lanes, Word};
use crate::unroll::unroll;

const MOST_STEPS: usize = 80;

/// A step's place in the compression.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub index: usize,
    /// `index % 16`, given apart because it must be a constant even where `index` is not.
    pub slot: usize,
    /// Whether there is a step `index + 16`.
    pub expands: bool,
}

pub(crate) trait Expanding<const N: usize> {
    type Word: Word;
    const STEPS: usize;

    fn constant(step: usize) -> Self::Word;

    /// The next message word, from the one that lies `back(distance)` steps before it.
    fn expand<V: Lanes<Word = Self::Word>>(back: impl Fn(usize) -> V) -> V;

    /// All steps and the feed-forward. `input` gives a step's message word plus its constant.
    fn steps<V: Lanes<Word = Self::Word>>(state: [V; N], input: impl FnMut(Step) -> V) -> [V; N];
}

/// Makes `$hash` a [`Compression`] that expands the message as it goes.
macro_rules! compress_by_expanding {
    ($hash:ty, $word:ty, $words:literal) => {
        impl $crate::words::Compression<$words> for $hash {
            type Word = $word;
            const BIG_ENDIAN: bool = true;

            #[inline(always)]
            fn compress<V: Lanes<Word = $word>>(state: [V; $words], block: [V; 16]) -> [V; $words] {
                $crate::words::expansion::compress::<Self, V, $words>(state, block)
            }
        }
    };
}
pub(crate) use compress_by_expanding;

#[inline(always)]
pub(crate) fn compress<H: Expanding<N>, V: Lanes<Word = H::Word>, const N: usize>(
    state: [V; N],
    mut words: [V; 16],
) -> [V; N] {
    H::steps(
        state,
        #[inline(always)]
        |Step { index, slot, expands }| {
            let input = words[slot].add_word(H::constant(index));
            if expands {
                words[slot] = H::expand(
                    #[inline(always)]
                    |distance| words[(slot + 16 - distance) % 16],
                );
            }
            input
        },
    )
}

/// Makes the one-lane kernel that expands the message in `$vector`.
macro_rules! vector_schedule {
    ($name:literal, $token:ty, $hash:ty, $vector:ty, cost: $cost:expr) => {
        $crate::engine::kernel!(
            $name, $token, lanes: 1, cost: $cost,
            $crate::words::expansion::run_ahead::<$hash, $vector, _>
        )
    };
}
pub(crate) use vector_schedule;

/// One stream, with a vector message schedule. Expansion depends on the message alone, so `V`'s
/// lanes expand the next `V::COUNT` blocks between the scalar steps of the present ones.
#[inline(always)]
pub(crate) fn run_ahead<H, V, const N: usize>(
    token: V::Token,
    state_bytes: &mut [u8],
    inputs: &[&[u8]],
) where
    H: Expanding<N, Word = V::Word> + Compression<N, Word = V::Word>,
    V: Lanes,
{
    /// The first group's expansion overlaps with nothing, so it does not pay for fewer blocks.
    const FEWEST_BLOCKS: usize = 3;

    let (input, block_size) = (inputs[0], 16 * V::Word::BYTES);
    let blocks = input.len() / block_size;
    if blocks < FEWEST_BLOCKS {
        return super::run::<H, V::Word, N>(crate::cpu::Portable, state_bytes, inputs);
    }

    let mut state = load_state::<V::Word, N>(crate::cpu::Portable, state_bytes, true);
    let zero = V::splat(token, Word::ZERO);
    let mut words = [zero; MOST_STEPS];
    let [mut present, mut next] = [&mut [zero; MOST_STEPS], &mut [zero; MOST_STEPS]];
    // The first turn only expands, and the last expands blocks that nobody reads.
    for first in (0..blocks + V::COUNT).step_by(V::COUNT) {
        let row = {
            #[inline(always)]
            move |lane: usize| &input[(first + lane).min(blocks - 1) * block_size..]
        };
        let block = load_block::<V>(token, row, true);
        unroll!(i in 0..16 { (words[i], next[i]) = (block[i], block[i].add_word(H::constant(i))) });

        if first == 0 {
            for index in 16..H::STEPS {
                expand_one::<H, V, N>(&mut words, next, index);
            }
        } else {
            for lane in 0..V::COUNT.min(blocks + V::COUNT - first) {
                let share = 16 + lane * ((H::STEPS - 16) / V::COUNT);
                state = H::steps(
                    state,
                    #[inline(always)]
                    |Step { index, slot, expands }| {
                        if expands && slot % V::COUNT == 0 {
                            expand_one::<H, V, N>(&mut words, next, share + index / V::COUNT);
                        }
                        present[index].lane(lane)
                    },
                );
            }
        }
        (present, next) = (next, present);
    }
    store_state(state, state_bytes, true);
}

#[inline(always)]
fn expand_one<H: Expanding<N>, V: Lanes<Word = H::Word>, const N: usize>(
    words: &mut [V; MOST_STEPS],
    inputs: &mut [V; MOST_STEPS],
    index: usize,
) {
    words[index] = H::expand(
        #[inline(always)]
        |distance| words[index - distance],
    );
    inputs[index] = words[index].add_word(H::constant(index));
}
