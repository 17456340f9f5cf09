//! An agent that pays an invoice. Run it after `purser init`:
//!
//! ```text
//! cargo run --example agent -- inv-7 "send 0.05 SOL to ada for lunch"
//! ```
//!
//! Run it again, and it pays nothing more.

use purser_client::Result;
use purser_client::home::Home;
use purser_client::payment::{Ask, Options, Receipt, Status};
use std::process::ExitCode;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<ExitCode> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [invoice, request] = &args[..] else {
        eprintln!("usage: agent INVOICE REQUEST");
        return Ok(2.into());
    };

    let home = Home::from_env()?;
    let (agent, reader) = (home.agent()?, home.reader()?);
    let budget = agent.budget().await?;
    println!("I may still pay {} {}.", budget.remaining, budget.asset);

    // One id pays at most once, so the invoice's number makes any retry safe.
    let options = Options { id: Some(invoice.clone()), ..Options::default() };
    let receipt = agent.pay(Ask::Text(request, &reader), &options).await?;

    let Receipt { status, signature, proposal, message, .. } = receipt;
    match status {
        Status::Paid => println!("Paid in {}.", signature.unwrap_or_default()),
        Status::AlreadyPaid => println!("{invoice} was paid before."),
        Status::NeedsApproval => println!("Please approve {}", proposal.unwrap_or_default()),
        _ => println!("{status}: {}", message.unwrap_or_default()),
    }
    Ok(status.exit_code().into())
}
