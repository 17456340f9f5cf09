//! The `purser` command. It parses and prints; the library does the rest.

mod cli;
mod mcp;

use std::process::ExitCode;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let cli::Cli { globals, command } = match cli::usage::parse() {
        Ok(cli) => cli,
        Err(exit_code) => return exit_code,
    };
    let format = globals.output;
    let result = async { command.run(&cli::Context::new(globals)?).await };
    cli::output::finish(result.await, format)
}
