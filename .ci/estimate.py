"""Prints llvm-mca's cycles per block and lane for the vector kernels of the given algorithms.

Usage, on a CPU that has every kernel: estimate.py RLIB ALGORITHM...
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

CPUS = ("icelake-server", "znver4")
BLOCKS = 4  # as in trace.rs
ITERATIONS = 3


def output(*command: str | Path, text: str | None = None) -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def instructions(program: Path) -> dict[str, str]:
    """Each instruction by its address, with jumps that lead nowhere in particular."""
    listing = output("llvm-objdump-22", "-d", "--no-show-raw-insn", program)
    rows = re.findall(r"^ *([0-9a-f]+):\s+([^#\n]*)", listing, re.MULTILINE)
    return {address: re.sub(r"0x\w+ <.*", "0", text) for address, text in rows}


def cycles(cpu: str, code: list[str]) -> float:
    options = [f"-mcpu={cpu}", f"-iterations={ITERATIONS}", "-all-views=0", "-summary-view"]
    report = output("llvm-mca-22", *options, text="\n".join(code))
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / ITERATIONS


def main(library: Path, algorithms: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        tracer = Path(scratch, "trace")
        options = ["--edition=2024", "-O", "-Crelocation-model=static", f"-L{library.parent}"]
        source = Path(__file__).with_name("trace.rs")
        output("rustc", *options, f"--extern=hashmill={library}", source, "-o", tracer)
        text_at, traces = instructions(tracer), output(tracer, *algorithms)
    print("algorithm kernel lanes", *CPUS)
    for line in traces.splitlines():
        algorithm, kernel, lanes, *addresses = line.split()
        # Left out: the C library, and calls, for which llvm-mca only guesses.
        code = [text_at[address] for address in addresses if address in text_at]
        code = [text for text in code if not text.startswith(("call", "ret"))]
        estimates = (cycles(cpu, code) / BLOCKS / int(lanes) for cpu in CPUS)
        print(algorithm, kernel, lanes, *(f"{each:.1f}" for each in estimates), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
