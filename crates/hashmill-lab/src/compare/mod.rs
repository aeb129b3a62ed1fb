//! `hashmill-lab compare`: hashmill beside its peers, against its targets.

mod command;
mod data;
mod digests;
mod groups;
mod in_memory;
mod peers;
mod race;
mod report;
mod yardstick;

use std::io;
use std::num::NonZeroUsize;
use std::path::{self, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::data::Data;
use self::groups::{Case, GROUPS};
use self::report::{Report, Row};
use crate::system::Cpus;
use crate::table;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

#[derive(clap::Args)]
pub struct Options {
    /// Groups of cases to run [default: all; `tree` only with --tree]
    #[arg(value_name = "GROUP", value_parser = group_names())]
    groups: Vec<String>,
    /// Run only the cases whose `group: name` contains this; if repeated, all of these
    #[arg(long, value_name = "FILTER")]
    only: Vec<String>,
    /// How many turns each contestant gets; its best counts
    #[arg(long, value_name = "N", default_value = "5")]
    rounds: NonZeroUsize,
    /// Hash this real tree too
    #[arg(long, value_name = "DIR")]
    tree: Option<PathBuf>,
    /// Keep the generated files here, and reuse them [default: a temporary folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The command to measure [default: the `hashmill` beside this program]
    #[arg(long, value_name = "PATH")]
    hashmill: Option<PathBuf>,
    /// Use a hundredth of the files: checks the digests, but judges no target
    #[arg(long)]
    small: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn group_names() -> PossibleValuesParser {
    let values = GROUPS.iter().map(|group| PossibleValue::new(group.name).help(group.about));
    PossibleValuesParser::new(values)
}

/// What a case needs to run.
pub struct Lab<'a> {
    options: &'a Options,
    cpus: Cpus,
    data: Data,
    progress: ProgressBar,
}

impl Lab<'_> {
    fn hashmill(&self) -> Result<PathBuf> {
        let beside = format!("hashmill{}", env::consts::EXE_SUFFIX);
        let path = match &self.options.hashmill {
            Some(path) => path::absolute(path)?,
            None => env::current_exe()?.with_file_name(beside),
        };
        ensure!(
            path.is_file(),
            "no hashmill command at {}; build it with `cargo build --release`, or name one with \
             --hashmill PATH",
            path.display()
        );
        Ok(path)
    }
}

/// Ctrl-C unwinds as an error, so that the temporary data is removed.
fn stop_if_interrupted() -> Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}

pub fn run(options: &Options) -> Result<()> {
    let cases = select(options)?;
    signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&INTERRUPTED))?;
    let progress = ProgressBar::new(cases.len() as u64)
        .with_style(ProgressStyle::with_template("{bar:20} {pos}/{len} {elapsed} {wide_msg}")?)
        .with_finish(ProgressFinish::AndClear);
    let lab = Lab {
        options,
        cpus: Cpus::allowed()?,
        data: Data::new(options.data.as_deref(), options.small)?,
        progress,
    };
    if cases.iter().any(|(_, case)| case.needs_command) {
        lab.hashmill()?;
    }

    let mut report = Report::new(options.rounds.get(), options.small);
    for (index, (group, case)) in cases.iter().enumerate() {
        let title = title(group, case);
        if lab.progress.is_hidden() {
            eprintln!("[{}/{}] {title}", index + 1, cases.len());
        }
        lab.progress.set_message(title);
        lab.cpus.pin(1)?;
        let outcome = (case.run)(&lab);
        stop_if_interrupted()?;
        let target = case.target.filter(|_| !options.small);
        report.rows.push(Row::new(group, &case.name, target, outcome));
        lab.progress.inc(1);
    }
    lab.progress.finish_and_clear();

    let mut out = io::stdout().lock();
    if options.json {
        table::write_json(&mut out, &report)?;
    } else {
        report.print(&mut out)?;
    }
    let failures = report.rows.iter().filter(|row| row.failure.is_some()).count();
    ensure!(failures == 0, "{failures} of {} cases failed", cases.len());
    Ok(())
}

fn title(group: &str, case: &Case) -> String {
    format!("{group}: {}", case.name)
}

/// The chosen cases, each with its group's name.
fn select(options: &Options) -> Result<Vec<(&'static str, Case)>> {
    let is_named = |name| options.groups.iter().any(|group| group == name);
    match &options.tree {
        Some(tree) => drop(fs::read_dir(tree).with_context(|| tree.display().to_string())?),
        None => ensure!(!is_named(groups::TREE), "the tree group needs --tree DIR"),
    }
    let mut cases = Vec::new();
    for group in GROUPS {
        let is_chosen = match group.name {
            groups::TREE => options.tree.is_some(),
            name => options.groups.is_empty() || is_named(name),
        };
        if is_chosen {
            cases.extend((group.cases)().into_iter().map(|case| (group.name, case)));
        }
    }
    let names: Vec<_> = cases.iter().map(|(group, case)| title(group, case)).collect();
    cases.retain(|(group, case)| options.only.iter().all(|text| title(group, case).contains(text)));
    ensure!(!cases.is_empty(), "--only matches none of these cases:\n  {}", names.join("\n  "));
    Ok(cases)
}
