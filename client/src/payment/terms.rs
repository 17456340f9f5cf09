//! What a payment is: its id, recipient and amount.

use crate::amount::is_digits;
use crate::{Error, Pubkey, Result};
use purser::state::PaymentId;
use solana_program::hash::hashv;
use std::fmt;
use unicode_normalization::UnicodeNormalization;

const MAX_ID_CHARS: usize = 200;
const GENERATED_PREFIX: &str = "pay-";
const GENERATED_BYTES: usize = 10;
const REFUND_PREFIX: &str = "refund:";

/// The caller's name for one payment. Only its hash goes on chain.
#[derive(Clone, Debug, Eq)]
pub struct Id {
    pub(super) text: String,
    pub(super) key: PaymentId,
}

/// One payment as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Terms {
    pub id: Id,
    /// The vault's own address, which nothing can be paid to, if no recipient was found.
    pub recipient: Pubkey,
    /// As the policy or else the caller spells it. Empty if the request was not understood.
    pub name: String,
    /// Zero, which is never paid, if no amount was found.
    pub amount: u64,
    pub note: Option<String>,
}

impl Id {
    /// An id for a payment to a listed recipient.
    pub fn new(text: &str) -> Result<Self> {
        let text = checked(text, "A payment id")?;
        if text.starts_with(REFUND_PREFIX) {
            return Err(Error::usage(format!(
                "Ids that start with \"{REFUND_PREFIX}\" belong to refunds"
            ))
            .hint("choose another id"));
        }
        Ok(Self::parse_row(&text).unwrap_or_else(|| Self::hashed(text)))
    }

    pub(super) fn hashed(text: String) -> Self {
        // A spreadsheet saves 0071 as 71.
        let plain = if is_digits(&text) { text.trim_start_matches('0') } else { &text };
        Self { key: key(&[b"purser:id:", plain.as_bytes()]), text }
    }

    /// The id of an order and of its refund. The vault salts it, so that order 1001 differs by shop.
    ///
    /// Letter case, a leading `#` and leading zeros do not count. Spreadsheets and people change them,
    /// and an order under two spellings could be refunded twice.
    pub fn of_order(vault: &Pubkey, number: &str) -> Result<Self> {
        let number = checked(number, "An order number")?;
        let plain = crate::text::fold(&number);
        let plain = plain.trim_start_matches(['#', ' ', '0']);
        let key = key(&[b"purser:order:", vault.as_ref(), plain.as_bytes()]);
        Ok(Self { text: format!("{REFUND_PREFIX}{number}"), key })
    }

    /// Either kind, as a receipt gives it.
    pub fn parse(vault: &Pubkey, text: &str) -> Result<Self> {
        text.trim()
            .strip_prefix(REFUND_PREFIX)
            .map_or_else(|| Self::new(text), |number| Self::of_order(vault, number))
    }

    pub(super) fn generate() -> Self {
        let random = hex::encode(rand::random::<[u8; GENERATED_BYTES]>());
        Self::hashed(format!("{GENERATED_PREFIX}{random}"))
    }

    pub(super) fn is_generated(&self) -> bool {
        let random = self.text.strip_prefix(GENERATED_PREFIX).map(hex::decode);
        matches!(random, Some(Ok(bytes)) if bytes.len() == GENERATED_BYTES)
    }

    /// What stands for the id on chain.
    pub fn key(&self) -> PaymentId {
        self.key
    }

    pub fn is_refund(&self) -> bool {
        self.text.starts_with(REFUND_PREFIX)
    }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Terms {
    pub fn are(&self, recipient: &Pubkey, amount: u64) -> bool {
        self.recipient == *recipient && self.amount == amount
    }
}

/// The read-only key that a payment's transaction lists, by which any machine can find it again.
pub fn reference(policy: &Pubkey, id: &PaymentId) -> Pubkey {
    hashv(&[b"purser:reference:", policy.as_ref(), &id.0]).to_bytes().into()
}

/// An invisible character, or another encoding of an accent, would make a second id that looks like
/// the first, and pay twice.
fn checked(text: &str, what: &str) -> Result<String> {
    let text = text.trim();
    if text.is_empty()
        || text.chars().count() > MAX_ID_CHARS
        || crate::text::printable(text) != text
    {
        return Err(Error::usage(format!("{what} is 1 to {MAX_ID_CHARS} visible characters")));
    }
    Ok(text.nfc().collect())
}

fn key(parts: &[&[u8]]) -> PaymentId {
    let [first_half, _]: [[u8; 16]; 2] = bytemuck::cast(hashv(parts).to_bytes());
    PaymentId(first_half)
}
