//! Sets up a run, and is the caller's thread within it.

use crate::board::{Board, Inputs, Role};
use crate::event::Event;
use crate::input::Input;
use crate::limits::Limits;
use crate::sys::{self, Links};
use crate::window::{Finished, Outcome};
use crate::worker::Worker;
use hashmill::{Algorithm, Hasher, Kernel, MultiHasher};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::thread;

/// Hashes files with one or more algorithms, reading each file once.
#[derive(Clone)]
pub struct FileHasher {
    blank: MultiHasher,
    algorithms: usize,
    /// The most lanes that any of the algorithms can fill.
    lanes: usize,
    threads: Option<NonZeroUsize>,
}

impl FileHasher {
    /// Uses the fastest kernels of this CPU, on all its cores.
    pub fn new(algorithms: &[Algorithm]) -> Self {
        let kernels = algorithms.iter().flat_map(|algorithm| algorithm.kernels());
        let defaults = kernels.filter(|kernel| kernel.is_default_for_many());
        Self {
            blank: MultiHasher::new(algorithms),
            algorithms: algorithms.len(),
            lanes: most_lanes(defaults),
            threads: None,
        }
    }

    /// Uses exactly these kernels, one for each digest.
    ///
    /// # Errors
    /// If this CPU cannot run one of them.
    pub fn with_kernels(kernels: &[Kernel]) -> Result<Self, hashmill::Error> {
        let hashers = kernels.iter().map(|&kernel| Hasher::with_kernel(kernel));
        Ok(Self {
            blank: hashers.collect::<Result<_, _>>()?,
            algorithms: kernels.len(),
            lanes: most_lanes(kernels.iter().copied()),
            threads: None,
        })
    }

    /// Uses at most this many threads, the caller's included. Fewer start if there is little work,
    /// or if the limit on open files is low.
    #[must_use]
    pub fn threads(mut self, threads: NonZeroUsize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// Hashes `inputs`, and passes each result to `report` in their order, on this thread.
    ///
    /// Inputs are drawn as needed, so memory does not grow with their number. A pipe or device is
    /// opened only when all before it have been reported. If `report` breaks, the run stops and
    /// returns its value.
    pub fn run<B>(
        &self,
        inputs: impl IntoIterator<Item = Input, IntoIter: Send>,
        mut report: impl FnMut(Event) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut inputs = inputs.into_iter().fuse();
        let first_two = [inputs.next(), inputs.next()];
        let limits = match first_two[1] {
            Some(_) => Limits::new(self.threads, self.lanes),
            None => Limits::ONE_INPUT,
        };
        let mut inputs = first_two.into_iter().flatten().chain(inputs);
        self.run_within(limits, &mut inputs, &mut report)
    }

    fn run_within<B>(&self, limits: Limits, inputs: Inputs, report: Report<B>) -> ControlFlow<B> {
        let board = Board::new(inputs, limits, self.algorithms);
        let work = || {
            let _stop = board.stop_on_drop();
            let mut worker = Worker::new(&board, &self.blank);
            while worker.step(Role::Spawned).is_some() {}
        };
        thread::scope(|scope| {
            let _stop = board.stop_on_drop();
            let mut worker = Worker::new(&board, &self.blank);
            let mut may_grow = limits.threads > 1;
            let mut is_alone = true;
            while let Some(ready) = worker.step(Role::Caller) {
                may_grow = may_grow
                    && board.grow(|| {
                        if std::mem::take(&mut is_alone) {
                            sys::reserve_descriptors(limits.descriptors());
                        }
                        thread::Builder::new().spawn_scoped(scope, work).is_ok()
                    });
                for finished in ready {
                    report_one(finished, &mut worker, &board, report)?;
                }
                report_progress(&board, report)?;
            }
            ControlFlow::Continue(())
        })
    }
}

type Report<'r, B> = &'r mut dyn FnMut(Event) -> ControlFlow<B>;

fn most_lanes(kernels: impl Iterator<Item = Kernel>) -> usize {
    kernels.map(|kernel| kernel.lanes()).max().unwrap_or(1)
}

fn report_progress<B>(board: &Board, report: Report<B>) -> ControlFlow<B> {
    let bytes = board.bytes();
    report(Event::Progress { bytes })
}

fn report_one<B>(
    Finished { path, outcome, .. }: Finished,
    worker: &mut Worker,
    board: &Board,
    report: Report<B>,
) -> ControlFlow<B> {
    let tick = || report_progress(board, report);
    let result = match outcome {
        Outcome::Read(result) => result,
        Outcome::Pipe => worker.hash_pipe(|files| files.open(&path, Links::Follow), tick)?,
        Outcome::Stdin => worker.hash_pipe(|_| sys::stdin(), tick)?,
        Outcome::Skipped => return report(Event::Skipped { path }),
    };
    report(match result {
        Ok(digests) => Event::Hashed { path, digests },
        Err(error) => Event::Failed { path, error },
    })
}
