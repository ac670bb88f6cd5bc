//! `swan-oclcc`, which a build that was written for Swan can call.

fn main() -> std::process::ExitCode {
    clport::oclcc_main()
}
