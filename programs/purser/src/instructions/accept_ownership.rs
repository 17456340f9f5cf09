use crate::events::OwnerChanged;
use crate::state::Vault;
use anchor_lang::prelude::*;

#[derive(Accounts)]
pub struct AcceptOwnership<'info> {
    pub new_owner: Signer<'info>,
    #[account(mut)]
    pub vault: AccountLoader<'info, Vault>,
}

pub fn handle(ctx: Context<AcceptOwnership>) -> Result<()> {
    let owner = ctx.accounts.new_owner.key();
    ctx.accounts.vault.load_mut()?.hand_over(owner)?;
    emit!(OwnerChanged { vault: ctx.accounts.vault.key(), owner });
    Ok(())
}
