//! What a `spend` should do, worked out from the full list of payments.

use super::model::*;
use purser::errors::PurserError::*;
use purser::rules::Request;
use purser::state::OrderStatus;
use purser_tests::{DAY, Spend};
use solana_program::pubkey::Pubkey;

/// What has been paid, as the limits count it.
pub struct Totals {
    pub now: i64,
    pub count: u64,
    pub daily: u128,
    pub to_recipient: u128,
    pub lifetime: u128,
}

impl Policy {
    pub fn totals(&self, clock: i64, recipient: Pubkey) -> Totals {
        let now = self.payments.iter().map(|paid| paid.at).fold(clock, i64::max);
        let mut totals = Totals { now, count: 0, daily: 0, to_recipient: 0, lifetime: 0 };
        for paid in &self.payments {
            let amount = u128::from(paid.amount);
            totals.lifetime += amount;
            if now - paid.at < DAY {
                totals.count += 1;
                totals.daily += amount;
                totals.to_recipient += if paid.recipient == recipient { amount } else { 0 };
            }
        }
        totals
    }
}

impl Model {
    /// `approval_rent` is what the account passed as the approval holds.
    pub fn spend(&mut self, spend: &Spend, approval_rent: u64) -> Verdict {
        let Request { id, recipient, amount, .. } = spend.request;
        let at = self.judge(spend)?;
        let policy = self.policies.get_mut(&spend.policy).unwrap();
        policy.payments.push(Payment { id, recipient, amount, at });
        if policy.payments.len() - policy.forgotten > policy.capacity {
            policy.forgotten += 1;
        }
        let mint = policy.mint;
        self.transfer(spend.vault, recipient, mint, amount);
        if let Some(order) = spend.order {
            self.orders.get_mut(&order).unwrap().terms.status = OrderStatus::Refunded;
        }
        if self.approval_for(spend).is_some() {
            self.approvals.remove(&spend.approval.unwrap());
            self.add((spend.vault, None), approval_rent);
        }
        Ok(())
    }

    /// Gives the time of the payment.
    fn judge(&self, spend: &Spend) -> Verdict<i64> {
        let Request { id, recipient, amount, checked_through, .. } = spend.request;
        let policy = self.policies.get(&spend.policy).ok_or(Refused::Elsewhere)?;
        let (vault, limits) = (&self.vaults[&spend.vault], policy.limits);
        let totals = policy.totals(self.clock, recipient);
        let within = |used: u128, limit: u64| used + u128::from(amount) <= limit.into();
        demand(policy.vault == spend.vault, WrongAccount)?;

        if let Some(paid) = policy.payments[policy.forgotten..].iter().find(|paid| paid.id == id) {
            demand((paid.recipient, paid.amount) != (recipient, amount), AlreadyPaid)?;
            demand(spend.order.is_none(), OrderAlreadyRefunded)?;
            return Err(Refused::By(IdConflict));
        }
        demand(checked_through >= policy.forgotten as u64, RequestTooOld)?;
        demand(checked_through <= policy.payments.len() as u64, RequestTooOld)?;
        demand(spend.agent == policy.agent && !vault.knows(spend.agent), NotTheAgent)?;
        demand(!vault.paused && !policy.paused, Paused)?;
        demand(totals.now < limits.expires_at, PolicyExpired)?;
        demand(amount != 0, AmountInvalid)?;
        demand(amount.is_multiple_of(limits.step), AmountPrecision)?;
        self.judge_recipient(spend, policy)?;
        demand(amount <= limits.per_tx, PerTxLimit)?;
        demand(totals.count < limits.daily_count, DailyLimit)?;
        demand(within(totals.daily, limits.daily), DailyAmountLimit)?;
        demand(within(totals.to_recipient, limits.per_recipient), RecipientLimit)?;
        demand(within(totals.lifetime, limits.total), TotalLimit)?;
        self.judge_asset(spend, policy)?;

        let approved = self.approval_for(spend).is_some_and(|approval| {
            let terms = &approval.terms;
            (terms.recipient, terms.amount, terms.order) == (recipient, amount, spend.order)
                && totals.now < terms.expires_at
                && (approval.as_owner || approval.as_approver)
        });
        demand(approved || within(totals.to_recipient, limits.approval_above), ApprovalRequired)?;
        Ok(totals.now)
    }

    fn judge_recipient(&self, spend: &Spend, policy: &Policy) -> Verdict {
        let Request { id, recipient, amount, .. } = spend.request;
        let order = spend.order.and_then(|address| self.orders.get(&address));
        let Some(order) = order.filter(|order| policy.refunds && order.vault == policy.vault)
        else {
            demand(policy.recipients.contains(&recipient), RecipientNotApproved)?;
            return demand(spend.order.is_none(), OrderNotRefundable);
        };
        demand(recipient == order.terms.customer, RecipientNotApproved)?;
        demand(order.terms.status != OrderStatus::Refunded, OrderAlreadyRefunded)?;
        demand(order.terms.status == OrderStatus::Delivered && order.id == id, OrderNotRefundable)?;
        demand(order.terms.mint == policy.mint.map(|mint| mint.address), OrderNotRefundable)?;
        demand(amount <= order.terms.paid, AmountExceedsOrder)
    }

    fn judge_asset(&self, spend: &Spend, policy: &Policy) -> Verdict {
        let Request { recipient, amount, .. } = spend.request;
        let (from, to) = ((policy.vault, policy.mint), (recipient, policy.mint));
        demand(!self.frozen.contains(&from), AssetUnsupported)?;
        let account = policy.mint.map_or(recipient, |mint| mint.account(&recipient));
        demand(spend.destination == account && !self.frozen.contains(&to), RecipientCannotReceive)?;
        demand(policy.mint.is_none() || self.balances.contains_key(&to), RecipientCannotReceive)?;
        demand(amount <= self.balance(from), InsufficientFunds)?;
        demand(
            policy.mint.is_some() || self.balance(to) + amount >= self.wallet_rent,
            BelowRentMinimum,
        )
    }

    fn approval_for(&self, spend: &Spend) -> Option<&Approval> {
        let approval = self.approvals.get(&spend.approval?)?;
        (approval.policy == spend.policy && approval.terms.id == spend.request.id)
            .then_some(approval)
    }
}
