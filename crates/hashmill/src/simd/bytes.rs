//! Operations on the bytes of a register, for instruction sets that have them.

use super::Register;

pub(crate) trait Bytes: Register {
    /// In each piece, byte `i` becomes byte `indices[i]`. An index is below 16, or else from 128
    /// on, which gives zero. Only on x86 may it lie between, where its low four bits count.
    fn shuffle(self, indices: Self) -> Self;

    fn add8(self, other: Self) -> Self;
    /// `ff` for each byte whose top bit is set, and zero for the others.
    fn top_bit_mask(self) -> Self;

    /// As [`Register::zip32`], on narrower units.
    fn zip8(self, other: Self) -> [Self; 2];
    fn zip16(self, other: Self) -> [Self; 2];
}

/// A round of AES encryption on each piece.
pub(crate) trait Aes: Bytes {
    /// ShiftRows, SubBytes and the key, without MixColumns.
    fn aes_last_round(self, key: Self) -> Self;
}

/// A register as two halves.
pub(crate) trait Halves: Register {
    /// The starts of `low` and `high`.
    fn from_halves(token: Self::Token, low: &[u8], high: &[u8]) -> Self;
    fn swap_halves(self) -> Self;
}
