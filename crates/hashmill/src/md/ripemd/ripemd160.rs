//! RIPEMD-160.

use super::*;
use crate::cpu::*;
use crate::engine::{KernelTable, Spec, kernel, reference};
use crate::md::little_endian;
#[cfg(x86_simd)]
use crate::simd::x86::*;
use crate::simd::*;
use crate::words::{lanes, state_bytes};

pub(crate) const SPEC: Spec = little_endian(state_bytes!(u32, to_le_bytes, IV5), 20, &KERNELS);

static KERNELS: KernelTable = KernelTable::new(&[
    reference!(block: 64, cost: [2950, 1600], crate::md::reference::ripemd_merged::<5>),
    lanes!("portable", Portable, Ripemd160, u32, cost: [390, 430]),
    #[cfg(x86_simd)]
    lanes!("bmi", Bmi, Ripemd160, u32, cost: [380, 435]),
    #[cfg(x86_simd)]
    kernel!("avx512", Avx512, lanes: 1, cost: [660, 350], side_by_side::run::<Ripemd160, _>),
    #[cfg(x86_simd)]
    lanes!("sse2-x4", Sse2, Ripemd160, U32x4, cost: [585, 810]),
    #[cfg(x86_simd)]
    lanes!("avx2-x8", Avx2, Ripemd160, U32x8, cost: [585, 695]),
    #[cfg(x86_simd)]
    lanes!("avx512-x16", Avx512, Ripemd160, U32x16, cost: [680, 630]),
    #[cfg(x86_simd)]
    lanes!("avx512-x32", Avx512, Ripemd160, X2<U32x16>, cost: [785, 1280]),
    #[cfg(arm_simd)]
    lanes!("neon-x4", Neon, Ripemd160, U32x4, cost: [850]),
]);

struct Ripemd160;

impl Ripemd<5> for Ripemd160 {
    #[inline(always)]
    fn compress<V: Lanes<Word = u32>>(state: [V; 5], block: &mut impl Block<V>) -> [V; 5] {
        merge(state, five_rounds([state; 2], block, None))
    }
}
