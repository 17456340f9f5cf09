use super::transfer;
use crate::errors::{ensure, PurserError};
use crate::events::Spent;
use crate::keys::same;
use crate::rules::{self, Moment, Payment, Request, View};
use crate::state::{Order, OrderStatus, Policy, PolicyAccountMut, Vault};
use anchor_lang::prelude::*;
use solana_program::sysvar;

/// Trailing accounts that are not needed may be left out.
///
/// Most are raw, because Anchor judges typed accounts before the handler runs: a retry whose
/// approval is gone must hear `ALREADY_PAID`, not that an account is missing. The vault and the
/// policy are raw because Anchor rewrites a typed account's discriminator afterwards, for 110 units.
#[derive(Accounts)]
pub struct Spend<'info> {
    pub agent: Signer<'info>,
    /// CHECK: the handler opens it with `AccountLoader`.
    #[account(mut)]
    pub vault: UncheckedAccount<'info>,
    /// CHECK: the handler opens it with `AccountLoader`, and demands that it is the vault's.
    #[account(mut)]
    pub policy: UncheckedAccount<'info>,
    /// CHECK: `decide` demands the recipient's wallet, or its associated token account.
    // Clients must mark it writable, but on chain that is checked after `decide`. The runtime never
    // lets an address such as the System program's be written, and it deserves its own refusal.
    #[cfg_attr(any(feature = "no-entrypoint", feature = "idl-build"), account(mut))]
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
pub fn handle<'info>(ctx: Context<'info, Spend<'info>>, request: Request) -> Result<()> {
    let accounts = &*ctx.accounts;
    let vault = AccountLoader::<Vault>::try_from(&accounts.vault)?;
    AccountLoader::<Policy>::try_from(&accounts.policy)?;
    let vault = vault.load()?;
    let mut data = accounts.policy.try_borrow_mut_data()?;
    let mut policy = PolicyAccountMut::new(&mut data);
    ensure!(same(&policy.header.vault, accounts.vault.key), WrongAccount);

    let view = View {
        program: ctx.program_id,
        signer: accounts.agent.key,
        vault: &vault,
        vault_lamports: accounts.vault.get_lamports(),
        policy_address: accounts.policy.key,
        policy: policy.read(),
        destination: &accounts.destination,
        source: accounts.source.as_deref(),
        mint: accounts.mint.as_deref(),
        order: accounts.order.as_deref(),
        approval: accounts.approval.as_deref(),
        moment: moment(policy.header)?,
    };
    let payment = rules::decide(&view, &request)?;
    ensure!(accounts.destination.is_writable, RecipientCannotReceive);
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
                let accounts =
                    [copy(source), copy(mint), copy(&self.destination), copy(&self.vault)];
                transfer::tokens(&token.program, &accounts, vault, amount, policy.decimals)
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

/// Out of line, so that each copy is written straight into its place.
#[inline(never)]
fn copy<'info>(account: &AccountInfo<'info>) -> AccountInfo<'info> {
    account.clone()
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
    // The last three fields of the clock, for 30 units less than `Clock::get`.
    let [epoch, _, time] = sysvar(&sysvar::clock::ID, 16)?;
    let rent_per_byte = match policy.token() {
        None => Moment::rent_per_byte(bytemuck::cast_ref(&sysvar::<2>(&sysvar::rent::ID, 0)?))
            .ok_or(ProgramError::UnsupportedSysvar)?,
        Some(_) => 0,
    };
    Ok(Moment { unix_timestamp: time as i64, epoch, rent_per_byte })
}

#[inline(always)]
fn sysvar<const N: usize>(id: &Pubkey, offset: u64) -> Result<[u64; N]> {
    let mut words = [0; N];
    solana_sysvar::get_sysvar(bytemuck::bytes_of_mut(&mut words), id, offset, 8 * N as u64)?;
    Ok(words)
}
