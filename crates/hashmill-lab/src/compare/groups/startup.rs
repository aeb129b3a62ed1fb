//! The time to start, hash next to nothing and exit.

use hashmill::Algorithm::Md5;

use super::{Case, Group};
use crate::compare::command::Job;
use crate::compare::data::FileSet;
use crate::compare::peers::tools;
use crate::compare::report::Target;

pub const GROUP: Group = Group { name: "startup", about: "one tiny file, against md5sum", cases };

const TINY_FILE: FileSet = FileSet::random(1, 100);
/// At most one and a half times md5sum's time.
const TARGET: Target = Target::RatioAtLeast(1.0 / 1.5);

fn cases() -> Vec<Case> {
    vec![Case::of_command(format!("md5, {TINY_FILE}"), Some(TARGET), |lab| {
        let files = lab.data.files(TINY_FILE)?;
        let job = Job { runs_per_turn: 100, ..Job::timed(lab, &[Md5], &files)? };
        job.race_on_one_cpu(Vec::from_iter(tools::coreutils(job.algorithms)))
    })]
}
