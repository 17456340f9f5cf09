//! Whether a payment may happen: a pure function of the accounts, the request, rent and time.
//!
//! Clients call the same function for dry runs and explanations.

pub mod assets;
mod cost;

pub use cost::compute_units;

use crate::errors::{ensure, PurserError, Ruling};
use crate::keys::same;
use crate::state::{Approval, Order, OrderStatus, PaymentId, PolicyAccount, Received, Vault};
use anchor_lang::prelude::*;
use bytemuck::pod_read_unaligned;

/// What an agent asks for.
#[derive(AnchorSerialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    pub id: PaymentId,
    /// A wallet, also when the asset is a token.
    pub recipient: Pubkey,
    /// In base units.
    pub amount: u64,
    /// The caller has established that the id is not among the policy's first this many payments.
    pub checked_through: u64,
    /// The bump of the recipient's associated token account. Unused for SOL.
    pub destination_bump: u8,
}

/// One read of all the fields, which costs a third of the derived field-by-field one.
impl AnchorDeserialize for Request {
    #[inline(always)]
    fn deserialize_reader<R: std::io::Read>(reader: &mut R) -> std::io::Result<Self> {
        let mut bytes = [0; 65];
        reader.read_exact(&mut bytes)?;
        Ok(Self {
            id: pod_read_unaligned(&bytes[..16]),
            recipient: pod_read_unaligned(&bytes[16..48]),
            amount: pod_read_unaligned(&bytes[48..56]),
            checked_through: pod_read_unaligned(&bytes[56..64]),
            destination_bump: bytes[64],
        })
    }
}

/// The cluster's figures at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub unix_timestamp: i64,
    pub epoch: u64,
    /// The lamports that keep one byte free of rent. Unused for tokens.
    pub rent_per_byte: u64,
}

/// Everything that `decide` looks at. Raw accounts may be missing or anyone's: it judges them.
#[derive(Clone, Copy)]
pub struct View<'a, 'info> {
    pub program: &'a Pubkey,
    pub signer: &'a Pubkey,
    pub vault: &'a Vault,
    pub vault_lamports: u64,
    pub policy_address: &'a Pubkey,
    pub policy: PolicyAccount<'a>,
    /// The recipient's wallet for SOL, or its associated token account.
    pub destination: &'a AccountInfo<'info>,
    pub source: Option<&'a AccountInfo<'info>>,
    pub mint: Option<&'a AccountInfo<'info>>,
    /// Present exactly when the request is a refund.
    pub order: Option<&'a AccountInfo<'info>>,
    pub approval: Option<&'a AccountInfo<'info>>,
    pub moment: Moment,
}

/// A request that every rule allows.
#[derive(Clone, Copy, Debug)]
pub struct Payment<'a> {
    pub request: &'a Request,
    pub at: i64,
    /// What the recipient had got in the 24 hours before.
    pub received: Received,
    /// Whether the view's approval is for this id, and so is used up.
    pub consumes_approval: bool,
}

/// Gives the first refusal that applies, in the documented order, or else the payment.
#[inline(always)]
pub fn decide<'r>(view: &View, request: &'r Request) -> Ruling<Payment<'r>> {
    let PolicyAccount { header: policy, ledger, .. } = view.policy;
    let (limits, amount) = (&policy.limits, request.amount);
    let now = ledger.now(view.moment.unix_timestamp);

    check_id(view, request)?;

    ensure!(same(view.signer, &policy.agent), NotTheAgent);
    ensure!(!view.vault.has_any_role(view.signer), NotTheAgent);

    ensure!(!view.vault.is_paused() && !policy.is_paused(), Paused);
    ensure!(now < limits.expires_at, PolicyExpired);

    ensure!(amount > 0, AmountInvalid);
    ensure!(amount % limits.step == 0, AmountPrecision);

    ensure!(!policy.is_own_account(view.policy_address, &request.recipient), RecipientNotApproved);
    match view.order {
        None => check_listed(view, request)?,
        Some(order) => check_refund(*view, request, order)?,
    }

    let window = ledger.window(now);
    let (usage, received) = (window.usage(), window.received(&request.recipient));
    ensure!(amount <= limits.per_tx, PerTxLimit);
    ensure!(usage.count < limits.daily_count, DailyLimit);
    ensure!(fits(amount, usage.amount, limits.daily), DailyAmountLimit);
    ensure!(fits(amount, received.amount, limits.per_recipient), RecipientLimit);
    ensure!(fits(amount, policy.ring.spent, limits.total), TotalLimit);

    match policy.token() {
        None => assets::check_sol(view, request)?,
        Some(token) => assets::check_token(view, request, token)?,
    }

    // On the recipient's total, so that splitting a payment does not dodge the threshold.
    let needs_approval = !fits(amount, received.amount, limits.approval_above);
    let consumes_approval = match view.approval {
        Some(approval) => check_approval(*view, request, approval, needs_approval, now)?,
        None if needs_approval => return Err(PurserError::ApprovalRequired),
        None => false,
    };

    Ok(Payment { request, at: now, received, consumes_approval })
}

