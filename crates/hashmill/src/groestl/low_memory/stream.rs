//! What the variants share: buffering, padding, compression and the output transformation.

use core::marker::PhantomData;

use crate::groestl::tables::{P, Q};

/// The 8 by 8 bytes of a state. The assembly relies on its alignment.
#[derive(Clone)]
#[repr(C, align(8))]
pub(super) struct Matrix([u8; 64]);

impl Matrix {
    const ZERO: Self = Self([0; 64]);

    #[inline(never)]
    fn add(&mut self, other: &Self) {
        for (sum, other) in self.0.as_chunks_mut().0.iter_mut().zip(other.0.as_chunks().0) {
            *sum = (u32::from_ne_bytes(*sum) ^ u32::from_ne_bytes(*other)).to_ne_bytes();
        }
    }
}

/// One way to compute P and Q.
pub(super) trait Permutations {
    /// Whether a matrix lies row by row in memory, and not column by column like the message.
    const BY_ROWS: bool;

    fn permute<const PERMUTATION: usize>(state: &mut Matrix);
}

#[derive(Clone)]
pub(super) struct Stream<T> {
    length: u64,
    /// The chaining value, less the initial one, so that a new hasher is all zeros: it takes no
    /// ROM as a static.
    chain: Matrix,
    block: Matrix,
    permutations: PhantomData<T>,
}

impl<T: Permutations> Stream<T> {
    /// The one byte of the initial value that is not zero, but 1.
    const INITIAL_ONE: usize = Self::place(62);

    #[inline(always)]
    pub(super) const fn new() -> Self {
        Self { length: 0, chain: Matrix::ZERO, block: Matrix::ZERO, permutations: PhantomData }
    }

    /// Where a matrix keeps a block's byte number `index`.
    #[inline(always)]
    const fn place(index: usize) -> usize {
        if T::BY_ROWS { index % 8 * 8 + index / 8 % 8 } else { index % 64 }
    }

    pub(super) fn update(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.push(byte));
    }

    #[inline(always)]
    fn push(&mut self, byte: u8) {
        self.block.0[Self::place(self.length as usize)] = byte;
        self.length = self.length.wrapping_add(1);
        if self.length.is_multiple_of(64) {
            self.step(true);
        }
    }

    /// Compresses the block into the chain or, without it, applies the output transformation: both
    /// add P to the chain.
    #[inline(never)]
    fn step(&mut self, with_block: bool) {
        let mut sum = Matrix::ZERO;
        sum.add(&self.chain);
        sum.0[Self::INITIAL_ONE] ^= 1;
        if with_block {
            sum.add(&self.block);
            T::permute::<Q>(&mut self.block);
            self.chain.add(&self.block);
        }
        T::permute::<P>(&mut sum);
        self.chain.add(&sum);
    }

    pub(super) fn finalize_reset(&mut self) -> [u8; 32] {
        self.pad();
        self.step(false);
        self.take_digest()
    }

    /// Clears the chain, and keeps its last half. One loop for both needs no `memcpy`, which would
    /// take more ROM than the S-box.
    #[inline(never)]
    fn take_digest(&mut self) -> [u8; 32] {
        self.chain.0[Self::INITIAL_ONE] ^= 1;
        let mut digest = [0; 32];
        for index in 0..64 {
            digest[index % 32] = core::mem::take(&mut self.chain.0[Self::place(index)]);
        }
        self.length = 0;
        digest
    }

    #[inline(always)]
    fn pad(&mut self) {
        let mut marker = 0x80;
        while marker != 0 || self.length % 64 != 56 {
            self.push(marker);
            marker = 0;
        }
        let mut blocks = self.length / 64 + 1;
        for index in (56..64).rev() {
            self.block.0[Self::place(index)] = blocks as u8;
            blocks >>= 8;
        }
        self.step(true);
    }
}
