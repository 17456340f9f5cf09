//! `mcp`: the read and suggest levels as tools for an AI agent. No tool approves, configures or withdraws.

mod answer;
mod calls;
mod config;
mod hints;
mod input;
mod server;
mod tools;

use crate::cli::output::{self, Format, Line, Report};
use crate::cli::{Context, examples};
use clap::{Args, Subcommand};
use purser_client::{Error, ErrorKind, Result};
use std::io::IsTerminal;

/// Serve the agent's tools to an MCP client, on standard input and output
#[derive(Args)]
#[command(after_help = examples!("mcp", "mcp --profile support", "mcp config claude-code"))]
pub struct Mcp {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Config(config::Config),
}

impl Mcp {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self.command {
            Some(Command::Config(config)) => config.run(context),
            // Whatever --output says, stdout belongs to the protocol.
            None => Ok(serve(context).await.unwrap_or_else(|error| {
                let exit_code = if error.kind == ErrorKind::Usage { 2 } else { 1 };
                let _ = output::finish(Err(error), Format::Text);
                Report::silent().exiting(exit_code)
            })),
        }
    }
}

async fn serve(context: &Context) -> Result<Report> {
    if context.globals.keypair.is_some() {
        return Err(Error::usage(
            "The server loads only the agent's key, so it takes no --keypair",
        )
        .hint("leave it out; --profile chooses another agent"));
    }
    warn_unless_ready(context);
    if std::io::stdin().is_terminal() {
        output::say([Line::hint("an MCP client starts this command; see `purser mcp config`")]);
    }
    server::serve(context.home.clone()).await?;
    Ok(Report::silent())
}

/// Only a warning, because a client hides why a server stopped but shows what a tool answers.
fn warn_unless_ready(context: &Context) {
    if let Err(error) = context.home.setup().and_then(|_| context.home.agent_key()) {
        let warning = Line::warning("Warning: ", output::sentence(&error.message, &error.code));
        output::say([warning].into_iter().chain(error.hint.as_deref().map(Line::hint)));
    }
}
