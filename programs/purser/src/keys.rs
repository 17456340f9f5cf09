//! Comparing addresses a machine word at a time.
//!
//! `==` on an address is a call to `memcmp`, which on chain costs ten times a word's comparison,
//! and the first word nearly always settles it.

use anchor_lang::prelude::Pubkey;

/// Whether two addresses are equal.
#[inline(always)]
pub fn same(a: &Pubkey, b: &Pubkey) -> bool {
    same_bytes(a.as_array(), b.as_array())
}

/// Whether two arrays of whole words are equal.
#[inline(always)]
pub fn same_bytes<const N: usize>(a: &[u8; N], b: &[u8; N]) -> bool {
    const { assert!(N.is_multiple_of(8)) };
    words(a).zip(words(b)).all(|(a, b)| a == b)
}

#[inline(always)]
fn words(bytes: &[u8]) -> impl Iterator<Item = u64> + '_ {
    bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word))
}
