//! Moves of 64-bit words from one register into the next.

use core::arch::x86_64::*;

use super::{Xmm, Ymm, Zmm};
use crate::cpu::{Avx2, Avx512, Sse2, Token};
use crate::simd::Slide;

impl<T: Token + Into<Sse2>> Slide for Xmm<T> {
    intrinsics! {
        fn slide(self, below: Self, words: usize) {
            match words {
                0 => self.0,
                1 => _mm_castpd_si128(_mm_shuffle_pd::<1>(_mm_castsi128_pd(below.0), _mm_castsi128_pd(self.0))),
                _ => below.0,
            }
        }
    }
}

impl<T: Token + Into<Avx2>> Slide for Ymm<T> {
    intrinsics! {
        fn slide(self, below: Self, words: usize) {
            let middle = _mm256_permute2x128_si256::<0x21>(below.0, self.0);
            match words {
                0 => self.0,
                1 => _mm256_alignr_epi8::<8>(self.0, middle),
                2 => middle,
                3 => _mm256_alignr_epi8::<8>(middle, below.0),
                _ => below.0,
            }
        }
    }
}

impl<T: Token + Into<Avx512>> Slide for Zmm<T> {
    intrinsics! {
        fn slide(self, below: Self, words: usize) {
            // Constant indices fold into `valignq`.
            let indices = _mm512_sub_epi64(_mm512_setr_epi64(8, 9, 10, 11, 12, 13, 14, 15), _mm512_set1_epi64(words as i64));
            _mm512_permutex2var_epi64(below.0, indices, self.0)
        }
    }
}
