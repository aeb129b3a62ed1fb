//! Many messages in memory, against the multi-buffer libraries.

use hashmill::Algorithm::{self, Md5, Sha1, Sha256, Sha512};

use super::{Case, Group};
use crate::compare::in_memory::Library;
use crate::compare::peers::{ipsec_mb, md5_many};
use crate::compare::report::Target;
use crate::units::KIB;

pub const GROUP: Group =
    Group { name: "libraries", about: "many messages in memory; times are for one message", cases };

/// How many messages of what size. The counts fill 8, 16, 24, 32, 48 or 64 lanes evenly.
const BATCHES: [(usize, usize); 2] = [(192, 16 * KIB), (3_072, 40)];

const TARGETS: &[(Algorithm, &[Library], f64)] = &[
    (Md5, &[md5_many::LIBRARY], 1.0),
    (Sha1, &[ipsec_mb::LIBRARY], 1.0),
    (Sha256, &[ipsec_mb::LIBRARY], 1.6),
    (Sha512, &[ipsec_mb::LIBRARY], 1.0),
];

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for &(algorithm, peers, ratio) in TARGETS {
        let target = Some(Target::RatioAtLeast(ratio));
        cases.extend(BATCHES.map(|batch| Case::in_memory(algorithm.name(), batch, peers, target)));
    }
    cases
}
