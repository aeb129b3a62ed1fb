//! Holds results until all before them are known.

use crate::checksum::Checksum;
use crate::input::Input;
use crate::summer::{Recipe, Sums};
use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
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
    Read(io::Result<Sums>),
    Skipped,
    /// Still to be read. It may block, and so waits until all before it have been reported.
    Pipe(Arc<Recipe>),
    /// As `Pipe`.
    Stdin(Arc<Recipe>),
}

struct Slot {
    weight: usize,
    finished: Option<Finished>,
}

pub(crate) struct Window {
    slots: VecDeque<Slot>,
    /// The index of the first slot.
    first: u64,
    weight: usize,
    usual_methods: usize,
    last_advance: Instant,
}

impl Window {
    pub(crate) fn new(usual_methods: usize) -> Self {
        Self {
            slots: VecDeque::new(),
            first: 0,
            weight: 0,
            usual_methods,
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
        self.slots.front().is_some_and(|slot| slot.finished.is_some())
    }

    /// The index that the next input will get.
    pub(crate) fn end(&self) -> u64 {
        self.first + self.slots.len() as u64
    }

    pub(crate) fn reserve(&mut self, input: &Input) {
        let methods = input.methods.as_ref().map_or(self.usual_methods, |methods| methods.len());
        let weight = OVERHEAD + methods * size_of::<Checksum>() + input.path.as_os_str().len();
        self.weight += weight;
        self.slots.push_back(Slot { weight, finished: None });
    }

    pub(crate) fn put(&mut self, finished: Finished) {
        let slot = (finished.index - self.first) as usize;
        self.slots[slot].finished = Some(finished);
    }

    /// Takes up to `most` results from the front.
    pub(crate) fn take_ready(&mut self, most: usize) -> Vec<Finished> {
        let mut ready = Vec::new();
        while ready.len() < most
            && self.has_ready()
            && let Some(slot) = self.slots.pop_front()
        {
            self.first += 1;
            self.weight -= slot.weight;
            ready.extend(slot.finished);
        }
        if !ready.is_empty() {
            self.last_advance = Instant::now();
        }
        ready
    }
}
