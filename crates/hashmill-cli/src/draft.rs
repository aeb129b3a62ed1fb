//! The file of `-o`, whose draft is removed when a signal ends the command.

use hashmill_files::manifest::AtomicFile;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// `None` once committed or abandoned.
type Slot = Mutex<Option<AtomicFile>>;

pub(crate) struct Draft(Arc<Slot>);

impl Draft {
    /// Also returns a test for the target and its drafts.
    pub(crate) fn create(
        path: &Path,
    ) -> io::Result<(Self, impl Fn(&Path) -> bool + Send + Sync + use<>)> {
        let draft = Self(Arc::default());
        let mut slot = lock(&draft.0);
        // A FIFO or device has no draft, and a write to it may never end.
        #[cfg(unix)]
        if path.metadata().ok().is_none_or(|target| target.is_file()) {
            signals::watch(&draft.0);
        }
        let is_self = slot.insert(AtomicFile::create(path)?).own_path_matcher();
        drop(slot);
        Ok((draft, is_self))
    }

    pub(crate) fn commit(self) -> io::Result<()> {
        let mut slot = lock(&self.0);
        slot.take().ok_or(ErrorKind::NotFound)?.commit()
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).as_mut().ok_or(ErrorKind::NotFound)?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        lock(&self.0).as_mut().ok_or(ErrorKind::NotFound)?.flush()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
mod signals {
    use super::{Slot, lock};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::{iterator::Signals, low_level::emulate_default_handler};
    use std::sync::{Arc, Mutex, Once, Weak, mpsc};

    static WATCHED: Mutex<Weak<Slot>> = Mutex::new(Weak::new());

    /// A handler cannot be taken back, so one thread serves for the life of the process.
    pub(super) fn watch(slot: &Arc<Slot>) {
        static START: Once = Once::new();
        *lock(&WATCHED) = Arc::downgrade(slot);
        START.call_once(|| {
            let (started, wait) = mpsc::channel::<()>();
            // Without this thread, a signal merely leaves the draft behind.
            let _ = std::thread::Builder::new().spawn(move || serve(started));
            let _ = wait.recv();
        });
    }

    fn serve(started: mpsc::Sender<()>) {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let is_in = |set: &str, signal: i32| {
            let hex = status.lines().find_map(|line| line.strip_prefix(set))?;
            Some(u128::from_str_radix(hex.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
        };
        // What `nohup` or a shell has set to be ignored must stay so.
        let is_heeded = |&signal: &i32| !is_in("SigIgn:", signal).unwrap_or(signal == SIGHUP);
        let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_heeded);
        let Ok(mut signals) = Signals::new(heeded) else { return };
        drop(started);
        for signal in signals.forever() {
            let slot = lock(&WATCHED).upgrade();
            // The lock is held to the end, so that the writer never finds its file gone.
            let mut file = slot.as_deref().map(lock);
            if let Some(file) = &mut file {
                **file = None;
            }
            // After the command, the signal is left to the handler that a host program had.
            if file.is_some() || is_in("SigCgt:", signal) != Some(true) {
                let _ = emulate_default_handler(signal);
            }
        }
    }
}
