//! Replacing a policy's agent, and telling whether a key has been its agent before.

use super::{Admin, Plan, role_overlap};
use crate::chain::{Action, Call, Chain, PolicyData, Snapshot, Target};
use crate::{Error, Keypair, Pubkey, Result, Signature, Signer};
use anchor_lang::{ToAccountMetas, prelude::AccountMeta};
use futures::future::try_join_all;
use purser::instruction as args;
use std::collections::HashSet;

/// Transactions read at once, well within a public node's limit.
const READS: usize = 8;

impl Admin<'_> {
    /// Makes another key the agent, unless it was one before, and tops it up to `float` lamports.
    pub async fn set_agent(&self, target: &Target, agent: Pubkey, float: u64) -> Result<Plan> {
        let snapshot = self.owned_policy(target, &[agent]).await?;
        if snapshot.vault.has_any_role(&agent) {
            return Err(role_overlap(&agent));
        }
        if snapshot.policy.header().agent == agent {
            return Ok(self.plan());
        }
        self.require_wallet(&snapshot.accounts, &agent)?;
        let plan = self.replace_agent(&snapshot, agent, float);
        match KeyRecord::read(self.chain, &snapshot.policy, &agent).await? {
            KeyRecord::Unused => Ok(plan),
            KeyRecord::Unknown => Ok(plan.note(format!(
                "Whether {agent} was this policy's agent before could not be checked, because the \
                 node's history does not reach back that far. Go ahead only if the key is new."
            ))),
            KeyRecord::Retired => {
                let message = format!(
                    "{agent} has been this policy's agent before, and a key that was replaced may be in other hands"
                );
                Err(Error::refused("KEY_RETIRED", message).hint("give the agent a new key"))
            }
        }
    }

    /// The same with a key that is made here, and so needs no history. Save it before sending the plan.
    pub async fn set_new_agent(&self, target: &Target, float: u64) -> Result<(Plan, Keypair)> {
        let key = Keypair::new();
        let snapshot = self.owned_policy(target, &[key.pubkey()]).await?;
        Ok((self.replace_agent(&snapshot, key.pubkey(), float), key))
    }

    fn replace_agent(&self, snapshot: &Snapshot, agent: Pubkey, float: u64) -> Plan {
        let policy = snapshot.policy.header();
        // The old key too, because whoever made it the agent may not have listed it.
        let set = self.chain.instruction(
            listing(&self.edit(&snapshot.policy), &[agent, policy.agent]),
            args::SetAgent { revision: policy.revision, agent },
        );
        let top_up = self.top_up(&agent, &snapshot.accounts, float);
        self.plan()
            .then([set].into_iter().chain(top_up))
            .weighty_if(true)
            .note(format!("The current agent, {}, will no longer be able to pay.", policy.agent))
    }
}

/// An instruction's accounts, followed by agents' keys. The program ignores those, but the
/// transaction then enters each key's history, where [`KeyRecord`] looks for it.
pub(super) fn listing(accounts: &impl ToAccountMetas, agents: &[Pubkey]) -> Vec<AccountMeta> {
    let listed = agents.iter().map(|agent| AccountMeta::new_readonly(*agent, false));
    accounts.to_account_metas(None).into_iter().chain(listed).collect()
}

/// Whether a key that is not a policy's agent ever was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyRecord {
    Retired,
    Unused,
    /// The node's history does not reach back to the policy's creation.
    Unknown,
}

impl KeyRecord {
    /// Fails if the node has history and does not give it.
    pub async fn read(chain: &Chain, policy: &PolicyData, key: &Pubkey) -> Result<Self> {
        match Self::search(chain, policy, key).await {
            Err(error) if error.code == Chain::NO_HISTORY => Ok(Self::Unknown),
            record => record,
        }
    }

    async fn search(chain: &Chain, policy: &PolicyData, key: &Pubkey) -> Result<Self> {
        let mut shared = successes(chain, key).await?;
        if !shared.is_empty() {
            let of_policy = HashSet::<_>::from_iter(successes(chain, &policy.address).await?);
            shared.retain(|signature| of_policy.contains(signature));
        }
        for some in shared.chunks(READS) {
            let read = try_join_all(some.iter().map(|each| chain.transaction(*each))).await?;
            let mut calls = read.iter().flat_map(|transaction| &transaction.calls);
            if calls.any(|call| shows_as_agent(call, &chain.program_id(), &policy.address, key)) {
                return Ok(Self::Retired);
            }
        }
        let is_whole = chain.history_start().await? <= policy.header().created_slot;
        Ok(if is_whole { Self::Unused } else { Self::Unknown })
    }
}

/// Anyone can list two addresses in a transaction, so only what the owner or the key signed counts.
fn shows_as_agent(call: &Call, program: &Pubkey, policy: &Pubkey, key: &Pubkey) -> bool {
    match call.action(program).filter(|action| action.policy() == Some(*policy)) {
        Some(Action::CreatePolicy { new, .. }) => new.agent == *key,
        Some(Action::SetAgent { agent, .. }) => agent == *key || call.accounts[3..].contains(key),
        Some(Action::Spend { .. }) => call.signer() == Some(*key),
        _ => false,
    }
}

/// The successful transactions that name an address, oldest first.
async fn successes(chain: &Chain, address: &Pubkey) -> Result<Vec<Signature>> {
    let listed = chain.signatures(address, None).await?;
    Ok(listed.into_iter().filter(|each| each.succeeded).map(|each| each.signature).collect())
}
