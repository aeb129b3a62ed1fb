//! The original RIPEMD: MD4's rounds twice, with different constants.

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
    reference!(block: 64, cost: [840, 655], crate::md::reference::ripemd0),
    lanes!("portable", Portable, Ripemd0, u32, cost: [210, 220]),
    #[cfg(x86_simd)]
    kernel!("avx512", Avx512, lanes: 1, cost: [300, 156], side_by_side::run::<Ripemd0, _>),
    #[cfg(x86_simd)]
    lanes!("sse2-x4", Sse2, Ripemd0, U32x4, cost: [295, 355]),
    #[cfg(x86_simd)]
    lanes!("avx2-x8", Avx2, Ripemd0, U32x8, cost: [295, 335]),
    #[cfg(x86_simd)]
    overlapped!("avx512-x16", Avx512, Ripemd0, U32x16, cost: [325, 290]),
    #[cfg(x86_simd)]
    lanes!("avx512-x32", Avx512, Ripemd0, X2<U32x16>, cost: [430, 620]),
    #[cfg(arm_simd)]
    lanes!("neon-x4", Neon, Ripemd0, U32x4, cost: [505]),
]);

struct Ripemd0;

impl Ripemd<4> for Ripemd0 {
    #[inline(always)]
    fn compress<V: Lanes<Word = u32>>(state: [V; 4], block: &mut impl Block<V>) -> [V; 4] {
        let mut lines = [state; 2];
        twin_round::<XSelects, V>(&mut lines, block, 0);
        twin_round::<Majority, V>(&mut lines, block, 1);
        twin_round::<Parity, V>(&mut lines, block, 2);
        merge(state, lines)
    }
}

#[inline(always)]
fn twin_round<F: Boolean, V: Lanes<Word = u32>>(
    lines: &mut [[V; 4]; 2],
    block: &mut impl Block<V>,
    index: usize,
) {
    let constants = [MD4_CONSTANTS[index], RIPEMD0_RIGHT_CONSTANTS[index]];
    block.round::<F, F, 4>(lines, [&RIPEMD0_ROUNDS[index]; 2], constants);
}
