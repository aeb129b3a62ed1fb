//! The default mode: a line for each file.

use crate::args::Args;
use crate::line::LineFormat;
use crate::message::{cause, quote, warn};
use crate::progress::Progress;
use crate::{Abort, FAILURE, SUCCESS};
use hashmill::Algorithm;
use hashmill_files::{Event, FileHasher, Input, walk};
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

/// What the command line names. The progress bar goes through it a second time.
#[derive(Clone)]
pub(crate) struct Operands {
    names: Arc<Vec<OsString>>,
    recursive: bool,
}

impl Operands {
    pub(crate) fn inputs(&self) -> Box<dyn Iterator<Item = Input> + Send + '_> {
        let named = self.names.iter().map(|name| match name == "-" {
            true => Input::stdin(),
            false => Input::path(name),
        });
        match self.recursive {
            true => Box::new(walk(named)),
            false => Box::new(named),
        }
    }

    pub(crate) fn reads_keyboard(&self) -> bool {
        io::stdin().is_terminal() && self.names.iter().any(|name| name == "-")
    }
}

/// Hashes the operands and returns the exit status.
pub(crate) fn print(mut args: Args, out: &mut impl Write) -> Result<u8, Abort> {
    let algorithms = args.algorithms_or(&[Algorithm::Sha256])?;
    let mut hasher = match args.kernels(&algorithms)? {
        Some(kernels) => FileHasher::with_kernels(&kernels)?,
        None => FileHasher::new(&algorithms),
    };
    if let Some(threads) = args.threads {
        hasher = hasher.threads(threads);
    }
    if args.files.is_empty() {
        args.files.push("-".into());
    }
    let format = args.line_format(&algorithms);
    let operands = Operands { names: Arc::new(args.files), recursive: args.recursive };
    let mut printer = Printer {
        out,
        algorithms,
        format,
        progress: Progress::new(&operands),
        skipped: 0,
        status: SUCCESS,
    };
    let ended = hasher.run(operands.inputs(), |event| match printer.print(event) {
        Ok(()) => ControlFlow::Continue(()),
        Err(error) => ControlFlow::Break(error),
    });
    match ended {
        ControlFlow::Continue(()) => Ok(printer.finish()?),
        ControlFlow::Break(error) => Err(error.into()),
    }
}

struct Printer<W> {
    out: W,
    algorithms: Vec<Algorithm>,
    format: LineFormat,
    progress: Progress,
    skipped: u64,
    status: u8,
}

impl<W: Write> Printer<W> {
    fn print(&mut self, event: Event) -> io::Result<()> {
        match event {
            Event::Hashed { path, digests, .. } => {
                self.progress.make_way_for_stdout();
                let name = path.as_os_str().as_encoded_bytes();
                for (&algorithm, digest) in self.algorithms.iter().zip(&digests) {
                    self.format.write(&mut self.out, algorithm, digest, name)?;
                }
            }
            Event::Failed { path, error, .. } => {
                self.status = FAILURE;
                let hint = match error.kind() {
                    io::ErrorKind::IsADirectory if path.as_os_str() != "-" => " (use -r)",
                    _ => "",
                };
                self.warn(&format!("{}: {}{hint}", quote(&path), cause(&error)))?;
            }
            Event::Skipped { .. } => self.skipped += 1,
            Event::Progress { bytes, .. } => {
                self.out.flush()?;
                self.progress.update(bytes);
            }
            _ => {}
        }
        Ok(())
    }

    /// Keeps the message in its place among the results, should both go to one file.
    fn warn(&mut self, message: &str) -> io::Result<()> {
        self.progress.erase();
        self.out.flush()?;
        warn(message);
        Ok(())
    }

    fn finish(mut self) -> io::Result<u8> {
        match self.skipped {
            0 => {}
            1 => self.warn("skipped 1 link or special file")?,
            many => self.warn(&format!("skipped {many} links or special files"))?,
        }
        Ok(self.status)
    }
}
