//! The kernels for each size of state.

use super::Technique;
#[cfg(simd)]
use super::bitsliced::Bitsliced;
#[cfg(simd)]
use super::bytesliced::{Ahead, Apart, Together, arithmetic::*};
#[cfg(x86_simd)]
use super::columns::InColumns;
#[cfg(x86_simd)]
use super::gather::Gather;
use super::reference::Reference;
use super::tables::Tables;
use crate::cpu::*;
use crate::engine::{KernelRow, KernelTable, kernel};
#[cfg(x86_simd)]
use crate::simd::x86::{Xmm, Ymm, Zmm};
#[cfg(arm_simd)]
use crate::simd::{Double, Quad};

macro_rules! row {
    ($name:literal, $token:ty, $technique:ty, cost: $cost:expr) => {
        KernelRow {
            constant_time: <$technique>::CONSTANT_TIME,
            output: Some(|states| {
                let token = <$token>::require();
                token.run(#[inline(always)] move || <$technique>::output(token.into(), states))
            }),
            ..kernel!($name, $token, lanes: <$technique>::LANES, cost: $cost, <$technique>::compress)
        }
    };
}

pub(super) static FOR_SHORT: KernelTable = KernelTable::new(&[
    row!("reference", Portable, Reference<8>, cost: [37000, 32950]),
    row!("table32", Portable, Tables<[u32; 2], 8>, cost: [2000, 2200]),
    row!("table64", Portable, Tables<u64, 8>, cost: [1150, 1090]),
    #[cfg(x86_simd)]
    row!("avx2-gather", Avx2, Gather, cost: [2050, 8900]),
    #[cfg(x86_simd)]
    row!("ssse3-bitsliced", Ssse3, Bitsliced<Xmm<Ssse3>>, cost: [1050, 1210]),
    #[cfg(x86_simd)]
    row!("ssse3-vperm", Ssse3, Together<Xmm<Ssse3>, Vperm<Shuffle>>, cost: [930, 1185]),
    #[cfg(x86_simd)]
    row!("aes-ni", AesNi, Together<Xmm<AesNi>, AesWith<Shuffle>>, cost: [400, 485]),
    #[cfg(x86_simd)]
    row!("vaes-ahead", Vaes, Ahead<Xmm<Vaes>, Ymm<Vaes>, AesWith<Shuffle>>, cost: [360, 410]),
    #[cfg(x86_simd)]
    row!("vaes-x4", Vaes, Apart<Ymm<Vaes>, AesWith<Shuffle>, 8>, cost: [800, 905]),
    #[cfg(x86_simd)]
    row!("gfni-columns", Vaes512, InColumns<1>, cost: [185, 200]),
    #[cfg(x86_simd)]
    row!("gfni-x8", Vaes512, Apart<Zmm<Vaes512>, FieldProducts, 8>, cost: [550, 775]),
    #[cfg(arm_simd)]
    row!("neon-table", Neon, Tables<Double, 8>, cost: [1385]),
    #[cfg(arm_simd)]
    row!("neon-bitsliced", Neon, Bitsliced<Quad<Neon>>, cost: [815]),
    #[cfg(arm_simd)]
    row!("neon-vperm", Neon, Together<Quad<Neon>, Vperm<Compare>>, cost: [960]),
    #[cfg(aarch64_simd)]
    row!("armv8", ArmAes, Together<Quad<ArmAes>, AesWith<Compare>>, cost: [435]),
]);

pub(super) static FOR_LONG: KernelTable = KernelTable::new(&[
    row!("reference", Portable, Reference<16>, cost: [103000, 96550]),
    row!("table32", Portable, Tables<[u32; 2], 16>, cost: [5500, 6200]),
    row!("table64", Portable, Tables<u64, 16>, cost: [3300, 3350]),
    #[cfg(x86_simd)]
    row!("ssse3-vperm", Ssse3, Apart<Xmm<Ssse3>, Vperm<Shuffle>, 16>, cost: [2650, 3350]),
    #[cfg(x86_simd)]
    row!("aes-ni", AesNi, Apart<Xmm<AesNi>, AesWith<Shuffle>, 16>, cost: [1150, 1300]),
    #[cfg(x86_simd)]
    row!("avx2-blend", AesAvx2, Together<Ymm<AesAvx2>, AesWith<Blend>>, cost: [820, 965]),
    #[cfg(x86_simd)]
    row!("avx2-compare", AesAvx2, Together<Ymm<AesAvx2>, AesWith<Compare>>, cost: [880, 950]),
    #[cfg(x86_simd)]
    row!("avx2-shuffle", AesAvx2, Together<Ymm<AesAvx2>, AesWith<Shuffle>>, cost: [810, 875]),
    #[cfg(x86_simd)]
    row!("vaes", Vaes, Together<Ymm<Vaes>, AesWith<Shuffle>>, cost: [585, 690]),
    #[cfg(x86_simd)]
    row!("vaes-ahead", Vaes, Ahead<Ymm<Vaes>, Ymm<Vaes>, AesWith<Shuffle>>, cost: [740, 775]),
    #[cfg(x86_simd)]
    row!("vaes-x2", Vaes, Apart<Ymm<Vaes>, AesWith<Shuffle>, 16>, cost: [1150, 1285]),
    #[cfg(x86_simd)]
    row!("gfni-columns", Vaes512, InColumns<2>, cost: [370, 475]),
    #[cfg(x86_simd)]
    row!("gfni-x4", Vaes512, Apart<Zmm<Vaes512>, FieldProducts, 16>, cost: [780, 1080]),
    // On 32-bit ARM, the paper's Table 1 has it at 0.65 of tables in integer registers.
    #[cfg(arm_simd)]
    row!("neon-table", Neon, Tables<Double, 16>, cost: const { [if cfg!(aarch64_simd) { 3840 } else { 2140 }] }),
    #[cfg(arm_simd)]
    row!("neon-vperm", Neon, Apart<Quad<Neon>, Vperm<Compare>, 16>, cost: [2820]),
    #[cfg(aarch64_simd)]
    row!("armv8", ArmAes, Apart<Quad<ArmAes>, AesWith<Compare>, 16>, cost: [1230]),
]);
