//! x86 cannot shift bytes, so it rotates them by multiplying: a 16-bit word with the same byte
//! twice, shifted left, has that byte's rotation on top.

use core::arch::x86_64::*;

use super::Xmm;
use crate::cpu::{Sse2, Ssse3, Token};
use crate::simd::{Bytes, Register, RotateBytes};
use crate::unroll::unroll;

impl<T: Token + Into<Sse2> + Into<Ssse3>> RotateBytes for Xmm<T> {
    #[inline(always)]
    fn rotr8(self, counts: &[u8; 16]) -> Self {
        let mut products = [self; 2];
        unroll!(parity in 0..2 {
            let (mut twice, mut factors) = ([0; 16], [0; 16]);
            unroll!(word in 0..8 {
                let byte = 2 * word + parity;
                [twice[2 * word], twice[2 * word + 1]] = [byte as u8; 2];
                factors[2 * word] = 1 << ((8 - counts[byte]) % 8);
            });
            let doubled = self.shuffle(Self::load(self.1, &twice));
            products[parity] = doubled.multiply16(Self::load(self.1, &factors));
        });
        products[0].high_bytes_down().or(products[1].and(Self::splat32(self.1, 0xff00_ff00)))
    }
}

impl<T: Token + Into<Sse2>> Xmm<T> {
    intrinsics! {
        fn multiply16(self, other: Self) { _mm_mullo_epi16(self.0, other.0) }
        fn high_bytes_down(self) { _mm_srli_epi16::<8>(self.0) }
    }
}
