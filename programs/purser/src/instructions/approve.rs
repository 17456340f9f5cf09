use crate::errors::{ensure, PurserError};
use crate::events::Approved;
use crate::state::{Approval, PaymentId, Policy, Role, Vault, MAX_APPROVAL_SECONDS, VERSION};
use anchor_lang::prelude::*;

#[derive(AnchorSerialize, AnchorDeserialize, Clone, Debug)]
pub struct NewApproval {
    pub id: PaymentId,
    pub recipient: Pubkey,
    pub amount: u64,
    /// The order's account, for a refund.
    pub order: Option<Pubkey>,
    /// A hash of the approver's reference for the decision. Zeros mean that there is none.
    pub ticket_hash: [u8; 32],
    pub expires_at: i64,
}

#[derive(Accounts)]
#[instruction(new: NewApproval)]
pub struct Approve<'info> {
    pub approver: Signer<'info>,
    pub vault: AccountLoader<'info, Vault>,
    #[account(has_one = vault @ PurserError::WrongAccount)]
    pub policy: AccountLoader<'info, Policy>,
    #[account(
        init,
        payer = payer,
        space = 8 + Approval::INIT_SPACE,
        seeds = [Approval::SEED, policy.key().as_ref(), &new.id.0],
        bump,
    )]
    pub approval: Account<'info, Approval>,
    #[account(mut)]
    pub payer: Signer<'info>,
    pub system_program: Program<'info, System>,
}

pub fn handle(ctx: Context<Approve>, new: NewApproval) -> Result<()> {
    let NewApproval { id, recipient, amount, order, ticket_hash, expires_at } = new;
    let (approver, policy) = (ctx.accounts.approver.key(), ctx.accounts.policy.key());
    let vault = ctx.accounts.vault.load()?;
    ensure!(vault.may_act_as(&approver, Role::Approver), OperatorNotAllowed);
    ensure!(approver != ctx.accounts.policy.load()?.agent, OperatorNotAllowed);
    ensure!(ticket_hash != [0; 32], TicketMissing);
    ensure!(amount > 0, AmountInvalid);
    let seconds_left = expires_at.saturating_sub(Clock::get()?.unix_timestamp);
    ensure!((1..=MAX_APPROVAL_SECONDS).contains(&seconds_left), ExpiryInvalid);

    ctx.accounts.approval.set_inner(Approval {
        version: VERSION,
        vault: ctx.accounts.vault.key(),
        policy,
        id,
        recipient,
        amount,
        ticket_hash,
        approver,
        vault_revision: vault.revision,
        expires_at,
        order,
    });
    emit!(Approved { policy, id, approver, ticket_hash });
    Ok(())
}
