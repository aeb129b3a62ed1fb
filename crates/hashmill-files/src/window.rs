//! Holds results until all before them are known.

use hashmill::Digest;
use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The memory that inputs may take between their survey and their report.
const CAPACITY: usize = 8 << 20;
/// What an input takes besides its path and digests: its slot, and its place in the backlog.
const OVERHEAD: usize = 160;
/// How long reports may stand still before looking ahead gives way to finishing files.
const PATIENCE: Duration = Duration::from_secs(1);

/// An input that the threads are done with.
pub(crate) struct Finished {
    /// Its place among the inputs.
    pub(crate) index: u64,
    pub(crate) path: PathBuf,
    pub(crate) outcome: Outcome,
}

pub(crate) enum Outcome {
    Read(io::Result<Vec<Digest>>),
    Skipped,
    /// Still to be read. It may block, and so waits until all before it have been reported.
    Pipe,
    /// As `Pipe`.
    Stdin,
}

pub(crate) struct Window {
    slots: VecDeque<Option<Finished>>,
    /// The index of the first slot.
    first: u64,
    weight: usize,
    weight_per_input: usize,
    last_advance: Instant,
}

impl Window {
    pub(crate) fn new(digests_per_input: usize) -> Self {
        Self {
            slots: VecDeque::new(),
            first: 0,
            weight: 0,
            weight_per_input: OVERHEAD + digests_per_input * size_of::<Digest>(),
            last_advance: Instant::now(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub(crate) fn has_room(&self) -> bool {
        self.weight < CAPACITY
    }

    pub(crate) fn is_stalled(&self) -> bool {
        self.last_advance.elapsed() > PATIENCE
    }

    pub(crate) fn has_ready(&self) -> bool {
        matches!(self.slots.front(), Some(Some(_)))
    }

    /// The index that the next input will get.
    pub(crate) fn end(&self) -> u64 {
        self.first + self.slots.len() as u64
    }

    pub(crate) fn reserve(&mut self, path: &Path) {
        self.weight += self.weight_of(path);
        self.slots.push_back(None);
    }

    pub(crate) fn put(&mut self, finished: Finished) {
        let slot = (finished.index - self.first) as usize;
        self.slots[slot] = Some(finished);
    }

    /// Takes up to `most` results from the front.
    pub(crate) fn take_ready(&mut self, most: usize) -> Vec<Finished> {
        let mut ready = Vec::new();
        while ready.len() < most
            && let Some(finished) = self.slots.front_mut().and_then(Option::take)
        {
            self.slots.pop_front();
            self.first += 1;
            self.weight -= self.weight_of(&finished.path);
            ready.push(finished);
        }
        if !ready.is_empty() {
            self.last_advance = Instant::now();
        }
        ready
    }

    fn weight_of(&self, path: &Path) -> usize {
        self.weight_per_input + path.as_os_str().len()
    }
}
