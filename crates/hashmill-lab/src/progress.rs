//! Shows on standard error how far a long command has come.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on a terminal, and otherwise a line for each step. It draws only when told to, and so
/// takes no time from a measurement.
pub struct Steps(ProgressBar);

impl Steps {
    pub fn new(count: usize) -> Result<Self> {
        let style = ProgressStyle::with_template("{bar:20} {pos}/{len} {elapsed} {wide_msg}")?;
        Ok(Self(
            ProgressBar::new(count as u64).with_style(style).with_finish(ProgressFinish::AndClear),
        ))
    }

    pub fn begin(&self, title: &str) {
        self.0.inc(1);
        self.0.set_message(title.to_owned());
        if self.0.is_hidden() {
            eprintln!("[{}/{}] {title}", self.0.position(), self.0.length().unwrap_or(0));
        }
    }

    pub fn tick(&self) {
        self.0.tick();
    }
}
