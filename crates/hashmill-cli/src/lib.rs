//! The `hashmill` command as a function: arguments and printing.

#![forbid(unsafe_code)]

mod args;
mod hash;
mod line;
mod list;
mod message;
mod progress;

use args::Args;
use std::ffi::OsString;
use std::io::{self, BufWriter, Write};

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
/// What a shell reports for a program that a closed pipe has killed.
const CLOSED_PIPE: u8 = 141;

/// Why the command ended early.
enum Abort {
    Usage(String),
    Output(io::Error),
}

impl From<io::Error> for Abort {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<hashmill::Error> for Abort {
    fn from(error: hashmill::Error) -> Self {
        Self::Usage(error.to_string())
    }
}

/// Runs the command and returns its exit status. The first argument is the program's name.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    match dispatch(arguments.into_iter().collect()) {
        Ok(status) => status,
        Err(Abort::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => CLOSED_PIPE,
        Err(Abort::Output(error)) => {
            message::warn(format_args!("write error: {}", message::cause(&error)));
            FAILURE
        }
        Err(Abort::Usage(problem)) => {
            message::warn(problem);
            FAILURE
        }
    }
}

fn dispatch(arguments: Vec<OsString>) -> Result<u8, Abort> {
    let args = match Args::read(arguments) {
        Ok(args) => args,
        Err(error) if error.use_stderr() => {
            // There is nowhere left to report a failure to report.
            let _ = error.print();
            return Ok(FAILURE);
        }
        Err(help) => return Ok(help.print().map(|()| SUCCESS)?),
    };
    let mut out = BufWriter::with_capacity(64 << 10, stdout()?);
    let status = if args.list {
        list::print(&args, &mut out)?;
        SUCCESS
    } else {
        hash::print(args, &mut out)?
    };
    out.flush()?;
    Ok(status)
}

/// `io::Stdout` would buffer by line, and hide that its descriptor is not open for writing.
#[cfg(unix)]
fn stdout() -> io::Result<impl Write> {
    use std::os::fd::AsFd;
    (io::stdout().as_fd().try_clone_to_owned()).map(std::fs::File::from)
}

#[cfg(not(unix))]
fn stdout() -> io::Result<impl Write> {
    Ok(io::stdout())
}
