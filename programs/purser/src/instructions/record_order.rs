use crate::errors::ensure;
use crate::events::OrderRecorded;
use crate::state::{Order, OrderTerms, PaymentId, Role, Vault, VERSION};
use anchor_lang::prelude::*;

#[derive(Accounts)]
#[instruction(id: PaymentId)]
pub struct RecordOrder<'info> {
    pub attester: Signer<'info>,
    pub vault: AccountLoader<'info, Vault>,
    #[account(
        init_if_needed,
        payer = payer,
        space = 8 + Order::INIT_SPACE,
        seeds = [Order::SEED, vault.key().as_ref(), &id.0],
        bump,
    )]
    pub order: Account<'info, Order>,
    #[account(mut)]
    pub payer: Signer<'info>,
    pub system_program: Program<'info, System>,
}

pub fn handle(ctx: Context<RecordOrder>, id: PaymentId, terms: OrderTerms) -> Result<()> {
    let RecordOrder { attester, vault, order, .. } = ctx.accounts;
    ensure!(vault.load()?.may_act_as(attester.key, Role::Attester), NotAnAttester);
    ensure!(!order.is_refunded(), OrderAlreadyRefunded);
    ensure!(terms.paid > 0, AmountInvalid);
    ensure!(terms.customer != vault.key(), OwnAccount);
    order.set_inner(Order { version: VERSION, vault: vault.key(), id, refunded: 0, terms });
    emit!(OrderRecorded { vault: vault.key(), id, terms });
    Ok(())
}
