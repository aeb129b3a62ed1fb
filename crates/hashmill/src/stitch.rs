//! Different algorithms in one loop: the SHA instructions run while MD5 waits for its last step.

use core::cmp::Reverse;
use core::fmt;

use crate::engine::KernelRow;
use crate::{Algorithm, Hasher};

const BLOCK: usize = 64;
const MOST_MEMBERS: usize = 3;

/// A kernel whose lanes hold different algorithms.
struct Set {
    algorithms: &'static [Algorithm],
    kernel: KernelRow,
}

#[cfg(all(any(x86_simd, aarch64_simd), feature = "md"))]
const SETS: &[Set] = {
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
const SETS: &[Set] = &[];

/// Some of a list of hashers, which one kernel serves together.
#[derive(Clone, Copy)]
pub(crate) struct Stitch {
    set: &'static Set,
    members: [usize; MOST_MEMBERS],
}

impl Stitch {
    /// The largest set that this CPU can stitch, by its cheapest kernel.
    pub(crate) fn among(hashers: &[Hasher]) -> Option<Self> {
        let found =
            SETS.iter().filter(|set| set.algorithms.len() <= hashers.len()).filter_map(|set| {
                let mut members = [0; MOST_MEMBERS];
                for (member, &algorithm) in members.iter_mut().zip(set.algorithms) {
                    *member = hashers.iter().position(|hasher| {
                        // Members must agree on where blocks begin.
                        let aligned = hasher.stream.buffered == 0;
                        hasher.algorithm == algorithm && hasher.plan.forced.is_none() && aligned
                    })?;
                }
                set.kernel.needs.are_available().then_some(Self { set, members })
            });
        found.min_by_key(|Self { set, .. }| (Reverse(set.algorithms.len()), set.kernel.cost()))
    }

    /// The members' places in the list.
    pub(crate) fn members(&self) -> &[usize] {
        &self.members[..self.set.algorithms.len()]
    }

    /// Whether stitching each of `streams` costs less than lanes for each algorithm.
    pub(crate) fn beats_lanes(&self, streams: usize) -> bool {
        let streams = streams.min(crate::engine::MAX_LANES);
        let lanes: u64 = self.set.algorithms.iter().map(|each| each.plan().cost(streams)).sum();
        u64::from(self.set.kernel.cost()) * streams as u64 <= lanes
    }

    /// Appends `data` to the members among `hashers`.
    pub(crate) fn update(&self, hashers: &mut [Hasher], data: &[u8]) {
        if data.len() < BLOCK {
            return self.members().iter().for_each(|&member| hashers[member].update(data));
        }
        let missing = (BLOCK - hashers[self.members[0]].stream.buffered) % BLOCK;
        let (head, rest) = data.split_at(missing);
        let (blocks, tail) = rest.split_at(rest.len() - rest.len() % BLOCK);

        let mut states = [0; MOST_MEMBERS * 32];
        let mut free = &mut states[..];
        for &member in self.members() {
            let hasher = &mut hashers[member];
            hasher.update(head);
            let state = hasher.stream.ending(hasher.spec()).state;
            free[..state.len()].copy_from_slice(state);
            free = &mut free[state.len()..];
        }

        (self.set.kernel.compress)(&mut states, &[blocks; MOST_MEMBERS]);

        let mut states = &states[..];
        for &member in self.members() {
            let hasher = &mut hashers[member];
            let state;
            (state, states) = states.split_at(hasher.spec().iv.len());
            hasher.stream.state[..state.len()].copy_from_slice(state);
            hasher.stream.length = hasher.stream.length.wrapping_add(blocks.len() as u64);
            hasher.update(tail);
        }
    }
}

impl fmt::Debug for Stitch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.set.kernel.name)
    }
}
