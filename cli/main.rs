//! The `funjin` command.

fn main() -> std::process::ExitCode {
    funjin_cli::run(std::env::args_os()).into()
}
