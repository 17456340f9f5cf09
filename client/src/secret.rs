//! Secret keys that were pasted where something else belongs.

use crate::{Error, Keypair, Result};

/// The lengths of 64 bytes in base58.
const BASE58_LENGTHS: std::ops::RangeInclusive<usize> = 85..=88;
/// The numbers in a seed. A key file has twice as many.
const SEED_NUMBERS: usize = 32;

/// Whether the text holds a key as wallets export it, in base58, or as key files list it.
pub fn is_in(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let mut lists = text.split(|c: char| !(c.is_ascii_digit() || c == ',' || c.is_whitespace()));
    // A signature is as long, but its second half is not the address of its first.
    let is_key = |word: &str| {
        BASE58_LENGTHS.contains(&word.len()) && Keypair::try_from_base58_string(word).is_ok()
    };
    let is_key_file = |list: &str| {
        list.split(',')
            .take_while(|item| item.trim().parse::<u8>().is_ok())
            .nth(SEED_NUMBERS - 1)
            .is_some()
    };
    words.any(is_key) || lists.any(is_key_file)
}

/// Fails, without repeating the text, if it holds a key.
pub fn refuse(text: &str) -> Result<()> {
    if !is_in(text) {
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
