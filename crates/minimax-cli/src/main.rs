//! The `minimax` command.

fn main() -> std::process::ExitCode {
    minimax_cli::run(std::env::args_os()).into()
}
