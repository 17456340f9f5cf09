//! A policy's limits and what is left of them, in the form that the CLI and the MCP server give.

use super::outlook::Outlook;
use super::{Agent, Id};
use crate::chain::{Accounts, Asset, Budget, PolicyData, Snapshot, timestamp};
use crate::{Error, Pubkey, Result};
use purser::state::{Limits, Order, OrderStatus, Vault};
use schemars::JsonSchema;
use serde::Serialize;

/// A policy at one moment. Amounts are decimal text in whole units, and a limit that is not set is null.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PolicyReport {
    pub policy: String,
    pub vault: String,
    pub owner: String,
    pub agent: String,
    pub asset: String,
    pub mint: Option<String>,
    /// Other words for the asset.
    pub aliases: Vec<String>,
    /// `active`, `paused` or `expired`.
    pub state: &'static str,
    /// What the 24-hour and lifetime limits leave now.
    pub remaining: String,
    /// Paid or in flight in the last 24 hours.
    pub spent: String,
    pub payments_left: u64,
    /// When more becomes free, as the oldest payment stops counting. Null if nothing will.
    pub frees_at: Option<String>,
    pub per_tx: String,
    pub daily: String,
    pub daily_count: u64,
    pub per_recipient: Option<String>,
    pub total: Option<String>,
    pub total_spent: String,
    /// A payment that takes its recipient's 24-hour total above this needs a person's approval.
    pub approval_above: Option<String>,
    /// Every amount is a multiple of this.
    pub step: String,
    pub expires_at: Option<String>,
    /// Whether the agent may refund orders.
    pub refunds: bool,
    pub recipients: usize,
    pub revision: u64,
    /// What the vault can pay out of this asset.
    pub vault_balance: String,
    /// The agent's own SOL, for fees.
    pub float: String,
}

/// An approved recipient.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RecipientReport {
    pub name: String,
    pub address: String,
    /// Paid to it in the last 24 hours.
    pub received: String,
}

/// An order as the chain records it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct OrderReport {
    pub order: String,
    pub customer: String,
    pub paid: String,
    pub asset: String,
    /// `paid`, `delivered`, `cancelled` or `refunded`. Only a delivered order can be refunded.
    pub status: &'static str,
    /// What an agent refunded.
    pub refunded: String,
}

impl PolicyReport {
    /// `accounts` holds the vault, its token account and the agent.
    pub fn new(policy: &PolicyData, vault: &Vault, accounts: &Accounts) -> Self {
        let (header, asset) = (policy.header(), policy.asset());
        let (limits, now) =
            (header.limits, policy.read().ledger.now(accounts.moment.unix_timestamp));
        let budget = Budget::of(policy.read(), now);
        let optional = |limit| (limit != Limits::NONE).then(|| asset.decimal(limit));
        Self {
            policy: policy.address.to_string(),
            vault: header.vault.to_string(),
            owner: vault.owner.to_string(),
            agent: header.agent.to_string(),
            mint: header.mint().map(|mint| mint.to_string()),
            state: match () {
                () if vault.is_paused() || header.is_paused() => "paused",
                () if now >= limits.expires_at => "expired",
                () => "active",
            },
            remaining: asset.decimal(budget.remaining),
            spent: asset.decimal(budget.spent),
            payments_left: budget.payments_left,
            frees_at: budget.frees_at.map(timestamp),
            per_tx: asset.decimal(limits.per_tx),
            daily: asset.decimal(limits.daily),
            daily_count: limits.daily_count,
            per_recipient: optional(limits.per_recipient),
            total: optional(limits.total),
            total_spent: asset.decimal(header.ring.spent),
            approval_above: optional(limits.approval_above),
            step: asset.decimal(limits.step),
            expires_at: (limits.expires_at != Limits::NEVER).then(|| timestamp(limits.expires_at)),
            refunds: header.allows_refunds(),
            recipients: policy.read().recipients.len(),
            revision: header.revision,
            vault_balance: asset.decimal(accounts.funds(header)),
            float: Asset::sol().decimal(accounts.lamports(&header.agent)),
            asset: asset.symbol,
            aliases: asset.aliases,
        }
    }
}

impl RecipientReport {
    /// A policy's recipients in the order of their names.
    pub fn all(snapshot: &Snapshot) -> Vec<Self> {
        let report = |recipient: &purser::state::Recipient| Self {
            name: recipient.name().to_owned(),
            address: recipient.address.to_string(),
            received: snapshot.asset.decimal(snapshot.window().received(&recipient.address).amount),
        };
        let mut all: Vec<_> = snapshot.policy.read().recipients.iter().map(report).collect();
        all.sort_by_cached_key(|recipient| crate::text::fold(&recipient.name));
        all
    }
}

impl OrderReport {
    /// Reads an order. `usual` spares a look at the mint when the order is in that asset.
    pub async fn read(
        chain: &crate::chain::Chain,
        vault: &Pubkey,
        number: &str,
        usual: Option<&Asset>,
    ) -> Result<Self> {
        let address = Order::address(&chain.program_id(), vault, &Id::of_order(vault, number)?.key);
        let order: Order = chain
            .read(&[address])
            .await?
            .decode(&address)?
            .ok_or_else(|| order_not_found(number))?;
        let asset = chain.asset(order.terms.mint, vault, usual).await?;
        Ok(Self {
            order: number.trim().to_owned(),
            customer: order.terms.customer.to_string(),
            paid: asset.decimal(order.terms.paid),
            status: order_status(order.terms.status),
            refunded: asset.decimal(order.refunded),
            asset: asset.symbol,
        })
    }
}

impl Agent {
    /// The policy's limits and what is left of them, with payments in flight counted. One round trip.
    pub async fn budget(&self) -> Result<PolicyReport> {
        let future = self.outlook().await?;
        Ok(PolicyReport::new(&future.policy, &future.vault, &future.accounts))
    }

    pub async fn recipients(&self) -> Result<Vec<RecipientReport>> {
        Ok(RecipientReport::all(&self.outlook().await?))
    }

    pub async fn order(&self, number: &str) -> Result<OrderReport> {
        let asset = self.snapshot(&[]).await?.asset;
        OrderReport::read(&self.chain, self.journal.vault(), number, Some(&asset)).await
    }

    pub(super) async fn remaining(&self) -> Result<u64> {
        Ok(self.outlook().await?.budget().remaining)
    }

    async fn outlook(&self) -> Result<Snapshot> {
        self.with_holds(&self.snapshot(&[]).await?)
    }

    /// The snapshot with every payment that is reserved or in flight counted as made.
    pub(super) fn with_holds(&self, snapshot: &Snapshot) -> Result<Snapshot> {
        Ok(self.journal.read(|records| Outlook::new(records, snapshot, |_| false))?.future)
    }
}

/// An order's status as commands and files spell it.
pub fn order_status(status: OrderStatus) -> &'static str {
    match status {
        OrderStatus::Paid => "paid",
        OrderStatus::Delivered => "delivered",
        OrderStatus::Cancelled => "cancelled",
        OrderStatus::Refunded => "refunded",
    }
}

pub(crate) fn order_not_found(number: &str) -> Error {
    Error::refused("ORDER_NOT_FOUND", format!("No order \"{number}\" is recorded for this vault"))
        .hint("check the number; the shop records orders with `purser order record`")
}
