use super::transfer;
use crate::errors::{ensure, PurserError};
use crate::events::Withdrawn;
use crate::state::Vault;
use anchor_lang::prelude::*;

#[derive(Accounts)]
pub struct Withdraw<'info> {
    pub owner: Signer<'info>,
    #[account(mut, has_one = owner @ PurserError::NotTheOwner)]
    pub vault: AccountLoader<'info, Vault>,
    /// CHECK: the owner may send its money anywhere.
    #[account(mut, constraint = destination.key() != vault.key() @ PurserError::OwnAccount)]
    pub destination: UncheckedAccount<'info>,
}

pub fn handle(ctx: Context<Withdraw>, amount: u64) -> Result<()> {
    let Withdraw { vault, destination, .. } = &*ctx.accounts;
    let rent = Rent::get()?.minimum_balance(Vault::SPACE);
    ensure!(amount > 0, AmountInvalid);
    ensure!(amount <= vault.get_lamports().saturating_sub(rent), InsufficientFunds);
    transfer::lamports(vault.as_ref(), destination, amount)?;
    emit!(Withdrawn { vault: vault.key(), mint: None, destination: destination.key(), amount });
    Ok(())
}
