//! The AES instructions, and products in AES's field.

use core::arch::x86_64::*;

use super::{Xmm, Ymm, Zmm};
use crate::cpu::{AesNi, Avx2, Sse2, Ssse3, Token, Vaes, Vaes512};
use crate::simd::Aes;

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

impl Zmm<Vaes512> {
    intrinsics! {
        /// The product of each pair of bytes in GF(2^8).
        pub(crate) fn multiply_bytes(self, other: Self) { _mm512_gf2p8mul_epi8(self.0, other.0) }

        /// The inverse of each byte in GF(2^8), times a matrix of bits. Byte `7 - i` of `matrix`
        /// lists the bits that make up bit `i`.
        pub(crate) fn invert_and_transform(self, matrix: u64) {
            _mm512_gf2p8affineinv_epi64_epi8::<0>(self.0, _mm512_set1_epi64(matrix as i64))
        }
    }
}
