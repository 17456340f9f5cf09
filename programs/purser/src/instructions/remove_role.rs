use super::EditVault;
use crate::events::RoleRemoved;
use crate::state::Role;
use anchor_lang::prelude::*;

pub fn handle(ctx: Context<EditVault>, revision: u64, role: Role, key: Pubkey) -> Result<()> {
    let mut vault = ctx.accounts.vault.load_mut()?;
    vault.revise(revision)?;
    vault.remove_role(&key, role)?;
    emit!(RoleRemoved { vault: ctx.accounts.vault.key(), role, key });
    Ok(())
}
