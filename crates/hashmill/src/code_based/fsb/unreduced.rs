//! FSB's compression with no rotation for each column, and no table but π.
//!
//! A rotation is a shift and a wrap, and both are linear. So each vector is added unwrapped, at the
//! byte where its shift puts it, to one of eight sums for the bits that remain. Those eight are
//! shifted once, and their total wraps once.

use super::{MARGIN, PADDED_PI, Size};
use crate::code_based::limbs::{Integers, Limbs};
use crate::cpu::Portable;
use crate::unroll::{const_for, unroll};

/// Where a sum starts in its row: after room to read the byte before it.
const START: usize = 64;
/// Room for the longest vector at the longest shift, in whole registers.
const ROW: usize = START + 576;

#[repr(align(64))]
struct Row([u8; ROW]);

impl<const W: usize, const P: usize, const U: usize> Size<W, P, U> {
    /// Ones for the bits of a vector, after a margin.
    const MASK: &[u8; 512] = &{
        let mut mask = [0; _];
        const_for!(byte in 0..P / 8 => { mask[MARGIN + byte] = 0xff });
        mask[MARGIN + P / 8] = !(0xff >> (P % 8));
        mask
    };

    #[inline(always)]
    pub(super) fn compress_unreduced(token: Portable, state: &mut [u8], inputs: &[&[u8]]) {
        let (zero, state) = (Integers::splat(token, 0), &mut state[..W]);
        let (mut sums, mut total) = ([const { Row([0; ROW]) }; 8], Row([0; ROW]));
        for block in inputs[0].chunks_exact(Self::BLOCK) {
            for (vector, rotation) in Self::columns(state, block) {
                Self::add_column(token, &mut sums, vector.into(), rotation.into());
            }

            // Backwards, so that each sum is cleared only after its neighbour has read it.
            for at in (START..START + W + Self::STRIDE).step_by(Integers::BYTES).rev() {
                let mut sum = Integers::load(token, &sums[0].0[at..]);
                unroll!(bits in [1 2 3 4 5 6 7] {
                    sum = sum.xor(load_from_bit(token, &sums[bits].0[at - 1..], 8 - bits as u32));
                });
                sum.store(&mut total.0[at..]);
                unroll!(bits in 0..8 { zero.store(&mut sums[bits].0[at..]) });
            }

            let mut wrapped = [0; 256];
            for at in (0..W).step_by(Integers::BYTES) {
                let upper = load_from_bit(token, &total.0[START + P / 8 + at..], P as u32 % 8);
                Integers::load(token, &total.0[START + at..]).xor(upper).store(&mut wrapped[at..]);
            }
            state.copy_from_slice(&wrapped[..W]);
        }
    }

    /// The sum is read and written in aligned registers, or each load would wait for the stores
    /// before it. So the vector is read askew, and its neighbours are masked off.
    #[inline(always)]
    fn add_column(token: Portable, sums: &mut [Row; 8], vector: usize, shift: usize) {
        let (skew, span) = (
            shift / 8 % Integers::BYTES,
            (Self::STRIDE + Integers::BYTES - 1).next_multiple_of(Integers::BYTES),
        );
        let sum = &mut sums[shift % 8].0[START + shift / 8 - skew..][..span];
        let source = &PADDED_PI[MARGIN + vector * Self::STRIDE - skew..][..span];
        let mask = &Self::MASK[MARGIN - skew..][..span];
        for register in 0..span / Integers::BYTES {
            let at = register * Integers::BYTES;
            let mut added = Integers::load(token, &source[at..]);
            if at == 0 || at + Integers::BYTES > P / 8 {
                added = added.and(Integers::load(token, &mask[at..]));
            }
            Integers::load(token, &sum[at..]).xor(added).store(&mut sum[at..]);
        }
    }
}

/// The string that starts at bit `start` of the first byte, which is from 1 to 7.
#[inline(always)]
fn load_from_bit(token: Portable, bytes: &[u8], start: u32) -> Integers {
    let (high, low) = (
        Integers::load(token, bytes).shl(start),
        Integers::load(token, &bytes[1..]).shr(8 - start),
    );
    low.xor(high.xor(low).and(Integers::splat(token, u64::from_ne_bytes([0xff << start; 8]))))
}
