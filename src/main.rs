//! The `polycover` program.

fn main() -> std::process::ExitCode {
    polycover::cli::report_device_panics();
    let program = std::env::current_exe().unwrap_or_else(|_| "polycover".into());
    polycover::cli::run(program, std::env::args_os().collect()).into()
}
