//! What occupies a lane: a file that takes more than one small read, or a part of one.

use crate::reader::Reader;
use crate::split::Split;
use crate::summer::{Recipe, Summer};
use crate::sys::{Files, Links};
use hashmill::Rfsb509Tree;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) struct LongFile {
    pub(crate) index: u64,
    pub(crate) extent: Extent,
    pub(crate) size: u64,
    pub(crate) recipe: Arc<Recipe>,
    /// Set from its first round on.
    pub(crate) started: Option<Box<Started>>,
}

pub(crate) enum Extent {
    Whole {
        path: PathBuf,
        links: Links,
    },
    /// One part of a file. While it waits, it stands for the later parts too.
    Part {
        split: Arc<Split>,
        number: u64,
    },
}

pub(crate) struct Started {
    pub(crate) reader: Reader,
    pub(crate) state: State,
}

pub(crate) enum State {
    Sums(Summer),
    Subtree(Box<Rfsb509Tree>),
}

impl LongFile {
    /// The bytes left, going by the stated size.
    pub(crate) fn remaining(&self) -> u64 {
        let started = self.started.as_ref();
        (self.size).saturating_sub(started.map_or(0, |started| started.reader.position()))
    }

    /// Whether it is a part of a tree, which has no use for lanes.
    pub(crate) fn is_subtree(&self) -> bool {
        matches!(&self.extent, Extent::Part { split, .. } if split.is_tree)
    }

    /// How many times a waiting file will take a lane.
    pub(crate) fn turns(&self) -> u64 {
        match &self.extent {
            Extent::Whole { .. } => 1,
            Extent::Part { split, number } => split.parts() - number,
        }
    }

    /// Cuts a waiting file down to its first part, and returns the others.
    pub(crate) fn split_off_rest(&mut self) -> Option<Self> {
        let Extent::Part { split, number } = &self.extent else { return None };
        let (_, len) = split.extent(*number);
        let size = std::mem::replace(&mut self.size, len) - len;
        let extent = Extent::Part { split: split.clone(), number: number + 1 };
        let recipe = self.recipe.clone();
        (size > 0).then_some(Self { index: self.index, extent, size, recipe, started: None })
    }

    /// Opens the file if this is its first round.
    pub(crate) fn start(&mut self, files: &Files) -> io::Result<&mut Started> {
        let started = match self.started.take() {
            Some(started) => started,
            None => Box::new(Started {
                reader: self.open(files)?,
                state: match self.is_subtree() {
                    true => State::Subtree(Box::default()),
                    false => State::Sums(self.recipe.start(self.size)),
                },
            }),
        };
        Ok(self.started.insert(started))
    }

    fn open(&self, files: &Files) -> io::Result<Reader> {
        Ok(match &self.extent {
            Extent::Whole { path, links } => {
                Reader::new(files.open(path, *links)?, Some(self.size))
            }
            Extent::Part { split, number } => {
                let (start, len) = split.extent(*number);
                Reader::of_part(split.open(files)?, start, len, number + 1 == split.parts())
            }
        })
    }
}
