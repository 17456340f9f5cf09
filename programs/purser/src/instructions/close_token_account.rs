use crate::errors::PurserError;
use crate::events::TokenAccountClosed;
use crate::state::Vault;
use anchor_lang::prelude::*;
use anchor_spl::token_interface::{close_account, CloseAccount, TokenInterface};

#[derive(Accounts)]
pub struct CloseTokenAccount<'info> {
    pub owner: Signer<'info>,
    #[account(mut, has_one = owner @ PurserError::NotTheOwner)]
    pub vault: AccountLoader<'info, Vault>,
    /// CHECK: the token program closes it only if it is empty and the vault's to close.
    #[account(mut)]
    pub account: UncheckedAccount<'info>,
    pub token_program: Interface<'info, TokenInterface>,
}

pub fn handle(ctx: Context<CloseTokenAccount>) -> Result<()> {
    let CloseTokenAccount { vault, account, token_program, .. } = &*ctx.accounts;
    let accounts = CloseAccount {
        account: account.to_account_info(),
        destination: vault.to_account_info(),
        authority: vault.to_account_info(),
    };
    // A copy, because the vault is credited and so may not be borrowed during the call.
    let state = *vault.load()?;
    close_account(CpiContext::new_with_signer(token_program.key(), accounts, &[&state.seeds()]))?;
    emit!(TokenAccountClosed { vault: vault.key(), account: account.key() });
    Ok(())
}
