//! `approve`, `revoke` and `approvals`.

use super::authority::{Authority, Session};
use super::output::{self, Report};
use super::{Context, examples};
use clap::Args;
use purser_client::admin::{ApprovalReport, approvals};
use purser_client::payment::Proposal;
use purser_client::program::errors::PurserError;
use purser_client::{Error, Result};
use serde_json::json;
use std::time::Duration;

/// Approve one proposed payment. It needs only an approver's key, on any machine
#[derive(Args)]
#[command(after_help = examples!("approve PROPOSAL --ticket SUP-4821 --keypair approver.json"))]
pub struct Approve {
    /// The line that the agent was given
    proposal: String,
    /// Your reference for this decision, which is required. Only its hash goes on chain
    #[arg(long)]
    ticket: Option<String>,
    /// For how long the approval holds, up to 30 days
    #[arg(long, value_name = "SPAN", default_value = "24h", value_parser = humantime::parse_duration)]
    expires: Duration,
    #[command(flatten)]
    authority: Authority,
}

/// Withdraw an approval that has not been used
#[derive(Args)]
#[command(after_help = examples!("revoke PROPOSAL --keypair approver.json"))]
pub struct Revoke {
    /// The line that was approved
    proposal: String,
    #[command(flatten)]
    authority: Authority,
}

/// List a vault's unused approvals
#[derive(Args)]
#[command(after_help = examples!("approvals", "approvals --reclaim --keypair owner.json"))]
pub struct List {
    /// Close the dead ones, and credit their rent to the vault
    #[arg(long)]
    reclaim: bool,
    #[command(flatten)]
    authority: Authority,
}

impl Approve {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (proposal, session) = open(context, &self.proposal, &self.authority).await?;
        let (admin, ticket) = (session.admin(), self.ticket.unwrap_or_default());
        session.run(admin.approve(&proposal, &ticket, self.expires).await?).await
    }
}

impl Revoke {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (proposal, session) = open(context, &self.proposal, &self.authority).await?;
        session.run(session.admin().revoke(&proposal).await?).await
    }
}

/// A proposal names its own policy, which must be the one that `--policy` and `--vault` mean.
async fn open<'a>(
    context: &'a Context,
    proposal: &str,
    authority: &Authority,
) -> Result<(Proposal, Session<'a>)> {
    let (proposal, session): (Proposal, _) = (proposal.parse()?, authority.open(context)?);
    let (policy, place) = (proposal.policy, authority.place);
    if let Some(named) = place.policy.filter(|named| *named != policy) {
        let message = format!("This proposal is for the policy {policy}, not {named}");
        return Err(Error::ruled(PurserError::WrongAccount, message));
    }
    if let Some(vault) = place.vault
        && let Some(policy) = session.chain.read(&[policy]).await?.policy(&policy)?
    {
        policy.require_vault(&vault)?;
    }
    Ok((proposal, session))
}

impl List {
    pub async fn run(self, context: &Context) -> Result<Report> {
        if self.reclaim {
            let session = self.authority.open(context)?;
            return session
                .run(session.admin().reclaim_approvals(&session.vault().await?).await?)
                .await;
        }
        let chain = context.home.chain()?;
        let vault = self.authority.place.vault(context, &chain, context.own_vault(&chain)?).await?;
        let approvals = approvals(&chain, &vault).await?;
        let lines = approvals.iter().flat_map(
            |ApprovalReport { payment, approver, expires_at, live, proposal, .. }| {
                let state = if *live { format!("until {expires_at}") } else { "dead".into() };
                [format!("{payment}, approved by {approver}, {state}"), format!("  {proposal}")]
            },
        );
        if approvals.is_empty() {
            output::say(["There are no unused approvals."]);
        }
        Ok(Report::new(&json!({ "approvals": approvals }), lines))
    }
}
