//! Purser lets an AI agent pay from a Solana vault only within rules that its owner set. The rules
//! are enforced on chain. This crate turns requests into transactions and keeps track of them.
//!
//! - [`payment::Agent`] is the agent's side: it checks, reserves, signs, sends and settles payments.
//! - [`admin::Admin`] is the side of the owner and the other roles: it makes [`admin::Plan`]s.
//! - [`intent`] reads a payment from a sentence, a model's reply or JSON.
//! - [`books`], [`watch`] and [`doctor`] give a vault's history, its events and what needs fixing.
//! - [`home::Home`] is the folder of settings that `purser init` writes.
//!
//! Nothing here prints. A refusal is a value, and an [`Error`] from a payment means that nothing
//! was sent.
//!
//! ```no_run
//! use purser_client::{home::Home, intent::Intent, payment::{Ask, Options}};
//!
//! # async fn pay() -> Result<(), Box<dyn std::error::Error>> {
//! let agent = Home::from_env()?.agent()?;
//! let intent = Intent::from_json(r#"{"recipient":"ada","amount":"0.05","id":"inv-7"}"#)?;
//! let receipt = agent.pay(Ask::Intent(intent), &Options::default()).await?;
//! println!("{}: {:?}", receipt.status, receipt.signature);
//! # Ok(()) }
//! ```

pub mod admin;
pub mod amount;
pub mod books;
pub mod chain;
pub mod doctor;
mod error;
pub mod home;
mod http;
pub mod intent;
#[cfg(feature = "localnet")]
pub mod localnet;
pub mod payment;
pub mod secret;
pub mod sheet;
pub mod text;
pub mod watch;

pub use anchor_lang::prelude::Pubkey;
pub use error::{Error, ErrorKind, Result};
/// The on-chain program's types and rules.
pub use purser as program;
pub use solana_keypair::Keypair;
pub use solana_signature::Signature;
pub use solana_signer::Signer;
