//! Text from people, models, files and the chain: showing it safely and comparing names.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

use crate::secret;

const MAX_QUOTED_CHARS: usize = 120;

/// Bytes that are not valid in their encoding.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("The text is not valid UTF-8, or UTF-16 with a byte-order mark. Save it as UTF-8.")]
pub struct DecodeError;

/// Decodes UTF-8, or the encoding that a byte-order mark names.
pub fn decode(bytes: &[u8]) -> Result<String, DecodeError> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(DecodeError),
    }
}

/// Escapes whatever a terminal would obey or hide, newlines included.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

/// The form in which a name is looked up: NFKC, case folded, white space collapsed.
pub fn fold(name: &str) -> String {
    let folded = match name.is_ascii() {
        true => name.to_ascii_lowercase(),
        false => caseless::default_case_fold_str(&name.nfkc().collect::<String>()).nfkc().collect(),
    };
    folded.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn is_address(text: &str) -> bool {
    bs58::decode(text).onto(&mut [0; 32]) == Ok(32)
}

/// A key shared by names that a reader could mistake for each other.
pub fn look_alike_key(name: &str) -> String {
    let visible: String = fold(name).chars().filter(|&c| !is_hidden(c)).collect();
    let shapes: String = visible.nfd().map(shape).collect();
    // Folding turns the I of "BiII" into i, which would hide its likeness to l.
    skeleton(&fold(&shapes)).map(|c| if c == 'i' { 'l' } else { c }).collect()
}

/// Some letters pass for Latin only as capitals, such as Cyrillic В.
fn shape(letter: char) -> String {
    let small: String = skeleton(&letter.to_string()).collect();
    if small.is_ascii() {
        return small;
    }
    skeleton(&letter.to_uppercase().to_string()).collect()
}

/// Someone else's text, made fit to stand in a message: escaped, cut short and in quotes.
pub fn quoted(text: &str) -> String {
    let start: String = text.chars().take(MAX_QUOTED_CHARS).collect();
    if secret::looks_like_a_key(&start) {
        return secret::NOT_SHOWN.into();
    }
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    format!("\"{}{ellipsis}\"", printable(&start))
}

/// Full-width ASCII as ASCII. NFKC would do that, but would also turn 5² into 52.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

/// Controls, line separators, and Unicode's format and default-ignorable characters.
pub(crate) fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(
            u32::from(c),
            0xad | 0x34f | 0x600..=0x605 | 0x61c | 0x6dd | 0x70f | 0x890..=0x891 | 0x8e2
                | 0x115f..=0x1160 | 0x17b4..=0x17b5 | 0x180b..=0x180f | 0x200b..=0x200f
                | 0x2028..=0x202e | 0x2060..=0x206f | 0x3164 | 0xfe00..=0xfe0f | 0xfeff | 0xffa0
                | 0xfff0..=0xfffb | 0x110bd | 0x110cd | 0x13430..=0x1343f | 0x1bca0..=0x1bca3
                | 0x1d173..=0x1d17a | 0xe0000..=0xe0fff
        )
}
