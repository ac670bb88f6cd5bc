//! `cu2cl-tool`, which a build can call in place of CU2CL.

fn main() -> std::process::ExitCode {
    clport::cu2cl_main()
}
