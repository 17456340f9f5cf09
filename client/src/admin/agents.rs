//! Replacing a policy's agent.

use super::{Admin, Plan, role_overlap, successes};
use crate::chain::{Chain, PolicyData, Target};
use crate::{Error, Pubkey, Result};
use purser::instruction as args;

impl Admin<'_> {
    /// Makes another key the agent, and tops that key up to `float` lamports.
    pub async fn set_agent(&self, target: &Target, agent: Pubkey, float: u64) -> Result<Plan> {
        let snapshot = self.owned_policy(target, &[agent]).await?;
        let policy = snapshot.policy.header();
        if snapshot.vault.has_any_role(&agent) {
            return Err(role_overlap(&agent));
        }
        if policy.agent == agent {
            return Ok(self.plan());
        }
        self.require_wallet(&snapshot.accounts, &agent)?;
        if is_retired(self.chain, &snapshot.policy, &agent).await? {
            let message = format!(
                "{agent} has been used with this policy before, and a key that was replaced may be in other hands"
            );
            return Err(Error::refused("KEY_RETIRED", message).hint("give the agent a new key"));
        }
        let set = self.chain.instruction(
            self.edit(&snapshot.policy),
            args::SetAgent { revision: policy.revision, agent },
        );
        let top_up = self.top_up(&agent, &snapshot.accounts, float);
        Ok(self
            .plan()
            .then([set].into_iter().chain(top_up))
            .weighty_if(true)
            .note(format!("The current agent, {}, will no longer be able to pay.", policy.agent)))
    }
}

/// Whether a key that is not a policy's agent shares a transaction with the policy, as one does
/// that got its float or made a payment there. Only as much is known as the node's history holds.
pub async fn is_retired(chain: &Chain, policy: &PolicyData, key: &Pubkey) -> Result<bool> {
    if policy.header().agent == *key {
        return Ok(false);
    }
    let of_key = successes(chain, key).await?;
    Ok(!of_key.is_empty() && !of_key.is_disjoint(&successes(chain, &policy.address).await?))
}
