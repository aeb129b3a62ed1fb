//! The fault that `check-inlining` must find: an AVX2 intrinsic in a function compiled without
//! AVX2, where it cannot be inlined.

use std::arch::x86_64::{_mm256_add_epi32, _mm256_set1_epi32};
use std::hint::black_box;

fn main() {
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the CPU has AVX2.
        unsafe {
            let ones = _mm256_set1_epi32(black_box(1));
            black_box(_mm256_add_epi32(ones, black_box(ones)));
        }
    }
}
