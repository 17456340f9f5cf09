//! One result, printed as text or JSON. Data goes to stdout and all else to stderr.
//!
//! Every line passes through here, so nobody's text can act on the terminal.

use super::advice;
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use purser_client::payment::Status;
use purser_client::text::printable;
use purser_client::{Error, ErrorKind, Result};
use serde::Serialize;
use serde_json::{Value, json};
use std::io::Write;
use std::process::ExitCode;
use std::sync::OnceLock;
use unicode_width::UnicodeWidthStr;

/// Why stdout could not be written, from the first time that it could not.
static STDOUT_FAILURE: OnceLock<std::io::Error> = OnceLock::new();

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// For `history`
    Csv,
}

/// What a command has to say.
pub struct Report {
    json: Option<String>,
    lines: Vec<Line>,
    exit_code: u8,
    /// For a result whose own status does not say so.
    has_sent: bool,
}

/// A line of text, whose first words may be coloured.
pub struct Line {
    style: Style,
    lead: String,
    rest: String,
}

impl Line {
    pub fn good(lead: impl Into<String>, rest: impl Into<String>) -> Self {
        Self::styled(AnsiColor::Green.on_default().bold(), lead, rest)
    }

    pub fn bad(lead: impl Into<String>, rest: impl Into<String>) -> Self {
        Self::styled(AnsiColor::Red.on_default().bold(), lead, rest)
    }

    pub fn warning(lead: impl Into<String>, rest: impl Into<String>) -> Self {
        Self::styled(AnsiColor::Yellow.on_default().bold(), lead, advice::complete(&rest.into()))
    }

    pub fn heading(text: impl Into<String>) -> Self {
        Self::styled(Style::new().bold(), text, "")
    }

    pub fn hint(text: &str) -> Self {
        Self::styled(AnsiColor::Cyan.on_default(), "hint: ", advice::complete(text))
    }

    fn styled(style: Style, lead: impl Into<String>, rest: impl Into<String>) -> Self {
        Self { style, lead: lead.into(), rest: rest.into() }
    }
}

impl<T: Into<String>> From<T> for Line {
    fn from(text: T) -> Self {
        Self::styled(Style::new(), "", text)
    }
}

impl Report {
    pub fn new<L: Into<Line>>(value: &impl Serialize, lines: impl IntoIterator<Item = L>) -> Self {
        let json = serde_json::to_string(value).ok();
        Self { json, lines: lines.into_iter().map(Into::into).collect(), ..Self::silent() }
    }

    /// For a command that has done its own printing.
    pub fn silent() -> Self {
        Self { json: None, lines: Vec::new(), exit_code: 0, has_sent: false }
    }

    #[must_use]
    pub fn exiting(self, exit_code: u8) -> Self {
        Self { exit_code, ..self }
    }

    #[must_use]
    pub fn after_sending(self, has_sent: bool) -> Self {
        Self { has_sent, ..self }
    }

    pub fn print(&self, format: Format) {
        match (format, &self.json) {
            (Format::Json, Some(json)) => write_raw(
                format!("{}\n", escape_invisible(&advice::complete_json(json))).as_bytes(),
            ),
            (Format::Json, None) => {}
            (Format::Text | Format::Csv, _) => {
                note_failure(write_lines(anstream::stdout().lock(), &self.lines))
            }
        }
    }

    /// Exit code 1 says that nothing was sent, so it is not for a command that may have sent something.
    fn exit_code_unprinted(&self) -> u8 {
        let result: Value =
            self.json.as_deref().and_then(|json| json.parse().ok()).unwrap_or_default();
        let may_have_sent =
            self.has_sent || matches!(result["status"].as_str(), Some("paid" | "done"));
        match self.exit_code {
            0 if may_have_sent => Status::Pending.exit_code(),
            0 => Status::Error.exit_code(),
            other => other,
        }
    }
}

/// Prints a command's result and gives its exit code.
pub fn finish(result: Result<Report>, format: Format) -> ExitCode {
    let report = result.unwrap_or_else(|error| failure(&error, format));
    report.print(format);
    let Some(cause) = STDOUT_FAILURE.get() else { return report.exit_code.into() };
    let message = format!("Could not write the result to stdout: {cause}");
    say([Line::bad("Error: ", sentence(&message, "FILE"))]);
    let exit_code = report.exit_code_unprinted();
    if exit_code == Status::Pending.exit_code() {
        say(report.lines);
    }
    exit_code.into()
}

fn failure(error: &Error, format: Format) -> Report {
    let (status, exit_code, lead) = match error.kind {
        ErrorKind::Failed => (Status::Error, 1, "Error: "),
        ErrorKind::Usage => (Status::Error, 2, "Error: "),
        ErrorKind::Refused if error.code == "DECLINED" => (Status::Declined, 3, "Declined: "),
        ErrorKind::Refused => (Status::Refused, 3, "Refused: "),
        ErrorKind::Pending => (Status::Pending, 5, "Pending: "),
    };
    if format != Format::Json {
        say([Line::bad(lead, sentence(&error.message, &error.code))]
            .into_iter()
            .chain(error.hint.as_deref().map(Line::hint)));
    }
    let mut value = json!({ "status": status, "code": error.code, "message": error.message, "hint": error.hint });
    for (name, fact) in &error.facts {
        value[name] = fact.as_str().into();
    }
    Report::new::<Line>(&value, []).exiting(exit_code)
}

/// A reason with its code: `The vault is paused (PAUSED).`
pub fn sentence(message: &str, code: &str) -> String {
    format!("{} ({code}).", message.trim_end_matches('.'))
}

/// Tells the person something on stderr.
pub fn say<L: Into<Line>>(lines: impl IntoIterator<Item = L>) {
    let lines: Vec<_> = lines.into_iter().map(Into::into).collect();
    write_lines(anstream::stderr().lock(), &lines).ok();
}

/// Writes to stdout.
pub fn write_raw(bytes: &[u8]) {
    let mut stdout = std::io::stdout().lock();
    note_failure(stdout.write_all(bytes).and_then(|()| stdout.flush()));
}

/// A reader that has seen enough, such as `head`, is no failure.
fn note_failure(written: std::io::Result<()>) {
    if let Err(cause) = written
        && cause.kind() != std::io::ErrorKind::BrokenPipe
    {
        STDOUT_FAILURE.set(cause).ok();
    }
}

fn write_lines(mut stream: impl Write, lines: &[Line]) -> std::io::Result<()> {
    let render = |Line { style, lead, rest }: &Line| {
        format!("{style}{}{style:#}{}\n", printable(lead), printable(rest))
    };
    stream.write_all(lines.iter().map(render).collect::<String>().as_bytes())?;
    stream.flush()
}

/// JSON leaves direction overrides and C1 controls as they are. As `\u` escapes they mean the same.
pub fn escape_invisible(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_ascii_graphic()
            || matches!(
                printable(character.encode_utf8(&mut [0; 4])),
                std::borrow::Cow::Borrowed(_)
            )
        {
            escaped.push(character);
        } else {
            escaped.extend(
                character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
            );
        }
    }
    escaped
}

/// Rows with their columns aligned.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<Line> {
    let rows: Vec<_> =
        rows.into_iter().map(|row| row.map(|cell| printable(&cell).into_owned())).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let pad =
        |(cell, width): (&String, usize)| format!("{cell}{}", " ".repeat(width + 2 - cell.width()));
    rows.iter()
        .map(|row| row.iter().zip(widths).map(pad).collect::<String>().trim_end().into())
        .collect()
}

/// A bar on stderr, drawn only on a terminal.
pub fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(length as u64)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear)
}
