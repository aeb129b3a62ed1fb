//! Luffa, version 2. The kernels follow Oliveira and López, "Improving the performance of Luffa
//! Hash Algorithm" (2010); `docs/luffa.md` compares them.
//!
//! A state is `W` chains of eight big-endian words.

mod abreast;
mod bits;
mod crumbs;
mod pairs;
mod quads;
mod reference;
mod round;
mod shuffled;
mod sliced;
mod tables;
mod words;

use crate::cpu::*;
use crate::engine::{KernelTable, MAX_LANES, Padding, Plan, Spec, kernel, reference};
#[cfg(x86_simd)]
use crate::simd::x86::*;
#[cfg(arm_simd)]
use crate::simd::{Quad, U32x4};
use crate::words::state_bytes;

/// The size of a block, and of a chain.
const BLOCK: usize = 32;

pub(crate) const SPEC_224: Spec = Spec { digest_size: 28, ..SPEC_256 };
pub(crate) const SPEC_256: Spec = spec::<96>(32, &THREE_CHAINS);
pub(crate) const SPEC_384: Spec = spec::<128>(48, &FOUR_CHAINS);
pub(crate) const SPEC_512: Spec = spec::<160>(64, &FIVE_CHAINS);

const fn spec<const STATE: usize>(digest_size: usize, kernels: &'static KernelTable) -> Spec {
    const IV: &[u8] = state_bytes!(u32, to_be_bytes, tables::IV);
    Spec {
        iv: IV.split_at(STATE).0,
        block_size: BLOCK,
        digest_size,
        padding: Padding::Marker,
        finish: Some(finish::<STATE>),
        kernels,
    }
}

/// Each blank round gives 32 bytes of the digest. Three chains need only one.
fn finish<const STATE: usize>(plan: Plan, states: &mut [u8]) {
    for states in states.as_chunks_mut::<STATE>().0.chunks_mut(MAX_LANES) {
        let mut first = [[0; BLOCK]; MAX_LANES];
        plan.compress_each(states, |_| &[0; BLOCK]);
        for (first, state) in first.iter_mut().zip(&*states) {
            *first = sum_of_chains(state);
        }
        if STATE > 3 * BLOCK {
            plan.compress_each(states, |_| &[0; BLOCK]);
        }
        for (first, state) in first.iter().zip(states) {
            let digest = [*first, sum_of_chains(state)];
            state[..2 * BLOCK].copy_from_slice(digest.as_flattened());
        }
    }
}

#[inline(always)]
fn sum_of_chains(state: &[u8]) -> [u8; BLOCK] {
    let chains = state.as_chunks::<BLOCK>().0.iter();
    chains.fold([0; BLOCK], |sum, chain| core::array::from_fn(|i| sum[i] ^ chain[i]))
}

/// The kernels for `$w` chains. Each row has its costs for three, four and five, on AMD and on Intel.
macro_rules! kernels {
    ($w:literal $(, x86: $extra:expr)?) => {
        KernelTable::new(&[
            reference!(block: BLOCK, cost: costs!($w, [2701, 4951, 7880], [3180, 5579, 8803]), reference::round::<$w>),
            row!($w, "u64-basic", Portable, 1, [513, 701, 905], [601, 833, 1058], words::basic::<u32, $w>),
            row!($w, "u64-parallel", Portable, 1, [523, 754, 946], [566, 794, 1023], pairs::parallel::<$w>),
            row!($w, "u64-parallel-shuffle", Portable, 1, [404, 449, 632], [459, 498, 725], pairs::parallel_shuffle::<$w>),
            #[cfg(x86_simd)]
            row!($w, "ssse3-basic", Ssse3, 1, [277, 306, 595], [356, 374, 724], quads::basic::<Xmm<Ssse3>, $w>),
            #[cfg(x86_simd)]
            row!($w, "ssse3-shuffle", Ssse3, 1, [219, 297, 391], [260, 359, 468], shuffled::compress::<Xmm<Ssse3>, { shuffled::LOOK_UP }, $w>),
            #[cfg(x86_simd)]
            row!($w, "ssse3-parallel-shuffle", Ssse3, 1, [279, 304, 570], [333, 363, 689], shuffled::compress::<Xmm<Ssse3>, { shuffled::PARALLEL }, $w>),
            $(#[cfg(x86_simd)] $extra,)?
            #[cfg(x86_simd)]
            row!($w, "avx2-crumbs", Avx2, 1, [170, 172, 237], [187, 193, 274], crumbs::compress::<Ymm<Avx2>, $w>),
            #[cfg(x86_simd)]
            row!($w, "sse2-x4", Sse2, 4, [821, 1132, 1448], [980, 1326, 1685], words::basic::<U32x4, $w>),
            #[cfg(x86_simd)]
            row!($w, "avx2-x8", Avx2, 8, [820, 1114, 1426], [963, 1296, 1652], words::basic::<U32x8, $w>),
            #[cfg(x86_simd)]
            row!($w, "avx2-shuffle-x8", Avx2, 8, [576, 794, 1025], [698, 952, 1216], sliced::compress::<Ymm<Avx2>, $w>),
            #[cfg(x86_simd)]
            kernel!("avx512-x16", Avx512, lanes: 16, cost: const { [[832, 1108, 1433][$w - 3]] }, words::basic::<U32x16, $w>),
            #[cfg(arm_simd)]
            kernel!("neon-shuffle", Neon, lanes: 1, cost: const { [[364, 450, 548][$w - 3]] }, shuffled::compress::<Quad<Neon>, { shuffled::LOOK_UP }, $w>),
            #[cfg(arm_simd)]
            kernel!("neon-basic", Neon, lanes: 1, cost: const { [[397, 389, 705][$w - 3]] }, quads::basic::<Quad<Neon>, $w>),
            #[cfg(arm_simd)]
            kernel!("neon-x4", Neon, lanes: 4, cost: const { [[1212, 1525, 1827][$w - 3]] }, words::basic::<U32x4, $w>),
        ])
    };
}

macro_rules! row {
    ($w:literal, $name:literal, $token:ty, $lanes:literal, $amd:expr, $intel:expr, $body:expr) => {
        kernel!($name, $token, lanes: $lanes, cost: costs!($w, $amd, $intel), $body)
    };
}

macro_rules! costs {
    ($w:literal, $amd:expr, $intel:expr) => {
        const { [$amd[$w - 3], $intel[$w - 3]] }
    };
}

static THREE_CHAINS: KernelTable = kernels!(3);
static FOUR_CHAINS: KernelTable = kernels!(4);
static FIVE_CHAINS: KernelTable = kernels!(
    5,
    x86: kernel!("ssse3-mixed", Ssse3, lanes: 1, cost: [369, 451], shuffled::compress::<Xmm<Ssse3>, { shuffled::MIXED }, 5>)
);
