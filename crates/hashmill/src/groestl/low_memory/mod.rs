//! Grøstl-256 for microcontrollers, in four trades of speed against memory.
//!
//! These are the variants of section 6 of Holzer-Graf et al., *Efficient Vector Implementations of
//! AES-based Designs*. They give the same digests, need no allocator, and each links only its own
//! code and tables. Their rounds are assembly for the Cortex-M0, which every later Cortex-M runs
//! too, so this module exists only on those targets.
//!
//! All four index tables by the message, so they are not constant-time on a CPU with a cache.
//!
//! ```
//! # #[cfg(all(target_arch = "arm", target_os = "none"))] {
//! use hashmill::groestl256_low_memory::ByteslicedSmall;
//!
//! let mut hasher = ByteslicedSmall::new();
//! hasher.update(b"ab");
//! hasher.update(b"c");
//! assert_eq!(hasher.finalize_reset()[..4], [0xf3, 0xc1, 0xbb, 0x19]);
//! # }
//! ```

#![allow(unsafe_code, reason = "the rounds are assembly")]

mod bytesliced;
mod stream;
mod tables;

use core::fmt;

use stream::Stream;

macro_rules! hashers {
    ($($(#[$doc:meta])* $name:ident = $permutations:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name(Stream<$permutations>);

        impl $name {
            /// Starts an empty message.
            #[inline]
            pub const fn new() -> Self {
                Self(Stream::new())
            }

            /// Appends `bytes` to the message.
            #[inline]
            pub fn update(&mut self, bytes: &[u8]) {
                self.0.update(bytes);
            }

            /// Returns the digest, and starts an empty message. It borrows the hasher, since a move
            /// can put a second copy on the stack.
            #[inline]
            pub fn finalize_reset(&mut self) -> [u8; 32] {
                self.0.finalize_reset()
            }
        }

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self::new()
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

hashers! {
    /// Four columns to a 32-bit word, with MixBytes unrolled. Its only table is the S-box.
    ByteslicedFast = bytesliced::Bytesliced<true>;
    /// Four columns to a 32-bit word, in loops: the least ROM.
    ByteslicedSmall = bytesliced::Bytesliced<false>;
    /// One T-table of 2 kB, rotated for each row.
    Table2k = tables::Tables<false>;
    /// Four T-tables of 8 kB in all: the fastest.
    Table8k = tables::Tables<true>;
}
