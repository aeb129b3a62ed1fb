//! The `hashmill` command.

fn main() -> std::process::ExitCode {
    hashmill_cli::run(std::env::args_os()).into()
}
