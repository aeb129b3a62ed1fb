//! Tables 1 and 2 of the Grøstl paper, from the counts that CI repeats under emulation.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::sheet::Sheet;

const NOTE: &str = "Ours are stored counts from an emulator, not timings.";

/// An algorithm, a kernel, the paper's lower bound, and its timing.
const TABLE_1: [(&str, &str, Option<f64>, f64); 6] = [
    ("groestl256", "table32", None, 76.9),
    ("groestl256", "neon-table", Some(42.5), 45.8),
    ("groestl256", "neon-bitsliced", Some(36.25), 48.5),
    ("groestl256", "neon-vperm", Some(60.2), 92.0),
    ("groestl512", "table32", None, 103.2),
    ("groestl512", "neon-table", None, 67.0),
];

pub fn cortex_a8() -> Result<Sheet> {
    let mut sheet = Sheet::new(
        "Table 1: a byte on a Cortex-A8, which can issue two instructions in a cycle",
        &["algorithm", "kernel", "instructions", "paper's bound, cycles", "paper's cycles"],
    );
    for (algorithm, kernel, bound, timed) in TABLE_1 {
        let start = format!("cortex-a8\t{algorithm}\t{kernel}\t");
        let mut lines = include_str!("../../../hashmill-count/counts.tsv").lines();
        let count = lines.find_map(|line| line.strip_prefix(&start)?.parse::<f64>().ok());
        let count = count.with_context(|| format!("no stored count for {algorithm} {kernel}"))?;
        sheet.push([algorithm.into(), kernel.into(), count.into(), bound.into(), timed.into()]);
    }
    Ok(sheet.note(NOTE))
}

pub fn cortex_m0() -> Result<Sheet> {
    let mut sheet = Sheet::new(
        "Table 2: Grøstl-256 on a Cortex-M0",
        &[
            "variant",
            "cycles per byte",
            "paper",
            "RAM",
            "paper",
            "ROM",
            "paper",
            "4·RAM+ROM",
            "paper",
        ],
    );
    let stored: Value = serde_json::from_str(include_str!("../../../../firmware/counts.json"))?;
    for variant in stored["variants"].as_array().context("no stored variants")? {
        let count =
            |whose: &str, key: &str| variant[whose][key].as_u64().map(|count| count as usize);
        let pairs = ["cycles_per_byte", "ram", "rom", "score"]
            .map(|key| (count("counted", key), count("paper", key)));
        sheet.push_pairs(variant["variant"].as_str().context("a variant has no name")?, pairs);
    }
    Ok(sheet.note(NOTE))
}
