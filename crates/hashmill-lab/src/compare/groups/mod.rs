//! The cases and their targets. A new group is one file and one row of [`GROUPS`].

mod commands;
mod cores;
mod libraries;
mod memory;
mod startup;
mod tree;

use anyhow::Result;

use super::Lab;
use super::race::Outcome;
use super::report::Target;

/// The group that runs when, and only when, `--tree` is given.
pub const TREE: &str = tree::GROUP.name;

pub const GROUPS: &[Group] =
    &[commands::GROUP, libraries::GROUP, startup::GROUP, memory::GROUP, cores::GROUP, tree::GROUP];

pub struct Group {
    pub name: &'static str,
    pub about: &'static str,
    pub cases: fn() -> Vec<Case>,
}

type Procedure = dyn Fn(&Lab) -> Result<Outcome>;

/// One row of the results.
pub struct Case {
    pub name: String,
    pub target: Option<Target>,
    /// Whether it runs the `hashmill` command, whose absence is then reported before any work.
    pub needs_command: bool,
    pub run: Box<Procedure>,
}

impl Case {
    fn of_command(
        name: String,
        target: Option<Target>,
        run: impl Fn(&Lab) -> Result<Outcome> + 'static,
    ) -> Self {
        Self { name, target, needs_command: true, run: Box::new(run) }
    }
}
