//! Vector types. A vector is made only from a token, so having one proves that its instructions
//! exist, and the algorithms stay safe code.
//!
//! [`Register`] is what an instruction set provides. [`Lanes`] is what algorithms on words use: a
//! plain integer, a register of words, or a `Pair` of those.

#![allow(unsafe_code)]

mod bytes;
mod lanes;
mod pair;
mod pieces;
mod register;
mod rotate;
mod scalar;
mod slide;
mod vector;
#[cfg(x86_simd)]
pub(crate) mod x86;

pub(crate) use bytes::{Aes, Bytes, Halves, Rijndael};
pub(crate) use lanes::{Lanes, Logic, Word};
pub(crate) use pair::{X2, X3, X4};
pub(crate) use pieces::TwoPieces;
pub(crate) use register::Register;
pub(crate) use rotate::RotateBytes;
pub(crate) use slide::Slide;
pub(crate) use vector::{U32s, U64s, transpose};

#[cfg(x86_simd)]
pub(crate) use x86::prefetch;

#[cfg(not(x86_simd))]
#[inline(always)]
pub(crate) fn prefetch(_: &[u8], _: usize) {}
