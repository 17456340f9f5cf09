//! Approving and revoking single payments.

use super::{Admin, Plan};
use crate::chain::{Chain, Snapshot, Target, timestamp};
use crate::payment::{Proposal, Route, Spend, order_status};
use crate::{Error, Pubkey, Result};
use anchor_client::Instruction;
use purser::errors::PurserError::{self, *};
use purser::instruction as args;
use purser::instructions::NewApproval;
use purser::rules::Request;
use purser::state::{Approval, MAX_APPROVAL_SECONDS, Order, Role, Vault};
use serde::Serialize;
use std::time::Duration;

pub const DEFAULT_APPROVAL_LIFETIME: Duration = Duration::from_secs(86_400);

/// An approval that is on chain and unused.
#[derive(Clone, Debug, Serialize)]
pub struct ApprovalReport {
    #[serde(skip)]
    address: Pubkey,
    /// What `revoke` takes.
    pub proposal: String,
    /// The amount and recipient in words.
    pub payment: String,
    pub approver: String,
    pub expires_at: String,
    /// False once it has expired, its approver has lost the role, or its policy has closed.
    pub live: bool,
}

impl Admin<'_> {
    /// Approves a proposal. All that the plan says of it is read from the chain.
    pub async fn approve(
        &self,
        proposal: &Proposal,
        ticket: &str,
        lifetime: Duration,
    ) -> Result<Plan> {
        let first = self.chain.snapshot(&Target::new(proposal.policy), &[]).await?;
        let (approval, order) =
            (first.approval_address(&proposal.id), first.order_address(&proposal.id));
        let (vault, destination) =
            (first.policy.header().vault, first.asset.account_of(&proposal.recipient).0);
        let target =
            Target { policy: proposal.policy, vault: Some(vault), mint: first.asset.mint() };
        let snapshot = self.chain.snapshot(&target, &[approval, order, destination]).await?;

        self.require_approver(&snapshot.vault)?;
        if ticket.trim().is_empty() {
            return Err(Error::from(TicketMissing)
                .hint("pass --ticket with your reference for this decision"));
        }
        let seconds = i64::try_from(lifetime.as_secs())
            .ok()
            .filter(|seconds| (1..=MAX_APPROVAL_SECONDS).contains(seconds));
        let new = NewApproval {
            id: proposal.id,
            recipient: proposal.recipient,
            amount: proposal.amount,
            order: proposal.refund.then_some(order),
            ticket_hash: ticket_hash(ticket),
            expires_at: snapshot.accounts.moment.unix_timestamp + seconds.ok_or(ExpiryInvalid)?,
        };
        let notes = self.circumstances(&snapshot, proposal)?;

        let existing = snapshot.accounts.decode::<Approval>(&approval)?;
        if let Some(old) = existing.as_ref().filter(|old| {
            as_proposal(old) == *proposal && old.is_live(&snapshot.vault, snapshot.now())
        }) {
            return Ok(self.plan().note(format!(
                "{} has approved this until {}.",
                old.approver,
                timestamp(old.expires_at)
            )));
        }
        let accounts = purser::accounts::Approve {
            approver: self.authority,
            vault,
            policy: proposal.policy,
            approval,
            payer: self.payer,
            system_program: anchor_lang::system_program::ID,
        };
        let approve = self.chain.instruction(accounts, args::Approve { approval: new });
        let replace = existing.map(|_| self.revocation(vault, approval));
        let plan = self.plan().then(replace.into_iter().chain([approve])).weighty_if(true);
        Ok(notes.into_iter().fold(plan, Plan::note))
    }

    /// Withdraws the approval that a proposal was given.
    pub async fn revoke(&self, proposal: &Proposal) -> Result<Plan> {
        let address = Approval::address(&self.chain.program_id(), &proposal.policy, &proposal.id);
        let approval: Approval =
            self.chain.read(&[address]).await?.decode(&address)?.ok_or_else(|| {
                Error::failed(
                    "APPROVAL_NOT_FOUND",
                    "This proposal has no approval: none was given, or it was used or revoked",
                )
                .hint(format!(
                    "`purser approvals --policy {}` lists the unused ones",
                    proposal.policy
                ))
            })?;
        self.require_approver(&self.vault(&approval.vault).await?)?;
        Ok(self.plan().then([self.revocation(approval.vault, address)]))
    }

    /// Closes every dead approval, which credits its rent to the vault.
    pub async fn reclaim_approvals(&self, vault: &Pubkey) -> Result<Plan> {
        self.require_approver(&self.vault(vault).await?)?;
        let dead =
            approvals(self.chain, vault).await?.into_iter().filter(|approval| !approval.live);
        Ok(self
            .plan()
            .then_all(dead.map(|approval| vec![self.revocation(*vault, approval.address)])))
    }

    /// What an approver should know, or why the payment could never be made as proposed.
    fn circumstances(&self, snapshot: &Snapshot, proposal: &Proposal) -> Result<Vec<String>> {
        let (asset, policy) = (&snapshot.asset, snapshot.policy.header());
        let (destination, destination_bump) = asset.account_of(&proposal.recipient);
        let Proposal { id, recipient, amount, refund, .. } = *proposal;
        let request = Request { id, recipient, amount, checked_through: 0, destination_bump };
        let route = Route {
            chain: self.chain,
            agent: policy.agent,
            vault: policy.vault,
            policy: proposal.policy,
            asset,
        };
        let accounts = route.accounts(&Spend::new(request, refund), destination);

        let mut notes = vec![format!(
            "Asked by the agent {}, which has {} left. This recipient got {} in the last 24 hours.",
            policy.agent,
            asset.show(snapshot.budget().remaining),
            asset.show(snapshot.window().received(&recipient).amount),
        )];
        if let Some(order) = accounts
            .order
            .map(|order| snapshot.accounts.decode::<Order>(&order))
            .transpose()?
            .flatten()
        {
            notes.push(format!(
                "The order is {}, and {} was paid for it.",
                order_status(order.terms.status),
                asset.show(order.terms.paid)
            ));
        }
        match snapshot.decide(&accounts, &request, snapshot.now()) {
            Ok(()) | Err(ApprovalRequired) => {}
            Err(error) if is_final(error) => {
                return Err(Error::from(error).at("This cannot be approved"));
            }
            Err(error) => notes.push(format!(
                "An approval lifts no other rule, and now it would be refused: {error} ({}).",
                error.code()
            )),
        }
        Ok(notes)
    }

    fn require_approver(&self, vault: &Vault) -> Result<()> {
        if vault.may_act_as(&self.authority, Role::Approver) {
            return Ok(());
        }
        Err(Error::ruled(
            OperatorNotAllowed,
            format!("{} is neither the vault's owner nor an approver", self.authority),
        )
        .hint("pass an approver's key with --keypair; an agent can never be one"))
    }

    fn revocation(&self, vault: Pubkey, approval: Pubkey) -> Instruction {
        self.chain.instruction(
            purser::accounts::Revoke { approver: self.authority, vault, approval },
            args::Revoke {},
        )
    }
}

