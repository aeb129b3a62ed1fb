//! The type of each algorithm. It never touches the catalog, so it links that algorithm alone.

macro_rules! typed {
    // A mode other than a chain brings its own type.
    ($(#[doc = $doc:literal])+ $name:ident, $spec:expr, $mode:ident) => {};
    ($(#[doc = $doc:literal])+ $name:ident, $spec:expr) => {
        $(#[doc = $doc])+
        ///
        /// A program that uses this type instead of [`Algorithm`] links no other algorithm.
        #[derive(Clone)]
        pub struct $name($crate::engine::Stream<{ $spec.iv.len() }, { $spec.block_size }>);

        const _: () = {
            use $crate::Digest;
            use $crate::engine::{Plan, Spec, Stream, digest_one};

            const SPEC: &Spec = &$spec;
            const PLAN: Plan = Plan::fastest(SPEC.kernels);
            const STATE: usize = SPEC.iv.len();

            impl $name {
                /// The bytes in a digest.
                pub const DIGEST_SIZE: usize = SPEC.digest_size;

                /// The bytes that one compression takes in.
                pub const BLOCK_SIZE: usize = SPEC.block_size;

                /// Hashes one message.
                #[inline]
                pub fn digest(message: &[u8]) -> Digest {
                    digest_one::<STATE, { Self::BLOCK_SIZE }>(SPEC, PLAN, message)
                }

                /// Starts an empty message.
                #[inline]
                pub const fn new() -> Self {
                    Self(Stream::new(SPEC))
                }

                /// Appends `data` to the message.
                #[inline]
                pub fn update(&mut self, data: &[u8]) {
                    self.0.update(SPEC, PLAN, data);
                }

                /// The digest of the message so far. More may be appended afterwards.
                #[inline]
                pub fn finalize(&self) -> Digest {
                    self.0.ending(SPEC).digest::<STATE, { Self::BLOCK_SIZE }>(SPEC, PLAN)
                }
            }

            $crate::typed::common_traits!($name);
        };
    };
}
pub(crate) use typed;

macro_rules! common_traits {
    ($name:ident) => {
        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self::new()
            }
        }

        impl core::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                formatter.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }

        $crate::hasher::write_by_update!($name);

        #[cfg(feature = "digest-0-11")]
        $crate::traits::implement_traits!($name);
    };
}
pub(crate) use common_traits;
