#!/usr/bin/env python3
"""Counts what each low-memory Grøstl-256 costs on a Cortex-M0, beside the paper's Table 2."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import TypedDict

from m0 import Probe

HERE = Path(__file__).resolve().parent
STORED = HERE / "counts.json"
VECTORS = HERE.parent / "crates/hashmill/tests/vectors/classic.tsv"

# Table 2 of Holzer-Graf et al.: cycles per byte, RAM and ROM.
PAPER = {
    "bytesliced-fast": (469, 344, 1948),
    "bytesliced-small": (801, 304, 1464),
    "table-2k": (406, 704, 6952),
    "table-8k": (383, 508, 12630),
}
COLUMNS = {"cycles_per_byte": "cycles/byte", "ram": "RAM", "rom": "ROM", "score": "4*RAM+ROM"}
METHOD = "Counts, not timings: executed instructions at the M0's documented cycles, no wait states."
MOST_OVER_PAPER = 1.25
COMPILER_TOLERANCE = 0.10
JSON_MESSAGES = "--message-format=json-render-diagnostics"
# The difference between these two lengths is whole blocks, without the cost of finishing.
SHORT, LONG = 128, 256

Costs = dict[str, int]


class Row(TypedDict):
    variant: str
    counted: Costs
    paper: Costs


def costs(cycles_per_byte: int, ram: int, rom: int) -> Costs:
    return dict(zip(COLUMNS, (cycles_per_byte, ram, rom, 4 * ram + rom), strict=True))


def build() -> dict[str, Path]:
    """Builds the probes, with the target's own `core` if it is installed."""
    libraries = output("rustc", "--print=target-libdir", "--target=thumbv6m-none-eabi").strip()
    core = [] if Path(libraries).is_dir() else ["-Zbuild-std=core"]
    command = ["cargo", "build", "--release", "--locked", "--examples", JSON_MESSAGES]
    messages = map(json.loads, output(*command, *core).splitlines())
    return {m["target"]["name"]: Path(m["executable"]) for m in messages if m.get("executable")}


def output(*command: str) -> str:
    return subprocess.run(command, cwd=HERE, check=True, stdout=subprocess.PIPE, text=True).stdout


def measure(variant: str, path: Path) -> Row:
    probe = Probe(path)
    known_answers = VECTORS.read_text().splitlines()
    runs = []
    for length in (SHORT, LONG):
        runs.append(probe.run(bytes(index % 251 for index in range(length))))
        if f"groestl256\t{length}\t{runs[-1].digest.hex()}" not in known_answers:
            raise RuntimeError(f"{variant} gives a wrong digest for {length} bytes")
    per_byte = round((runs[1].cycles - runs[0].cycles) / (LONG - SHORT))
    counted = costs(per_byte, max(run.stack_bytes for run in runs), len(probe.flash))
    return Row(variant=variant, counted=counted, paper=costs(*PAPER[variant]))


def print_table(rows: list[Row]) -> None:
    print(f"{'counted (paper)':16}", *(f"{title:>14}" for title in COLUMNS.values()))
    for row in rows:
        cells = (f"{row['counted'][key]} ({row['paper'][key]})" for key in COLUMNS)
        print(f"{row['variant']:16}", *(f"{cell:>14}" for cell in cells))
    print(f"\n{METHOD}\nRAM and ROM are in bytes. RAM is the hasher and the deepest stack.")


def faults(rows: list[Row]) -> list[str]:
    stored = {row["variant"]: row["counted"] for row in json.loads(STORED.read_text())["variants"]}
    found = []
    for row in rows:
        for key, title in COLUMNS.items():
            count, expected = row["counted"][key], stored[row["variant"]][key]
            cell = f"{row['variant']}: {title} is {count}"
            if abs(count - expected) > COMPILER_TOLERANCE * expected:
                found.append(f"{cell}, but {STORED.name} says {expected}")
            if count > MOST_OVER_PAPER * row["paper"][key]:
                found.append(f"{cell}, over {MOST_OVER_PAPER} times the paper's")
    if not any(all(row["counted"][key] < row["paper"][key] for key in COLUMNS) for row in rows):
        found.append("no variant beats the paper in every column")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help=f"print JSON, as in {STORED.name}")
    parser.add_argument(
        "--check", action="store_true", help=f"fail if far from {STORED.name} or from the paper"
    )
    options = parser.parse_args()
    try:
        probes = build()
        rows = [measure(variant, probes[variant]) for variant in PAPER]
        if options.json:
            compiler = output("rustc", "--version").strip()
            print(json.dumps({"method": METHOD, "compiler": compiler, "variants": rows}, indent=2))
        else:
            print_table(rows)
        if options.check and (found := faults(rows)):
            sys.exit("\n".join(found))
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
