#!/usr/bin/env bash
# Tests the library, the command, the C library, the Python package and the examples in the docs.
# Needs Rust, Python 3.11 or later, make, pkg-config, and compilers for C and C++.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
# The library takes minutes to compile, so all three share one release build of it.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}

for tool in cargo python3 make pkg-config cc c++; do
    command -v "$tool" >/dev/null || { echo "test.sh: $tool is needed, and not installed" >&2; exit 1; }
done

cargo test --release
make -C crates/hashmill-c check

venv=$CARGO_TARGET_DIR/venv
[[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check '.[dev]'
PATH=$venv/bin:$PATH pytest
