//! The RFSB paper's speeds, from a Core 2 Quad, and its attack costs.

use std::time::Duration;

use anyhow::Result;

use super::{cycles_per_byte, default_for_one, kernel};
use crate::rfsb::security::RFSB_509;
use crate::sheet::Sheet;

pub fn sheets(budget: Duration) -> Result<Vec<Sheet>> {
    let mut sheet =
        Sheet::new("Sections 1 and 3: cycles per byte", &["algorithm", "kernel", "here", "paper"]);
    for (kernel, theirs) in [
        (kernel("rfsb509", "sse2-horner"), Some(13.62)),
        (default_for_one("rfsb509"), None),
        (kernel("sha256", "sse2"), Some(15.26)),
        (default_for_one("sha256"), None),
        (default_for_one("fsb256"), Some(95.53)),
    ] {
        if let Some(own) = kernel {
            let [ours] = cycles_per_byte([kernel], budget)?;
            sheet.push([
                own.algorithm().name().into(),
                own.name().into(),
                ours.into(),
                theirs.into(),
            ]);
        }
    }
    Ok(vec![sheet, RFSB_509.sheet()])
}
