//! Reading the command line, with errors that repeat nothing harmful from it.

use super::Cli;
use super::output::{self, Line};
use clap::Parser;
use clap::error::{ContextKind, ContextValue};
use purser_client::text::printable;
use purser_client::{Error, ErrorKind, secret};
use std::process::ExitCode;

/// Enough for any line of help that an error ends with.
const MAX_LINE_CHARS: usize = 500;

/// Gives the exit code if there is no command to run.
pub fn parse() -> Result<Cli, ExitCode> {
    let parsed = Cli::try_parse();
    // What reads a signer has its own words for a secret.
    let signer = parsed.as_ref().ok().and_then(|cli| cli.globals.keypair.as_ref());
    let words = std::env::args_os().map(|word| word.display().to_string());
    let words: Vec<_> = words.filter(|word| Some(word) != signer).collect();
    // Unquoted, a key file's list reaches here in pieces.
    if let Err(error) = secret::refuse(&words.join(" ")) {
        let format = parsed.map(|cli| cli.globals.output).unwrap_or_default();
        return Err(output::finish(Err(Error { kind: ErrorKind::Usage, ..error }), format));
    }
    parsed.map_err(|error| match error.use_stderr() {
        true => complain(error),
        false => error.print().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS),
    })
}

fn harmless(word: &str) -> String {
    if secret::looks_secret(word) { "…".into() } else { printable(word).into_owned() }
}

fn complain(mut error: clap::Error) -> ExitCode {
    for kind in [ContextKind::InvalidArg, ContextKind::InvalidValue, ContextKind::InvalidSubcommand]
    {
        if let Some(ContextValue::String(word)) = error.get(kind)
            && let shown = harmless(word)
            && shown != *word
        {
            error.insert(kind, ContextValue::String(shown));
            error.remove(ContextKind::Suggested);
        }
    }
    let line = |line: &str| {
        let line: String = line.chars().take(MAX_LINE_CHARS).collect();
        line.strip_prefix("error: ")
            .map_or_else(|| Line::from(&line), |rest| Line::bad("error: ", rest))
    };
    output::say(error.render().to_string().lines().map(line));
    ExitCode::from(2)
}
