//! The `avoid` runner.

fn main() -> std::process::ExitCode {
    avoidance_examples::cli::main()
}
