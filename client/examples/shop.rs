//! A shop's back end, which records a delivered order and then refunds it. Run it after
//! `purser init --refunds` and `purser role add attester ADDRESS`:
//!
//! ```text
//! cargo run --example shop -- attester.json 1001 CUSTOMER_ADDRESS 0.08
//! ```
//!
//! The attester cannot move money, and the agent cannot choose where a refund goes. In a real
//! shop, keep their keys on different hosts.

use purser_client::admin::{Admin, NewOrder};
use purser_client::amount::Amount;
use purser_client::chain::parse_address;
use purser_client::home::{Home, keys};
use purser_client::payment::{Agent, Ask, Options, Receipt};
use purser_client::program::state::OrderStatus;
use purser_client::{Keypair, Result, Signer};
use std::process::ExitCode;

/// The order system's part, when a parcel arrives.
async fn record(home: Home, attester: Keypair, order: NewOrder) -> Result<()> {
    let (chain, setup) = (home.chain()?, home.setup()?);
    let asset = chain.asset(setup.mint, &setup.vault, None).await?;
    let admin = Admin::new(&chain, attester.pubkey());
    let plan = admin.record_orders(&setup.vault, &asset, &[order]).await?;
    plan.send(&chain, &[&attester]).await?;
    Ok(())
}

/// The support agent's part, when the customer asks for their money back.
async fn refund(agent: Agent, order: String, amount: Amount) -> Result<Receipt> {
    agent.pay(Ask::Refund { order: &order, amount }, &Options::default()).await
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [key_file, number, customer, paid] = &args[..] else {
        eprintln!("usage: shop ATTESTER_KEY_FILE ORDER CUSTOMER PAID");
        return Ok(2.into());
    };
    let (home, attester) = (Home::from_env()?, keys::read(key_file.as_ref())?);
    let order = NewOrder {
        number: number.clone(),
        customer: Some(parse_address(customer)?),
        paid: Some(paid.parse()?),
        status: OrderStatus::Delivered,
        asset: None,
    };

    // Each part is a task of its own, as a web server's handlers are.
    tokio::spawn(record(home.clone(), attester, order)).await??;
    println!("Order {number} is recorded.");

    let receipt = tokio::spawn(refund(home.agent()?, number.clone(), paid.parse()?)).await??;
    println!("{}", serde_json::to_string_pretty(&receipt)?);
    Ok(receipt.status.exit_code().into())
}
