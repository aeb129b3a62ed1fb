//! `--list`: the algorithms and their kernels.

use crate::Abort;
use crate::args::Args;
use hashmill::{Algorithm, Kernel};
use serde_json::{Value, json};
use std::io::{self, Write};

pub(crate) fn print(args: &Args, out: &mut impl Write) -> Result<(), Abort> {
    let algorithms = crate::setup::methods(args)?;
    let algorithms = if algorithms.is_empty() { Algorithm::ALL.to_vec() } else { algorithms };
    if args.json {
        let list: Value = algorithms.into_iter().map(describe).collect();
        writeln!(out, "{list:#}")?;
    } else {
        print_table(&algorithms, out)?;
    }
    Ok(())
}

fn default_for(kernel: Kernel) -> Vec<&'static str> {
    let one = kernel.is_default_for_one().then_some("one");
    let many = kernel.is_default_for_many().then_some("many");
    one.into_iter().chain(many).collect()
}

fn describe(algorithm: Algorithm) -> Value {
    let kernels = algorithm.kernels().map(|kernel| {
        json!({
            "name": kernel.name(),
            "available": kernel.is_available(),
            "default_for": default_for(kernel),
            "lanes": kernel.lanes(),
            "constant_time": kernel.is_constant_time(),
        })
    });
    json!({
        "name": algorithm.name(),
        "digest_bytes": algorithm.digest_size(),
        "block_bytes": algorithm.block_size(),
        "security": algorithm.security().to_string(),
        "kernels": kernels.collect::<Value>(),
    })
}

fn print_table(algorithms: &[Algorithm], out: &mut impl Write) -> io::Result<()> {
    let kernels = algorithms.iter().flat_map(|algorithm| algorithm.kernels());
    let width = kernels.map(|kernel| kernel.name().len()).max().unwrap_or(0);
    for algorithm in algorithms {
        let bits = algorithm.digest_size() * 8;
        writeln!(out, "{algorithm}: {bits} bits, {}", algorithm.security())?;
        for kernel in algorithm.kernels() {
            let lanes = kernel.lanes();
            let unit = if lanes == 1 { "lane" } else { "lanes" };
            let note = match default_for(kernel).join(" and ") {
                _ if !kernel.is_available() => "not available on this CPU".to_owned(),
                uses if uses.is_empty() => uses,
                uses => format!("default for {uses}"),
            };
            let row = format!("  {:width$}  {lanes:2} {unit:5}  {note}", kernel.name());
            writeln!(out, "{}", row.trim_end())?;
        }
    }
    Ok(())
}
