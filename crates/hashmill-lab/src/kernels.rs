//! `hashmill-lab kernels`: core cycles per byte for every kernel.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use hashmill::{Algorithm, Kernel};
use serde::Serialize;

use crate::clock::{self, Timing};
use crate::messages::Messages;
use crate::system::{self, Cpus};
use crate::{table, units};

/// A sample hashes at least this much, so that the cost of one call does not show.
const SAMPLE_BYTES: usize = 128 * units::KIB;
/// A kernel runs this long before the next takes its turn, which lets caches and vector units warm.
const TURN: Duration = Duration::from_millis(2);
const FEWEST_TURNS: usize = 3;

#[derive(clap::Args)]
pub struct Options {
    /// Algorithms to time [default: all]
    #[arg(value_name = "ALGO", value_delimiter = ',')]
    algorithms: Vec<Algorithm>,
    /// Message sizes
    #[arg(long, value_delimiter = ',', default_value = "64,4K,1M", value_parser = units::parse_size)]
    sizes: Vec<usize>,
    /// Time only the kernels whose names contain one of these
    #[arg(long, value_name = "TEXT", value_delimiter = ',')]
    kernel: Vec<String>,
    /// Milliseconds of sampling for each algorithm and size
    #[arg(long, value_name = "N", default_value_t = 400)]
    millis: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    fn selects(&self, kernel: Kernel) -> bool {
        self.kernel.is_empty() || self.kernel.iter().any(|text| kernel.name().contains(text))
    }
}

#[derive(Serialize)]
struct Report {
    cpu: String,
    kernels: Vec<KernelSpeeds>,
}

#[derive(Serialize)]
struct KernelSpeeds {
    algorithm: String,
    kernel: String,
    lanes: usize,
    default_for: Vec<&'static str>,
    speeds: Vec<Speed>,
}

#[derive(Serialize)]
struct Speed {
    message_bytes: usize,
    cycles_per_byte: f64,
    gigahertz: f64,
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(clock::IS_SUPPORTED, "counting cycles needs an x86-64 or AArch64 CPU");
    let algorithms = match options.algorithms.as_slice() {
        [] => Algorithm::ALL,
        named => named,
    };
    Cpus::allowed()?.pin(1)?;
    let mut out = io::stdout().lock();
    let mut report = Report { cpu: system::cpu_name(), kernels: Vec::new() };
    for algorithm in algorithms {
        let (kernels, missing): (Vec<_>, Vec<_>) = algorithm
            .kernels()
            .filter(|&kernel| options.selects(kernel))
            .partition(|kernel| kernel.is_available());
        if !missing.is_empty() {
            let names: Vec<_> = missing.iter().map(|kernel| kernel.name()).collect();
            eprintln!("{algorithm}: skipped, not available on this CPU: {}", names.join(", "));
        }
        if kernels.is_empty() {
            continue;
        }
        let rows = measure(&kernels, options)?;
        if !options.json {
            print(&mut out, &rows)?;
        }
        report.kernels.extend(rows);
    }
    ensure!(
        !report.kernels.is_empty(),
        "no available kernel matches --kernel {}; `hashmill --list` names them",
        options.kernel.join(",")
    );
    if options.json {
        table::write_json(&mut out, &report)?;
    } else {
        writeln!(out, "Core cycles per byte, padding included, on {}", report.cpu)?;
    }
    Ok(())
}

/// Times `kernels`, which belong to one algorithm, at every size.
fn measure(kernels: &[Kernel], options: &Options) -> Result<Vec<KernelSpeeds>> {
    let mut rows: Vec<_> = kernels.iter().map(|&kernel| describe(kernel)).collect();
    let budget = Duration::from_millis(options.millis.into());
    for &size in &options.sizes {
        for (row, speed) in rows.iter_mut().zip(race(kernels, size, budget)?) {
            row.speeds.push(speed);
        }
    }
    Ok(rows)
}

fn describe(kernel: Kernel) -> KernelSpeeds {
    let defaults = [("one", kernel.is_default_for_one()), ("many", kernel.is_default_for_many())];
    KernelSpeeds {
        algorithm: kernel.algorithm().name().to_owned(),
        kernel: kernel.name().to_owned(),
        lanes: kernel.lanes(),
        default_for: defaults.iter().filter(|(_, is)| *is).map(|(work, _)| *work).collect(),
        speeds: Vec::new(),
    }
}

/// Lets the kernels take turns on messages of one size, and keeps each one's best sample.
fn race(kernels: &[Kernel], size: usize, budget: Duration) -> Result<Vec<Speed>> {
    let algorithm = kernels[0].algorithm();
    let count_for = |kernel: &Kernel| SAMPLE_BYTES.div_ceil(size).next_multiple_of(kernel.lanes());
    let messages = Messages::new(kernels.iter().map(count_for).max().unwrap_or(0), size);
    let messages = messages.slices();
    let mut expected = Vec::new();
    for message in &messages {
        expected.extend_from_slice(algorithm.digest(message).as_ref());
    }

    let mut samples = vec![Vec::new(); kernels.len()];
    let start = Instant::now();
    let mut turns = 0;
    while turns < FEWEST_TURNS || start.elapsed() < budget {
        for (kernel, samples) in kernels.iter().zip(&mut samples) {
            let digests = take_turn(*kernel, &messages[..count_for(kernel)], samples)?;
            ensure!(
                expected.starts_with(&digests),
                "{algorithm}: kernel {} disagrees with the default on messages of {}",
                kernel.name(),
                units::size(size)
            );
        }
        turns += 1;
    }

    let speed = |(kernel, samples): (&Kernel, Vec<Timing>)| {
        // Choosing by time, not by cycles, keeps a low calibration from winning.
        let best = samples.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let best = best.expect("every turn takes a sample");
        Speed {
            message_bytes: size,
            cycles_per_byte: best.cycles() / (count_for(kernel) * size) as f64,
            gigahertz: best.hertz / 1e9,
        }
    };
    Ok(kernels.iter().zip(samples).map(speed).collect())
}

/// Adds to `samples` for the length of a turn, and returns the digests.
fn take_turn(kernel: Kernel, messages: &[&[u8]], samples: &mut Vec<Timing>) -> Result<Vec<u8>> {
    let mut digests = vec![0; messages.len() * kernel.algorithm().digest_size()];
    let start = Instant::now();
    loop {
        let mut outcome = Ok(());
        samples.push(clock::time(|| {
            outcome = kernel.digest_many(black_box(messages), black_box(&mut digests));
        }));
        outcome?;
        if start.elapsed() >= TURN {
            return Ok(digests);
        }
    }
}

fn print(out: &mut impl Write, rows: &[KernelSpeeds]) -> io::Result<()> {
    let first = &rows[0];
    let mut head = vec![first.algorithm.clone(), "lanes".to_owned()];
    head.extend(first.speeds.iter().map(|speed| units::size(speed.message_bytes)));
    head.extend(["GHz", "default for"].map(String::from));
    let mut lines = vec![head];
    for row in rows {
        let gigahertz = row.speeds.iter().map(|speed| speed.gigahertz).sum::<f64>();
        let mut line = vec![format!("  {}", row.kernel), row.lanes.to_string()];
        line.extend(row.speeds.iter().map(|speed| format!("{:7.3}", speed.cycles_per_byte)));
        line.push(format!("{:.2}", gigahertz / row.speeds.len() as f64));
        line.push(row.default_for.join(", "));
        lines.push(line);
    }
    table::write(out, &format!("<>{}><", ">".repeat(first.speeds.len())), &lines)?;
    writeln!(out)
}
