use crate::errors::{ensure, PurserError};
use crate::events::OrderClosed;
use crate::state::{Order, Role, Vault};
use anchor_lang::prelude::*;

#[derive(Accounts)]
pub struct CloseOrder<'info> {
    pub attester: Signer<'info>,
    #[account(mut)]
    pub vault: AccountLoader<'info, Vault>,
    #[account(mut, has_one = vault @ PurserError::WrongAccount, close = vault)]
    pub order: Account<'info, Order>,
}

pub fn handle(ctx: Context<CloseOrder>) -> Result<()> {
    let CloseOrder { attester, vault, order } = &*ctx.accounts;
    ensure!(vault.load()?.may_act_as(attester.key, Role::Attester), NotAnAttester);
    // Or it could be recorded, and refunded, again.
    ensure!(!order.is_refunded(), OrderAlreadyRefunded);
    emit!(OrderClosed { vault: vault.key(), id: order.id });
    Ok(())
}
