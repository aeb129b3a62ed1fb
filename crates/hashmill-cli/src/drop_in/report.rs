//! Results and messages, in coreutils' manner.

use super::quoting::quote;
use crate::console::Console;
use crate::message::{cause, printable};
use std::ffi::OsString;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;

/// As in coreutils, work goes on after a failed write. Only a closed pipe is an error at once.
pub(super) struct Report {
    program: Vec<u8>,
    console: Console,
    write_failed: bool,
}

impl Report {
    pub(super) fn new(program: OsString) -> io::Result<Self> {
        let program = program.into_encoded_bytes();
        Ok(Self { program, console: Console::new()?, write_failed: false })
    }

    pub(super) fn warn(&mut self, message: impl AsRef<[u8]>) -> io::Result<()> {
        self.flush()?;
        let mut line = [&self.program[..], b": ", message.as_ref(), b"\n"].concat();
        if io::stderr().is_terminal() {
            line = printable(&line).into_bytes();
        }
        // There is nowhere to report this, but the exit status.
        self.write_failed |= io::stderr().write_all(&line).is_err();
        Ok(())
    }

    pub(super) fn warn_about(&mut self, path: &Path, message: &str) -> io::Result<()> {
        self.warn(format!("{}: {message}", quote(path.as_os_str().as_encoded_bytes())))
    }

    pub(super) fn failure(&mut self, path: &Path, error: &io::Error) -> io::Result<()> {
        self.warn_about(path, &cause(error))
    }

    pub(super) fn usage_error(&mut self, problem: &[u8]) -> io::Result<()> {
        self.warn([problem, b"\nTry '", &self.program, b" --help' for more information."].concat())
    }

    /// Returns whether everything was written.
    pub(super) fn finish(&mut self) -> io::Result<bool> {
        self.flush()?;
        if self.write_failed {
            self.warn("write error")?;
        }
        Ok(!self.write_failed)
    }

    fn hold_back(&mut self, outcome: io::Result<()>) -> io::Result<()> {
        match outcome {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Err(error),
            outcome => self.write_failed |= outcome.is_err(),
        }
        Ok(())
    }
}

impl Write for Report {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outcome = self.console.write_all(bytes);
        self.hold_back(outcome).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let outcome = self.console.flush();
        self.hold_back(outcome)
    }
}
