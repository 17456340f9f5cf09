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
    ctx.accounts.check_changeable()?;
    ctx.accounts.write(id, terms)
}

impl RecordOrder<'_> {
    pub(super) fn check_changeable(&self) -> Result<()> {
        ensure!(self.vault.load()?.may_act_as(self.attester.key, Role::Attester), NotAnAttester);
        ensure!(!self.order.is_refunded(), OrderAlreadyRefunded);
        Ok(())
    }

    pub(super) fn write(&mut self, id: PaymentId, terms: OrderTerms) -> Result<()> {
        let vault = self.vault.key();
        ensure!(terms.paid > 0, AmountInvalid);
        ensure!(terms.customer != vault, OwnAccount);
        self.order.set_inner(Order { version: VERSION, vault, id, refunded: 0, terms });
        emit!(OrderRecorded { vault, id, terms });
        Ok(())
    }
}
