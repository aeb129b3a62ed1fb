//! The least program that uses one variant, for `measure.py` to weigh and to call.

macro_rules! probe {
    ($hasher:ident) => {
        #[repr(C)]
        struct Digest([u8; 32]);

        /// # Safety
        /// `message` must point to `length` bytes.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn hash(message: *const u8, length: usize) -> Digest {
            let mut hasher = hashmill::groestl256_low_memory::$hasher::new();
            // SAFETY: the caller promises these bytes.
            hasher.update(unsafe { core::slice::from_raw_parts(message, length) });
            Digest(hasher.finalize_reset())
        }

        #[panic_handler]
        fn panic(_: &core::panic::PanicInfo) -> ! {
            cortex_m::asm::udf()
        }
    };
}
pub(crate) use probe;
