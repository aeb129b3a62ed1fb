//! The type of `rfsb509-tree`, which the catalog cannot make since it is no chain.

use super::tree_stream::{TreeStream, digest};
use super::{Error, SPEC};
use crate::Digest;
use crate::engine::Plan;
use crate::typed::common_traits;

/// RFSB-509 over a tree of 4 KiB leaves, which threads can hash apart. Experimental.
///
/// A program that uses this type instead of [`Algorithm`](crate::Algorithm) links no other
/// algorithm but SHA-256.
#[derive(Clone)]
pub struct Rfsb509Tree(TreeStream);

const PLAN: Plan = Plan::fastest(SPEC.kernels);

impl Rfsb509Tree {
    /// The bytes in a digest.
    pub const DIGEST_SIZE: usize = SPEC.digest_size;

    /// The bytes that one compression takes in.
    pub const BLOCK_SIZE: usize = SPEC.block_size;

    /// Hashes one message.
    pub fn digest(message: &[u8]) -> Digest {
        digest(PLAN, message)
    }

    /// Starts an empty message.
    pub const fn new() -> Self {
        Self(TreeStream::new())
    }

    /// Appends `data` to the message.
    pub fn update(&mut self, data: &[u8]) {
        self.0.update(PLAN, data);
    }

    /// Appends the message of `next`, without hashing it again.
    ///
    /// ```
    /// use hashmill::Rfsb509Tree;
    ///
    /// let message = vec![7; 200_000];
    /// let mut whole = Rfsb509Tree::new();
    /// for part in message.chunks(1 << 16) {
    ///     let mut hasher = Rfsb509Tree::new();
    ///     hasher.update(part);
    ///     whole.join(&hasher)?;
    /// }
    /// assert_eq!(whole.finalize(), Rfsb509Tree::digest(&message));
    /// # Ok::<(), hashmill::rfsb::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The two must meet between subtrees. They do if a message is cut into parts of one size, a
    /// power of two from 4 KiB on.
    pub fn join(&mut self, next: &Self) -> Result<(), Error> {
        self.0.join(PLAN, &next.0)
    }

    /// The digest of the message so far. More may be appended afterwards.
    pub fn finalize(&self) -> Digest {
        self.0.finalize(PLAN)
    }
}

common_traits!(Rfsb509Tree);
