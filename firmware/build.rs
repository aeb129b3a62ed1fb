//! Chooses the linker scripts.

fn main() {
    for script in ["memory.x", "probe.x"] {
        println!("cargo::rerun-if-changed={script}");
    }
    println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    println!("cargo::rustc-link-arg-examples=-Tprobe.x");
}
