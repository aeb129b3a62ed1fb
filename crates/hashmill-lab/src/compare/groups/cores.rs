//! hashmill on two cores against itself on one.

use hashmill::Algorithm::{self, Md5, Sha256};

use super::{Case, Group};
use crate::compare::command::Job;
use crate::compare::data::MEDIUM_FILES;
use crate::compare::race::Outcome;
use crate::compare::report::Target;

pub const GROUP: Group = Group { name: "cores", about: "two cores against one", cases };

const TARGETS: [(Algorithm, f64); 2] = [(Md5, 1.6), (Sha256, 1.6)];

fn cases() -> Vec<Case> {
    let case = |(algorithm, ratio): (Algorithm, f64)| {
        let name = format!("{}, {MEDIUM_FILES}, two cores", algorithm.name());
        Case::of_command(name, Some(Target::RatioAtLeast(ratio)), move |lab| {
            if !lab.cpus.span_two_cores() {
                return Ok(Outcome::skipped("only one core is available"));
            }
            let (algorithms, files) = ([algorithm], lab.data.files(MEDIUM_FILES)?);
            let job = Job::timed(lab, &algorithms, &files)?;
            job.race(job.hashmill(2)?, [job.hashmill(1)?.named("hashmill on one core")])
        })
    };
    TARGETS.map(case).into()
}
