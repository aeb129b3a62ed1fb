//! The sets of algorithms that have a kernel in common.

use crate::Algorithm;
use crate::engine::KernelRow;

/// A kernel whose lanes hold different algorithms.
pub(super) struct Set {
    pub algorithms: &'static [Algorithm],
    pub kernel: KernelRow,
}

#[cfg(all(any(x86_simd, aarch64_simd), feature = "md"))]
pub(super) const SETS: &[Set] = {
    use crate::cpu::*;
    use crate::engine::kernel;
    use crate::md::md5::Md5Ticks;
    use crate::words::ticks::run;
    use Algorithm::*;

    /// The sets with MD5, from the ticks of SHA-1 and SHA-256 and the costs of the three kernels.
    macro_rules! sets {
        ($($token:ty: $sha1:ty, $sha256:ty, costs: $all:expr, $with_sha256:expr, $with_sha1:expr;)*) => {
            &[
                $(#[cfg(feature = "sha2")]
                Set {
                    algorithms: &[Md5, Sha1, Sha256],
                    kernel: kernel!("md5+sha1+sha256", $token, lanes: 3, cost: $all, run::<$token, (Md5Ticks, ($sha1, $sha256))>),
                },)*
                $(#[cfg(feature = "sha2")]
                Set {
                    algorithms: &[Md5, Sha256],
                    kernel: kernel!("md5+sha256", $token, lanes: 2, cost: $with_sha256, run::<$token, (Md5Ticks, $sha256)>),
                },)*
                $(Set {
                    algorithms: &[Md5, Sha1],
                    kernel: kernel!("md5+sha1", $token, lanes: 2, cost: $with_sha1, run::<$token, (Md5Ticks, $sha1)>),
                },)*
            ]
        };
    }

    #[cfg(x86_simd)]
    use crate::md::sha1_ni::Sha1Ni;
    #[cfg(all(x86_simd, feature = "sha2"))]
    use crate::sha2::sha256_ni::Sha256Ni;
    #[cfg(x86_simd)]
    let sets = sets! {
        ShaNi: Sha1Ni<ShaNi>, Sha256Ni<ShaNi>, costs: [300, 460], [290, 340], [290, 320];
        ShaAvx512: Sha1Ni<ShaAvx512>, Sha256Ni<ShaAvx512>, costs: [305, 325], [295, 315], [295, 305];
    };
    #[cfg(aarch64_simd)]
    let sets = sets! {
        ArmSha2: crate::md::sha1_arm::Sha1Arm, crate::sha2::arm::Sha256Arm, costs: [300], [290], [290];
    };
    sets
};

#[cfg(not(all(any(x86_simd, aarch64_simd), feature = "md")))]
pub(super) const SETS: &[Set] = &[];
