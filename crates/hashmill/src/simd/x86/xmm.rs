//! 128-bit registers.

use core::arch::x86_64::*;

use super::{SWAP_BYTES32, SWAP_BYTES64, load128};
use crate::cpu::{Avx512, Sse2, Ssse3, Token};
use crate::simd::Register;

#[derive(Clone, Copy)]
pub(crate) struct Xmm<T>(pub(super) __m128i, pub(super) T);

impl<T: Token + Into<Sse2>> Register for Xmm<T> {
    common_operations! {
        __m128i, xmm_reg, "sse2",
        _mm_set1_epi32 _mm_set1_epi64x
        _mm_and_si128 _mm_or_si128 _mm_xor_si128 _mm_andnot_si128 _mm_ternarylogic_epi32
        _mm_add_epi32 _mm_add_epi64 _mm_sub_epi32 _mm_sub_epi64
        _mm_sll_epi32 _mm_sll_epi64 _mm_srl_epi32 _mm_srl_epi64
        _mm_unpacklo_epi32 _mm_unpackhi_epi32 _mm_unpacklo_epi64 _mm_unpackhi_epi64
    }

    intrinsics! {
        fn swap_bytes32(self) {
            if const { T::NEEDS.include(Ssse3::NEEDS) } {
                _mm_shuffle_epi8(self.0, load128(&SWAP_BYTES32))
            } else {
                let swapped = _mm_or_si128(_mm_slli_epi16::<8>(self.0), _mm_srli_epi16::<8>(self.0));
                _mm_shufflehi_epi16::<0xb1>(_mm_shufflelo_epi16::<0xb1>(swapped))
            }
        }
        fn swap_bytes64(self) {
            if const { T::NEEDS.include(Ssse3::NEEDS) } {
                _mm_shuffle_epi8(self.0, load128(&SWAP_BYTES64))
            } else {
                _mm_shuffle_epi32::<0xb1>(self.swap_bytes32().0)
            }
        }
    }

    #[inline(always)]
    fn gather<'a>(token: T, source: impl Fn(usize) -> &'a [u8] + Copy) -> Self {
        Self::load(token, source(0))
    }

    #[inline(always)]
    fn gather_lines<'a>(token: T, source: impl Fn(usize) -> &'a [u8] + Copy) -> [Self; 4] {
        let line = &source(0)[..64];
        [
            Self::load(token, line),
            Self::load(token, &line[16..]),
            Self::load(token, &line[32..]),
            Self::load(token, &line[48..]),
        ]
    }

    #[inline(always)]
    fn scatter(self, out: &mut [u8], _: usize) {
        self.store(out);
    }
}
