//! FSB's compression from a table in which each vector repeats, so that a column is one stretch of
//! bits. The table takes about half a MiB, and is made when its size of FSB is first used.

use alloc::vec;
use alloc::vec::Vec;
use std::sync::OnceLock;

use super::{MARGIN, PADDED_PI, Size};
use crate::code_based::limbs::Limbs;
use crate::simd::prefetch;
use crate::unroll::unroll;

/// For each vector, bits `-r` to `r` of its cycle. They are little-endian, so that they shift as
/// words do.
pub(super) type Table = OnceLock<Vec<u8>>;

/// Of the longest state, in 256-bit registers.
const MOST_REGISTERS: usize = 8;
/// A miss of the first-level cache costs twice as much if the load spans two lines, so lines are
/// fetched this many columns early.
const AHEAD: usize = 8;

impl<const W: usize, const P: usize, const U: usize> Size<W, P, U> {
    #[cold]
    fn make_table() -> Vec<u8> {
        let (columns, column_bits) = (W << (8 + U), 8 * W);
        let mut table = vec![0; columns / column_bits * 2 * W + MARGIN];
        let vectors =
            (MARGIN..).step_by(Self::STRIDE).map(|start| &PADDED_PI[start..][..Self::STRIDE]);
        for (row, vector) in table.chunks_exact_mut(2 * W).zip(vectors) {
            let (before, after) = row.split_at_mut(W);
            for (byte, pair) in before.iter_mut().zip(vector[P / 8 - W..].array_windows()) {
                *byte = ((u16::from_be_bytes(*pair) << (P % 8) >> 8) as u8).reverse_bits();
            }
            after.iter_mut().zip(vector).for_each(|(byte, source)| *byte = source.reverse_bits());
        }
        table
    }

    /// Loads that miss the first-level cache set the pace, so each word is read once. It is shifted
    /// by itself, and what it spills into the word below is summed apart.
    #[inline(always)]
    pub(super) fn compress_doubled<R: Limbs>(
        token: R::Token,
        table: &Table,
        state: &mut [u8],
        inputs: &[&[u8]],
    ) {
        let (table, state) = (&table.get_or_init(Self::make_table)[..], &mut state[..W]);
        let registers = (W + 8).div_ceil(R::BYTES);
        for block in inputs[0].chunks_exact(Self::BLOCK) {
            let [mut kept, mut spilled] = [[R::splat(token, 0); MOST_REGISTERS]; 2];
            let mut starts = [0; W];
            for (start, (vector, rotation)) in starts.iter_mut().zip(Self::columns(state, block)) {
                *start = (16 * u32::from(vector) + 8) * W as u32 - u32::from(rotation);
            }
            for column in 0..W {
                let later = starts[(column + AHEAD).min(W - 1)] as usize / 64 * 8;
                for at in (0..registers * R::BYTES + 56).step_by(64) {
                    prefetch(table, later + at);
                }
                let start = starts[column] as usize;
                let (words, bits) =
                    (&table[start / 64 * 8..][..registers * R::BYTES], start as u32 % 64);
                unroll!(i in 0..8 {
                    if i < registers {
                        let words = R::load(token, &words[i * R::BYTES..]);
                        // One bit short, since a shift by 64 is not defined.
                        (kept[i], spilled[i]) = (kept[i].xor(words.shr(bits)), spilled[i].xor(words.shl(63 - bits)));
                    }
                });
            }
            let [mut low, mut high] = [[0; 256]; 2];
            unroll!(i in 0..8 {
                if i < registers {
                    kept[i].store(&mut low[i * R::BYTES..]);
                    spilled[i].shl(1).store(&mut high[i * R::BYTES..]);
                }
            });
            for i in 0..W {
                state[i] = (low[i] ^ high[i + 8]).reverse_bits();
            }
        }
    }
}
