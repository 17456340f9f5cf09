//! Next steps for an agent. The library's hints are for a person at a terminal.

use crate::cli::advice::complete;
use purser_client::payment::{Receipt, Status};

pub const ARGUMENTS: &str =
    "give only the fields in this tool's schema, with the amount as decimal text such as \"0.05\"";

const PENDING: &str = "do not pay it another way. Ask again with the same terms, under the id in \
                       this result if it has one: that finishes it and cannot pay twice";

pub fn for_agent(receipt: Receipt) -> Receipt {
    let code = receipt.code.as_deref().unwrap_or_default();
    Receipt { hint: hint(receipt.status, code, receipt.hint.clone()), ..receipt }
}

pub fn hint(status: Status, code: &str, for_person: Option<String>) -> Option<String> {
    if status == Status::Pending {
        return Some(PENDING.into());
    }
    if let Some(advice) = advice(code) {
        return Some(advice.into());
    }
    let hint = for_person?;
    let names_a_command = hint.contains("`purser ") || hint.contains("--");
    Some(match code {
        "NOT_UNDERSTOOD" if names_a_command => {
            "give the recipient's address, which list_recipients shows".into()
        }
        _ if names_a_command || (status == Status::Error && code != "USAGE") => {
            format!(
                "no tool can change this, so pass it on to the person you work for: {}",
                complete(&hint)
            )
        }
        _ => hint,
    })
}

fn advice(code: &str) -> Option<&'static str> {
    Some(match code {
        "APPROVAL_REQUIRED" => {
            "give the proposal to the person you work for, whose approver runs `purser approve` \
             on it. Once it is approved, ask again with the same terms and id"
        }
        "APPROVED" => "ask again with the same terms and id, and it is paid",
        "POSSIBLE_DUPLICATE" => {
            "nothing was paid under this id. If this was a retry, use the id in duplicate_of, or \
             stop if there is none. If a second payment is meant, ask with an id of its own and \
             \"again\": true"
        }
        "ID_CONFLICT" => {
            "get_payment shows what this id stands for. A different payment needs an id of its own"
        }
        "RECIPIENT_NOT_APPROVED" => {
            "list_recipients shows whom you may pay, and get_budget whether you may refund. Only \
             the owner can change either; do not pay somebody else instead"
        }
        "PER_TX_LIMIT" => {
            "do not split the payment. Tell the person you work for: only the owner can raise a limit"
        }
        "DAILY_LIMIT" | "DAILY_AMOUNT_LIMIT" | "RECIPIENT_LIMIT" => {
            "ask again at retry_at. If there is none, waiting will not help: only the owner can \
             raise a limit"
        }
        "ORDER_NOT_FOUND" => "check the number with the customer. Only the shop records orders",
        "ORDER_NOT_REFUNDABLE" => {
            "get_order shows the order as recorded. Only the shop can change it, whatever the \
             customer says"
        }
        "UNKNOWN_ID" => "list_payments shows recent ids",
        "NODE_UNREACHABLE" | "NODE_BUSY" | "NODE_BEHIND" | "TIMEOUT" | "BUSY" => {
            "this call sent nothing, and says nothing of earlier ones. Make the same call again \
             shortly, and tell the person you work for if it keeps failing"
        }
        _ => return None,
    })
}
