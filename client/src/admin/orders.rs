//! A shop's orders: what may be refunded, and to whom.

use super::review::Effect;
use super::{Admin, Plan};
use crate::amount::Amount;
use crate::chain::{Accounts, Asset};
use crate::payment::{Id, order_not_found, order_status};
use crate::{Error, Pubkey, Result};
use anchor_client::Instruction;
use purser::errors::PurserError;
use purser::instruction as args;
use purser::state::{Order, OrderStatus, OrderTerms, PaymentId, Role};
use std::collections::HashSet;

/// An order to record. For one that exists, what is `None` stays as it is.
#[derive(Clone, Debug)]
pub struct NewOrder {
    /// Only its hash goes on chain.
    pub number: String,
    pub customer: Option<Pubkey>,
    pub paid: Option<Amount>,
    pub status: OrderStatus,
    /// The currency that the shop states, which must be the asset's.
    pub asset: Option<String>,
}

impl NewOrder {
    fn terms(&self, asset: &Asset, vault: &Pubkey, old: Option<OrderTerms>) -> Result<OrderTerms> {
        asset.check_named(self.asset.as_deref())?;
        let paid = self.paid.as_ref().map(|paid| asset.base_units(paid)).transpose()?;
        let (Some(customer), Some(amount)) =
            (self.customer.or(old.map(|old| old.customer)), paid.or(old.map(|old| old.paid)))
        else {
            return Err(Error::usage("A new order needs its customer and the amount paid")
                .hint("pass --customer and --paid"));
        };
        match (amount, customer == *vault) {
            (0, _) => Err(PurserError::AmountInvalid.into()),
            (_, true) => Err(PurserError::OwnAccount.into()),
            _ => {
                let mint = old.filter(|_| paid.is_none()).map_or(asset.mint(), |old| old.mint);
                Ok(OrderTerms { customer, paid: amount, status: self.status, mint })
            }
        }
    }
}

