use super::Switch;
use crate::errors::ensure;
use crate::events::Resumed;
use anchor_lang::prelude::*;

pub fn handle(ctx: Context<Switch>, revision: u64) -> Result<()> {
    let mut vault = ctx.accounts.vault.load_mut()?;
    ensure!(vault.owner == ctx.accounts.authority.key(), NotTheOwner);
    let account = match &ctx.accounts.policy {
        Some(account) => {
            let mut policy = account.load_mut()?;
            policy.revise(revision)?;
            policy.paused = 0;
            account.key()
        }
        None => {
            vault.revise(revision)?;
            vault.paused = 0;
            ctx.accounts.vault.key()
        }
    };
    emit!(Resumed { account });
    Ok(())
}
