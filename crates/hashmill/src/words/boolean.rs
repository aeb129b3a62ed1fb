//! The Boolean functions of the MD4 family, each added to a step's other terms by the shortest path.
//!
//! A step waits for `x`, which the step before has just made; `y`, `z` and the other terms are
//! older. So whatever does not need `x` is summed first, and pinned so that it stays first. The
//! counts below are the instructions between `x` and the sum, without ternary logic.

use crate::simd::{Lanes, Logic, Word};

/// The truth tables of the three inputs.
const X: u8 = 0xf0;
const Y: u8 = 0xcc;
const Z: u8 = 0xaa;

pub(crate) trait Boolean {
    /// Bit `4x + 2y + z` is the function's value.
    const TABLE: u8;

    /// `terms + constant + f(x, y, z)`.
    fn sum<V: Lanes>(terms: V, constant: V::Word, x: V, y: V, z: V) -> V;
}

/// `x ^ y ^ z`, in two.
pub(crate) struct Parity;
/// `y` where `x` has ones and `z` elsewhere, in three.
pub(crate) struct XSelects;
/// `x` where `z` has ones and `y` elsewhere, in two.
pub(crate) struct ZSelects;
/// The majority, in two.
pub(crate) struct Majority;
/// `(x | !y) ^ z`, in three.
pub(crate) struct XOrNotY;
/// `(x | !z) ^ y`, in three.
pub(crate) struct XOrNotZ;
/// `(y | !z) ^ x`, in two.
pub(crate) struct YOrNotZ;

impl Boolean for Parity {
    const TABLE: u8 = X ^ Y ^ Z;

    #[inline(always)]
    fn sum<V: Lanes>(terms: V, constant: V::Word, x: V, y: V, z: V) -> V {
        terms.add_word(constant).pin().add(x.xor3(y, z))
    }
}

impl Boolean for XSelects {
    const TABLE: u8 = X & Y | !X & Z;

    #[inline(always)]
    fn sum<V: Lanes>(terms: V, constant: V::Word, x: V, y: V, z: V) -> V {
        terms.add_word(constant).pin().add(x.select(y, z))
    }
}

impl Boolean for ZSelects {
    const TABLE: u8 = Z & X | !Z & Y;

    #[inline(always)]
    fn sum<V: Lanes>(terms: V, constant: V::Word, x: V, y: V, z: V) -> V {
        let early = terms.add_word(constant);
        if const { matches!(V::LOGIC, Logic::Ternary) } {
            early.pin().add(z.select(x, y))
        } else {
            // The two halves share no bit, so they can be added one by one.
            early.add(y.and_not(z)).pin().add(x.and(z))
        }
    }
}

impl Boolean for Majority {
    const TABLE: u8 = X & Y | X & Z | Y & Z;

    #[inline(always)]
    fn sum<V: Lanes>(terms: V, constant: V::Word, x: V, y: V, z: V) -> V {
        let early = terms.add_word(constant);
        if const { matches!(V::LOGIC, Logic::Ternary) } {
            early.pin().add(x.majority(y, z))
        } else {
            // `x` decides only where the other two differ.
            early.add(y.and(z)).pin().add(x.and(y.xor(z)))
        }
    }
}

impl Boolean for XOrNotY {
    const TABLE: u8 = (X | !Y) ^ Z;

    #[inline(always)]
    fn sum<V: Lanes>(terms: V, constant: V::Word, x: V, y: V, z: V) -> V {
        sum_or_not_xor(terms, constant, x, y, z)
    }
}

impl Boolean for XOrNotZ {
    const TABLE: u8 = (X | !Z) ^ Y;

    #[inline(always)]
    fn sum<V: Lanes>(terms: V, constant: V::Word, x: V, y: V, z: V) -> V {
        sum_or_not_xor(terms, constant, x, z, y)
    }
}

impl Boolean for YOrNotZ {
    const TABLE: u8 = (Y | !Z) ^ X;

    #[inline(always)]
    fn sum<V: Lanes>(terms: V, constant: V::Word, x: V, y: V, z: V) -> V {
        sum_or_not_xor(terms, constant, y, z, x)
    }
}

/// `terms + constant + ((plain | !negated) ^ last)`.
#[inline(always)]
fn sum_or_not_xor<V: Lanes>(terms: V, constant: V::Word, plain: V, negated: V, last: V) -> V {
    if const { matches!(V::LOGIC, Logic::AndNot) } {
        // Adding `!n` is subtracting `n + 1`, which saves the NOT.
        terms.add_word(constant.sub(Word::ONE)).pin().sub(negated.and_not(plain).xor(last))
    } else {
        terms.add_word(constant).pin().add(plain.or(negated.not()).xor(last))
    }
}
