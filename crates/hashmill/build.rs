//! Names two conditions that the source tests in many places.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(x86_simd, unrolled)");
    let setting = |name| env::var(name).unwrap_or_default();

    // Kernel and firmware targets are x86-64 without vector registers.
    let has_sse2 = setting("CARGO_CFG_TARGET_FEATURE").split(',').any(|name| name == "sse2");
    if setting("CARGO_CFG_TARGET_ARCH") == "x86_64" && has_sse2 {
        println!("cargo::rustc-cfg=x86_simd");
    }
    // Unrolled but unoptimized, a kernel's stack frame takes megabytes.
    if ["1", "2", "3"].contains(&setting("OPT_LEVEL").as_str()) {
        println!("cargo::rustc-cfg=unrolled");
    }
}
