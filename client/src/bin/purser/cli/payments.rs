//! Receipts in words, and the commands that look after past payments.

use super::output::{self, Line, Report, sentence};
use super::{Context, examples};
use clap::Args;
use purser_client::Result;
use purser_client::payment::{NEEDS_A_PERSON, Options, Receipt, Status};
use serde_json::json;
use std::time::Duration;
use tokio::time::timeout;

/// How long `reconcile` waits to learn whether the history that it read is whole.
const LAST_LOOK: Duration = Duration::from_secs(2);

/// Show where one payment stands, by the journal and the chain. Nothing is sent
#[derive(Args)]
#[command(after_help = examples!("status inv-7", "status refund:1001"))]
pub struct StatusOf {
    /// The payment's id
    id: String,
}

/// Settle every payment that is pending, and pay those that have been approved
#[derive(Args)]
#[command(after_help = examples!("reconcile"))]
pub struct Reconcile {
    /// How long to wait for transactions to land or expire
    #[arg(long, value_name = "SECONDS", default_value_t = Options::default().timeout.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
}

/// Drop a payment that waits for an approver
#[derive(Args)]
#[command(after_help = examples!("cancel inv-7"))]
pub struct Cancel {
    /// The payment's id
    id: String,
}

impl StatusOf {
    pub async fn run(self, context: &Context) -> Result<Report> {
        Ok(report(&context.home.agent()?.status(&self.id).await?))
    }
}

impl Reconcile {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let agent = context.paying_agent()?;
        let receipts = agent.reconcile(Duration::from_secs(self.timeout)).await?;
        let history_complete = timeout(LAST_LOOK, agent.read_history(Duration::ZERO)).await;
        let history_complete = history_complete.ok().and_then(Result::ok);
        if history_complete == Some(false) {
            output::say([
                Line::warning(
                    "Some of the policy's earlier payments are still unknown, ",
                    "so a new id needs --new.",
                ),
                Line::hint(
                    "if this ran out of time, run it again; if not, use a --url with full history",
                ),
            ]);
        }
        // A refusal is an answer, so only what is still open makes this fail.
        let is_open = receipts.iter().any(|receipt| receipt.status == Status::Pending);
        let value = json!({ "payments": receipts, "history_complete": history_complete });
        let report = Report::new(&value, table(&receipts, "Nothing is unresolved."))
            .after_sending(!receipts.is_empty());
        Ok(report.exiting(if is_open { Status::Pending.exit_code() } else { 0 }))
    }
}

impl Cancel {
    pub fn run(self, context: &Context) -> Result<Report> {
        let receipt = context.home.agent()?.cancel(&self.id)?;
        let exit_code = match receipt.status {
            Status::Declined => 0,
            Status::Pending => Status::Pending.exit_code(),
            _ => Status::Refused.exit_code(),
        };
        Ok(report(&receipt).exiting(exit_code))
    }
}

pub fn proposals(context: &Context) -> Result<Report> {
    let waiting = context.home.journal()?.proposals()?;
    if waiting.is_empty() {
        output::say(["No payment waits for approval."]);
    }
    let lines = waiting.iter().flat_map(|receipt| {
        [
            format!("{}: {}", receipt.id, payment(receipt)),
            format!("  {}", receipt.proposal.as_deref().unwrap_or_default()),
        ]
    });
    Ok(Report::new(&json!({ "payments": waiting }), lines))
}

pub fn list(receipts: &[Receipt], when_empty: &str) -> Report {
    Report::new(&json!({ "payments": receipts }), table(receipts, when_empty))
}

fn table(receipts: &[Receipt], when_empty: &str) -> Vec<Line> {
    if receipts.is_empty() {
        output::say([when_empty]);
    }
    let rows = receipts.iter().map(|receipt| {
        let [status, payment, detail] = summary(receipt);
        [receipt.id.clone(), status, payment, detail]
    });
    output::table(rows)
}

pub fn report(receipt: &Receipt) -> Report {
    Report::new(receipt, lines(receipt)).exiting(receipt.status.exit_code())
}

