//! What the lab asks of the operating system. Only Linux lets it choose cores.

use std::{fs, io};

pub use self::os::{evict, flush_file_system};

/// The CPU's model name, where the system tells it.
pub fn cpu_name() -> String {
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    info.lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(':'))
        .map_or(std::env::consts::ARCH, |(_, name)| name.trim())
        .to_owned()
}

/// The logical CPUs that this process may use.
pub struct Cpus(Vec<usize>);

impl Cpus {
    /// Call this before any pinning. The first CPUs are on different cores, where there are any.
    pub fn allowed() -> io::Result<Self> {
        let mut cpus = os::allowed_cpus()?;
        // CPU 0 takes most interrupts, so it comes last.
        cpus.reverse();
        if let Some(other) = cpus.iter().position(|&cpu| !share_a_core(cpus[0], cpu)) {
            cpus.swap(1, other);
        }
        Ok(Self(cpus))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn span_two_cores(&self) -> bool {
        matches!(self.0[..], [first, second, ..] if !share_a_core(first, second))
    }

    /// Confines this thread, and the commands that it starts, to `count` CPUs.
    pub fn pin(&self, count: usize) -> io::Result<()> {
        os::confine_to(&self.0[..count.min(self.0.len())])
    }
}

fn share_a_core(first: usize, second: usize) -> bool {
    let siblings = |cpu| {
        fs::read(format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list")).ok()
    };
    first == second || siblings(first).is_some_and(|list| Some(list) == siblings(second))
}

#[cfg(target_os = "linux")]
mod os {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    pub fn allowed_cpus() -> io::Result<Vec<usize>> {
        let set = sched_getaffinity(None)?;
        Ok((0..CpuSet::MAX_CPU).filter(|&cpu| set.is_set(cpu)).collect())
    }

    pub fn confine_to(cpus: &[usize]) -> io::Result<()> {
        let mut set = CpuSet::new();
        cpus.iter().for_each(|&cpu| set.set(cpu));
        Ok(sched_setaffinity(None, &set)?)
    }

    pub fn evict(path: &Path) -> io::Result<()> {
        Ok(rustix::fs::fadvise(File::open(path)?, 0, None, rustix::fs::Advice::DontNeed)?)
    }

    pub fn flush_file_system(folder: &Path) -> io::Result<()> {
        Ok(rustix::fs::syncfs(File::open(folder)?)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod os {
    use std::io;
    use std::path::Path;

    pub fn allowed_cpus() -> io::Result<Vec<usize>> {
        Ok((0..std::thread::available_parallelism()?.get()).collect())
    }

    pub fn confine_to(_cpus: &[usize]) -> io::Result<()> {
        Ok(())
    }

    pub fn evict(_path: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn flush_file_system(_folder: &Path) -> io::Result<()> {
        Ok(())
    }
}
