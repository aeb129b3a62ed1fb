//! SHA-512 and SHA-384.

use super::Sha2;
use super::tables::{IV_384, IV_512};
#[cfg(x86_simd)]
use super::{short::or_run_ahead, side_by_side::SideBySide};
use crate::cpu::*;
use crate::engine::{KernelTable, Padding, Spec, kernel, reference};
#[cfg(x86_simd)]
use crate::simd::x86::*;
use crate::simd::*;
use crate::words::expansion::Scalar;
use crate::words::overlap::overlapped;
use crate::words::{lanes, state_bytes};

pub(crate) const SPEC: Spec = Spec {
    iv: state_bytes!(u64, to_be_bytes, IV_512),
    block_size: 128,
    digest_size: 64,
    padding: Padding::BitsBe128,
    finish: None,
    kernels: &KERNELS,
};

pub(crate) const SPEC_384: Spec =
    Spec { iv: state_bytes!(u64, to_be_bytes, IV_384), digest_size: 48, ..SPEC };

static KERNELS: KernelTable = KernelTable::new(&[
    reference!(block: 128, cost: [1250, 1345], super::reference::sha512),
    lanes!("portable", Portable, Sha2<u64>, u64, cost: [790, 940]),
    #[cfg(x86_simd)]
    kernel!("avx2", Avx2, lanes: 1, cost: [620, 750], or_run_ahead::<Xmm<Avx2>, U64x4, Scalar<Sha2<u64>, 8>>),
    #[cfg(x86_simd)]
    kernel!("avx512", Avx512, lanes: 1, cost: [800, 475], or_run_ahead::<Xmm<Avx512>, U64s<Ymm<Avx512>>, SideBySide<U64s<Xmm<Avx512>>>>),
    #[cfg(x86_simd)]
    lanes!("sse2-x2", Sse2, Sha2<u64>, U64x2, cost: [1350, 1950]),
    #[cfg(x86_simd)]
    lanes!("avx2-x4", Avx2, Sha2<u64>, U64x4, cost: [1250, 1450]),
    #[cfg(x86_simd)]
    overlapped!("avx512-x8", Avx512, Sha2<u64>, U64x8, cost: [750, 1165]),
    #[cfg(x86_simd)]
    lanes!("avx512-x16", Avx512, Sha2<u64>, X2<U64x8>, cost: [1200, 2315]),
    #[cfg(arm_simd)]
    lanes!("neon-x2", Neon, Sha2<u64>, U64x2, cost: [1790]),
    #[cfg(aarch64_simd)]
    kernel!("armv8", ArmSha3, lanes: 1, cost: [230], super::arm::sha512),
]);
