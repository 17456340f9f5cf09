use crate::events::VaultCreated;
use crate::state::{Vault, VERSION};
use anchor_lang::prelude::*;

#[derive(Accounts)]
pub struct CreateVault<'info> {
    /// Becomes the owner. It may be a PDA, which is why another account pays.
    pub creator: Signer<'info>,
    #[account(init, payer = payer, space = Vault::SPACE, seeds = [Vault::SEED, creator.key().as_ref()], bump)]
    pub vault: AccountLoader<'info, Vault>,
    #[account(mut)]
    pub payer: Signer<'info>,
    pub system_program: Program<'info, System>,
}

pub fn handle(ctx: Context<CreateVault>) -> Result<()> {
    let owner = ctx.accounts.creator.key();
    let mut vault = ctx.accounts.vault.load_init()?;
    vault.version = VERSION;
    vault.bump = ctx.bumps.vault;
    vault.creator = owner;
    vault.owner = owner;
    emit!(VaultCreated { vault: ctx.accounts.vault.key(), owner });
    Ok(())
}
