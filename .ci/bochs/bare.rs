//! Stands in for the operating system and the C library, which is linked but never started.

use std::alloc::{GlobalAlloc, Layout};
use std::arch::{asm, global_asm};
use std::ffi::c_char;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const CONSOLE_PORT: u16 = 0xe9;
const POWER_PORT: u16 = 0x8900;

#[unsafe(no_mangle)]
extern "C" fn _start() {
    crate::main();
    send(POWER_PORT, "Shutdown");
}

/// Answers for `HASHMILL_DISABLE`: under Bochs 2.7, the SHA-1 instructions give wrong digests.
#[unsafe(no_mangle)]
extern "C" fn getenv(_name: *const c_char) -> *const c_char {
    c"sha".as_ptr()
}

pub fn print_line(line: &str) {
    send(CONSOLE_PORT, line);
    send(CONSOLE_PORT, "\n");
}

fn send(port: u16, text: &str) {
    for byte in text.bytes() {
        // SAFETY: both ports are the emulator's own, and touch no memory.
        unsafe { asm!("out dx, al", in("dx") port, in("al") byte) };
    }
}

/// Hands out the memory above the stack, and never takes it back.
struct Heap(AtomicUsize);

#[global_allocator]
static HEAP: Heap = Heap(AtomicUsize::new(64 << 20));

// SAFETY: there is one thread, blocks never overlap, and they end within the machine's memory.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let start = self.0.load(Relaxed).next_multiple_of(layout.align());
        let end = start + layout.size();
        self.0.store(end, Relaxed);
        if end < 240 << 20 { start as *mut u8 } else { std::ptr::null_mut() }
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

// The C library picks its own versions of these while it starts.
global_asm!(
    ".globl memcpy, memmove, memset, memcmp, bcmp, strlen",
    "memmove: mov rax, rdi; sub rax, rsi; cmp rax, rdx; jae 2f",
    "    mov rax, rdi; mov rcx, rdx; lea rsi, [rsi + rdx - 1]; lea rdi, [rdi + rdx - 1]",
    "    std; rep movsb; cld; ret",
    "memcpy: 2: mov rax, rdi; mov rcx, rdx; rep movsb; ret",
    "memset: mov r8, rdi; mov eax, esi; mov rcx, rdx; rep stosb; mov rax, r8; ret",
    "memcmp: bcmp: mov rcx, rdx; xor eax, eax; repe cmpsb; seta al; sbb eax, 0; ret",
    "strlen: mov rcx, -1; xor eax, eax; repne scasb; mov rax, -2; sub rax, rcx; ret",
);
