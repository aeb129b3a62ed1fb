//! `hashmill-lab constant-time`: has valgrind's memcheck watch each kernel hash a message that is
//! marked undefined. It then reports any branch or address that depends on the message.

use std::env;
use std::hint::black_box;
use std::io;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use hashmill::{Algorithm, Hasher, Kernel};

use crate::messages::Messages;
use crate::sheet::{self, Sheet};

const COUNT_ERRORS: usize = 0x1201;
const MAKE_UNDEFINED: usize = 0x4d43_0001;

#[derive(clap::Args)]
pub struct Options {
    /// Algorithms to check [default: all]
    #[arg(value_name = "ALGO", value_delimiter = ',')]
    algorithms: Vec<Algorithm>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Says that valgrind is already watching
    #[arg(long, hide = true)]
    watched: bool,
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(cfg!(all(target_arch = "x86_64", unix)), "this check needs valgrind on x86-64");
    if options.watched {
        return check(options);
    }
    let mut valgrind = Command::new("valgrind");
    valgrind.args([
        "--log-file=/dev/null",
        "--error-limit=no",
        "--expensive-definedness-checks=no",
    ]);
    valgrind.arg(env::current_exe()?).args(env::args_os().skip(1)).arg("--watched");
    let status = valgrind.status().context("cannot start valgrind; is it installed?")?;
    ensure!(status.success(), "the check failed under valgrind ({status})");
    Ok(())
}

fn check(options: &Options) -> Result<()> {
    let algorithms =
        if options.algorithms.is_empty() { Algorithm::ALL } else { &options.algorithms };
    let mut sheet = Sheet::new(
        "Kernels under memcheck, with the message undefined",
        &[
            "algorithm",
            "constant-time, and clean",
            "not constant-time, and flagged",
            "unchecked",
            "WRONG",
        ],
    );
    let mut wrong = 0;
    for algorithm in algorithms {
        let mut columns = [const { Vec::new() }; 4];
        for kernel in algorithm.kernels() {
            // Kernels that admit to look-ups must be flagged, which shows that the check can fail.
            let column =
                match kernel.is_available().then(|| depends_on_message(kernel)).transpose()? {
                    None => 2,
                    Some(depends) if depends == kernel.is_constant_time() => 3,
                    Some(depends) => usize::from(depends),
                };
            columns[column].push(kernel.name());
        }
        wrong += columns[3].len();
        sheet.push(
            [algorithm.name().into()]
                .into_iter()
                .chain(columns.map(|names| names.join(" ").into())),
        );
    }
    let sheet = sheet.note("Unchecked kernels need instructions that valgrind or this CPU lacks.");
    sheet::print(&mut io::stdout().lock(), &[sheet], options.json)?;
    ensure!(wrong == 0, "{wrong} kernels do not behave as they are marked");
    Ok(())
}

/// Hashes one stream, and then a message in every lane.
fn depends_on_message(kernel: Kernel) -> Result<bool> {
    let algorithm = kernel.algorithm();
    let messages = Messages::new(kernel.lanes(), 9 * algorithm.block_size() + 5);
    let (messages, mut hasher) = (messages.slices(), Hasher::with_kernel(kernel)?);
    let mut digests = vec![0; messages.len() * algorithm.digest_size()];
    for message in &messages {
        ask_valgrind([MAKE_UNDEFINED, message.as_ptr().addr(), message.len(), 0, 0, 0]);
    }
    let errors = || ask_valgrind([COUNT_ERRORS, 0, 0, 0, 0, 0]);
    let before = errors();
    hasher.update(messages[0]);
    black_box(hasher.finalize());
    kernel.digest_many(&messages, black_box(&mut digests))?;
    Ok(errors() > before)
}

/// A client request: rotations that add up to nothing, and an exchange, which valgrind knows.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
fn ask_valgrind(request: [usize; 6]) -> usize {
    let mut answer = 0;
    // SAFETY: on a CPU the sequence changes only the flags. Valgrind also reads the request, and
    // writes the answer.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") answer, options(nostack),
        );
    }
    answer
}

#[cfg(not(target_arch = "x86_64"))]
fn ask_valgrind(_: [usize; 6]) -> usize {
    unreachable!("`run` refuses other CPUs")
}
