//! The commands that Purser advises, given the options that make them act on what this one did.

use serde::de::IgnoredAny;
use std::sync::OnceLock;

const COMMAND: &str = "`purser ";
/// These concern no profile and no cluster.
const GENERAL: [&str; 2] = ["keygen", "localnet"];

/// Each flag, and its value as it is printed.
static OPTIONS: OnceLock<Vec<(&str, String)>> = OnceLock::new();

/// Sets the options for the life of the process.
pub fn carry(options: Vec<(&'static str, String)>) {
    OPTIONS.set(options).ok();
}

/// Completes each command that stands in backquotes.
pub fn complete(text: &str) -> String {
    let mut pieces = text.split(COMMAND);
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |done, piece| match piece.split_once('`') {
        Some((words, rest)) => format!("{done}{COMMAND}{words}{}`{rest}", options_for(words)),
        None => format!("{done}{COMMAND}{piece}"),
    })
}

/// The same for the advice in a JSON text. What users wrote, such as a note, is left as it is.
pub fn complete_json(json: &str) -> String {
    ["\"hint\":", "\"fix\":", "\"notes\":"].into_iter().fold(json.to_owned(), |json, key| {
        let mut pieces = json.split(key);
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |mut done, piece| {
            let mut value = serde_json::Deserializer::from_str(piece).into_iter::<IgnoredAny>();
            let end = value.next().map_or(0, |_| value.byte_offset());
            done.extend([key, &complete(&piece[..end]), &piece[end..]]);
            done
        })
    })
}

fn options_for(command: &str) -> String {
    let words: Vec<_> = command.split(' ').collect();
    let options = OPTIONS.get().into_iter().flatten();
    let lacking = options.filter(|(flag, _)| !GENERAL.contains(&words[0]) && !words.contains(flag));
    lacking.map(|(flag, value)| format!(" {flag} {value}").trim_end().to_owned()).collect()
}
