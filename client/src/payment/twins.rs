//! Payments with the same recipient and amount, which may be one payment asked for twice.

use super::draft::Origin;
use super::journal::{Records, Row};
use super::search::Past;
use super::{Draft, Options, Receipt, Refusal, explain};
use crate::chain::Snapshot;
use crate::intent::Intent;
use crate::text::fold;
use purser::state::Entry;

/// For how long a paid twin is taken for an accidental repeat.
const TWIN_SECONDS: i64 = 600;

/// What a like payment under another id is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Twins {
    /// Another payment: the id alone tells them apart.
    Ignored,
    /// This payment, asked for before.
    Suspected,
    /// The payment that this one repeats, unless it was asked for as a repeat itself.
    Meant,
}

impl Twins {
    pub fn of(options: &Options, has_id: bool) -> Self {
        match (has_id && !options.distrust_id, options.again) {
            (true, _) => Self::Ignored,
            (false, false) => Self::Suspected,
            (false, true) => Self::Meant,
        }
    }

    /// Whether an unresolved row with the same terms is this payment.
    pub fn claim(self, row: &Row) -> bool {
        !row.terms.id.is_refund() && (self == Self::Suspected || (self == Self::Meant && row.again))
    }
}

impl Draft {
    /// Takes the id of an unresolved twin, or of the payment that its own id was once taken for: it is
    /// that payment. An id that was shown is kept.
    pub fn adopt_twin(&mut self, records: &Records) -> rusqlite::Result<()> {
        let key = &self.terms.id.key;
        if self.shown.is_some() {
            return Ok(());
        }
        let is_twin = |row: &Row| {
            self.twins.claim(row) && self.terms.are(&row.terms.recipient, row.terms.amount)
        };
        let twin = match records.aliased(key)? {
            None if self.twins != Twins::Ignored => records.unresolved()?.into_iter().find(is_twin),
            aliased => aliased,
        };
        if let Some(twin) = twin
            && records.current(key)?.is_none()
        {
            let own = std::mem::replace(&mut self.terms.id, twin.terms.id);
            if self.origin != Origin::Generated {
                self.asked_as.get_or_insert(own);
            }
            self.origin = Origin::Named;
            self.past = twin.checked.map_or(Past::Unknown, Past::Unpaid);
            if twin.again {
                self.twins = Twins::Meant;
            }
        }
        Ok(())
    }

    /// Tells the caller if the receipt is another id's, since two invoices can have the same terms.
    pub fn annotate(&self, receipt: Receipt) -> Receipt {
        let Some(own) = &self.asked_as else { return receipt };
        let taken = format!(
            "The id \"{own}\" was taken for a retry of \"{}\", and makes no payment of its own. A \
             second payment needs another id",
            receipt.id
        );
        let message = receipt.message.iter().chain([&taken]).map(String::as_str);
        Receipt { message: Some(message.collect::<Vec<_>>().join(". ")), ..receipt }
    }

    /// The refusal that a recently paid twin calls for.
    pub fn possible_duplicate(&self, snapshot: &Snapshot) -> Option<Refusal> {
        if self.twins != Twins::Suspected {
            return None;
        }
        let is_twin = |entry: &&Entry| {
            self.terms.are(&entry.recipient, entry.amount)
                && snapshot.now() < entry.paid_at + TWIN_SECONDS
        };
        let twin = snapshot.window().iter().rfind(is_twin)?;
        Some(explain::possible_duplicate(snapshot, &self.terms, twin.paid_at, TWIN_SECONDS))
    }
}

/// Whether a request has a row's terms, as far as can be told without the chain.
pub(super) fn resembles(intent: &Intent, row: &Row) -> bool {
    let (name, terms) = (intent.recipient.trim(), &row.terms);
    (fold(name) == fold(&terms.name) || name == terms.recipient.to_string())
        && row.asset.base_units(&intent.amount) == Ok(terms.amount)
}
