//! What became of a payment, in the form that the CLI and the MCP server give.

use super::journal::{Row, State};
use super::{Proposal, Terms, explain};
use crate::chain::{Asset, timestamp};
use crate::intent::ReadBy;
use crate::{Error, Pubkey};
use schemars::JsonSchema;
use serde::Serialize;

/// Where a payment stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    Paid,
    /// An earlier call paid it, and this one paid nothing more.
    AlreadyPaid,
    /// Every rule allows it, and nothing was sent.
    WouldPay,
    /// Something did not work, and nothing was sent.
    Error,
    /// It was not paid, and no signature for it can still land.
    Refused,
    /// Nobody said yes.
    Declined,
    /// It waits for an approver or, once it has `approved_by`, to be asked for again.
    NeedsApproval,
    /// It may have landed, or still may. Asking again under the same id is safe.
    Pending,
}

/// The result of a payment. Amounts are decimal text in whole units, and times are RFC 3339.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Receipt {
    pub status: Status,
    pub id: String,
    /// The recipient's name, or its address if it has none.
    pub recipient: Option<String>,
    pub address: Option<String>,
    pub amount: Option<String>,
    pub base_units: Option<String>,
    pub asset: String,
    /// What the policy may still pay now, this payment deducted unless it was refused.
    pub remaining: Option<String>,
    pub note: Option<String>,
    /// `model`, if a model read it from a sentence that the grammar could not.
    #[schemars(skip)]
    pub read_by: Option<ReadBy>,
    pub signature: Option<String>,
    pub paid_at: Option<String>,
    /// What sending it would cost the agent, in SOL.
    pub fee: Option<String>,
    pub code: Option<String>,
    pub message: Option<String>,
    pub hint: Option<String>,
    /// When the same request would no longer be refused for this reason.
    pub retry_at: Option<String>,
    /// The id of the earlier payment that this one may repeat, if that was asked for on this machine.
    pub duplicate_of: Option<String>,
    /// The line to give to an approver.
    pub proposal: Option<String>,
    /// Who has approved a payment that is not paid yet.
    pub approved_by: Option<String>,
    /// When that approval ends.
    pub approved_until: Option<String>,
}

/// Why a payment was not made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Refusal {
    pub reason: Error,
    pub retry_at: Option<i64>,
}

impl From<Error> for Refusal {
    fn from(reason: Error) -> Self {
        Self { reason, retry_at: None }
    }
}

impl Refusal {
    /// Whether its cause may end, by itself or by the owner's hand, with the payment as it is.
    pub fn can_pass(&self) -> bool {
        let causes =
            ["PAUSED", "NOT_THE_AGENT", "INSUFFICIENT_FUNDS", "FLOAT_EMPTY", "HISTORY_INCOMPLETE"];
        self.retry_at.is_some() || causes.contains(&&*self.reason.code)
    }
}

impl Status {
    /// The exit code of a command that ends so.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Paid | Self::AlreadyPaid | Self::WouldPay => 0,
            Self::Error => 1,
            Self::Refused | Self::Declined => 3,
            Self::NeedsApproval => 4,
            Self::Pending => 5,
        }
    }
}

impl Receipt {
    pub(super) fn new(status: Status, terms: &Terms, asset: &Asset, vault: &Pubkey) -> Self {
        let amount = Some(terms.amount).filter(|&amount| amount > 0);
        Self {
            status,
            id: terms.id.to_string(),
            recipient: Some(terms.name.clone()).filter(|name| !name.is_empty()),
            address: (terms.recipient != *vault).then(|| terms.recipient.to_string()),
            amount: amount.map(|amount| asset.decimal(amount)),
            base_units: amount.map(|amount| amount.to_string()),
            asset: asset.symbol.clone(),
            note: terms.note.clone(),
            remaining: None,
            read_by: None,
            signature: None,
            paid_at: None,
            fee: None,
            code: None,
            message: None,
            hint: None,
            retry_at: None,
            duplicate_of: None,
            proposal: None,
            approved_by: None,
            approved_until: None,
        }
    }

    /// What a journal row says.
    pub(super) fn of(row: &Row, vault: &Pubkey, policy: &Pubkey) -> Self {
        let status = match row.state {
            State::Proposed | State::Reserved | State::Authorised | State::Submitted => {
                Status::Pending
            }
            State::Paid => Status::Paid,
            State::Refused | State::NotPaid => Status::Refused,
            State::Declined => Status::Declined,
            State::Waiting => Status::NeedsApproval,
        };
        let signature = match &row.paid {
            Some(paid) => paid.signature,
            None => row
                .signed
                .as_ref()
                .filter(|_| row.state == State::Submitted)
                .map(|signed| signed.signature),
        };
        let receipt = Self {
            signature: signature.map(|signature| signature.to_string()),
            paid_at: row.paid.map(|paid| timestamp(paid.at)),
            proposal: (row.state == State::Waiting)
                .then(|| Proposal::new(*policy, &row.terms).to_string()),
            ..Self::new(status, &row.terms, &row.asset, vault)
        };
        match &row.refusal {
            Some(refusal) => Self {
                retry_at: refusal.retry_at.map(timestamp),
                ..receipt.because(&refusal.reason)
            },
            None if status == Status::Pending => Self {
                message: Some(
                    "The payment is not settled: it may have landed, or still may".into(),
                ),
                hint: Some(
                    "`purser reconcile` settles it, and paying again under this id is safe".into(),
                ),
                ..receipt
            },
            None => receipt,
        }
    }

    pub(super) fn because(self, reason: &Error) -> Self {
        Self {
            code: Some(reason.code.to_string()),
            message: Some(reason.message.clone()),
            hint: reason.hint.clone(),
            duplicate_of: reason.facts.get(explain::DUPLICATE_OF).cloned(),
            ..self
        }
    }

    /// For a caller that found the payment made, and did not make it.
    pub(super) fn not_by_this_call(self) -> Self {
        let status = if self.status == Status::Paid { Status::AlreadyPaid } else { self.status };
        Self { status, ..self }
    }
}
