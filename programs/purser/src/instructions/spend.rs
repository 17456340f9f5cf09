use super::transfer;
use crate::errors::PurserError;
use crate::events::Spent;
use crate::rules::{self, Moment, Payment, Request, View};
use crate::state::{Order, OrderStatus, Policy, PolicyAccountMut, Vault};
use anchor_lang::prelude::*;

/// Trailing accounts that are not needed may be left out.
///
/// Most are raw, because Anchor judges typed accounts before the handler runs: a retry whose
/// approval is gone must hear `ALREADY_PAID`, not that an account is missing.
#[derive(Accounts)]
pub struct Spend<'info> {
    pub agent: Signer<'info>,
    #[account(mut)]
    pub vault: AccountLoader<'info, Vault>,
    #[account(mut, has_one = vault @ PurserError::WrongAccount)]
    pub policy: AccountLoader<'info, Policy>,
    /// CHECK: `decide` demands the recipient's wallet, or its associated token account.
    #[account(mut)]
    pub destination: UncheckedAccount<'info>,
    /// CHECK: `decide` demands the policy's token account.
    #[account(mut)]
    pub source: Option<UncheckedAccount<'info>>,
    /// CHECK: `decide` demands the policy's mint.
    pub mint: Option<UncheckedAccount<'info>>,
    /// CHECK: only makes the program available. The one that is called is the policy's.
    pub token_program: Option<UncheckedAccount<'info>>,
    /// CHECK: `decide` reads it only if it is an order of this vault.
    #[account(mut)]
    pub order: Option<UncheckedAccount<'info>>,
    /// CHECK: `decide` reads it only if it is this policy's approval for this id.
    #[account(mut)]
    pub approval: Option<UncheckedAccount<'info>>,
}

#[inline(always)]
pub fn handle(ctx: Context<Spend>, request: Request) -> Result<()> {
    let accounts = &*ctx.accounts;
    let vault = accounts.vault.load()?;
    let mut data = accounts.policy.as_ref().try_borrow_mut_data()?;
    let mut policy = PolicyAccountMut::new(&mut data);

    let view = View {
        program: ctx.program_id,
        signer: accounts.agent.key,
        vault: &vault,
        vault_lamports: accounts.vault.get_lamports(),
        policy_address: accounts.policy.as_ref().key,
        policy: policy.read(),
        destination: &accounts.destination,
        source: accounts.source.as_deref(),
        mint: accounts.mint.as_deref(),
        order: accounts.order.as_deref(),
        approval: accounts.approval.as_deref(),
        moment: moment(policy.header)?,
    };
    let payment = rules::decide(&view, &request)?;
    let sequence = policy.record(&payment);
    accounts.pay(&vault, policy.header, request.amount)?;
    accounts.use_up(&payment)?;

    emit!(Spent {
        policy: accounts.policy.key(),
        sequence,
        id: request.id,
        recipient: request.recipient,
        amount: request.amount,
    });
    Ok(())
}

impl Spend<'_> {
    #[inline(always)]
    fn pay(&self, vault: &Vault, policy: &Policy, amount: u64) -> Result<()> {
        match (policy.token(), &self.source, &self.mint) {
            (None, ..) => transfer::lamports(self.vault.as_ref(), &self.destination, amount),
            (Some(token), Some(source), Some(mint)) => {
                let accounts = [
                    source.as_ref(),
                    mint.as_ref(),
                    self.destination.as_ref(),
                    self.vault.as_ref(),
                ];
                transfer::tokens(
                    &token.program,
                    &accounts.map(Clone::clone),
                    vault,
                    amount,
                    policy.decimals,
                )
            }
            _ => Err(PurserError::WrongAccount.into()),
        }
    }

    /// Marks the order as refunded and closes the approval, so that neither serves twice.
    #[inline(always)]
    fn use_up(&self, payment: &Payment) -> Result<()> {
        if let Some(order) = &self.order {
            mark_refunded(order, payment.request.amount)?;
        }
        if let Some(approval) = self.approval.as_ref().filter(|_| payment.consumes_approval) {
            transfer::lamports(approval, self.vault.as_ref(), approval.lamports())?;
            approval.assign(&system_program::ID);
            approval.resize(0)?;
        }
        Ok(())
    }
}

#[inline(never)]
fn mark_refunded(account: &AccountInfo, amount: u64) -> Result<()> {
    let mut data = account.try_borrow_mut_data()?;
    let mut order = Order::try_deserialize(&mut &data[..])?;
    order.terms.status = OrderStatus::Refunded;
    order.refunded = amount;
    order.try_serialize(&mut &mut data[..])
}

#[inline(always)]
fn moment(policy: &Policy) -> Result<Moment> {
    let Clock { unix_timestamp, epoch, .. } = Clock::get()?;
    let rent_per_byte = if policy.token().is_none() { rent_per_byte()? } else { 0 };
    Ok(Moment { unix_timestamp, epoch, rent_per_byte })
}

#[inline(always)]
fn rent_per_byte() -> Result<u64> {
    let mut sysvar = [0; 16];
    solana_sysvar::get_sysvar(&mut sysvar, &solana_sysvar::rent::ID, 0, 16)?;
    Ok(Moment::rent_per_byte(&sysvar).ok_or(ProgramError::UnsupportedSysvar)?)
}
