//! MD4. A block's critical path is 160 instructions, or 144 with ternary logic.

use super::tables::{IV4, MD4_CONSTANTS, MD4_ROUNDS};
use crate::cpu::*;
use crate::engine::{KernelTable, Spec, reference};
#[cfg(x86_simd)]
use crate::simd::x86::*;
use crate::simd::*;
use crate::unroll::unroll;
use crate::words::boolean::*;
use crate::words::overlap::{STAGES, overlapped};
use crate::words::{Compression, add_words, lanes, state_bytes};

pub(crate) const SPEC: Spec =
    super::little_endian(state_bytes!(u32, to_le_bytes, IV4), 16, &KERNELS);

static KERNELS: KernelTable = KernelTable::new(&[
    reference!(block: 64, cost: [455, 340], super::reference::md4),
    lanes!("portable", Portable, Md4, u32, cost: [170, 175]),
    #[cfg(x86_simd)]
    lanes!("avx512", Avx512, Md4, U32x1, cost: [300, 155]),
    lanes!("portable-x2", Portable, Md4, X2<u32>, cost: [240, 240]),
    #[cfg(x86_simd)]
    lanes!("sse2-x4", Sse2, Md4, U32x4, cost: [275, 265]),
    #[cfg(x86_simd)]
    lanes!("sse2-x12", Sse2, Md4, X3<U32x4>, cost: [450, 630]),
    #[cfg(x86_simd)]
    lanes!("avx2-x8", Avx2, Md4, U32x8, cost: [275, 260]),
    #[cfg(x86_simd)]
    lanes!("avx2-x16", Avx2, Md4, X2<U32x8>, cost: [355, 405]),
    #[cfg(x86_simd)]
    lanes!("avx2-x24", Avx2, Md4, X3<U32x8>, cost: [450, 620]),
    #[cfg(x86_simd)]
    overlapped!("avx512-x16", Avx512, Md4, U32x16, cost: [295, 190]),
    #[cfg(x86_simd)]
    overlapped!("avx512-x32", Avx512, Md4, X2<U32x16>, cost: [355, 335]),
    #[cfg(x86_simd)]
    lanes!("avx512-x64", Avx512, Md4, X4<U32x16>, cost: [610, 935]),
    #[cfg(arm_simd)]
    lanes!("neon-x4", Neon, Md4, U32x4, cost: [570]),
    #[cfg(aarch64_simd)]
    lanes!("neon-x12", Neon, Md4, X3<U32x4>, cost: [770]),
]);

struct Md4;

impl Compression<4> for Md4 {
    type Word = u32;
    const BIG_ENDIAN: bool = false;

    #[inline(always)]
    fn compress<V: Lanes<Word = u32>>(
        state: [V; 4],
        block: &[V; 16],
        mut pause: impl FnMut(usize),
    ) -> [V; 4] {
        let mut line = state;
        line = round::<XSelects, V>(line, block, 0, &mut pause);
        line = round::<Majority, V>(line, block, 1, &mut pause);
        line = round::<Parity, V>(line, block, 2, &mut pause);
        add_words(state, line)
    }
}

#[inline(always)]
fn round<F: Boolean, V: Lanes<Word = u32>>(
    line: [V; 4],
    block: &[V; 16],
    round: usize,
    pause: &mut impl FnMut(usize),
) -> [V; 4] {
    const STEPS_IN_STAGE: usize = 48 / STAGES;
    let ([mut a, mut b, mut c, mut d], table) = (line, &MD4_ROUNDS[round]);
    unroll!(i in 0..16 {
        let sum = F::sum(a.add(block[table.words[i]]), MD4_CONSTANTS[round], b, c, d);
        (a, b, c, d) = (d, sum.rotl(table.rotations[i]), b, c);
        if (16 * round + i).is_multiple_of(STEPS_IN_STAGE) {
            pause((16 * round + i) / STEPS_IN_STAGE);
        }
    });
    [a, b, c, d]
}
