//! `clport-nvcc`, which a build can call in place of nvcc.

fn main() -> std::process::ExitCode {
    clport::nvcc_main()
}
