//! The `morris` program.

fn main() -> std::process::ExitCode {
    morris_tb::cli::main()
}
