//! RIPEMD-256: the lines of RIPEMD-128, each with a state of its own.

use super::*;
use crate::cpu::*;
use crate::engine::{KernelTable, Spec, kernel, reference};
use crate::md::little_endian;
#[cfg(x86_simd)]
use crate::simd::x86::*;
use crate::simd::*;
use crate::words::overlap::overlapped;
use crate::words::{add_words, lanes, state_bytes};

pub(crate) const SPEC: Spec =
    little_endian(state_bytes!(u32, to_le_bytes, [IV4, IV4_RIGHT].as_flattened()), 32, &KERNELS);

static KERNELS: KernelTable = KernelTable::new(&[
    reference!(block: 64, cost: [1300, 870], crate::md::reference::ripemd_doubled::<4>),
    lanes!("portable", Portable, Ripemd256, u32, cost: [270, 290]),
    #[cfg(x86_simd)]
    kernel!("avx512", Avx512, lanes: 1, cost: [400, 230], side_by_side::run::<Ripemd256, _>),
    #[cfg(x86_simd)]
    lanes!("sse2-x4", Sse2, Ripemd256, U32x4, cost: [400, 460]),
    #[cfg(x86_simd)]
    lanes!("avx2-x8", Avx2, Ripemd256, U32x8, cost: [400, 435]),
    #[cfg(x86_simd)]
    overlapped!("avx512-x16", Avx512, Ripemd256, U32x16, cost: [445, 380]),
    #[cfg(x86_simd)]
    lanes!("avx512-x32", Avx512, Ripemd256, X2<U32x16>, cost: [540, 785]),
    #[cfg(arm_simd)]
    lanes!("neon-x4", Neon, Ripemd256, U32x4, cost: [665]),
]);

struct Ripemd256;

impl Ripemd<8> for Ripemd256 {
    #[inline(always)]
    fn compress<V: Lanes<Word = u32>>(state: [V; 8], block: &mut impl Block<V>) -> [V; 8] {
        let [a, b, c, d, right @ ..] = state;
        let [[a, b, c, d], [e, f, g, h]] =
            four_rounds([[a, b, c, d], right], block, Some([0, 1, 2, 3]));
        add_words(state, [a, b, c, d, e, f, g, h])
    }
}
