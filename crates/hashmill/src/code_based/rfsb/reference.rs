//! RFSB-509's compression by Horner's rule, one byte at a time.

use core::array::from_fn;

use super::matrix::Matrix;
use super::{BLOCK, State};

pub(super) fn compress(matrix: &Matrix, state: &mut State, blocks: &[[u8; BLOCK]]) {
    for block in blocks {
        *state = state.iter().chain(block).fold([0; _], |sum, &byte| {
            let (rotated, entry) = (times_x128(sum), matrix.entries[usize::from(byte)]);
            from_fn(|i| rotated[i] ^ entry[i])
        });
    }
}

/// Modulo x^509 - 1: bits 381 to 508 become bits 0 to 127.
fn times_x128(value: State) -> State {
    let mut rotated: State =
        from_fn(|i| if i < 16 { value[47 + i] >> 5 | value[48 + i] << 3 } else { value[i - 16] });
    rotated[63] &= 0x1f;
    rotated
}

#[cfg(test)]
mod tests {
    use super::super::matrix::STANDARD;
    use crate::aes::reference::encrypt;

    #[test]
    fn the_matrix_is_that_of_the_plain_cipher() {
        for (j, entry) in STANDARD.entries.iter().enumerate() {
            let counter = |t: usize| ((j << 8 | t) as u128).to_le_bytes();
            let mut expected = [0, 1, 2, 3].map(|t| encrypt(&[0; 16], counter(t))).concat();
            expected[0] ^= expected[63] >> 5;
            expected[63] &= 0x1f;
            assert_eq!(entry[..], expected, "entry {j}");
        }
    }
}
