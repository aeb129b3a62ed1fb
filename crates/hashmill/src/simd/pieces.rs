//! Moves between the pieces of a register.

use super::{Bytes, Register};

/// A register of exactly two pieces.
pub(crate) trait TwoPieces: Bytes {
    /// A register of one piece.
    type Piece: Register<Token = Self::Token>;

    fn from_pieces(pieces: [Self::Piece; 2]) -> Self;
    fn pieces(self) -> [Self::Piece; 2];
    /// The first pieces of both, then their second pieces.
    fn zip_pieces(self, other: Self) -> [Self; 2];
    fn swap_pieces(self) -> Self;
}