/// Whether `amount` on top of `used` stays within `limit`, which an edit may have put below `used`.
#[inline(always)]
fn fits(amount: u64, used: u64, limit: u64) -> bool {
    used <= limit && amount <= limit - used
}

#[inline(always)]
fn check_id(view: &View, request: &Request) -> Ruling {
    if let Some(paid) = view.policy.ledger.find(&request.id) {
        let same_terms = same(&paid.recipient, &request.recipient) && paid.amount == request.amount;
        return Err(match view.order {
            _ if same_terms => PurserError::AlreadyPaid,
            Some(_) => PurserError::OrderAlreadyRefunded,
            None => PurserError::IdConflict,
        });
    }
    // The caller vouches for the first payments, and the ledger must hold all the others.
    let ring = &view.policy.header.ring;
    ensure!((ring.forgotten()..=ring.count).contains(&request.checked_through), RequestTooOld);
    Ok(())
}

#[inline(always)]
fn check_listed(view: &View, request: &Request) -> Ruling {
    ensure!(view.policy.recipient(&request.recipient).is_some(), RecipientNotApproved);
    Ok(())
}

#[inline(never)]
fn check_refund(view: View, request: &Request, order: &AccountInfo) -> Ruling {
    let policy = view.policy.header;
    let usable = |order: &Order| policy.allows_refunds() && same(&order.vault, &policy.vault);
    let Some(order) = read::<Order>(&view, order).filter(usable) else {
        check_listed(&view, request)?;
        return Err(PurserError::OrderNotRefundable);
    };
    ensure!(same(&request.recipient, &order.terms.customer), RecipientNotApproved);
    ensure!(!order.is_refunded(), OrderAlreadyRefunded);
    ensure!(order.terms.status == OrderStatus::Delivered, OrderNotRefundable);
    ensure!(order.id == request.id && order.terms.mint == policy.mint(), OrderNotRefundable);
    ensure!(request.amount <= order.terms.paid, AmountExceedsOrder);
    Ok(())
}

/// Returns whether the account is this id's approval, which is used up even where none is needed.
#[inline(never)]
fn check_approval(
    view: View,
    request: &Request,
    approval: &AccountInfo,
    needed: bool,
    now: i64,
) -> Ruling<bool> {
    let approval = read::<Approval>(&view, approval).filter(|approval| {
        same(&approval.policy, view.policy_address) && approval.id == request.id
    });
    let covers = approval.as_ref().is_some_and(|approval| {
        same(&approval.recipient, &request.recipient)
            && approval.amount == request.amount
            && approval.order.as_ref() == view.order.map(|order| order.key)
            && approval.is_live(view.vault, now)
    });
    ensure!(covers || !needed, ApprovalRequired);
    Ok(approval.is_some())
}

/// The account's contents, if this program wrote them as a `T`. Only the instruction that creates
/// a `T` can do that, and only at the address that its contents give.
fn read<T: AccountDeserialize>(view: &View, account: &AccountInfo) -> Option<T> {
    let data = account.try_borrow_data().ok()?;
    same(account.owner, view.program).then(|| T::try_deserialize(&mut &data[..]).ok())?
}
