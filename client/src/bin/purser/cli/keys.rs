//! `keygen`, `address` and `airdrop`.

use super::output::{Line, Report};
use super::{Context, authority, examples};
use clap::Args;
use purser_client::chain::Asset;
use purser_client::home::keys;
use purser_client::program::errors::PurserError;
use purser_client::{Pubkey, Result, Signer};
use serde_json::json;
use std::path::PathBuf;

/// Make a key file that only you can read. An existing file is never overwritten
#[derive(Args)]
#[command(after_help = examples!("keygen --outfile owner.json"))]
pub struct Keygen {
    /// Where to write it
    #[arg(short, long, value_name = "FILE")]
    outfile: PathBuf,
}

/// Ask a test cluster for SOL, for --keypair or else for the agent
#[derive(Args)]
#[command(after_help = examples!("airdrop 2 --keypair owner.json -u localhost"))]
pub struct Airdrop {
    /// In SOL
    #[arg(allow_negative_numbers = true)]
    amount: String,
}

impl Keygen {
    pub fn run(self) -> Result<Report> {
        let address = keys::create(&self.outfile)?.pubkey().to_string();
        Ok(Report::new(
            &json!({ "address": address, "path": self.outfile.display().to_string() }),
            [address],
        ))
    }
}

impl Airdrop {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (sol, address) = (Asset::sol(), own_address(context)?);
        let lamports =
            Some(sol.base_units(&self.amount.parse()?)?).filter(|&lamports| lamports > 0);
        let lamports = lamports.ok_or(PurserError::AmountInvalid)?;
        let chain = context.home.chain_afresh()?;
        let signature = chain.airdrop(&address, lamports).await?;
        let balance = chain.read(&[address]).await?.lamports(&address);
        let value = json!({ "address": address.to_string(), "signature": signature.to_string(), "balance": sol.decimal(balance) });
        Ok(Report::new(
            &value,
            [Line::good("Done: ", format!("{address} holds {}", sol.show(balance)))],
        ))
    }
}

pub fn address(context: &Context) -> Result<Report> {
    let address = own_address(context)?.to_string();
    Ok(Report::new(&json!({ "address": address }), [address]))
}

fn own_address(context: &Context) -> Result<Pubkey> {
    match &context.globals.keypair {
        Some(source) => Ok(authority::signer(source)?.pubkey()),
        None => {
            context.home.agent_key().map(|key| key.pubkey()).map_err(|error| match &*error.code {
                "NOT_SET_UP" => {
                    error.hint("pass --keypair FILE, or run `purser init` to make an agent")
                }
                _ => error,
            })
        }
    }
}
