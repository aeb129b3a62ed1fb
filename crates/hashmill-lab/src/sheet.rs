//! A titled table of results, which prints as text or as JSON.

use std::fmt;
use std::io::{self, Write};

use serde::Serialize;

use crate::table;

#[derive(Serialize)]
pub struct Sheet {
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub notes: Vec<String>,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Cell {
    Empty,
    Text(String),
    Count(usize),
    Figure(f64),
}

impl Sheet {
    pub fn new(title: &str, columns: &[&str]) -> Self {
        let columns = columns.iter().map(|&column| column.into()).collect();
        Self { title: title.into(), columns, rows: Vec::new(), notes: Vec::new() }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    /// A row of our figures, each followed by the paper's.
    pub fn push_pairs(
        &mut self,
        name: &str,
        pairs: impl IntoIterator<Item = (impl Into<Cell>, impl Into<Cell>)>,
    ) {
        let cells = pairs.into_iter().flat_map(|(ours, theirs)| [ours.into(), theirs.into()]);
        self.push([name.into()].into_iter().chain(cells));
    }

    pub fn skipped(title: &str, reason: &str) -> Self {
        Self::new(title, &[]).note(&format!("Skipped: {reason}."))
    }

    pub fn note(mut self, note: &str) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Whether a column holds words, which align left.
    pub fn is_text(&self, column: usize) -> bool {
        let mut cells = self.rows.iter().filter_map(|row| row.get(column));
        cells.any(|cell| matches!(cell, Cell::Text(text) if text.contains(char::is_alphabetic)))
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let sides =
            (0..self.columns.len()).map(|column| if self.is_text(column) { '<' } else { '>' });
        let mut lines = vec![self.columns.clone()];
        lines.extend(self.rows.iter().map(|row| row.iter().map(Cell::to_string).collect()));
        writeln!(out, "{}", self.title)?;
        table::write(out, &sides.collect::<String>(), &lines)?;
        self.notes.iter().try_for_each(|note| writeln!(out, "note: {note}"))?;
        writeln!(out)
    }
}

pub fn print(out: &mut impl Write, sheets: &[Sheet], json: bool) -> io::Result<()> {
    if json {
        return table::write_json(out, &sheets);
    }
    sheets.iter().try_for_each(|sheet| sheet.write(out))
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => out.write_str(text),
            Self::Count(count) => write!(out, "{count}"),
            Self::Figure(figure) => {
                let decimals =
                    usize::from(figure.abs() < 1000.0) + usize::from(figure.abs() < 20.0);
                write!(out, "{figure:.decimals$}")
            }
        }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl From<f64> for Cell {
    fn from(figure: f64) -> Self {
        Self::Figure(figure)
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell {
    fn from(content: Option<T>) -> Self {
        content.map_or(Self::Empty, Into::into)
    }
}
