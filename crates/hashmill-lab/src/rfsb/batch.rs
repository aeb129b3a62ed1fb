//! `hashmill-lab rfsb-batch`: from how many claims a batch beats computing each output.

use std::hint::black_box;
use std::io;
use std::time::Duration;

use anyhow::Result;
use hashmill::rfsb::Compression;

use crate::messages::Messages;
use crate::sheet::{self, Sheet};
use crate::system::Cpus;
use crate::timing;

const PARAMETERS: [(usize, usize, usize); 3] = [(509, 8, 112), (1019, 8, 224), (4093, 8, 896)];
const LEVELS: [u32; 3] = [1, 32, 128];
/// Two sizes of batch, between which cost is taken to be a straight line. Even the smaller touches
/// nearly every column.
const COUNTS: [usize; 2] = [2_000, 22_000];

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<()> {
    timing::ensure_clock()?;
    Cpus::allowed()?.pin(1)?;
    Ok(sheet::print(&mut io::stdout().lock(), &[sheet()?], options.json)?)
}

fn sheet() -> Result<Sheet> {
    let mut sheet = Sheet::new(
        "Batch verification, in cycles",
        &["r, b, w", "security bits", "computing, each", "batch, each", "batch, once", "pays from"],
    );
    for (r, b, w) in PARAMETERS {
        let function = &Compression::new(r, b, w)?;
        let inputs = Messages::new(COUNTS[1], function.input_size());
        let claims =
            inputs.slices().into_iter().map(|input| Ok((input, function.compress(input)?)));
        let claims = &claims.collect::<Result<Vec<_>>>()?;

        let compute =
            || claims.iter().all(|(input, output)| function.compress(input).as_ref() == Ok(output));
        let computing = timing::fastest(&mut [|| assert!(compute())], Duration::ZERO)[0].cycles()
            / COUNTS[1] as f64;
        for bits in LEVELS {
            let mut batches = COUNTS.map(|count| {
                move || {
                    assert_eq!(function.verify_batch(black_box(&claims[..count]), bits), Ok(true))
                }
            });
            let best = timing::fastest(&mut batches, Duration::ZERO);
            let each = (best[1].cycles() - best[0].cycles()) / (COUNTS[1] - COUNTS[0]) as f64;
            let once = best[0].cycles() - each * COUNTS[0] as f64;
            let pays = if each < computing {
                format!("{:.0} claims", once / (computing - each))
            } else {
                "never".into()
            };
            sheet.push([
                format!("{r}, {b}, {w}").into(),
                (bits as usize).into(),
                computing.into(),
                each.into(),
                once.into(),
                pays.into(),
            ]);
        }
    }
    Ok(sheet)
}
