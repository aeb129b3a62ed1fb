//! The AES instructions, and products in AES's field.

use core::arch::x86_64::*;

use super::{Xmm, Ymm, Zmm};
use crate::cpu::{AesNi, Avx2, Sse2, Ssse3, Token, Vaes, Vaes512};
use crate::simd::{Aes, Bytes};

impl<T: Token + Into<Sse2> + Into<Ssse3> + Into<AesNi>> Aes for Xmm<T> {
    intrinsics! {
        fn aes_last_round(self, key: Self) { _mm_aesenclast_si128(self.0, key.0) }
    }
}

impl<T: Token + Into<Avx2> + Into<AesNi>> Aes for Ymm<T> {
    intrinsics! {
        fn aes_last_round(self, key: Self) {
            if const { T::NEEDS.include(Vaes::NEEDS) } {
                _mm256_aesenclast_epi128(self.0, key.0)
            } else {
                let low = _mm_aesenclast_si128(_mm256_castsi256_si128(self.0), _mm256_castsi256_si128(key.0));
                let high = _mm_aesenclast_si128(_mm256_extracti128_si256::<1>(self.0), _mm256_extracti128_si256::<1>(key.0));
                _mm256_set_m128i(high, low)
            }
        }
    }
}

impl Aes for Zmm<Vaes512> {
    intrinsics! {
        fn aes_last_round(self, key: Self) { _mm512_aesenclast_epi128(self.0, key.0) }
    }
}

/// The product of bytes in GF(2^8) as one instruction.
pub(crate) trait Gfni: Bytes {
    fn multiply_bytes(self, other: Self) -> Self;
}

macro_rules! gfni {
    ($($register:ident $multiply:ident)*) => {
        $(impl Gfni for $register<Vaes512> {
            intrinsics! {
                fn multiply_bytes(self, other: Self) { $multiply(self.0, other.0) }
            }
        })*
    };
}

gfni!(Xmm _mm_gf2p8mul_epi8 Ymm _mm256_gf2p8mul_epi8 Zmm _mm512_gf2p8mul_epi8);
