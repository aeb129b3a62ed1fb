//! The AES constructions. No public code exists, so the targets are the paper's cycle counts,
//! OpenSSL's SHA-256, and for lanes the construction's own single stream.

use anyhow::Result;
use hashmill::Algorithm::{self, Sha256};

use super::{Case, Group};
use crate::aes::paper::CONSTRUCTIONS;
use crate::clock;
use crate::compare::command::Job;
use crate::compare::data::{FileSet, MEDIUM_FILES, ONE_LARGE_FILE};
use crate::compare::in_memory::{Interface, Library};
use crate::compare::race::{Outcome, Unit};
use crate::compare::report::Target;
use crate::compare::{Lab, yardstick};
use crate::units::{KIB, MIB};

pub const GROUP: Group = Group {
    name: "aes",
    about: "the AES constructions, against their paper, OpenSSL's SHA-256 and their own streams",
    cases,
};

/// Long enough to hide start-up, and short enough for a portable kernel to confirm.
const STREAM: FileSet = FileSet::random(1, 32 * MIB);
const BATCH: (usize, usize) = (48, 16 * KIB);

const ONE_AT_A_TIME: Library = |_, algorithm| {
    let digest =
        move |message: &[u8], out: &mut [u8]| out.copy_from_slice(&algorithm.digest(message));
    Ok(vec![Interface::one_by_one("one at a time", digest)])
};

fn cases() -> Vec<Case> {
    let mut cases = vec![
        Case::against_yardstick("mjh-double", ONE_LARGE_FILE, (1.0, Sha256), &[]),
        Case::against_yardstick("mjh-double", MEDIUM_FILES, (1.6, Sha256), &[]),
    ];
    cases.extend(CONSTRUCTIONS.iter().map(|construction| {
        let (name, target) =
            (construction.name, Target::CyclesPerByteAtMost(construction.allowance()));
        Case::of_command(format!("{name}, {STREAM}"), Some(target), move |lab| {
            count_cycles(lab, name.parse()?)
        })
    }));
    cases.extend(CONSTRUCTIONS.iter().map(|construction| {
        Case::in_memory(construction.name, BATCH, &[ONE_AT_A_TIME], Some(Target::RatioAtLeast(1.4)))
    }));
    cases
}

fn count_cycles(lab: &Lab, algorithm: Algorithm) -> Result<Outcome> {
    if !clock::IS_SUPPORTED {
        return Ok(Outcome::skipped("counting cycles needs an x86-64 or AArch64 CPU"));
    }
    let (algorithms, files) = ([algorithm], lab.data.files(STREAM)?);
    let job = Job { unit: Unit::CyclesPerByte, ..Job::timed(lab, &algorithms, &files)? };
    yardstick::witnessed(lab, algorithm, &files, &[])?.race(lab, job.unit, &mut job.hashmill(1)?)
}
