//! Polynomials over GF(2) modulo x^r - 1, for any r, as little-endian 64-bit words.

use alloc::vec;
use alloc::vec::Vec;

#[derive(Clone, Copy)]
pub(super) struct Ring {
    /// r, which is odd.
    pub bits: usize,
}

impl Ring {
    pub(super) fn words(self) -> usize {
        self.bits.div_ceil(64)
    }

    pub(super) fn zero(self) -> Vec<u64> {
        vec![0; self.words()]
    }

    /// The remainder of a polynomial of any length.
    pub(super) fn reduce(self, wide: &[u64]) -> Vec<u64> {
        let mut sum = self.zero();
        for start in (0..64 * wide.len()).step_by(self.bits) {
            add_from_bit(&mut sum, wide, start as isize);
        }
        self.clear_spare_bits(&mut sum);
        sum
    }

    /// Adds `value` times x^`exponent` to `sum`. Both are reduced.
    pub(super) fn add_rotated(self, sum: &mut [u64], value: &[u64], exponent: usize) {
        let shift = (exponent % self.bits) as isize;
        add_from_bit(sum, value, -shift);
        add_from_bit(sum, value, self.bits as isize - shift);
        self.clear_spare_bits(sum);
    }

    fn clear_spare_bits(self, value: &mut [u64]) {
        value[self.bits / 64] &= (1 << (self.bits % 64)) - 1;
    }

    pub(super) fn bytes_of(self, value: &[u64]) -> Vec<u8> {
        value.iter().flat_map(|word| word.to_le_bytes()).take(self.bits.div_ceil(8)).collect()
    }
}

/// Adds the bits of `from` that begin at `start`. Beyond both of its ends lie zeros.
fn add_from_bit(sum: &mut [u64], from: &[u64], start: isize) {
    let word = |index: isize| u128::from(from.get(index as usize).copied().unwrap_or(0));
    for (sum, index) in sum.iter_mut().zip(start.div_euclid(64)..) {
        *sum ^= ((word(index + 1) << 64 | word(index)) >> start.rem_euclid(64)) as u64;
    }
}

#[inline]
pub(super) fn add(sum: &mut [u64], value: &[u64]) {
    sum.iter_mut().zip(value).for_each(|(sum, word)| *sum ^= word);
}

/// Fills `words` with `bytes`, and the last of them up with zeros.
#[inline]
pub(super) fn read(words: &mut [u64], bytes: &[u8]) {
    let (whole, rest) = bytes.as_chunks();
    words.iter_mut().zip(whole).for_each(|(word, bytes)| *word = u64::from_le_bytes(*bytes));
    if let Some(last) = words.get_mut(whole.len()) {
        *last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
    }
}
