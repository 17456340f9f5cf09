//! The sets of accounts that several instructions share.

use crate::errors::PurserError;
use crate::state::{Policy, Vault};
use anchor_lang::prelude::*;
use anchor_lang::system_program;

#[derive(Accounts)]
pub struct EditVault<'info> {
    pub owner: Signer<'info>,
    #[account(mut, has_one = owner @ PurserError::NotTheOwner)]
    pub vault: AccountLoader<'info, Vault>,
}

#[derive(Accounts)]
pub struct EditPolicy<'info> {
    pub owner: Signer<'info>,
    #[account(has_one = owner @ PurserError::NotTheOwner)]
    pub vault: AccountLoader<'info, Vault>,
    #[account(mut, has_one = vault @ PurserError::WrongAccount)]
    pub policy: AccountLoader<'info, Policy>,
}

/// An edit that makes the policy larger.
#[derive(Accounts)]
pub struct ExtendPolicy<'info> {
    pub edit: EditPolicy<'info>,
    #[account(mut)]
    pub payer: Signer<'info>,
    pub system_program: Program<'info, System>,
}

/// Pausing or resuming the policy, or without one the whole vault.
#[derive(Accounts)]
pub struct Switch<'info> {
    pub authority: Signer<'info>,
    #[account(mut)]
    pub vault: AccountLoader<'info, Vault>,
    #[account(mut, has_one = vault @ PurserError::WrongAccount)]
    pub policy: Option<AccountLoader<'info, Policy>>,
}

impl ExtendPolicy<'_> {
    /// Adds bytes at the end of the policy, with the rent that they need.
    pub(super) fn extend(&self, bytes: usize) -> Result<()> {
        let policy = self.edit.policy.to_account_info();
        let space = policy.data_len() + bytes;
        let missing = Rent::get()?.minimum_balance(space).saturating_sub(policy.lamports());
        if missing > 0 {
            let accounts =
                system_program::Transfer { from: self.payer.to_account_info(), to: policy.clone() };
            system_program::transfer(CpiContext::new(system_program::ID, accounts), missing)?;
        }
        Ok(policy.resize(space)?)
    }
}
