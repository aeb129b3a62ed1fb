//! Q, then P, each on registers full of messages. With one long state to a register, this is the
//! single stream of CPUs whose registers have no room for both permutations.

use core::marker::PhantomData;

use super::arithmetic::Arithmetic;
use super::layout::{Layout, layout};
use super::round::{permute, xor};
use super::transpose::{load_rows, store_rows};
use crate::groestl::Technique;
use crate::simd::Bytes;

pub(in crate::groestl) struct Apart<R, A, const COLUMNS: usize>(PhantomData<(R, A)>);

impl<R: Bytes, A: Arithmetic<R>, const COLUMNS: usize> Apart<R, A, COLUMNS> {
    const P: &Layout = layout!(COLUMNS, P, A, R);
    const Q: &Layout = layout!(COLUMNS, Q, A, R);
}

impl<R: Bytes, A: Arithmetic<R>, const COLUMNS: usize> Technique for Apart<R, A, COLUMNS> {
    type Token = R::Token;
    const LANES: usize = 16 * R::PIECES / COLUMNS;
    const CONSTANT_TIME: bool = true;

    #[inline(always)]
    fn compress(token: R::Token, states: &mut [u8], inputs: &[&[u8]]) {
        let (inputs, lines) = (&inputs[..Self::LANES], COLUMNS / 8);
        let mut h = load_rows::<R>(
            token,
            #[inline(always)]
            |line| &states[64 * line..],
        );
        for block in 0..inputs[0].len() / (8 * COLUMNS) {
            let m = load_rows(
                token,
                #[inline(always)]
                |line| &inputs[line / lines][64 * (lines * block + line % lines)..],
            );
            let p_input = xor(h, m);
            h = xor(h, permute::<R, A>(m, Self::Q));
            h = xor(h, permute::<R, A>(p_input, Self::P));
        }
        store_rows(h, states);
    }

    #[inline(always)]
    fn output(token: R::Token, states: &mut [u8]) {
        let h = load_rows::<R>(
            token,
            #[inline(always)]
            |line| &states[64 * line..],
        );
        store_rows(xor(h, permute::<R, A>(h, Self::P)), states);
    }
}
