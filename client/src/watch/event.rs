//! What is announced, in the shape that Standard Webhooks recommends.

use super::Shortage;
use crate::Pubkey;
use crate::books::{Detail, Entry, Kind, Row};
use crate::chain::{Deployment, timestamp};
use crate::payment::{Receipt, Status};
use serde_json::{Value, json};
use solana_program::hash::hashv;

/// One announcement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// The same on every attempt, and for a transaction on every machine.
    pub id: String,
    /// One line of JSON with `id`, `type`, `timestamp`, `vault` and `data`.
    pub body: String,
}

impl Event {
    fn new(vault: &Pubkey, id: String, kind: &str, time: i64, data: Value) -> Self {
        let body = json!({ "id": id, "type": kind, "timestamp": timestamp(time), "vault": vault.to_string(), "data": data });
        Self { id, body: body.to_string() }
    }

    pub(super) fn of_entry(vault: &Pubkey, entry: &Entry, row: &Row) -> Option<Self> {
        Some(Self::new(vault, id_of(vault, entry), type_of(entry.kind)?, entry.at.time, json!(row)))
    }

    pub(super) fn of_shortage(vault: &Pubkey, shortage: &Shortage, slot: u64, now: i64) -> Self {
        let id = id(vault, &format!("{} {slot}", shortage.key()));
        Self::new(vault, id, shortage.kind, now, json!(shortage))
    }

    /// For a payment that waits, or that was approved and then refused. One that is paid is an entry.
    pub(super) fn of_receipt(vault: &Pubkey, receipt: &Receipt, now: i64) -> Option<Self> {
        let (kind, mark) = match receipt.status {
            Status::NeedsApproval => ("approval.waiting", receipt.proposal.clone()?),
            Status::Refused => ("payment.refused", format!("{} {now}", receipt.id)),
            _ => return None,
        };
        Some(Self::new(vault, id(vault, &format!("{kind} {mark}")), kind, now, json!(receipt)))
    }

    /// For a deployment that is not what it was.
    pub(super) fn of_program(
        vault: &Pubkey,
        program: &Pubkey,
        (before, after): (Option<Deployment>, Option<Deployment>),
        slot: u64,
        now: i64,
    ) -> Option<Self> {
        let (kind, description) = match (before, after) {
            _ if before == after => return None,
            (_, None) => ("program.closed", "the program was closed"),
            (Some(before), Some(after)) if before.slot == after.slot => {
                ("program.authority_changed", "the program's upgrade authority changed")
            }
            _ => ("program.upgraded", "the program's code was replaced or extended"),
        };
        let data = json!({
            "description": description,
            "program": program.to_string(),
            "slot": after.map(|after| after.slot),
            "authority": after.and_then(|after| after.authority).map(|key| key.to_string()),
        });
        Some(Self::new(vault, id(vault, &format!("{kind} {slot}")), kind, now, data))
    }
}

/// The type of an entry's event, if it is worth one.
pub(super) fn type_of(kind: Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::Payment | Kind::Refund => "payment.paid",
        Kind::Deposit => "vault.deposit",
        Kind::Withdrawal => "vault.withdrawal",
        Kind::Debit => "vault.debit",
        Kind::Vault => "vault.changed",
        Kind::Policy => "policy.changed",
        Kind::Role => "role.changed",
        Kind::Owner => "owner.changed",
        Kind::Approval => "approval.changed",
        Kind::Order => "order.changed",
        Kind::Gap => "history.gap",
        Kind::Rent => return None,
    })
}

pub(super) fn id_of(vault: &Pubkey, entry: &Entry) -> String {
    let signature = || hex::encode(entry.at.signature.unwrap_or_default());
    let mark = match &entry.detail {
        Detail::Instruction(instruction) => format!("{} {}", signature(), instruction.index),
        Detail::Transfer { account, .. } => format!("{} {account}", signature()),
        Detail::MissingNumbers { series, subject, first, last, .. } => {
            format!("{series} {subject} {first} {last}")
        }
        Detail::MissingTransfer { account, from, since } => format!("{account} {from} {since}"),
    };
    id(vault, &format!("{} {mark}", entry.kind))
}

/// A hash, because an id is signed with full stops around it and so must hold nobody's text.
fn id(vault: &Pubkey, mark: &str) -> String {
    let hash = hashv(&[b"purser:event:", vault.as_ref(), mark.as_bytes()]);
    format!("evt_{}", hex::encode(&hash.to_bytes()[..16]))
}
