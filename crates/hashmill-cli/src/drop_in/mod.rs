//! The command under the names of GNU coreutils: `md5sum`, `sha256sum` and their siblings.

mod check;
mod grammar;
mod options;
mod quoting;
mod report;

use crate::operands::input_of;
use crate::{CLOSED_PIPE, FAILURE, SUCCESS, until_error};
use hashmill::Algorithm;
use hashmill_files::manifest::{Format, Writer};
use hashmill_files::{Event, FileHasher};
use options::{Options, Request};
use report::Report;
use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;

/// One of the programs that the command stands in for.
#[derive(Clone, Copy)]
pub(crate) struct Program(Algorithm);

impl Program {
    /// The program that the first argument names, if any.
    pub(crate) fn called(path: &OsStr) -> Option<Self> {
        use Algorithm::{Md5, Sha1, Sha224, Sha256, Sha384, Sha512};
        let name = Path::new(path).file_name()?.to_str()?.to_ascii_lowercase();
        let name = name.strip_suffix(".exe").unwrap_or(&name).strip_suffix("sum")?;
        let all = [Md5, Sha1, Sha224, Sha256, Sha384, Sha512];
        all.into_iter().find(|algorithm| algorithm.name() == name).map(Self)
    }

    /// Runs it and returns the exit status. The first argument is its name.
    pub(crate) fn run(self, mut arguments: Vec<OsString>) -> io::Result<u8> {
        let mut report = Report::new(arguments.remove(0))?;
        let outcome =
            self.perform(arguments, &mut report).and_then(|ok| Ok(report.finish()? && ok));
        Ok(match outcome {
            Ok(true) => SUCCESS,
            Ok(false) => FAILURE,
            // The report holds back every other error until the end.
            Err(_) => CLOSED_PIPE,
        })
    }

    fn perform(self, arguments: Vec<OsString>, report: &mut Report) -> io::Result<bool> {
        let Self(algorithm) = self;
        match options::read(arguments) {
            Ok(Request::Work(options)) if options.check => check::run(algorithm, &options, report),
            Ok(Request::Work(options)) => hash(algorithm, &options, report),
            Ok(Request::Help) => options::print_help(algorithm, report).map(|()| true),
            Ok(Request::Version) => {
                let version = env!("CARGO_PKG_VERSION");
                writeln!(report, "{algorithm}sum (hashmill) {version}").map(|()| true)
            }
            Err(problem) => report.usage_error(&problem).map(|()| false),
        }
    }
}

fn hash(algorithm: Algorithm, options: &Options, report: &mut Report) -> io::Result<bool> {
    let format = if options.tag { Format::Bsd } else { Format::Gnu };
    let mut writer = Writer::new(report, format, &[algorithm.into()])?
        .binary(options.binary == Some(true))
        .zero_terminated(options.zero);
    let mut all_read = true;
    let inputs = options.files.iter().map(input_of);
    until_error(&FileHasher::new(&[algorithm]), inputs, |event| match event {
        Event::Hashed { path, size, checksums, .. } => writer.write(path, size, &checksums),
        Event::Failed { path, error, .. } => {
            all_read = false;
            writer.get_mut().failure(&path, &error)
        }
        _ => writer.get_mut().flush(),
    })?;
    Ok(all_read)
}
