//! The ids of a batch's rows that have none of their own.
//!
//! Such an id is its run, a hash of that and its recipient, and its number among the recipient's rows.
//! Its key on chain is those same bytes, so any machine can tell which run a payment was in. It holds no
//! amount, so a row whose amount is corrected is still the same payment.

use super::Id;
use crate::{Pubkey, Result};
use purser::state::PaymentId;
use solana_program::hash::hashv;
use std::fmt;

const PREFIX: &str = "run-";
const RUN_BYTES: usize = 7;
/// Where a key's number starts.
const NUMBER_AT: usize = 13;

/// One time of paying a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RunId(pub [u8; RUN_BYTES]);

impl RunId {
    /// Stands for the runs of format 1, whose rows keep the ids that they had.
    pub const FORMAT_1: Self = Self([0; RUN_BYTES]);

    /// The run of this name, in any letter case, or the one that the text spells out.
    pub fn named(name: &str) -> Result<Self> {
        let id = Id::new(&crate::text::fold(name))?;
        let spelled = id.text.strip_prefix(PREFIX).and_then(|run| hex::FromHex::from_hex(run).ok());
        Ok(spelled.map_or_else(|| Self::hash(b"purser:run:", &id.key.0), Self))
    }

    /// The run of a file that was given no name. It is the same on every machine.
    pub fn of_rows(rows: &[[u8; 8]]) -> Self {
        Self::hash(b"purser:rows:", rows.as_flattened())
    }

    /// The run that a payment was in, if any.
    pub fn of_payment(key: &PaymentId, recipient: &Pubkey) -> Option<Self> {
        let run = Self(*key.0.first_chunk()?);
        (run.key(recipient, 0).0[..NUMBER_AT] == key.0[..NUMBER_AT]).then_some(run)
    }

    /// The key of a recipient's row, counted from 1.
    pub fn key(self, recipient: &Pubkey, number: u32) -> PaymentId {
        let mut key = [0; 16];
        let payee = hashv(&[b"purser:row:", &self.0, recipient.as_ref()]);
        key[..RUN_BYTES].copy_from_slice(&self.0);
        key[RUN_BYTES..NUMBER_AT].copy_from_slice(&payee.as_ref()[RUN_BYTES..NUMBER_AT]);
        key[NUMBER_AT..].copy_from_slice(&number.to_be_bytes()[1..]);
        PaymentId(key)
    }

    fn hash(domain: &[u8], bytes: &[u8]) -> Self {
        let hash = hashv(&[domain, bytes]).to_bytes();
        Self(std::array::from_fn(|index| hash[index]))
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{}", hex::encode(self.0))
    }
}

impl Id {
    /// The id of a run's row, from its key.
    pub(super) fn of_row(key: PaymentId) -> Self {
        let [run, payee] = [&key.0[..RUN_BYTES], &key.0[RUN_BYTES..NUMBER_AT]].map(hex::encode);
        let [.., high, middle, low] = key.0;
        let number = u32::from_be_bytes([0, high, middle, low]);
        Self { text: format!("{PREFIX}{run}-{payee}-{number}"), key }
    }

    /// The same, from exactly the text that it has.
    pub(super) fn parse_row(text: &str) -> Option<Self> {
        let (stem, number) = text.strip_prefix(PREFIX)?.rsplit_once('-')?;
        let digits = format!("{}{:06x}", stem.replace('-', ""), number.parse::<u32>().ok()?);
        let id = Self::of_row(PaymentId(hex::FromHex::from_hex(digits).ok()?));
        (id.text == text).then_some(id)
    }
}
