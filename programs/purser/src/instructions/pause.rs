use super::Switch;
use crate::errors::ensure;
use crate::events::Paused;
use crate::state::Role;
use anchor_lang::prelude::*;

/// An emergency takes no revision. Pausing what is paused changes nothing, or a guardian could
/// keep the revision moving and so block every edit, its own removal included.
pub fn handle(ctx: Context<Switch>) -> Result<()> {
    let by = ctx.accounts.authority.key();
    let mut vault = ctx.accounts.vault.load_mut()?;
    ensure!(vault.may_act_as(&by, Role::Guardian), NotAGuardian);
    let account = match &ctx.accounts.policy {
        Some(account) => {
            let mut policy = account.load_mut()?;
            policy.revision += u64::from(!policy.is_paused());
            policy.paused = 1;
            account.key()
        }
        None => {
            vault.revision += u64::from(!vault.is_paused());
            vault.paused = 1;
            ctx.accounts.vault.key()
        }
    };
    emit!(Paused { account, by });
    Ok(())
}