impl Admin<'_> {
    /// Records or corrects orders in an asset, and gives each customer a token account if it needs one.
    ///
    /// A refunded order never changes. Alone it is refused; among others it is left out, so that a
    /// shop's whole export can be imported again. Each write names the state that is read here, so
    /// the program refuses it if the order is in another by then. A closed order counts as new.
    pub async fn record_orders(
        &self,
        vault: &Pubkey,
        asset: &Asset,
        orders: &[NewOrder],
    ) -> Result<Plan> {
        let (places, accounts) =
            self.orders(vault, orders.iter().map(|order| &order.number)).await?;
        let (mut plan, mut seen) = (self.plan().in_asset(asset), HashSet::new());
        let (mut writes, mut customers, mut payees) = (Vec::new(), Vec::new(), Vec::new());
        for (new, (id, order)) in orders.iter().zip(places) {
            let label = format!("Order {}", new.number);
            if !seen.insert(id) {
                let twice = Error::failed("FILE", "it is listed twice");
                return Err(twice.hint("keep only its latest row").at(label));
            }
            let old = accounts.decode::<Order>(&order)?.map(|old| old.terms);
            let terms = new.terms(asset, vault, old).map_err(|error| error.at(&label))?;
            let changes = old != Some(terms);
            if old.is_some_and(|old| old.status == OrderStatus::Refunded) {
                if changes && orders.len() == 1 {
                    return Err(Error::from(PurserError::OrderAlreadyRefunded).at(label));
                }
                plan.notes
                    .extend(changes.then(|| format!("{label} was refunded, and stays as it is.")));
                continue;
            }
            for (change, effect) in old.iter().flat_map(|old| differences(old, &terms, asset)) {
                if effect != Effect::Routine {
                    plan = plan.weighty_if(true).note(format!("{label}, {change}"));
                }
            }
            // Whatever its customer's address has become, an order can still be cancelled.
            let is_known = old.is_some_and(|old| old.customer == terms.customer);
            if changes && (!is_known || terms.status == OrderStatus::Delivered) {
                payees.push((label, terms.customer));
            }
            writes.push(changes.then(|| self.set_order(vault, order, id, old, terms)));
            customers.push((terms.mint == asset.mint()).then_some(terms.customer));
        }
        let wallets: Vec<_> = customers.iter().flatten().copied().collect();
        let ((), openings) = futures::try_join!(
            self.require_payees(asset, &payees),
            self.open_accounts(asset, &wallets)
        )?;
        let mut openings = openings.into_iter();
        let groups = customers.into_iter().zip(writes).map(|(customer, write)| {
            customer.and_then(|_| openings.next()?).into_iter().chain(write).collect()
        });
        Ok(plan.then_all(groups))
    }

    fn set_order(
        &self,
        &vault: &Pubkey,
        order: Pubkey,
        id: PaymentId,
        expected: Option<OrderTerms>,
        terms: OrderTerms,
    ) -> Instruction {
        let accounts = purser::accounts::RecordOrder {
            attester: self.authority,
            vault,
            order,
            payer: self.payer,
            system_program: anchor_lang::system_program::ID,
        };
        self.chain.instruction(accounts, args::SetOrder { id, expected, terms })
    }

    /// Closes an order that was not refunded, which credits its rent to the vault. It needs a yes,
    /// because nothing is left to stop the order from being recorded again.
    pub async fn close_order(&self, vault: &Pubkey, number: &str) -> Result<Plan> {
        let (places, accounts) = self.orders(vault, [number].into_iter()).await?;
        let order = places[0].1;
        let recorded = accounts.decode::<Order>(&order)?.ok_or_else(|| order_not_found(number))?;
        if recorded.is_refunded() {
            return Err(Error::from(PurserError::OrderAlreadyRefunded)
                .hint("it stays on chain so that it is never refunded again"));
        }
        let accounts =
            purser::accounts::CloseOrder { attester: self.authority, vault: *vault, order };
        let close = self.chain.instruction(accounts, args::CloseOrder {});
        Ok(self.plan().then([close]).weighty_if(true).note(format!(
            "The chain will forget order {number}. Any import that lists it, even one that is \
             running now, records it as new without asking, and if it is listed as delivered it \
             can be refunded. To rule that out, keep it on chain as cancelled."
        )))
    }

    /// Each order's id and address, and their accounts, for an authority that may keep orders.
    async fn orders(
        &self,
        vault: &Pubkey,
        numbers: impl Iterator<Item = impl AsRef<str>>,
    ) -> Result<(Vec<(PaymentId, Pubkey)>, Accounts)> {
        let place = |id: Id| (id.key(), Order::address(&self.chain.program_id(), vault, &id.key()));
        let places = numbers
            .map(|number| Id::of_order(vault, number.as_ref()).map(place))
            .collect::<Result<Vec<_>>>()?;
        let addresses: Vec<_> =
            [*vault].into_iter().chain(places.iter().map(|&(_, address)| address)).collect();
        let accounts = self.chain.read(&addresses).await?;
        if !self.chain.vault(&accounts, vault).await?.may_act_as(&self.authority, Role::Attester) {
            return Err(Error::from(PurserError::NotAnAttester)
                .hint("pass one of their keys with --keypair"));
        }
        Ok((places, accounts))
    }
}

/// The terms that differ, each as `name: before -> after`.
pub(super) fn differences(
    old: &OrderTerms,
    new: &OrderTerms,
    asset: &Asset,
) -> Vec<(String, Effect)> {
    let shown = |terms: &OrderTerms| {
        let mint = terms.mint.map_or_else(|| "SOL".into(), |mint| mint.to_string());
        let status = order_status(terms.status).into();
        [terms.customer.to_string(), mint, asset.show(terms.paid), status]
    };
    let status = match (old.status, new.status) {
        (OrderStatus::Cancelled, OrderStatus::Paid | OrderStatus::Delivered) => Effect::Loosens,
        (OrderStatus::Delivered, OrderStatus::Paid) => Effect::GoesBack,
        _ => Effect::Routine,
    };
    let paid = if new.paid > old.paid { Effect::Loosens } else { Effect::Routine };
    let fields = [
        ("customer", Effect::Loosens),
        ("asset", Effect::Loosens),
        ("paid", paid),
        ("status", status),
    ];
    let values = shown(old).into_iter().zip(shown(new));
    let changed = values.zip(fields).filter(|((before, after), _)| before != after);
    changed
        .map(|((before, after), (name, effect))| (format!("{name}: {before} -> {after}"), effect))
        .collect()
}
