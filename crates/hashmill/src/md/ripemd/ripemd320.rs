//! RIPEMD-320: the lines of RIPEMD-160, each with a state of its own.

use super::*;
use crate::cpu::*;
use crate::engine::{KernelTable, Spec, kernel, reference};
use crate::md::little_endian;
#[cfg(x86_simd)]
use crate::simd::x86::*;
use crate::simd::*;
use crate::words::{add_words, lanes, state_bytes};

pub(crate) const SPEC: Spec =
    little_endian(state_bytes!(u32, to_le_bytes, [IV5, IV5_RIGHT].as_flattened()), 40, &KERNELS);

static KERNELS: KernelTable = KernelTable::new(&[
    reference!(block: 64, cost: [3100, 1600], crate::md::reference::ripemd_doubled::<5>),
    lanes!("portable", Portable, Ripemd320, u32, cost: [405, 440]),
    #[cfg(x86_simd)]
    kernel!("avx512", Avx512, lanes: 1, cost: [660, 350], side_by_side::run::<Ripemd320, _>),
    #[cfg(x86_simd)]
    lanes!("sse2-x4", Sse2, Ripemd320, U32x4, cost: [595, 825]),
    #[cfg(x86_simd)]
    lanes!("avx2-x8", Avx2, Ripemd320, U32x8, cost: [590, 700]),
    #[cfg(x86_simd)]
    lanes!("avx512-x16", Avx512, Ripemd320, U32x16, cost: [650, 635]),
    #[cfg(x86_simd)]
    lanes!("avx512-x32", Avx512, Ripemd320, X2<U32x16>, cost: [850, 1290]),
    #[cfg(arm_simd)]
    lanes!("neon-x4", Neon, Ripemd320, U32x4, cost: [875]),
]);

struct Ripemd320;

impl Ripemd<10> for Ripemd320 {
    #[inline(always)]
    fn compress<V: Lanes<Word = u32>>(state: [V; 10], block: &mut impl Block<V>) -> [V; 10] {
        let [a, b, c, d, e, right @ ..] = state;
        let [[a, b, c, d, e], [f, g, h, i, j]] =
            five_rounds([[a, b, c, d, e], right], block, Some(RIPEMD320_EXCHANGES));
        add_words(state, [a, b, c, d, e, f, g, h, i, j])
    }
}
