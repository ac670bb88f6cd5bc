//! The `clport` command.

fn main() -> std::process::ExitCode {
    clport::main()
}
