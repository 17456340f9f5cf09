//! One line of the books, before it is put in words.

use crate::chain::{Action, Call};
use crate::{Pubkey, Signature};
use purser::state::Role;
use serde::Serialize;
use std::cmp::Ordering;

/// What an entry is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Payment,
    Refund,
    Deposit,
    Withdrawal,
    /// The vault's own rent, or that of an account that closed.
    Rent,
    /// Tokens that left without Purser, as an issuer can make them.
    Debit,
    Vault,
    Policy,
    Role,
    Owner,
    Approval,
    Order,
    /// Something that happened, and that the node's history lacks.
    Gap,
}

/// Into the vault or out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    In,
    Out,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub kind: Kind,
    /// For a gap, where it was noticed.
    pub at: Place,
    pub money: Option<Money>,
    pub detail: Detail,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub slot: u64,
    /// Where the node gives none, that of the transaction before.
    pub time: i64,
    pub signature: Option<Signature>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Money {
    /// `None` for SOL.
    pub mint: Option<Pubkey>,
    pub direction: Direction,
    pub amount: u64,
    /// What the vault held of the asset afterwards, over all its accounts.
    pub balance: u128,
}

#[derive(Clone, Debug)]
pub(crate) enum Detail {
    Instruction(Box<Instruction>),
    /// Money that moved by no instruction of Purser's.
    Transfer {
        account: Pubkey,
        sender: Option<Pubkey>,
    },
    /// Numbers `first` to `last` of a policy or vault, made at `since` or later.
    MissingNumbers {
        series: Series,
        subject: Pubkey,
        first: u64,
        last: u64,
        since: i64,
    },
    /// An account's balance moved away from `from`, at `since` or later.
    MissingTransfer {
        account: Pubkey,
        from: u64,
        since: i64,
    },
}

/// What the program counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub(crate) enum Series {
    #[strum(serialize = "payment")]
    Payments,
    #[strum(serialize = "edit")]
    Edits,
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    /// Its place among the transaction's instructions for this vault.
    pub index: usize,
    pub call: Call,
    pub action: Action,
    pub sequence: Option<u64>,
    /// The recipient's name at the time.
    pub name: Option<String>,
    /// The approver, and the hash of its ticket.
    pub approval: Option<(Pubkey, [u8; 32])>,
}

impl Kind {
    pub(super) fn of(action: &Action) -> Self {
        use Action::*;
        match action {
            Spend { order: None, .. } => Self::Payment,
            Spend { .. } => Self::Refund,
            Withdraw { .. } | WithdrawTokens { .. } => Self::Withdrawal,
            AddRole { role: Role::PendingOwner, .. }
            | RemoveRole { role: Role::PendingOwner, .. }
            | AcceptOwnership => Self::Owner,
            AddRole { .. } | RemoveRole { .. } => Self::Role,
            Approve { .. } | Revoke { .. } => Self::Approval,
            RecordOrder { .. } | CloseOrder { .. } => Self::Order,
            _ if action.policy().is_some() => Self::Policy,
            _ => Self::Vault,
        }
    }
}

impl Direction {
    /// The move that takes one balance to another.
    pub(super) fn between(from: u64, to: u64) -> Option<(Self, u64)> {
        match from.cmp(&to) {
            Ordering::Less => Some((Self::In, to - from)),
            Ordering::Greater => Some((Self::Out, from - to)),
            Ordering::Equal => None,
        }
    }
}

impl Entry {
    pub fn instruction(&self) -> Option<&Instruction> {
        match &self.detail {
            Detail::Instruction(instruction) => Some(instruction),
            _ => None,
        }
    }

    /// The first second at which it may have happened.
    pub fn earliest(&self) -> i64 {
        match self.detail {
            Detail::MissingNumbers { since, .. } | Detail::MissingTransfer { since, .. } => since,
            _ => self.at.time,
        }
    }
}
