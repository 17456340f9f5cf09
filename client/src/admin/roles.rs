//! Guardians, approvers, attesters and the change of owner.

use super::{Admin, Plan, role_overlap};
use crate::{Error, Pubkey, Result};
use purser::accounts::{AcceptOwnership, EditVault};
use purser::errors::PurserError;
use purser::instruction as args;
use purser::state::{Role, Vault};

impl Admin<'_> {
    /// Gives a key a role. A new pending owner takes the place of the last.
    pub async fn add_role(&self, vault: &Pubkey, role: Role, key: Pubkey) -> Result<Plan> {
        let (state, policies) = futures::try_join!(self.vault(vault), self.chain.policies(vault))?;
        self.require_owner(&state)?;
        if policies.iter().any(|policy| policy.header().agent == key) {
            return Err(role_overlap(&key));
        }
        if state.holds(&key, role) {
            return Ok(self.plan());
        }
        let replaced = state.holders(role).next().filter(|_| role == Role::PendingOwner);
        if replaced.is_none() && state.holders(role).count() >= role.seats() {
            return Err(Error::from(PurserError::RoleFull).hint(format!(
                "free a place with `purser role remove {} ADDRESS --vault {vault}`",
                role_name(role)
            )));
        }
        let remove = replaced.map(|&old| self.removal(vault, &state, role, old));
        let revision = state.revision + u64::from(remove.is_some());
        let add = self.chain.instruction(
            EditVault { owner: self.authority, vault: *vault },
            args::AddRole { revision, role, key },
        );
        Ok(self.plan().then(remove.into_iter().chain([add])).weighty_if(true))
    }

    /// Takes a role from a key, or without one from its first holder.
    pub async fn remove_role(
        &self,
        vault: &Pubkey,
        role: Role,
        key: Option<Pubkey>,
    ) -> Result<Plan> {
        let state = self.vault(vault).await?;
        self.require_owner(&state)?;
        let holder = state
            .holders(role)
            .find(|holder| key.is_none_or(|key| key == **holder))
            .ok_or_else(|| {
                Error::ruled(
                    PurserError::RoleNotFound,
                    format!("The vault has no such {}", role_name(role)),
                )
                .hint(format!("`purser role list --vault {vault}` shows who holds what"))
            })?;
        Ok(self.plan().then([self.removal(vault, &state, role, *holder)]))
    }

    /// The second step of a change of owner, taken by the new one.
    pub async fn accept_ownership(&self, vault: &Pubkey) -> Result<Plan> {
        let state = self.vault(vault).await?;
        if state.owner == self.authority {
            return Ok(self.plan());
        }
        if !state.holds(&self.authority, Role::PendingOwner) {
            let hint = format!(
                "the owner first runs `purser owner transfer {} --vault {vault}`",
                self.authority
            );
            return Err(Error::from(PurserError::NotThePendingOwner).hint(hint));
        }
        let accept = self.chain.instruction(
            AcceptOwnership { new_owner: self.authority, vault: *vault },
            args::AcceptOwnership {},
        );
        Ok(self.plan().then([accept]).note(
            format!("Policies and roles stay as they are: see `purser policy list --vault {vault}` and `purser role list --vault {vault}`."),
        ))
    }

    fn removal(
        &self,
        vault: &Pubkey,
        state: &Vault,
        role: Role,
        key: Pubkey,
    ) -> anchor_client::Instruction {
        let remove = args::RemoveRole { revision: state.revision, role, key };
        self.chain.instruction(EditVault { owner: self.authority, vault: *vault }, remove)
    }
}

/// A role as commands and reports spell it.
pub fn role_name(role: Role) -> &'static str {
    match role {
        Role::Guardian => "guardian",
        Role::Approver => "approver",
        Role::Attester => "attester",
        Role::PendingOwner => "pending owner",
    }
}
