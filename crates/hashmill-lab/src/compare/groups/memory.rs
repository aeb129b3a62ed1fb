//! Peak resident memory, which must grow with neither the size nor the number of files.

use hashmill::Algorithm::Sha256;

use super::{Case, Group};
use crate::compare::command::{self, Job};
use crate::compare::data::{Content, FileSet};
use crate::compare::peers::tools;
use crate::compare::race::{Outcome, Unit};
use crate::compare::report::Target;
use crate::units::{GIB, MIB};

pub const GROUP: Group =
    Group { name: "memory", about: "peak memory under -r, on all cores", cases };

const LIMITS: [(FileSet, usize); 2] = [
    (FileSet { count: 1, size: GIB, content: Content::Sparse }, 32 * MIB),
    // All in one folder, which is the worst case for a walk that sorts.
    (FileSet { count: 500_000, size: 100, content: Content::Linked }, 64 * MIB),
];

fn cases() -> Vec<Case> {
    let case = |(set, limit)| {
        Case::of_command(
            format!("sha256, {set}"),
            Some(Target::PeakBytesUnder(limit)),
            move |lab| {
                if !command::can_measure_memory(lab) {
                    return Ok(Outcome::skipped("GNU time is not installed (Debian: time)"));
                }
                let files = &lab.data.files(set)?;
                let job = Job {
                    is_cold: false,
                    lab,
                    algorithms: &[Sha256],
                    files,
                    unit: Unit::PeakBytes,
                    runs_per_turn: 1,
                };
                let peer = tools::rhash(job.algorithms).map(|tool| job.run(tool).walking());
                job.race(job.hashmill(lab.cpus.count())?.walking(), peer)
            },
        )
    };
    LIMITS.map(case).into()
}
