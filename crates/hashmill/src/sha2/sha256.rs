//! SHA-256 and SHA-224.

use super::Sha2;
#[cfg(aarch64_simd)]
use super::arm::Sha256Arm;
#[cfg(x86_simd)]
use super::sha256_ni::Sha256Ni;
#[cfg(x86_simd)]
use super::side_by_side::SideBySide;
use super::tables::{IV_224, IV_256};
use crate::cpu::*;
use crate::engine::{KernelTable, Padding, Spec, kernel, reference};
#[cfg(x86_simd)]
use crate::simd::x86::*;
use crate::simd::*;
use crate::words::expansion::vector_schedule;
use crate::words::overlap::overlapped;
#[cfg(x86_simd)]
use crate::words::ticks::Twice;
use crate::words::{lanes, state_bytes, ticks};

pub(crate) const SPEC: Spec = Spec {
    iv: state_bytes!(u32, to_be_bytes, IV_256),
    block_size: 64,
    digest_size: 32,
    padding: Padding::BitsBe64,
    finish: None,
    kernels: &KERNELS,
};

pub(crate) const SPEC_224: Spec =
    Spec { iv: state_bytes!(u32, to_be_bytes, IV_224), digest_size: 28, ..SPEC };

static KERNELS: KernelTable = KernelTable::new(&[
    reference!(block: 64, cost: [935, 1085], super::reference::sha256),
    lanes!("portable", Portable, Sha2<u32>, u32, cost: [640, 755]),
    #[cfg(x86_simd)]
    vector_schedule!("sse2", Sse2, Sha2<u32>, U32x4, cost: [505, 625]),
    #[cfg(x86_simd)]
    vector_schedule!("avx2", Avx2, Sha2<u32>, U32s<Xmm<Avx2>>, cost: [490, 585]),
    #[cfg(x86_simd)]
    vector_schedule!("avx512", Avx512, Sha2<u32>, U32s<Ymm<Avx512>>, SideBySide<U32s<Xmm<Avx512>>>, cost: [640, 365]),
    #[cfg(x86_simd)]
    kernel!("sha-ni", ShaNi, lanes: 1, cost: [130, 170], ticks::run::<ShaNi, Sha256Ni<ShaNi>>),
    #[cfg(x86_simd)]
    kernel!("sha-ni-avx512", ShaAvx512, lanes: 1, cost: [135, 142], ticks::run::<ShaAvx512, Sha256Ni<ShaAvx512>>),
    #[cfg(x86_simd)]
    kernel!("sha-ni-x2", ShaNi, lanes: 2, cost: [155, 340], ticks::run::<ShaNi, Twice<Sha256Ni<ShaNi>>>),
    #[cfg(x86_simd)]
    kernel!("sha-ni-x4", ShaAvx2, lanes: 4, cost: [240, 755], ticks::run::<ShaAvx2, Twice<Twice<Sha256Ni<ShaAvx2>>>>),
    #[cfg(x86_simd)]
    lanes!("sse2-x4", Sse2, Sha2<u32>, U32x4, cost: [1050, 1600]),
    #[cfg(x86_simd)]
    lanes!("avx2-x8", Avx2, Sha2<u32>, U32x8, cost: [1000, 1195]),
    #[cfg(x86_simd)]
    overlapped!("avx512-x16", Avx512, Sha2<u32>, U32x16, cost: [640, 905]),
    #[cfg(x86_simd)]
    lanes!("avx512-x32", Avx512, Sha2<u32>, X2<U32x16>, cost: [1000, 1840]),
    #[cfg(arm_simd)]
    lanes!("neon-x4", Neon, Sha2<u32>, U32x4, cost: [1470]),
    #[cfg(aarch64_simd)]
    kernel!("armv8", ArmSha2, lanes: 1, cost: [98], super::arm::sha256),
    #[cfg(aarch64_simd)]
    kernel!("armv8-x2", ArmSha2, lanes: 2, cost: [113], ticks::run::<ArmSha2, (Sha256Arm, Sha256Arm)>),
]);
