//! Stopping agents and starting them again. The vault and each policy have a switch of their own.

use super::{Admin, Plan};
use crate::chain::{Chain, PolicyData, Target};
use crate::{Error, Pubkey, Result};
use purser::accounts::Switch;
use purser::errors::PurserError;
use purser::instruction as args;
use purser::state::{Role, Vault};

/// How a vault's switches stand. An agent pays only while neither the vault nor its policy is paused.
pub struct Pauses {
    pub vault_paused: bool,
    /// Every policy, paused or not.
    pub policies: Vec<PolicyData>,
}

impl Admin<'_> {
    /// Stops one policy, or without one the whole vault.
    pub async fn pause(&self, vault: &Pubkey, policy: Option<Pubkey>) -> Result<Plan> {
        let (state, _) = self.switches(vault, policy).await?;
        if !state.may_act_as(&self.authority, Role::Guardian) {
            return Err(Error::from(PurserError::NotAGuardian)
                .hint("pass one of their keys with --keypair"));
        }
        // Sent even if it looks paused already, since that may be a lagging node's view.
        let accounts = Switch { authority: self.authority, vault: *vault, policy };
        Ok(self.plan().then([self.chain.instruction(accounts, args::Pause {})]))
    }

    /// Undoes [`Self::pause`] of the same policy, or of the vault, and no other.
    pub async fn resume(&self, vault: &Pubkey, policy: Option<Pubkey>) -> Result<Plan> {
        let (state, named) = self.switches(vault, policy).await?;
        self.require_owner(&state)?;
        let (paused, revision) = match named.as_ref().map(PolicyData::header) {
            Some(policy) => (policy.is_paused(), policy.revision),
            None => (state.is_paused(), state.revision),
        };
        let accounts = Switch { authority: self.authority, vault: *vault, policy };
        let resume = paused.then(|| self.chain.instruction(accounts, args::Resume { revision }));
        Ok(self.plan().then(resume).weighty_if(true))
    }

    /// The vault, and the policy if one is named, which must be that vault's.
    async fn switches(
        &self,
        vault: &Pubkey,
        policy: Option<Pubkey>,
    ) -> Result<(Vault, Option<PolicyData>)> {
        let Some(policy) = policy else { return Ok((self.vault(vault).await?, None)) };
        let target = Target { policy, vault: Some(*vault), mint: None };
        let snapshot = self.chain.snapshot(&target, &[]).await?;
        Ok((snapshot.vault, Some(snapshot.policy)))
    }
}

impl Pauses {
    /// Reads them as they stand after all that this connection has sent.
    pub async fn read(chain: &Chain, vault: &Pubkey) -> Result<Self> {
        let state = chain.vault(&chain.read(&[*vault]).await?, vault).await?;
        let policies = chain.fresh_policies(vault, state.policies_created).await?;
        Ok(Self { vault_paused: state.is_paused(), policies })
    }

    /// The policies whose own switch is off.
    pub fn paused(&self) -> impl Iterator<Item = &PolicyData> {
        self.policies.iter().filter(|policy| policy.header().is_paused())
    }
}
