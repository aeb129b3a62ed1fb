//! A stream whose algorithm is chosen at run time.

use core::fmt;

#[cfg(feature = "rfsb")]
use crate::code_based::rfsb::tree_stream::TreeStream;
use crate::engine::{Plan, Spec, Stream};
use crate::{Algorithm, Digest, Error, Kernel};

/// Hashes a message that arrives in pieces.
///
/// ```
/// use hashmill::{Algorithm, Hasher};
///
/// let mut hasher = Hasher::new(Algorithm::Sha256);
/// std::io::copy(&mut &b"abc"[..], &mut hasher)?;
/// assert_eq!(hasher.finalize(), Algorithm::Sha256.digest(b"abc"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone)]
pub struct Hasher {
    pub(crate) algorithm: Algorithm,
    pub(crate) plan: Plan,
    pub(crate) stream: Stream<{ Algorithm::CAPACITY.0 }, { Algorithm::CAPACITY.1 }>,
    /// Takes the place of `stream` for the one algorithm that is no chain. It is too large to inline.
    #[cfg(feature = "rfsb")]
    tree: Option<alloc::boxed::Box<TreeStream>>,
}

impl Hasher {
    /// Starts an empty message.
    pub fn new(algorithm: Algorithm) -> Self {
        Self {
            algorithm,
            plan: algorithm.plan(),
            stream: Stream::new(&algorithm.entry().spec),
            #[cfg(feature = "rfsb")]
            tree: (algorithm == Algorithm::Rfsb509Tree).then(|| TreeStream::new().into()),
        }
    }

    /// Starts an empty message that only `kernel` will hash, alone or among many.
    ///
    /// # Errors
    ///
    /// The kernel must be available on this CPU.
    pub fn with_kernel(kernel: Kernel) -> Result<Self, Error> {
        Ok(Self { plan: kernel.plan()?, ..Self::new(kernel.algorithm) })
    }

    /// The algorithm that it computes.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Appends `data` to the message.
    pub fn update(&mut self, data: &[u8]) {
        #[cfg(feature = "rfsb")]
        if let Some(tree) = &mut self.tree {
            return tree.update(self.plan, data);
        }
        self.stream.update(self.spec(), self.plan, data);
    }

    /// The digest of the message so far. More may be appended afterwards.
    pub fn finalize(&self) -> Digest {
        #[cfg(feature = "rfsb")]
        if let Some(tree) = &self.tree {
            return tree.finalize(self.plan);
        }
        (self.algorithm.entry().finalize)(self.plan, self.stream.ending(self.spec()))
    }

    /// Empties the message.
    pub fn reset(&mut self) {
        *self = Self { plan: self.plan, ..Self::new(self.algorithm) };
    }

    /// Whether the message is in `stream`, where the lanes can reach it.
    pub(crate) fn is_chain(&self) -> bool {
        #[cfg(feature = "rfsb")]
        return self.tree.is_none();
        #[cfg(not(feature = "rfsb"))]
        true
    }

    pub(crate) fn spec(&self) -> &'static Spec {
        &self.algorithm.entry().spec
    }
}

/// Leaves out the state, which may derive from a secret.
impl fmt::Debug for Hasher {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Hasher").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}

/// Implements `io::Write` by the type's `update`.
macro_rules! write_by_update {
    ($hasher:ty) => {
        #[cfg(feature = "std")]
        impl std::io::Write for $hasher {
            fn write(&mut self, data: &[u8]) -> std::io::Result<usize> {
                self.update(data);
                Ok(data.len())
            }

            fn flush(&mut self) -> std::io::Result<()> {
                Ok(())
            }
        }
    };
}
pub(crate) use write_by_update;

write_by_update!(Hasher);
