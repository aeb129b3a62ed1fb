//! The kernels for each size of state.

use super::Technique;
#[cfg(x86_simd)]
use super::bytesliced::{Ahead, Apart, Together, arithmetic::*};
#[cfg(x86_simd)]
use super::columns::InColumns;
use super::reference::Reference;
use super::tables::Tables;
#[cfg(x86_simd)]
use super::{bitsliced::Bitsliced, gather::Gather};
use crate::cpu::*;
use crate::engine::{KernelRow, KernelTable, kernel};
#[cfg(x86_simd)]
use crate::simd::x86::{Xmm, Ymm, Zmm};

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
    row!("reference", Portable, Reference<8>, cost: 37000),
    row!("table32", Portable, Tables<[u32; 2], 8>, cost: 2000),
    row!("table64", Portable, Tables<u64, 8>, cost: 1150),
    #[cfg(x86_simd)]
    row!("avx2-gather", Avx2, Gather, cost: 2050),
    #[cfg(x86_simd)]
    row!("ssse3-bitsliced", Ssse3, Bitsliced<Xmm<Ssse3>>, cost: 1050),
    #[cfg(x86_simd)]
    row!("ssse3-vperm", Ssse3, Together<Xmm<Ssse3>, Vperm>, cost: 930),
    #[cfg(x86_simd)]
    row!("aes-ni", AesNi, Together<Xmm<AesNi>, AesWith<Shuffle>>, cost: 400),
    #[cfg(x86_simd)]
    row!("vaes-ahead", Vaes, Ahead<Xmm<Vaes>, Ymm<Vaes>, AesWith<Shuffle>>, cost: 360),
    #[cfg(x86_simd)]
    row!("vaes-x4", Vaes, Apart<Ymm<Vaes>, AesWith<Shuffle>, 8>, cost: 800),
    #[cfg(x86_simd)]
    row!("gfni-columns", Vaes512, InColumns<1>, cost: 185),
    #[cfg(x86_simd)]
    row!("gfni-x8", Vaes512, Apart<Zmm<Vaes512>, FieldProducts, 8>, cost: 550),
]);

pub(super) static FOR_LONG: KernelTable = KernelTable::new(&[
    row!("reference", Portable, Reference<16>, cost: 103000),
    row!("table32", Portable, Tables<[u32; 2], 16>, cost: 5500),
    row!("table64", Portable, Tables<u64, 16>, cost: 3300),
    #[cfg(x86_simd)]
    row!("ssse3-vperm", Ssse3, Apart<Xmm<Ssse3>, Vperm, 16>, cost: 2650),
    #[cfg(x86_simd)]
    row!("aes-ni", AesNi, Apart<Xmm<AesNi>, AesWith<Shuffle>, 16>, cost: 1150),
    #[cfg(x86_simd)]
    row!("avx2-blend", AesAvx2, Together<Ymm<AesAvx2>, AesWith<Blend>>, cost: 820),
    #[cfg(x86_simd)]
    row!("avx2-compare", AesAvx2, Together<Ymm<AesAvx2>, AesWith<Compare>>, cost: 880),
    #[cfg(x86_simd)]
    row!("avx2-shuffle", AesAvx2, Together<Ymm<AesAvx2>, AesWith<Shuffle>>, cost: 810),
    #[cfg(x86_simd)]
    row!("vaes", Vaes, Together<Ymm<Vaes>, AesWith<Shuffle>>, cost: 585),
    #[cfg(x86_simd)]
    row!("vaes-ahead", Vaes, Ahead<Ymm<Vaes>, Ymm<Vaes>, AesWith<Shuffle>>, cost: 740),
    #[cfg(x86_simd)]
    row!("vaes-x2", Vaes, Apart<Ymm<Vaes>, AesWith<Shuffle>, 16>, cost: 1150),
    #[cfg(x86_simd)]
    row!("gfni-columns", Vaes512, InColumns<2>, cost: 370),
    #[cfg(x86_simd)]
    row!("gfni-x4", Vaes512, Apart<Zmm<Vaes512>, FieldProducts, 16>, cost: 780),
]);
