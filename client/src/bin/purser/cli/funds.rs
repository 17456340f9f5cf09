//! `deposit` and `withdraw`.

use super::authority::{Authority, Vouched};
use super::context::address;
use super::output::Report;
use super::{Context, examples};
use clap::Args;
use purser_client::admin::Withdrawal;
use purser_client::{Pubkey, Result};

/// Pay into the vault. A plain transfer to its address does the same
#[derive(Args)]
#[command(after_help = examples!("deposit 1", "deposit 0.02 --float"))]
pub struct Deposit {
    /// In whole units
    #[arg(allow_negative_numbers = true)]
    amount: String,
    /// SOL, or a token's mint or symbol [default: the policy's asset]
    #[arg(long)]
    mint: Option<String>,
    /// Send SOL to the agent instead, for its fees
    #[arg(long, conflicts_with = "mint")]
    float: bool,
    #[command(flatten)]
    authority: Authority,
}

/// Take money out of the vault, paused or not
#[derive(Args)]
#[command(after_help = examples!("withdraw 0.5", "withdraw all --mint SOL --to ADDRESS"))]
pub struct Withdraw {
    /// In whole units, or all
    #[arg(allow_negative_numbers = true)]
    amount: String,
    /// The wallet to pay [default: the owner's]
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    to: Option<Pubkey>,
    /// SOL, or a token's mint or symbol [default: the policy's asset]
    #[arg(long)]
    mint: Option<String>,
    /// Close the token accounts that this empties, and credit their rent to the vault
    #[arg(long)]
    close: bool,
    #[command(flatten)]
    vouched: Vouched,
    #[command(flatten)]
    authority: Authority,
}

impl Deposit {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (amount, session) = (self.amount.parse()?, self.authority.open(context)?);
        if self.float {
            let target = session.place.target(context)?;
            return session.run(session.admin().fund_agent(&target, &amount).await?).await;
        }
        let (vault, asset) = session.vault_and_asset(self.mint.as_deref()).await?;
        session.run(session.admin().deposit(&vault, &asset, &amount).await?).await
    }
}

impl Withdraw {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let amount =
            (!self.amount.eq_ignore_ascii_case("all")).then(|| self.amount.parse()).transpose()?;
        let session = self.authority.open(context)?;
        let admin = session.admin().allowing(&self.vouched.addresses);
        let (vault, asset) = session.vault_and_asset(self.mint.as_deref()).await?;
        let withdrawal =
            Withdrawal { amount, to: self.to.unwrap_or(admin.authority), close: self.close };
        session.run(admin.withdraw(&vault, &asset, &withdrawal).await?).await
    }
}
