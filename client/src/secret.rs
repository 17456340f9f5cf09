//! Keeping a secret that was pasted in the wrong place out of messages, and so out of logs.

use crate::text::quoted;
use crate::{Error, Keypair, Result};

pub(crate) const NOT_SHOWN: &str = "(not shown, since it may be a secret key)";

/// Longer than any address. A key has 64 characters or more in hex, base58 or base64.
const KEY_CHARS: usize = 56;
/// In the shortest seed phrase.
const PHRASE_WORDS: usize = 12;
/// Half of a seed's bytes.
const KEY_NUMBERS: usize = 16;
/// The lengths of 64 bytes in base58.
const BASE58_LENGTHS: std::ops::RangeInclusive<usize> = 85..=88;

/// Whether the text holds what could be a secret key, in any usual spelling, or a seed phrase.
pub fn looks_secret(text: &str) -> bool {
    let words = text.split([' ', '\t', '\n', '=']);
    let words = words.filter(|word| word.len() >= 3 && word.chars().all(char::is_alphanumeric));
    looks_like_a_key(text) || words.count() >= PHRASE_WORDS
}

/// The same without seed phrases, for text that may well be a sentence.
pub(crate) fn looks_like_a_key(text: &str) -> bool {
    let has_long_run =
        text.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| run.len() >= KEY_CHARS);
    let is_base64 = text.len() >= KEY_CHARS && text.trim_end().ends_with('=');
    let numbers = text.split([',', '[', ']']).filter(|part| part.trim().parse::<u8>().is_ok());
    has_long_run || is_base64 || numbers.count() >= KEY_NUMBERS
}

/// What a person typed, fit to stand in a message.
pub fn quoted_unless_secret(text: &str) -> String {
    if looks_secret(text) { NOT_SHOWN.into() } else { quoted(text) }
}

/// Whether the text surely holds a key, as wallets export it, in base58, or as key files list it.
fn holds_a_key(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let mut lists = text.split(|c: char| !(c.is_ascii_digit() || c == ',' || c.is_whitespace()));
    // A signature is as long, but its second half is not the address of its first.
    let is_key = |word: &str| {
        BASE58_LENGTHS.contains(&word.len()) && Keypair::try_from_base58_string(word).is_ok()
    };
    let is_key_file = |list: &str| {
        list.split(',')
            .take_while(|item| item.trim().parse::<u8>().is_ok())
            .nth(2 * KEY_NUMBERS - 1)
            .is_some()
    };
    words.any(is_key) || lists.any(is_key_file)
}

/// Fails, without repeating the text, if it holds a key.
pub fn refuse(text: &str) -> Result<()> {
    if !holds_a_key(text) {
        return Ok(());
    }
    Err(Error::failed(
        "ADDRESS_INVALID",
        "A secret key was given, which Purser never takes in place of an address or a file",
    )
    .hint(
        "treat that key as known to others. `purser address --keypair FILE` gives a key's address",
    ))
}
