//! `mcp config`: what a client needs to start the server, whatever its own PATH, folder and variables.

use crate::cli::output::{self, Line, Report};
use crate::cli::{Context, examples};
use clap::{Args, ValueEnum};
use purser_client::home::{Home, Overrides};
use purser_client::{Error, Result};
use serde_json::json;
use std::path::PathBuf;

/// Print what to paste into an MCP client to give it this profile's agent
#[derive(Args)]
#[command(after_help = examples!("mcp config", "mcp config claude-code", "mcp config cursor --profile support"))]
pub struct Config {
    /// The client [default: JSON that each of them reads]
    client: Option<Client>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Client {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
}

impl Config {
    pub fn run(self, context: &Context) -> Result<Report> {
        let home = &context.home;
        let name = home.profile_name().map_or("purser".into(), |name| format!("purser-{name}"));
        let command = path_text(std::env::current_exe(), "this program")?;
        let root = path_text(std::path::absolute(home.root()), "PURSER_HOME")?;
        let arguments = arguments(home)?;

        let mut server =
            json!({ "command": command, "args": arguments, "env": { "PURSER_HOME": root } });
        if self.client == Some(Client::Cursor) {
            server["type"] = "stdio".into();
        }
        let settings = json!({ "mcpServers": { &name: server } });

        super::warn_unless_ready(context);
        if self.client == Some(Client::ClaudeCode) {
            output::say([Line::hint("run this in a shell")]);
            let variable = format!("PURSER_HOME={root}");
            // The name comes first, because --env would take it for one more variable.
            let start = [
                "claude", "mcp", "add", &name, "--scope", "user", "--env", &variable, "--",
                &command,
            ];
            let words = start.into_iter().chain(arguments.iter().map(String::as_str));
            return Ok(Report::new(
                &settings,
                [words.map(shell_word).collect::<Vec<_>>().join(" ")],
            ));
        }
        let clients = Client::value_variants().iter();
        let chosen = clients.filter(|&&client| self.client.is_none_or(|chosen| chosen == client));
        output::say(chosen.map(|client| Line::hint(client.place())));
        Ok(Report::new(&settings, format!("{settings:#}").lines()))
    }
}

impl Client {
    fn place(self) -> &'static str {
        match self {
            Self::ClaudeDesktop => {
                "for Claude Desktop, merge this into claude_desktop_config.json (Settings, Developer, Edit Config) and restart it"
            }
            Self::ClaudeCode => {
                "for Claude Code, merge this into a project's .mcp.json, or see `purser mcp config claude-code`"
            }
            Self::Cursor => "for Cursor, merge this into ~/.cursor/mcp.json",
        }
    }
}

/// The profile, and those of this command's flags that differ from its config.
fn arguments(home: &Home) -> Result<Vec<String>> {
    let config = home.config()?;
    let (wanted, saved) =
        (home.node(&config)?, home.clone().with(Overrides::default()).node(&config)?);
    let origin = wanted.url.to_string();
    if wanted.url != saved.url && origin.parse::<purser_client::chain::ClusterUrl>()? != wanted.url
    {
        let hint =
            format!("set it as `url` in {}, and leave out --url", home.config_path().display());
        return Err(Error::usage("This --url may hold a key, so it is not printed").hint(hint));
    }
    let flags = [
        ("--profile", true, home.profile_name().unwrap_or("default").to_owned()),
        ("--url", wanted.url != saved.url, origin),
        ("--program-id", wanted.program_id != saved.program_id, wanted.program_id.to_string()),
        (
            "--max-priority-fee",
            wanted.max_priority_fee != saved.max_priority_fee,
            wanted.max_priority_fee.to_string(),
        ),
    ];
    let mut arguments = vec!["mcp".to_owned()];
    for (flag, _, value) in flags.into_iter().filter(|&(_, is_needed, _)| is_needed) {
        arguments.extend([flag.to_owned(), value]);
    }
    arguments.extend(wanted.allow_mainnet.then(|| "--allow-mainnet".to_owned()));
    Ok(arguments)
}

fn path_text(path: std::io::Result<PathBuf>, what: &str) -> Result<String> {
    let failed = |cause: String| {
        Error::failed("FILE", format!("The path of {what} cannot be printed: {cause}"))
    };
    let path = path.map_err(|error| failed(error.to_string()))?;
    path.into_os_string().into_string().map_err(|_| failed("it is not Unicode".into()))
}

/// Quotes a word for a POSIX shell, if it needs that.
fn shell_word(word: &str) -> String {
    if word.chars().all(|c| c.is_alphanumeric() || "-_./:=".contains(c)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
