use crate::errors::{ensure, PurserError};
use crate::events::Revoked;
use crate::state::{Approval, Role, Vault};
use anchor_lang::prelude::*;

/// It needs no policy, so an approval's rent comes back even after its policy has closed.
#[derive(Accounts)]
pub struct Revoke<'info> {
    pub approver: Signer<'info>,
    #[account(mut)]
    pub vault: AccountLoader<'info, Vault>,
    #[account(mut, has_one = vault @ PurserError::WrongAccount, close = vault)]
    pub approval: Account<'info, Approval>,
}

pub fn handle(ctx: Context<Revoke>) -> Result<()> {
    let Revoke { approver, vault, approval } = &*ctx.accounts;
    ensure!(vault.load()?.may_act_as(approver.key, Role::Approver), OperatorNotAllowed);
    emit!(Revoked { policy: approval.policy, id: approval.id, by: approver.key() });
    Ok(())
}
