#!/usr/bin/env bash
# Tests the library, the command, the C library, the Python package and the examples in the docs.
# It needs only Rust. A part whose tools are missing is skipped, and named at the end.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
# The library takes minutes to compile, so all three share one release build of it.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target}

command -v cargo >/dev/null || { echo "test.sh: Rust is needed; see https://rustup.rs" >&2; exit 1; }
cargo test --release

skipped=() left_out=()
if hash make pkg-config cc c++ 2>/dev/null; then
    make -C crates/hashmill-c check
else
    skipped+=("the C library and its page, which need make, pkg-config, and compilers for C and C++")
    left_out=(--deselect 'python/tests/test_manual.py::test_the_page[docs/c.md]')
fi

if python3 -c 'import ensurepip, sys; assert sys.version_info >= (3, 11)' 2>/dev/null; then
    venv=$CARGO_TARGET_DIR/venv
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check '.[dev]'
    PATH=$venv/bin:$PATH pytest ${left_out[@]+"${left_out[@]}"}
else
    skipped+=("the Python package and the docs' other examples, which need Python 3.11 with venv")
fi

((${#skipped[@]} == 0)) || printf 'SKIPPED: %s\n' "${skipped[@]}"
