use super::transfer;
use crate::errors::{ensure, PurserError};
use crate::events::Withdrawn;
use crate::state::Vault;
use anchor_lang::prelude::*;
use anchor_spl::token_interface::{Mint, TokenAccount, TokenInterface};

#[derive(Accounts)]
pub struct WithdrawTokens<'info> {
    pub owner: Signer<'info>,
    #[account(has_one = owner @ PurserError::NotTheOwner)]
    pub vault: AccountLoader<'info, Vault>,
    #[account(mut, constraint = source.owner == vault.key() @ PurserError::WrongAccount)]
    pub source: InterfaceAccount<'info, TokenAccount>,
    pub mint: InterfaceAccount<'info, Mint>,
    /// CHECK: the owner may send its money anywhere, and the token program checks the mint.
    #[account(mut, constraint = destination.key() != source.key() @ PurserError::OwnAccount)]
    pub destination: UncheckedAccount<'info>,
    pub token_program: Interface<'info, TokenInterface>,
}

pub fn handle<'info>(ctx: Context<'info, WithdrawTokens<'info>>, amount: u64) -> Result<()> {
    let WithdrawTokens { vault, source, mint, destination, token_program, .. } = &*ctx.accounts;
    ensure!(amount > 0, AmountInvalid);
    ensure!(amount <= source.amount, InsufficientFunds);
    let named: [&AccountInfo; 4] =
        [source.as_ref(), mint.as_ref(), destination.as_ref(), vault.as_ref()];
    let accounts: Vec<_> = named.into_iter().chain(ctx.remaining_accounts).cloned().collect();
    transfer::tokens(token_program.key, &accounts, &*vault.load()?, amount, mint.decimals)?;
    emit!(Withdrawn {
        vault: vault.key(),
        mint: Some(mint.key()),
        destination: destination.key(),
        amount
    });
    Ok(())
}
