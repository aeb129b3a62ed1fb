//! A real tree, with its own mix of sizes and names.

use anyhow::Context;
use hashmill::Algorithm::Md5;

use super::{Case, Group};
use crate::compare::command::Job;
use crate::compare::data::Files;
use crate::compare::peers::tools;
use crate::units::{self, MIB};

pub const GROUP: Group =
    Group { name: "tree", about: "the folder named by --tree, on one core", cases };

fn cases() -> Vec<Case> {
    vec![Case::of_command("md5, a real tree".into(), None, |lab| {
        let files = Files::under(lab.options.tree.as_deref().context("no --tree")?)?;
        let job = Job::timed(lab, &[Md5], &files)?;
        // Not every peer can walk, and those that can differ on links. So they get the list of
        // files for free, and hashmill alone pays for the walk.
        let peers = tools::all(job.algorithms).into_iter().map(|tool| job.run(tool));
        let mut outcome = job.race(job.hashmill(1)?.walking(), peers)?;
        outcome.notes.push(format!(
            "{} holds {} files, {} MiB",
            files.folder.display(),
            units::count(files.names.len()),
            units::count((files.total_bytes()? / MIB as u64) as usize)
        ));
        Ok(outcome)
    })]
}
