//! The default mode: a line for each file.

use crate::args::{Args, Format};
use crate::console::Console;
use crate::line::{Layout, LineFormat};
use crate::message::{cause, quote};
use crate::progress::Progress;
use crate::{Abort, FAILURE, SUCCESS, setup};
use hashmill::Algorithm;
use hashmill_files::{Event, Input, Walk};
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::Arc;

/// What the command line names. The progress bar goes through it a second time.
#[derive(Clone)]
pub(crate) struct Operands {
    names: Arc<Vec<OsString>>,
    walk: Option<Walk>,
}

impl Operands {
    pub(crate) fn inputs(&self) -> Box<dyn Iterator<Item = Input> + Send + '_> {
        let named = self.names.iter().map(|name| match name == "-" {
            true => Input::stdin(),
            false => Input::path(name),
        });
        match &self.walk {
            Some(walk) => Box::new(walk.run(named)),
            None => Box::new(named),
        }
    }

    pub(crate) fn reads_keyboard(&self) -> bool {
        io::stdin().is_terminal() && self.names.iter().any(|name| name == "-")
    }
}

/// Hashes the operands and returns the exit status.
pub(crate) fn print(mut args: Args, out: &mut Console) -> Result<u8, Abort> {
    let mut algorithms = setup::methods(&args)?;
    if algorithms.is_empty() {
        algorithms.push(Algorithm::Sha256.into());
    }
    let hasher = setup::hasher(&args, &algorithms)?;
    if let Some(exclusions) = crate::exclude::Exclusions::new(&args.exclude)? {
        args.files.retain(|name| !exclusions.covers(name.as_ref()));
    } else if args.files.is_empty() {
        args.files.push("-".into());
    }
    let format = match args.format == Some(Format::Bsd) || algorithms.len() > 1 {
        true => Layout::Tagged,
        false if args.binary => Layout::Binary,
        false => Layout::Text,
    };
    let format = LineFormat { layout: format, zero: args.zero };
    let walk = args.recursive.then(|| setup::walk(&args)).transpose()?;
    let operands = Operands { names: Arc::new(args.files), walk };
    if !operands.reads_keyboard() {
        let operands = operands.clone();
        out.show(Progress::new().with_total(move |wanted| {
            hashmill_files::total_size(operands.inputs().take_while(|_| wanted()))
        }));
    }
    let mut printer = Printer { out, algorithms, format, skipped: 0, status: SUCCESS };
    let ended = hasher.run(operands.inputs(), |event| match printer.print(event) {
        Ok(()) => ControlFlow::Continue(()),
        Err(error) => ControlFlow::Break(error),
    });
    match ended {
        ControlFlow::Continue(()) => Ok(printer.finish()?),
        ControlFlow::Break(error) => Err(error.into()),
    }
}

struct Printer<'c> {
    out: &'c mut Console,
    algorithms: Vec<hashmill_files::Method>,
    format: LineFormat,
    skipped: u64,
    status: u8,
}

impl Printer<'_> {
    fn print(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Hashed { path, checksums, .. } => {
                let name = path.as_os_str().as_encoded_bytes();
                for (&algorithm, digest) in self.algorithms.iter().zip(&checksums) {
                    self.format.write(&mut self.out, algorithm, digest, name)?;
                }
            }
            Event::Failed { path, error, .. } => {
                self.status = FAILURE;
                let hint = match error.kind() {
                    io::ErrorKind::IsADirectory if path.as_os_str() != "-" => " (use -r)",
                    _ => "",
                };
                self.out.warn(format!("{}: {}{hint}", quote(&path), cause(&error)))?;
            }
            Event::Skipped { .. } => self.skipped += 1,
            Event::Progress { bytes, .. } => {
                self.out.tick(bytes)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(self) -> io::Result<u8> {
        match self.skipped {
            0 => {}
            1 => self.out.warn("skipped 1 link or special file")?,
            many => self.out.warn(format!("skipped {many} links or special files"))?,
        }
        Ok(self.status)
    }
}
