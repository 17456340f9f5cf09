//! Editing and closing a policy, and a view of all of a vault's policies.

use super::review::Effect;
use super::settings::differences;
use super::{Admin, Changes, Plan};
use crate::chain::{Accounts, Asset, Budget, Chain, PolicyData, Target};
use crate::payment::PolicyReport;
use crate::{Error, Pubkey, Result};
use purser::accounts::{ClosePolicy, EditPolicy, ExtendPolicy};
use purser::errors::PurserError;
use purser::instruction as args;
use purser::state::{GROWTH_STEP, Settings, Vault, WINDOW_SECONDS};

/// A vault with all its policies.
pub struct Fleet {
    pub vault: Vault,
    pub policies: Vec<PolicyData>,
    pub accounts: Accounts,
}

impl Admin<'_> {
    /// Changes a policy's settings, growing its ledger first if the count limit needs that.
    pub async fn set_policy(&self, target: &Target, changes: &Changes) -> Result<Plan> {
        let snapshot = self.owned_policy(target, &[]).await?;
        let policy = snapshot.policy.header();
        let settings = changes.apply(policy.settings(), &snapshot.asset, snapshot.now())?;
        let differences = differences(policy, &settings);
        if differences.is_empty() {
            return Ok(self.plan());
        }
        let (total, spent) = (settings.limits.total, policy.ring.spent);
        if total != policy.limits.total && total < spent {
            let [total, spent] = [total, spent].map(|amount| snapshot.asset.show(amount));
            let message = format!(
                "Nothing could be paid: --total counts the {spent} already paid, which is over {total}"
            );
            return Err(Error::ruled(PurserError::LimitsInvalid, message).hint(format!(
                "give a total above {spent}, or stop the agent with `purser pause --policy {}`",
                target.policy
            )));
        }
        let plan = self.resettle(
            self.plan(),
            &self.edit(&snapshot.policy),
            policy.ring.capacity(),
            policy.revision,
            settings,
        );
        Ok(plan.weighty_if(differences.iter().any(|&(_, effect)| effect == Effect::Loosens)))
    }

    pub async fn close_policy(&self, target: &Target) -> Result<Plan> {
        let policy = self.owned_policy(target, &[]).await?.policy;
        let accounts = ClosePolicy {
            owner: self.authority,
            vault: policy.header().vault,
            policy: policy.address,
        };
        let close = self
            .chain
            .instruction(accounts, args::ClosePolicy { revision: policy.header().revision });
        Ok(self
            .plan()
            .then([close])
            .weighty_if(true)
            .note("A new policy starts with an empty budget and knows none of this one's ids."))
    }

    pub(super) fn edit(&self, policy: &PolicyData) -> EditPolicy {
        EditPolicy { owner: self.authority, vault: policy.header().vault, policy: policy.address }
    }

    pub(super) fn extend(&self, edit: &EditPolicy) -> ExtendPolicy {
        let edit = EditPolicy { ..*edit };
        ExtendPolicy { edit, payer: self.payer, system_program: anchor_lang::system_program::ID }
    }

    /// Adds the growth that the settings need, a step to a message, and then the settings.
    pub(super) fn resettle(
        &self,
        mut plan: Plan,
        edit: &EditPolicy,
        mut capacity: u16,
        revision: u64,
        settings: Settings,
    ) -> Plan {
        let wanted = u16::try_from(settings.limits.daily_count).unwrap_or(u16::MAX);
        while capacity < wanted {
            capacity = wanted.min(capacity.saturating_add(GROWTH_STEP));
            plan = plan
                .then([self.chain.instruction(self.extend(edit), args::GrowPolicy { capacity })]);
        }
        plan.then([self
            .chain
            .instruction(EditPolicy { ..*edit }, args::SetPolicy { revision, settings })])
    }
}

impl Fleet {
    /// Reads in two round trips, however many policies there are.
    pub async fn read(chain: &Chain, vault: &Pubkey) -> Result<Self> {
        let (_, policies) = futures::try_join!(chain.check_cluster(), chain.policies(vault))?;
        let related = policies.iter().flat_map(|policy| {
            let header = policy.header();
            [header.agent].into_iter().chain(header.token().map(|token| token.source))
        });
        let accounts = chain.read(&[*vault].into_iter().chain(related).collect::<Vec<_>>()).await?;
        Ok(Self { vault: chain.vault(&accounts, vault).await?, policies, accounts })
    }

    pub fn reports(&self) -> Vec<PolicyReport> {
        self.policies
            .iter()
            .map(|policy| PolicyReport::new(policy, &self.vault, &self.accounts))
            .collect()
    }

    /// For each asset, the most that all agents together can pay in the next 24 hours, in base units.
    ///
    /// It is a bound. What was paid before stops counting within that time, so it does not lower
    /// it. Approvals and orders are assumed to be there, and pauses to stay.
    pub fn exposure(&self) -> Vec<(Asset, u64)> {
        let mut exposure: Vec<(Asset, u64)> = Vec::new();
        for policy in &self.policies {
            let (at_most, funds) = (self.most(policy), self.accounts.funds(policy.header()));
            match exposure.iter_mut().find(|(asset, _)| asset.mint() == policy.header().mint()) {
                Some((_, sum)) => *sum = sum.saturating_add(at_most).min(funds),
                None => exposure.push((policy.asset(), at_most.min(funds))),
            }
        }
        exposure
    }

    fn most(&self, policy: &PolicyData) -> u64 {
        let (policy, now) = (policy.read(), self.accounts.moment.unix_timestamp);
        let limits = &policy.header.limits;
        if self.vault.is_paused() || policy.header.is_paused() || now >= limits.expires_at {
            return 0;
        }
        let budget = Budget::of(policy, (now + WINDOW_SECONDS).min(limits.expires_at));
        let by_recipient = match policy.header.allows_refunds() {
            true => u64::MAX,
            false => limits.per_recipient.saturating_mul(policy.recipients.len() as u64),
        };
        budget.remaining.min(limits.per_tx.saturating_mul(budget.payments_left)).min(by_recipient)
    }
}
