use crate::errors::PurserError;
use crate::events::PolicyClosed;
use crate::state::{Policy, Vault};
use anchor_lang::prelude::*;

#[derive(Accounts)]
pub struct ClosePolicy<'info> {
    pub owner: Signer<'info>,
    #[account(mut, has_one = owner @ PurserError::NotTheOwner)]
    pub vault: AccountLoader<'info, Vault>,
    #[account(mut, has_one = vault @ PurserError::WrongAccount, close = vault)]
    pub policy: AccountLoader<'info, Policy>,
}

pub fn handle(ctx: Context<ClosePolicy>, revision: u64) -> Result<()> {
    ctx.accounts.policy.load_mut()?.revise(revision)?;
    emit!(PolicyClosed { policy: ctx.accounts.policy.key() });
    Ok(())
}
