"""Time hashmill beside DuckDB, polars-hash and hashlib, on one thread, and compare results."""

import argparse
import hashlib
import importlib
import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

import hashmill

Contestants = dict[str, Callable[[], Any]]


def make_column(rows: int) -> Any:
    """Random lower-case strings of 30 to 50 bytes."""
    rng = np.random.default_rng(0)
    offsets = np.concatenate([[0], rng.integers(30, 51, rows).cumsum()])
    letters = rng.integers(ord("a"), ord("z") + 1, offsets[-1], dtype=np.uint8)
    return pa.LargeStringArray.from_buffers(rows, pa.py_buffer(offsets), pa.py_buffer(letters))


def import_peer(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        print(f"SKIPPED: {name} is not installed")
        return None


def column_peers(column: Any) -> dict[str, Callable[[str], Any]]:
    """Each peer reads the column from its own storage, loaded before the clock starts."""
    peers: dict[str, Callable[[str], Any]] = {}
    if duckdb := import_peer("duckdb"):
        connection = duckdb.connect(config={"threads": 1})
        connection.execute("SET enable_progress_bar = false")
        connection.from_arrow(pa.table({"s": column})).create("t")
        peers["DuckDB"] = lambda name: (
            connection.sql(f"SELECT {name}(s) FROM t").to_arrow_table().column(0)
        )
    os.environ["POLARS_MAX_THREADS"] = "1"
    if polars_hash := import_peer("polars_hash"):
        frame = importlib.import_module("polars").DataFrame({"s": column})
        s = polars_hash.col("s")
        calls = {"md5": s.nchash.md5, "sha1": s.nchash.sha1, "sha256": s.chash.sha2_256}
        peers["polars-hash"] = lambda name: frame.select(calls[name]()).to_series()
    return peers


def comparable(result: Any) -> Any:
    return result if isinstance(result, list) else pa.chunked_array(result).cast(pa.large_string())


def race(work: str, target: float, contestants: Contestants, rows: int, rounds: int) -> None:
    """The contestants take turns, and each one's best time counts."""
    best = dict.fromkeys(contestants, float("inf"))
    expected = None
    for turn in range(rounds):
        for name, run in contestants.items():
            start = time.perf_counter()
            result = run()
            best[name] = min(best[name], (time.perf_counter() - start) * 1e9 / rows)
            if expected is None:
                expected = comparable(result)
            elif turn == 0 and comparable(result) != expected:
                raise SystemExit(f"{work}: {name} and hashmill disagree")
            del result
    times = ", ".join(f"{name} {nanoseconds:.1f}" for name, nanoseconds in best.items())
    ours = best.pop("hashmill")
    verdict = f"{min(best.values()) / ours:.2f} times (target {target})" if best else "no peer"
    print(f"{work}: {times} ns a row; {verdict}", flush=True)


def hex_loop(md5: Callable[[bytes], Any], messages: list[bytes]) -> list[str]:
    return [md5(message).hexdigest() for message in messages]


def digest_loop(messages: list[bytes]) -> list[bytes]:
    md5 = hashlib.md5
    return [md5(message).digest() for message in messages]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["columns", "lists"])
    options = parser.parse_args()
    if options.rows < 1 or options.rounds < 1:
        parser.error("--rows and --rounds must be at least 1")
    column = make_column(options.rows)
    run = partial(race, rows=options.rows, rounds=options.rounds)

    if options.only != "lists":
        peers = column_peers(column)
        for algorithm, target in ("md5", 6), ("sha1", 4), ("sha256", 4):
            ours = partial(hashmill.hash_array, algorithm, column, threads=1)
            theirs = {name: partial(peer, algorithm) for name, peer in peers.items()}
            run(f"hash_array, {algorithm}", target, {"hashmill": ours, **theirs})
    if options.only != "columns":
        messages = column.cast(pa.large_binary()).to_pylist()
        many: Contestants = {
            "hashmill": partial(hashmill.digest_many, "md5", messages),
            "hashlib": partial(digest_loop, messages),
        }
        run("digest_many, md5", 8, many)
        loops: Contestants = {
            "hashmill": partial(hex_loop, hashmill.md5, messages),
            "hashlib": partial(hex_loop, hashlib.md5, messages),
        }
        run("md5(b).hexdigest()", 1.3, loops)


if __name__ == "__main__":
    main()
