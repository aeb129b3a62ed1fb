//! `--completions` and `--man`, both generated from the arguments.

use crate::args::Args;
use clap::CommandFactory;
use clap_complete::Shell;
use std::io::{self, Write};

pub(crate) fn print_completions(shell: Shell, out: &mut impl Write) -> io::Result<()> {
    // The generator would panic at a failed write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "hashmill", &mut script);
    out.write_all(&script)
}

pub(crate) fn print_man_page(out: &mut impl Write) -> io::Result<()> {
    clap_mangen::Man::new(Args::command()).render(out)
}
