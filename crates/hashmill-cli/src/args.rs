//! The command line.

use crate::Abort;
use crate::line::{Layout, LineFormat};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use hashmill::{Algorithm, Kernel};
use std::ffi::OsString;
use std::num::NonZeroUsize;

const EXAMPLES: &str = "\
Examples:
  hashmill disk.iso                        SHA-256, as sha256sum prints it
  hashmill -a md5 -r photos > MD5SUMS      a whole tree
  hashmill -a md5,sha1,sha256 disk.iso     three digests in one pass";

/// Prints the digest of each FILE, in md5sum's format.
#[derive(Parser)]
#[command(name = "hashmill", version, after_help = EXAMPLES)]
#[command(args_override_self = true, infer_long_args = true)]
pub(crate) struct Args {
    /// Files to hash; none, or -, means standard input
    #[arg(value_name = "FILE")]
    pub(crate) files: Vec<OsString>,

    /// Algorithms, separated by commas; see --list [default: sha256]
    #[arg(short, long = "algorithm", value_name = "ALGO", value_delimiter = ',')]
    algorithms: Vec<String>,

    /// Hash the files in folders, and in theirs
    #[arg(short, long)]
    pub(crate) recursive: bool,

    /// Use at most N threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = parse_threads)]
    pub(crate) threads: Option<NonZeroUsize>,

    /// Print BSD-style lines, as with several algorithms: MD5 (FILE) = DIGEST
    #[arg(long)]
    tag: bool,

    /// Put * before each name; the digest is the same
    #[arg(short, long, overrides_with = "text")]
    binary: bool,

    /// Put a space before each name (the default)
    #[arg(short, long)]
    text: bool,

    /// End lines with NUL, and do not escape names
    #[arg(short, long)]
    zero: bool,

    /// Force a kernel: one name for all algorithms, or one for each
    #[arg(long = "kernel", value_name = "NAME", value_delimiter = ',')]
    kernels: Vec<String>,

    /// List the algorithms and their kernels; with -a, only those
    #[arg(long, conflicts_with_all = ["files", "kernels"])]
    pub(crate) list: bool,

    /// With --list: print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

fn parse_threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().or(Err("expected a number from 1 up"))
}

impl Args {
    pub(crate) fn read(mut arguments: Vec<OsString>) -> Result<Self, clap::Error> {
        // Clap takes longer over a file's name than it takes to hash a small file, so it sees only
        // as far as the last flag, that flag's value and one operand.
        let is_flag = |argument: &OsString| argument.as_encoded_bytes().starts_with(b"-");
        let last_flag = arguments.iter().rposition(is_flag).unwrap_or(0);
        let seen = arguments.len().min(last_flag + 3);
        let mut matches = Self::command().try_get_matches_from(arguments.drain(..seen))?;
        let text_after_tag = matches.index_of("text") > matches.index_of("tag");
        let mut args: Self = clap::FromArgMatches::from_arg_matches_mut(&mut matches)?;
        arguments.splice(..0, args.files);
        args.files = arguments;

        let problem = if args.tag && args.text && text_after_tag {
            "--tag does not support --text mode"
        } else if args.json && !args.list {
            "--json is meaningful only with --list"
        } else {
            return Ok(args);
        };
        Err(Self::command().error(ErrorKind::ArgumentConflict, problem))
    }

    /// The algorithms that were named, each once, or else `default`.
    pub(crate) fn algorithms_or(&self, default: &[Algorithm]) -> Result<Vec<Algorithm>, Abort> {
        let mut algorithms = Vec::new();
        for name in &self.algorithms {
            let algorithm = name.trim().parse()?;
            if !algorithms.contains(&algorithm) {
                algorithms.push(algorithm);
            }
        }
        if algorithms.is_empty() {
            algorithms.extend(default);
        }
        Ok(algorithms)
    }

    /// The forced kernel of each algorithm, if any were named.
    pub(crate) fn kernels(&self, algorithms: &[Algorithm]) -> Result<Option<Vec<Kernel>>, Abort> {
        let (names, wanted) = (self.kernels.len(), algorithms.len());
        if names == 0 {
            return Ok(None);
        }
        if names != 1 && names != wanted {
            return Err(Abort::Usage(format!(
                "--kernel takes one name, or one for each algorithm: got {names} for {wanted}"
            )));
        }
        let pairs = algorithms.iter().zip(self.kernels.iter().cycle());
        let kernels = pairs.map(|(algorithm, name)| algorithm.kernel(name.trim()));
        Ok(Some(kernels.collect::<Result<_, _>>()?))
    }

    pub(crate) fn line_format(&self, algorithms: &[Algorithm]) -> LineFormat {
        let layout = if self.tag || algorithms.len() > 1 {
            Layout::Tagged
        } else if self.binary {
            Layout::Binary
        } else {
            Layout::Text
        };
        LineFormat { layout, zero: self.zero }
    }
}
