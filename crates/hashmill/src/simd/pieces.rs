//! Moves between the pieces of a register.

use super::Bytes;

/// A register of exactly two pieces.
pub(crate) trait TwoPieces: Bytes {
    /// The first pieces of both, then their second pieces.
    fn zip_pieces(self, other: Self) -> [Self; 2];
    fn swap_pieces(self) -> Self;
}
