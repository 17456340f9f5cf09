//! One try at a payment, and how it is read from the table.

use crate::chain::{Asset, Signed, Snapshot};
use crate::payment::{Id, Refusal, Terms, explain};
use crate::{Error, ErrorKind, Pubkey, Signature};
use purser::errors::PurserError;
use purser::state::PaymentId;
use rusqlite::types::Type;
use std::str::FromStr;

/// `format-1.sql` says which state may follow which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum State {
    Proposed,
    /// Counts against the budget until `held_until`.
    Reserved,
    Authorised,
    /// Signed, and perhaps sent.
    Submitted,
    /// For an approver.
    Waiting,
    Paid,
    Refused,
    Declined,
    /// Never signed, or its signature provably expired unused.
    NotPaid,
}

/// Proof that an id is not among a policy's first `through` payments, which is all it had at `slot`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Checked {
    pub through: u64,
    pub slot: u64,
}

/// The payment that the chain holds under an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Paid {
    pub recipient: Pubkey,
    pub amount: u64,
    pub at: i64,
    /// It had landed by this slot.
    pub slot: u64,
    /// Unknown if the node keeps no history.
    pub signature: Option<Signature>,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// `None` until it is saved.
    pub number: Option<i64>,
    pub terms: Terms,
    /// Only its symbol and decimals are kept.
    pub asset: Asset,
    /// It was asked for as a second payment like an earlier one.
    pub again: bool,
    pub approved: bool,
    pub state: State,
    pub held_until: i64,
    pub checked: Option<Checked>,
    pub signed: Option<Signed>,
    pub paid: Option<Paid>,
    pub refusal: Option<Refusal>,
}

impl Checked {
    /// What is true of every id.
    pub fn start(snapshot: &Snapshot) -> Self {
        Self { through: 0, slot: snapshot.policy.header().created_slot }
    }

    pub fn at(snapshot: &Snapshot) -> Self {
        Self { through: snapshot.policy.header().ring.count, slot: snapshot.accounts.slot }
    }
}

impl Row {
    pub fn proposed(terms: &Terms, asset: &Asset) -> Self {
        Self {
            number: None,
            terms: terms.clone(),
            asset: asset.clone(),
            again: false,
            approved: false,
            state: State::Proposed,
            held_until: 0,
            checked: None,
            signed: None,
            paid: None,
            refusal: None,
        }
    }

    #[must_use]
    pub fn paid(self, paid: Paid) -> Self {
        Self { state: State::Paid, paid: Some(paid), refusal: None, ..self }
    }

    /// What the try becomes once its id is found paid, with its terms or with others.
    #[must_use]
    pub fn found(self, paid: Paid, snapshot: &Snapshot) -> Self {
        if self.terms.are(&paid.recipient, paid.amount) {
            return self.paid(paid);
        }
        let conflict = explain::paid_otherwise(snapshot, &self.terms, &paid);
        self.refused(conflict)
    }

    /// Ends the try as refused, or sets it waiting if all that it lacks is an approval.
    #[must_use]
    pub fn refused(self, refusal: impl Into<Refusal>) -> Self {
        let refusal = refusal.into();
        let waits = refusal.reason.code == PurserError::ApprovalRequired.code();
        self.stopped(if waits { State::Waiting } else { State::Refused }, refusal)
    }

    /// The same for an approved payment that nobody may ask for again: it waits out what can pass.
    #[must_use]
    pub fn held_up(self, refusal: impl Into<Refusal>) -> Self {
        let refusal = refusal.into();
        if refusal.can_pass() {
            self.stopped(State::Waiting, refusal)
        } else {
            self.refused(refusal)
        }
    }

    /// Ends a try that can never land. An approved one waits again, so that it is still completed.
    #[must_use]
    pub fn expired(self, reason: Error) -> Self {
        let state = if self.approved { State::Waiting } else { State::NotPaid };
        self.stopped(state, reason)
    }

    pub fn has_expired(&self) -> bool {
        self.refusal.as_ref().is_some_and(|refusal| refusal.reason.code == explain::EXPIRED)
    }

    /// Ends the try, or sets it waiting, for a reason.
    #[must_use]
    pub fn stopped(self, state: State, refusal: impl Into<Refusal>) -> Self {
        Self { state, refusal: Some(refusal.into()), ..self }
    }

    pub(super) fn read(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let terms = Terms {
            id: Id { text: row.get("id")?, key: PaymentId(row.get("key")?) },
            recipient: required(row, "recipient")?,
            name: row.get("name")?,
            amount: required(row, "base_units")?,
            note: row.get("note")?,
        };
        let checked = unsigned(row, "checked_through")?.zip(unsigned(row, "checked_slot")?);
        let signed = match parsed(row, "signature")? {
            Some(signature) => Some(Signed {
                signature,
                bytes: row.get("signed_bytes")?,
                blockhash: required(row, "blockhash")?,
                slot: unsigned(row, "signed_slot")?.unwrap_or_default(),
            }),
            None => None,
        };
        let paid = match row.get::<_, Option<i64>>("paid_at")?.zip(unsigned(row, "paid_slot")?) {
            Some((at, slot)) => Some(Paid {
                recipient: terms.recipient,
                amount: terms.amount,
                at,
                slot,
                signature: parsed(row, "paid_by")?,
            }),
            None => None,
        };
        let refusal = match row.get::<_, Option<String>>("code")? {
            Some(code) => Some(Refusal {
                reason: Error {
                    kind: ErrorKind::Refused,
                    code: code.into(),
                    message: row.get("message")?,
                    hint: row.get("hint")?,
                    facts: (row.get::<_, Option<String>>("duplicate_of")?.into_iter())
                        .map(|id| (explain::DUPLICATE_OF, id))
                        .collect(),
                },
                retry_at: row.get("retry_at")?,
            }),
            None => None,
        };
        Ok(Self {
            number: row.get("number")?,
            asset: Asset {
                symbol: row.get("asset")?,
                decimals: row.get("decimals")?,
                ..Asset::sol()
            },
            again: row.get("again")?,
            approved: row.get("approved")?,
            state: required(row, "state")?,
            held_until: row.get("held_until")?,
            checked: checked.map(|(through, slot)| Checked { through, slot }),
            terms,
            signed,
            paid,
            refusal,
        })
    }
}

pub(super) fn unsigned(row: &rusqlite::Row, column: &str) -> rusqlite::Result<Option<u64>> {
    Ok(row.get::<_, Option<i64>>(column)?.map(i64::cast_unsigned))
}

fn parsed<T: FromStr>(row: &rusqlite::Row, column: &str) -> rusqlite::Result<Option<T>> {
    let text: Option<String> = row.get(column)?;
    text.map(|text| text.parse().map_err(|_| unreadable(column))).transpose()
}

pub(super) fn required<T: FromStr>(row: &rusqlite::Row, column: &str) -> rusqlite::Result<T> {
    parsed(row, column)?.ok_or_else(|| unreadable(column))
}

fn unreadable(column: &str) -> rusqlite::Error {
    rusqlite::Error::InvalidColumnType(0, column.into(), Type::Text)
}
