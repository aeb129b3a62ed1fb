//! Records every instruction that a piece of work executes, by the CPU's single-step trap.

#![allow(unsafe_code)]

use std::arch::asm;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{c_int, c_void};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::{io, mem, ptr};

use anyhow::{Context, Result, ensure};
use iced_x86::{Decoder, DecoderOptions, Instruction, Register};

const MOST_STEPS: usize = 1 << 21;

/// The general registers in the order of their numbers, then the instruction pointer.
const SAVED: [c_int; 17] = {
    use libc::*;
    [
        REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI, REG_R8, REG_R9,
        REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP,
    ]
};

thread_local! {
    static RECORDED: RefCell<Vec<[u64; SAVED.len()]>> = const { RefCell::new(Vec::new()) };
}

/// An instruction, about to execute.
pub struct Step {
    pub instruction: Instruction,
    registers: [u64; SAVED.len()],
}

impl Step {
    /// What a register adds to an address. Segments and vectors of indices add nothing.
    pub fn value_of(&self, register: Register) -> u64 {
        if register.is_gpr() { self.registers[register.full_register().number()] } else { 0 }
    }
}

/// The steps of a second call of `work`. The first builds tables, and settles the allocator.
pub fn of(mut work: impl FnMut()) -> Result<Vec<Step>> {
    RECORDED.set(Vec::with_capacity(MOST_STEPS));
    // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that its flag names.
    let status = unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (record as *const () as usize, libc::SA_SIGINFO);
        libc::sigaction(libc::SIGTRAP, &action, ptr::null_mut())
    };
    ensure!(status == 0, "cannot handle traps: {}", io::Error::last_os_error());
    work();
    toggle_single_stepping();
    work();
    toggle_single_stepping();

    let recorded = RECORDED.take();
    ensure!(!recorded.is_empty(), "this system does not single-step; is it an emulator?");
    ensure!(recorded.len() < MOST_STEPS, "the work takes over {MOST_STEPS} instructions");
    decode(recorded).context("cannot read this program's own code")
}

fn toggle_single_stepping() {
    // SAFETY: only the trap flag changes, and `record` handles the traps.
    unsafe { asm!("pushfq", "xor qword ptr [rsp], 0x100", "popfq") };
}

/// It must not allocate, since it may interrupt the allocator.
extern "C" fn record(_: c_int, _: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: with `SA_SIGINFO`, the third argument is the interrupted context.
    let saved = unsafe { &(*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs };
    RECORDED.with_borrow_mut(|recorded| {
        if recorded.len() < MOST_STEPS {
            recorded.push(SAVED.map(|index| saved[index as usize] as u64));
        }
    });
}

fn decode(recorded: Vec<[u64; SAVED.len()]>) -> io::Result<Vec<Step>> {
    let memory = File::open("/proc/self/mem")?;
    let (mut known, mut steps) = (HashMap::new(), Vec::with_capacity(recorded.len()));
    for registers @ [.., address] in recorded {
        let instruction = match known.get(&address) {
            Some(&instruction) => instruction,
            None => {
                let mut bytes = [0; 15];
                let length = memory.read_at(&mut bytes, address)?;
                Decoder::with_ip(64, &bytes[..length], address, DecoderOptions::NONE).decode()
            }
        };
        known.insert(address, instruction);
        steps.push(Step { instruction, registers });
    }
    Ok(steps)
}

/// What a longer message adds to a trace, in the order of its execution.
pub fn main_loop(short: &[Step], long: &[Step]) -> Vec<Instruction> {
    let mut added = HashMap::<u64, isize>::new();
    for (steps, sign) in [(long, 1), (short, -1)] {
        steps.iter().for_each(|step| *added.entry(step.instruction.ip()).or_default() += sign);
    }
    let instructions = long.iter().map(|step| step.instruction);
    let looped: Vec<_> = instructions.filter(|each| added[&each.ip()] > 0).collect();
    let length = added.values().map(|&count| count.max(0).unsigned_abs()).sum::<usize>();
    looped[(looped.len() - length) / 2..][..length].to_vec()
}
