//! The paper's Basic technique for 128-bit registers: one word of four chains in each.

use super::bits::{load_words, store_words};
use super::round::{Chain, each, run, step};
use super::tables::Packed;
use crate::simd::{Bytes, Lanes, Register, U32s, transpose};
use crate::unroll::unroll;

static SIDE_BY_SIDE: Packed = Packed::new(4, 1, 32);

/// Words 0 to 3, and 4 to 7.
#[derive(Clone, Copy)]
struct Quads<R>([R; 2]);

impl<R: Bytes> Chain for Quads<R> {
    type Token = R::Token;

    #[inline(always)]
    fn load<'a>(token: R::Token, row: impl Fn(usize) -> &'a [u8] + Copy) -> Self {
        Self(load_words(token, row(0)))
    }

    #[inline(always)]
    fn store(self, out: &mut [u8], _: usize) {
        store_words(self.0, out);
    }

    #[inline(always)]
    fn xor(self, Self([low, high]): Self) -> Self {
        Self([self.0[0].xor(low), self.0[1].xor(high)])
    }

    #[inline(always)]
    fn double(self) -> Self {
        let [low, high] = self.0;
        Self([
            pick(low, [NONE, 0, 1, 2]).xor(pick(high, [3, 3, NONE, 3])),
            pick(high, [3, 0, 1, 2]).xor(pick(low, [3, NONE, NONE, NONE])),
        ])
    }
}

/// The index for which [`pick`] gives zero.
const NONE: u8 = 32;

#[inline(always)]
fn pick<R: Bytes>(words: R, indices: [u8; 4]) -> R {
    let mut order = [0; 16];
    unroll!(i in 0..16 { order[i] = 4 * indices[i / 4] + i as u8 % 4 });
    words.shuffle(R::splat_piece(words.token(), &order))
}

#[inline(always)]
pub(super) fn basic<R: Bytes, const W: usize>(
    token: R::Token,
    states: &mut [u8],
    inputs: &[&[u8]],
) {
    run::<Quads<R>, W>(
        token,
        states,
        inputs,
        #[inline(always)]
        |chains| {
            each!(j in 0..W - 1 => chains[j + 1].0[1] = chains[j + 1].0[1].rotl32(j as u32 + 1));
            in_fours(chains, &SIDE_BY_SIDE);
        },
    );
}

/// The steps of all chains, four at a time.
#[inline(always)]
pub(super) fn in_fours<C: Abreast, const W: usize>(chains: &mut [C; W], constants: &Packed) {
    unroll!(group in 0..2 {
        if 4 * group < W {
            let mut four = Four::new(&chains[4 * group..]);
            for constants in &constants.0[group] {
                four.step(constants);
            }
            four.write(&mut chains[4 * group..]);
        }
    });
}

/// A form of a chain in two registers, which can also run four abreast.
pub(super) trait Abreast: Copy {
    type Register: Register;

    fn halves(&mut self) -> &mut [Self::Register; 2];
    /// Turns a half of each of four chains into four registers of one word each, and back.
    fn transpose(rows: [Self::Register; 4]) -> [Self::Register; 4];
    /// Rotates each of the four words.
    fn rotl(words: Self::Register, bits: u32) -> Self::Register;
}

impl<R: Register> Abreast for Quads<R> {
    type Register = R;

    #[inline(always)]
    fn halves(&mut self) -> &mut [R; 2] {
        &mut self.0
    }

    #[inline(always)]
    fn transpose(rows: [R; 4]) -> [R; 4] {
        transpose(rows)
    }

    #[inline(always)]
    fn rotl(words: R, bits: u32) -> R {
        words.rotl32(bits)
    }
}

/// Register `k` holds word `k` of four chains.
pub(super) struct Four<C: Abreast>([U32s<C::Register>; 8]);

impl<C: Abreast> Four<C> {
    /// Takes the first four `chains`. If there are fewer, the last fills the spare places.
    #[inline(always)]
    pub(super) fn new(chains: &[C]) -> Self {
        let mut four = [chains[chains.len() - 1]; 4];
        unroll!(j in 0..4 { four[j] = chains[j.min(chains.len() - 1)] });
        let mut words = [U32s(four[0].halves()[0]); 8];
        unroll!(half in 0..2 {
            let mut rows = [words[0].0; 4];
            unroll!(j in 0..4 { rows[j] = four[j].halves()[half] });
            let rows = C::transpose(rows);
            unroll!(k in 0..4 { words[4 * half + k] = U32s(rows[k]) });
        });
        Self(words)
    }

    #[inline(always)]
    pub(super) fn step(&mut self, constants: &[[u8; 16]; 2]) {
        self.0 = step(
            self.0,
            load_constants(self.0[0].token(), constants),
            #[inline(always)]
            |words, bits| U32s(C::rotl(words.0, bits)),
        );
    }

    #[inline(always)]
    pub(super) fn write(self, chains: &mut [C]) {
        unroll!(half in 0..2 {
            let words = &self.0[4 * half..];
            let rows = C::transpose([words[0].0, words[1].0, words[2].0, words[3].0]);
            unroll!(j in 0..4 {
                if let Some(chain) = chains.get_mut(j) {
                    chain.halves()[half] = rows[j];
                }
            });
        });
    }
}

#[inline(always)]
pub(super) fn load_constants<R: Register>(token: R::Token, pair: &[[u8; 16]; 2]) -> [U32s<R>; 2] {
    [U32s(R::splat_piece(token, &pair[0])), U32s(R::splat_piece(token, &pair[1]))]
}
