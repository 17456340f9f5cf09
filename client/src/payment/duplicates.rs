//! Payments with the same recipient and amount, which may be one payment asked for twice.

use super::draft::Origin;
use super::journal::{Records, Row};
use super::search::Past;
use super::{Draft, Options, Refusal, explain};
use crate::chain::Snapshot;
use crate::intent::Intent;
use crate::text::fold;
use purser::state::Entry;

/// For how long after a payment another like it is taken for an accidental repeat.
const RECENT_SECONDS: i64 = 600;

/// What a request says of how it stands to other payments with its recipient and amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DuplicateCheck {
    /// It has no id. An open payment is this one, and a recent one may be.
    NoId,
    /// It has no id, and a second payment is meant. Only an open one that was meant so is this one.
    NoIdAgain,
    /// Its id may have been made up for a retry. An open or recent payment may be this one.
    DoubtfulId,
    /// Its id tells it from the others.
    TrustedId,
    /// It has an id, and a second payment is meant.
    IdAgain,
}

impl DuplicateCheck {
    pub fn of(options: &Options, has_id: bool) -> Self {
        match (has_id, options.again) {
            (false, false) => Self::NoId,
            (false, true) => Self::NoIdAgain,
            (true, true) => Self::IdAgain,
            (true, false) if options.distrust_id => Self::DoubtfulId,
            (true, false) => Self::TrustedId,
        }
    }

    /// Whether an open row with the same terms is this payment.
    pub fn claims(self, row: &Row) -> bool {
        !row.terms.id.is_refund() && (self == Self::NoId || (self == Self::NoIdAgain && row.again))
    }
}

impl Draft {
    /// A request with no id takes that of the open payment that it repeats, unless its own was shown.
    pub fn join_open_payment(&mut self, records: &Records) -> rusqlite::Result<()> {
        if self.shown.is_some() || self.origin != Origin::Generated {
            return Ok(());
        }
        let is_it = |row: &Row| self.duplicates.claims(row) && self.is_like(row);
        if let Some(open) = records.unresolved()?.into_iter().find(is_it) {
            self.terms.id = open.terms.id;
            self.origin = Origin::Named;
            self.past = open.checked.map_or(Past::Unknown, Past::Unpaid);
            if open.again {
                self.duplicates = DuplicateCheck::NoIdAgain;
            }
        }
        Ok(())
    }

    /// The refusal that a new payment gets if it may be an earlier one. `future` counts what is in flight.
    pub fn possible_duplicate(
        &self,
        records: &Records,
        future: &Snapshot,
    ) -> rusqlite::Result<Option<Refusal>> {
        use DuplicateCheck::*;
        if matches!(self.duplicates, NoIdAgain | IdAgain) {
            return Ok(None);
        }
        let mut earlier = records.suspected_original(&self.terms.id.key)?;
        if earlier.is_none() && self.duplicates != TrustedId {
            earlier = records.unresolved()?.into_iter().find(|row| self.is_like(row));
        }
        if let Some(row) = earlier.filter(|row| self.is_like(row)) {
            return Ok(Some(explain::like_row(future, &row).into()));
        }

        let is_recent = |entry: &&Entry| {
            self.duplicates != TrustedId
                && self.terms.are(&entry.recipient, entry.amount)
                && future.now() < entry.paid_at + RECENT_SECONDS
        };
        let Some(recent) = future.window().iter().rfind(is_recent) else { return Ok(None) };
        let id = records.current(&recent.id)?.map(|row| row.terms.id);
        Ok(Some(Refusal {
            reason: explain::like_paid(future, &self.terms, recent.paid_at, id.as_ref()),
            retry_at: Some(recent.paid_at + RECENT_SECONDS),
        }))
    }

    fn is_like(&self, row: &Row) -> bool {
        self.terms.are(&row.terms.recipient, row.terms.amount)
    }
}

/// Whether a request has a row's terms, as far as can be told without the chain.
pub(super) fn resembles(intent: &Intent, row: &Row) -> bool {
    let (name, terms) = (intent.recipient.trim(), &row.terms);
    (fold(name) == fold(&terms.name) || name == terms.recipient.to_string())
        && row.asset.base_units(&intent.amount) == Ok(terms.amount)
}
