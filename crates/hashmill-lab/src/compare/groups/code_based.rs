//! RFSB and FSB, as multiples of OpenSSL's MD5, and RFSB's parts against one another.

use std::io::Cursor;

use anyhow::{Context, Result};
use hashmill::Algorithm::{Md5, Rfsb509, Rfsb509Tree};
use hashmill::rfsb::Tree;
use hashmill::{Digest, Kernel};

use super::{Case, Group};
use crate::clock;
use crate::compare::Lab;
use crate::compare::data::ONE_LARGE_FILE;
use crate::compare::digests::Digests;
use crate::compare::in_memory::{Interface, Library};
use crate::compare::peers::rustcrypto;
use crate::compare::race::{Contestant, Field, Outcome, Unit};
use crate::compare::report::Target;
use crate::compare::{groups::cores, in_memory};
use crate::messages::Messages;
use crate::units::{GIB, KIB};

pub const GROUP: Group = Group {
    name: "code-based",
    about: "RFSB and FSB against OpenSSL's MD5, the kept tree, and constant-time kernels",
    cases,
};

fn cases() -> Vec<Case> {
    let of_library = |name: &str, ratio, run: fn(&Lab) -> Result<Outcome>| Case {
        name: name.into(),
        target: Some(Target::RatioAtLeast(ratio)),
        needs_command: false,
        run: Box::new(run),
    };
    vec![
        Case::against_yardstick("rfsb509", ONE_LARGE_FILE, (1.0, Md5), &[]),
        Case::against_yardstick("rfsb509-tree", ONE_LARGE_FILE, (0.95, Md5), &[]),
        cores::case(Rfsb509Tree, ONE_LARGE_FILE, 1.7),
        of_library("rfsb509-tree, one changed byte in 1 GiB", 10_000.0, kept_tree),
        of_library("rfsb509, the best constant-time kernel", 0.1, constant_time),
        Case::against_yardstick("fsb256", ONE_LARGE_FILE, (0.15, Md5), &[]),
        Case::in_memory("fsb256", (1, 64 * KIB), &[rustcrypto::LIBRARY], None),
    ]
}

fn constant_time(lab: &Lab) -> Result<Outcome> {
    const TABLE: Library = |_, algorithm| {
        let kernel = algorithm.kernels().find(|kernel| kernel.is_default_for_one());
        Ok(kernel.into_iter().map(Interface::of_kernel).collect())
    };
    let is_candidate = |kernel: &Kernel| kernel.is_constant_time() && kernel.is_available();
    let candidates = Rfsb509.kernels().filter(is_candidate).map(Interface::of_kernel).collect();
    in_memory::race_fastest(
        lab,
        Rfsb509,
        &Messages::new(1, 16 * KIB).slices(),
        candidates,
        &[TABLE],
    )
}

/// Something that gives the digest of the message.
struct Timed<F>(&'static str, F);

impl<F: FnMut() -> Result<Digest>> Contestant for Timed<F> {
    fn name(&self) -> String {
        self.0.into()
    }

    fn first_turn(&mut self) -> Result<(f64, Digests)> {
        let mut digest = None;
        let seconds = clock::seconds(|| digest = Some((self.1)()));
        let digest = digest.context("the work did not run")??;
        Ok((seconds, Digests::from_bytes(&digest, digest.len())))
    }

    fn turn(&mut self) -> Result<f64> {
        Ok(self.first_turn()?.0)
    }
}

fn kept_tree(lab: &Lab) -> Result<Outcome> {
    let mut message = vec![0; if lab.options.small { GIB / 100 } else { GIB }];
    fastrand::Rng::with_seed(1).fill(&mut message);
    let (mut tree, at) = (Tree::new(Cursor::new(&message))?, message.len() / 3);
    message[at] ^= 1;
    let mut refresh = Timed("hashmill", || {
        tree.refresh(Cursor::new(&message), at as u64..at as u64 + 1)?;
        Ok(tree.digest())
    });
    let afresh = Timed("hashing afresh", || Ok(Rfsb509Tree.digest(&message)));
    Field { peers: vec![Box::new(afresh)], ..Field::default() }.race(
        lab,
        Unit::Seconds,
        &mut refresh,
    )
}
