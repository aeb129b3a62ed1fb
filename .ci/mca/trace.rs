//! Prints the addresses of the instructions that each kernel's main loop executes for `BLOCKS`
//! blocks, after its algorithm, name and lanes. The CPU must have the kernels.

use std::arch::asm;
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashmill::{Algorithm, Hasher, Kernel};

const BLOCKS: usize = 4;
const SIGTRAP: i32 = 5;
/// Where Linux puts the interrupted address, in words from the start of a `ucontext_t`.
const SAVED_RIP: usize = 21;

static STEPS: [AtomicUsize; 1 << 20] = [const { AtomicUsize::new(0) }; 1 << 20];
static COUNT: AtomicUsize = AtomicUsize::new(0);

unsafe extern "C" {
    // On x86-64 a handler gets the context whether or not it asked for it.
    fn signal(number: i32, handler: extern "C" fn(i32, usize, &[usize; SAVED_RIP + 1])) -> usize;
}

extern "C" fn record(_: i32, _: usize, context: &[usize; SAVED_RIP + 1]) {
    STEPS[COUNT.fetch_add(1, Relaxed)].store(context[SAVED_RIP], Relaxed);
}

fn toggle_single_stepping() {
    // SAFETY: only the trap flag changes, and `record` handles the traps.
    unsafe { asm!("pushfq", "xor qword ptr [rsp], 0x100", "popfq") };
}

fn trace(kernel: Kernel, blocks: usize) -> Vec<usize> {
    let data: Vec<_> = (0..blocks * kernel.algorithm().block_size()).map(|i| i as u8).collect();
    let mut hashers = vec![Hasher::with_kernel(kernel).unwrap(); kernel.lanes()];
    let mut update = || hashmill::update_many(hashers.iter_mut().map(|each| (each, &data[..])));
    // The first call builds tables.
    update();
    toggle_single_stepping();
    update();
    toggle_single_stepping();
    STEPS[..COUNT.swap(0, Relaxed)].iter().map(|step| step.load(Relaxed)).collect()
}

/// What a longer message adds to a trace.
fn main_loop(kernel: Kernel) -> Vec<usize> {
    let (short, mut long) = (trace(kernel, 2 * BLOCKS), trace(kernel, 3 * BLOCKS));
    let mut added = HashMap::<usize, isize>::new();
    long.iter().for_each(|&address| *added.entry(address).or_default() += 1);
    short.iter().for_each(|&address| *added.entry(address).or_default() -= 1);
    long.retain(|address| added[address] > 0);
    let length = added.values().map(|&count| count.max(0)).sum::<isize>() as usize;
    long[(long.len() - length) / 2..][..length].to_vec()
}

fn main() {
    // SAFETY: the handler touches only atomics.
    unsafe { signal(SIGTRAP, record) };
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let is_rival = |name: &str| ["avx", "aes", "gfni", "sha-ni"].iter().any(|w| name.contains(w));
    for algorithm in arguments.iter().map(|name| name.parse::<Algorithm>().unwrap()) {
        for kernel in algorithm.kernels().filter(|kernel| is_rival(kernel.name())) {
            let turn = main_loop(kernel);
            let addresses: Vec<_> = turn.iter().map(|address| format!("{address:x}")).collect();
            println!("{algorithm} {kernel} {} {}", kernel.lanes(), addresses.join(" "));
        }
    }
}
