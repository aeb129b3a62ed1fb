//! Shifts of long strings of bits, which take several registers.

use super::Register;

pub(crate) trait Slide: Register {
    /// Moves the 64-bit words up by `words`, a constant of at most their number. The highest words
    /// of `below` come in.
    fn slide(self, below: Self, words: usize) -> Self;
}
