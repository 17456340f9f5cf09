//! A payment that waits for approval, as one line that can be taken to any machine.

use super::Terms;
use crate::{Error, Pubkey};
use purser::state::PaymentId;
use std::{fmt, str::FromStr};

/// `purser:pay:POLICY:RECIPIENT:BASE_UNITS:ID`, or the same with `refund`.
///
/// It holds no description to be believed and no program id to be called. The id, of fixed length,
/// comes last, so a line that was cut short does not parse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proposal {
    pub policy: Pubkey,
    pub id: PaymentId,
    pub recipient: Pubkey,
    pub amount: u64,
    pub refund: bool,
}

impl Proposal {
    pub(super) fn new(policy: Pubkey, terms: &Terms) -> Self {
        Self {
            policy,
            id: terms.id.key,
            recipient: terms.recipient,
            amount: terms.amount,
            refund: terms.id.is_refund(),
        }
    }
}

impl fmt::Display for Proposal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.refund { "refund" } else { "pay" };
        write!(
            f,
            "purser:{kind}:{}:{}:{}:{}",
            self.policy,
            self.recipient,
            self.amount,
            hex::encode(self.id.0)
        )
    }
}

impl FromStr for Proposal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // Mail and chat programs wrap long lines.
        let line: String = text.split_whitespace().collect();
        let parse = || {
            let parts: Vec<&str> = line.split(':').collect();
            let ["purser", kind @ ("pay" | "refund"), policy, recipient, amount, id] = parts[..]
            else {
                return None;
            };
            Some(Self {
                policy: policy.parse().ok()?,
                id: PaymentId(hex::FromHex::from_hex(id).ok()?),
                recipient: recipient.parse().ok()?,
                amount: amount.parse().ok()?,
                refund: kind == "refund",
            })
        };
        parse().ok_or_else(|| {
            Error::failed("PROPOSAL_INVALID", "This is not a whole proposal")
                .hint("copy the entire line, which starts with purser:pay: or purser:refund:")
        })
    }
}