/// A vault's unused approvals, soonest to expire first.
pub async fn approvals(chain: &Chain, vault: &Pubkey) -> Result<Vec<ApprovalReport>> {
    let mut found: Vec<(Pubkey, Approval)> = chain.records(vault).await?;
    found.sort_by_key(|(_, approval)| approval.expires_at);
    let policies = found.iter().map(|(_, approval)| approval.policy);
    let accounts = chain.read(&[*vault].into_iter().chain(policies).collect::<Vec<_>>()).await?;
    let state = chain.vault(&accounts, vault).await?;
    let report = |(address, approval): (Pubkey, Approval)| {
        let policy = accounts.policy(&approval.policy)?;
        Ok(ApprovalReport {
            address,
            proposal: as_proposal(&approval).to_string(),
            payment: policy.as_ref().map_or_else(
                || "under a closed policy".into(),
                |policy| policy.payment(&approval.recipient, approval.amount),
            ),
            approver: approval.approver.to_string(),
            expires_at: timestamp(approval.expires_at),
            live: policy.is_some() && approval.is_live(&state, accounts.moment.unix_timestamp),
        })
    };
    found.into_iter().map(report).collect()
}

/// What goes on chain for a ticket: the SHA-256 of its text.
pub fn ticket_hash(ticket: &str) -> [u8; 32] {
    solana_program::hash::hash(ticket.trim().as_bytes()).to_bytes()
}

fn as_proposal(approval: &Approval) -> Proposal {
    let Approval { policy, id, recipient, amount, order, .. } = *approval;
    Proposal { policy, id, recipient, amount, refund: order.is_some() }
}

/// Whether a refusal lies in the payment's own terms, so that no waiting would end it.
fn is_final(error: PurserError) -> bool {
    matches!(
        error,
        AlreadyPaid
            | IdConflict
            | AmountInvalid
            | AmountPrecision
            | RecipientNotApproved
            | OrderAlreadyRefunded
            | OrderNotRefundable
            | AmountExceedsOrder
    )
}
