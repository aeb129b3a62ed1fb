//! Results as aligned text or as JSON.

use std::io::{self, Write};

use serde::Serialize;

/// Writes `rows` in columns. Each byte of `alignment` is `<` or `>`, for one column.
pub fn write(out: &mut impl Write, alignment: &str, rows: &[Vec<String>]) -> io::Result<()> {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..alignment.len()).map(width).collect();
    for row in rows {
        let cells: Vec<String> = (row.iter().zip(&widths).zip(alignment.bytes()))
            .map(|((cell, &width), side)| match side {
                b'>' => format!("{cell:>width$}"),
                _ => format!("{cell:<width$}"),
            })
            .collect();
        writeln!(out, "{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
