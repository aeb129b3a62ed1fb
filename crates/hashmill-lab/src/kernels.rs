//! `hashmill-lab kernels`: core cycles per byte for every kernel.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use hashmill::Kernel;
use serde::Serialize;

use crate::selection::{self, Selection};
use crate::system::{self, Cpus};
use crate::timing::{self, Speed};
use crate::{table, units};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,
    /// Message sizes
    #[arg(long, value_delimiter = ',', default_value = "64,4K,1M", value_parser = units::parse_size)]
    sizes: Vec<usize>,
    /// Milliseconds of sampling for each algorithm and size
    #[arg(long, value_name = "N", default_value_t = 400)]
    millis: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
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

pub fn run(options: &Options) -> Result<()> {
    timing::ensure_clock()?;
    Cpus::allowed()?.pin(1)?;
    let mut out = io::stdout().lock();
    let mut report = Report { cpu: system::cpu_name(), kernels: Vec::new() };
    for kernels in options.selection.kernels(|_| true)? {
        let rows = measure(&kernels, options)?;
        if !options.json {
            print(&mut out, &rows)?;
        }
        report.kernels.extend(rows);
    }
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
        for (row, speed) in rows.iter_mut().zip(timing::kernels(kernels, size, budget)?) {
            row.speeds.push(speed);
        }
    }
    Ok(rows)
}

fn describe(kernel: Kernel) -> KernelSpeeds {
    KernelSpeeds {
        algorithm: kernel.algorithm().name().to_owned(),
        kernel: kernel.name().to_owned(),
        lanes: kernel.lanes(),
        default_for: selection::default_for(kernel),
        speeds: Vec::new(),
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
