use super::EditVault;
use crate::events::RoleAdded;
use crate::state::Role;
use anchor_lang::prelude::*;

/// A vault does not list its agents, so it is `spend` that refuses one that has gained a role.
pub fn handle(ctx: Context<EditVault>, revision: u64, role: Role, key: Pubkey) -> Result<()> {
    let mut vault = ctx.accounts.vault.load_mut()?;
    vault.revise(revision)?;
    vault.add_role(key, role)?;
    emit!(RoleAdded { vault: ctx.accounts.vault.key(), role, key });
    Ok(())
}
