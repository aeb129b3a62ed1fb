//! The traits of `digest` 0.11.

/// HMAC asks for a block-level "core". Each type is its own: its buffer stays empty while it is
/// given whole blocks.
macro_rules! implement_traits {
    ($name:ident) => {
        const _: () = {
            use digest_0_11::array::{Array, AssocArraySize};
            use digest_0_11::block_api::*;
            use digest_0_11::{FixedOutput, FixedOutputReset, HashMarker, Output, Update};

            impl HashMarker for $name {}

            impl OutputSizeUser for $name {
                type OutputSize = <[u8; $name::DIGEST_SIZE] as AssocArraySize>::Size;
            }

            impl BlockSizeUser for $name {
                type BlockSize = <[u8; $name::BLOCK_SIZE] as AssocArraySize>::Size;
            }

            impl AlgorithmName for $name {
                fn write_alg_name(formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    formatter.write_str(stringify!($name))
                }
            }

            impl Update for $name {
                #[inline]
                fn update(&mut self, data: &[u8]) {
                    $name::update(self, data);
                }
            }

            impl FixedOutput for $name {
                #[inline]
                fn finalize_into(self, out: &mut Output<Self>) {
                    out.copy_from_slice(&$name::finalize(&self));
                }
            }

            impl Reset for $name {
                #[inline]
                fn reset(&mut self) {
                    *self = $name::new();
                }
            }

            impl FixedOutputReset for $name {
                #[inline]
                fn finalize_into_reset(&mut self, out: &mut Output<Self>) {
                    core::mem::take(self).finalize_into(out);
                }
            }

            impl BufferKindUser for $name {
                type BufferKind = Eager;
            }

            impl UpdateCore for $name {
                #[inline]
                fn update_blocks(&mut self, blocks: &[Block<Self>]) {
                    $name::update(self, Array::slice_as_flattened(blocks));
                }
            }

            impl FixedOutputCore for $name {
                #[inline]
                fn finalize_fixed_core(
                    &mut self,
                    buffer: &mut Buffer<Self>,
                    out: &mut Output<Self>,
                ) {
                    $name::update(self, buffer.get_data());
                    out.copy_from_slice(&$name::finalize(self));
                }
            }

            impl CoreProxy for $name {
                type Core = Self;

                fn compose(mut core: Self, buffer: Buffer<Self>) -> Self {
                    $name::update(&mut core, buffer.get_data());
                    core
                }

                fn decompose(self) -> (Self, Buffer<Self>) {
                    (self, Buffer::<Self>::default())
                }
            }
        };
    };
}
pub(crate) use implement_traits;