/// What happened, what it meant for the money, and what to do.
pub fn lines(receipt: &Receipt) -> Vec<Line> {
    let left = receipt
        .remaining
        .as_ref()
        .map(|left| format!(" {left} {} is left.", receipt.asset))
        .unwrap_or_default();
    let (payment, reason) = (payment(receipt), reason(receipt));
    let mut lines = match receipt.status {
        Status::Paid => vec![Line::good("Paid ", format!("{payment}.{left}"))],
        Status::AlreadyPaid => {
            let at = receipt.paid_at.as_deref().unwrap_or_default();
            vec![Line::good("Already paid: ", format!("{payment} at {at}. Nothing more was sent."))]
        }
        Status::WouldPay => vec![Line::good(
            "Would pay ",
            format!("{payment}.{}", left.replace(" is ", " would be ")),
        )],
        Status::Refused if receipt.code.as_deref() == Some("HISTORY_INCOMPLETE") => {
            vec![Line::bad("Refused: ", reason), "Nothing was signed or sent.".into()]
        }
        Status::Refused => vec![Line::bad("Refused: ", reason), "Nothing was paid.".into()],
        Status::Error => vec![Line::bad("Error: ", reason)],
        Status::Declined if receipt.code.as_deref() == Some(NEEDS_A_PERSON) => {
            vec![
                Line::warning("Declined: ", reason),
                format!("{payment} was not signed or sent.").into(),
            ]
        }
        Status::Declined => {
            vec![Line::warning("Declined: ", format!("{payment} was not signed or sent."))]
        }
        Status::NeedsApproval if receipt.approved_by.is_some() => {
            vec![Line::warning("Waiting: ", reason)]
        }
        Status::NeedsApproval => vec![Line::warning("Needs approval: ", reason)],
        Status::Pending => vec![Line::warning("Pending: ", format!("{payment}. {reason}"))],
    };
    let shows_id = !matches!(receipt.status, Status::Refused | Status::Declined | Status::WouldPay);
    let facts = [
        ("id", shows_id.then_some(&receipt.id)),
        ("signature", receipt.signature.as_ref()),
        ("proposal", receipt.proposal.as_ref()),
        ("approved by", receipt.approved_by.as_ref()),
        ("approved until", receipt.approved_until.as_ref()),
        ("try again at", receipt.retry_at.as_ref()),
    ];
    lines.extend(output::table(
        facts.into_iter().filter_map(|(name, value)| Some([format!("  {name}"), value?.clone()])),
    ));
    lines.extend(receipt.hint.as_deref().map(Line::hint));
    lines
}

/// `0.05 SOL to ada`, as far as that is known.
pub fn payment(receipt: &Receipt) -> String {
    let amount = receipt.amount.as_ref().map(|amount| format!("{amount} {}", receipt.asset));
    let recipient = receipt.recipient.as_ref().map(|recipient| format!("to {recipient}"));
    amount.into_iter().chain(recipient).collect::<Vec<_>>().join(" ")
}

/// A receipt as three cells of a table: its status, the payment, and when it was paid or why not.
pub fn summary(receipt: &Receipt) -> [String; 3] {
    let proposal = receipt.proposal.clone().filter(|_| receipt.approved_by.is_none());
    let detail = receipt.paid_at.clone().or(proposal).unwrap_or_else(|| reason(receipt));
    let note = receipt.note.as_ref().map(|note| format!(" \"{note}\"")).unwrap_or_default();
    [
        receipt.status.to_string().replace('_', " "),
        payment(receipt),
        format!("{detail}{note}").trim_start().into(),
    ]
}

/// The status that most needs attention.
pub fn worst(receipts: &[Receipt]) -> Status {
    use Status::*;
    let by_urgency = [Pending, Error, Declined, Refused, NeedsApproval, WouldPay, Paid];
    by_urgency
        .into_iter()
        .find(|status| receipts.iter().any(|receipt| receipt.status == *status))
        .unwrap_or(AlreadyPaid)
}

fn reason(receipt: &Receipt) -> String {
    match (&receipt.message, &receipt.code) {
        (Some(message), Some(code)) => sentence(message, code),
        (message, _) => message.as_ref().map(|message| format!("{message}.")).unwrap_or_default(),
    }
}
