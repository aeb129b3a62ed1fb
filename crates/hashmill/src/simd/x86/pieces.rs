//! Moves between the two pieces of a 256-bit register.

use core::arch::x86_64::*;

use super::Ymm;
use crate::cpu::{Avx2, Token};
use crate::simd::{Register, TwoPieces};

impl<T: Token + Into<Avx2>> TwoPieces for Ymm<T> {
    #[inline(always)]
    fn zip_pieces(self, other: Self) -> [Self; 2] {
        // SAFETY: the token in `self` proves AVX2.
        unsafe {
            [
                Self(_mm256_permute2x128_si256::<0x20>(self.0, other.0), self.1),
                Self(_mm256_permute2x128_si256::<0x31>(self.0, other.0), self.1),
            ]
        }
    }

    /// One copy is hidden, or the optimizer would pick `vpermq`, which
    /// takes AMD's cores twice as long.
    #[inline(always)]
    fn swap_pieces(self) -> Self {
        let (first, second) = (self.0, self.pin().0);
        // SAFETY: as above.
        Self(unsafe { _mm256_permute2x128_si256::<0x21>(first, second) }, self.1)
    }
}
