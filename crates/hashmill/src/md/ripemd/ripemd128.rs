//! RIPEMD-128.

use super::*;
use crate::cpu::*;
use crate::engine::{KernelTable, Spec, kernel, reference};
use crate::md::little_endian;
#[cfg(x86_simd)]
use crate::simd::x86::*;
use crate::simd::*;
use crate::words::overlap::overlapped;
use crate::words::{lanes, state_bytes};

pub(crate) const SPEC: Spec = little_endian(state_bytes!(u32, to_le_bytes, IV4), 16, &KERNELS);

static KERNELS: KernelTable = KernelTable::new(&[
    reference!(block: 64, cost: [1300, 880], crate::md::reference::ripemd_merged::<4>),
    lanes!("portable", Portable, Ripemd128, u32, cost: [260, 290]),
    #[cfg(x86_simd)]
    kernel!("avx512", Avx512, lanes: 1, cost: [400, 230], side_by_side::run::<Ripemd128, _>),
    #[cfg(x86_simd)]
    lanes!("sse2-x4", Sse2, Ripemd128, U32x4, cost: [390, 455]),
    #[cfg(x86_simd)]
    lanes!("avx2-x8", Avx2, Ripemd128, U32x8, cost: [395, 425]),
    #[cfg(x86_simd)]
    overlapped!("avx512-x16", Avx512, Ripemd128, U32x16, cost: [430, 380]),
    #[cfg(x86_simd)]
    lanes!("avx512-x32", Avx512, Ripemd128, X2<U32x16>, cost: [535, 780]),
    #[cfg(arm_simd)]
    lanes!("neon-x4", Neon, Ripemd128, U32x4, cost: [645]),
]);

struct Ripemd128;

impl Ripemd<4> for Ripemd128 {
    #[inline(always)]
    fn compress<V: Lanes<Word = u32>>(state: [V; 4], block: &mut impl Block<V>) -> [V; 4] {
        merge(state, four_rounds([state; 2], block, None))
    }
}
