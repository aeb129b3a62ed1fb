//! Gives the shared library the name that programs will ask the loader for.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let system = std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default();
    if system == "linux" || system.ends_with("bsd") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libhashmill.so.0");
    }
}
