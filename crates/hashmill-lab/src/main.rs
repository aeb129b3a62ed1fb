//! The `hashmill-lab` command: measures hashmill on this machine.

mod aes;
mod clock;
mod compare;
mod constant_time;
mod kernels;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod limits;
mod messages;
mod papers;
mod plot;
mod progress;
mod report;
mod rfsb;
mod selection;
mod sheet;
mod system;
mod table;
mod timing;
mod units;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Measures hashmill on this machine.
#[derive(Parser)]
#[command(version)]
enum Subcommand {
    /// Print every available kernel's core cycles per byte
    Kernels(kernels::Options),
    /// Derive each default kernel's limit, and print its speed as a share of it
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    Limits(limits::Options),
    /// Run hashmill beside other tools and libraries, and check that the digests agree
    Compare(compare::Options),
    /// Measure the results tables of the five papers, and print them beside the papers' own
    Papers(papers::Options),
    /// Write those tables, and plots of speed, as an HTML page and as JSON
    Report(report::Options),
    #[command(hide = true)]
    Profiled(papers::profile::Options),
    /// Predict each AES construction's speed from its cipher calls, and measure it
    Aes(aes::Options),
    /// Estimate what known attacks on RFSB cost
    RfsbSecurity(rfsb::security::Options),
    /// Find from how many claims RFSB's batch verification pays
    RfsbBatch(rfsb::batch::Options),
    /// Check under valgrind that constant-time kernels neither branch nor index on the message
    ConstantTime(constant_time::Options),
}

fn main() -> ExitCode {
    let subcommand = Subcommand::parse();
    if cfg!(debug_assertions) {
        eprintln!("hashmill-lab: this is a debug build; for true figures, build with --release");
    }
    let outcome = match subcommand {
        Subcommand::Kernels(options) => kernels::run(&options),
        #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
        Subcommand::Limits(options) => limits::run(&options),
        Subcommand::Compare(options) => compare::run(&options),
        Subcommand::Papers(options) => papers::run(&options),
        Subcommand::Report(options) => report::run(&options),
        Subcommand::Profiled(options) => papers::profile::run(&options),
        Subcommand::Aes(options) => aes::run(&options),
        Subcommand::RfsbSecurity(options) => rfsb::security::run(&options),
        Subcommand::RfsbBatch(options) => rfsb::batch::run(&options),
        Subcommand::ConstantTime(options) => constant_time::run(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("hashmill-lab: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
