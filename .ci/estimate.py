"""Prints llvm-mca's cycles per block and lane, for the kernels in a listing from the lab.

Usage: hashmill-lab limits md5 --kernel avx --assembly | estimate.py
"""

import re
import subprocess
import sys

CPUS = ("icelake-server", "znver4")
ITERATIONS = 3


def cycles(cpu: str, code: list[str]) -> float:
    command = ["llvm-mca-22", f"-mcpu={cpu}", f"-iterations={ITERATIONS}"]
    command += ["-all-views=0", "-summary-view"]
    report = subprocess.check_output(command, input="\n".join(code), text=True)
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / ITERATIONS


def main(listing: str) -> None:
    print("algorithm kernel lanes", *CPUS)
    for part in listing.split("# ")[1:]:
        head, *code = part.splitlines()
        algorithm, kernel, lanes, blocks = head.split()
        # For calls, llvm-mca only guesses.
        code = [line for line in code if not line.startswith(("call", "ret"))]
        estimates = (cycles(cpu, code) / int(blocks) / int(lanes) for cpu in CPUS)
        print(algorithm, kernel, lanes, *(f"{each:.1f}" for each in estimates), flush=True)


if __name__ == "__main__":
    main(sys.stdin.read())
