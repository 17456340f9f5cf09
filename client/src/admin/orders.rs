//! A shop's orders: what may be refunded, and to whom.

use super::{Admin, Plan};
use crate::amount::Amount;
use crate::chain::{Accounts, Asset, parse_address};
use crate::payment::{Id, order_not_found, order_status};
use crate::sheet::{Column, Sheet};
use crate::{Error, Pubkey, Result};
use purser::errors::PurserError;
use purser::instruction as args;
use purser::state::{Order, OrderStatus, OrderTerms, PaymentId, Role};
use std::collections::HashSet;
use std::path::Path;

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
    /// Reads CSV or JSON Lines with the columns `order` (or `id`), `customer`, `paid` and `status`.
    pub fn read(path: &Path) -> Result<Vec<Self>> {
        let columns = [
            ("order", false),
            ("id", false),
            ("customer", true),
            ("paid", true),
            ("status", true),
            ("asset", false),
        ];
        let sheet = Sheet::open(path, &columns.map(|(name, required)| Column { name, required }))?;
        let numbers =
            if sheet.rows().any(|row| row.text("order").is_some()) { "order" } else { "id" };
        let read = |row: crate::sheet::Row| {
            let at_line = |error: Error| error.at(format_args!("Line {}", row.line()));
            let missing = || Error::failed("FILE", "the order column is empty or missing");
            let number = row.text(numbers).ok_or_else(missing);
            Ok(Self {
                number: number.map_err(at_line)?.to_owned(),
                customer: Some(
                    parse_address(row.text("customer").unwrap_or_default()).map_err(at_line)?,
                ),
                paid: Some(row.amount("paid")?),
                status: parse_order_status(row.text("status").unwrap_or_default())
                    .map_err(at_line)?,
                asset: row.text("asset").map(str::to_owned),
            })
        };
        sheet.rows().map(read).collect()
    }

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
    /// shop's whole export can be imported again.
    pub async fn record_orders(
        &self,
        vault: &Pubkey,
        asset: &Asset,
        orders: &[NewOrder],
    ) -> Result<Plan> {
        let (places, accounts) =
            self.orders(vault, orders.iter().map(|order| &order.number)).await?;
        let (mut plan, mut seen) = (self.plan().in_asset(asset), HashSet::new());
        let (mut records, mut customers) = (Vec::new(), Vec::new());
        for (new, (id, order)) in orders.iter().zip(places) {
            let at_order = |error: Error| error.at(format_args!("Order {}", new.number));
            if !seen.insert(id) {
                return Err(at_order(
                    Error::failed("FILE", "it is listed twice").hint("keep only its latest row"),
                ));
            }
            let old = accounts.decode::<Order>(&order)?;
            let terms =
                new.terms(asset, vault, old.as_ref().map(|old| old.terms)).map_err(at_order)?;
            match old {
                Some(old) if old.is_refunded() && old.terms == terms => continue,
                Some(old) if old.is_refunded() && orders.len() == 1 => {
                    return Err(at_order(PurserError::OrderAlreadyRefunded.into()));
                }
                Some(old) if old.is_refunded() => {
                    plan = plan
                        .note(format!("Order {} was refunded, and stays as it is.", new.number));
                    continue;
                }
                Some(old) if old.terms == terms => records.push(None),
                old => {
                    let changes = old.map(|old| differences(&old.terms, &terms, asset));
                    for (change, loosens) in changes.unwrap_or_default() {
                        plan.weighty |= loosens;
                        plan.notes
                            .extend(loosens.then(|| format!("Order {}, {change}", new.number)));
                    }
                    let (attester, payer, system_program) =
                        (self.authority, self.payer, anchor_lang::system_program::ID);
                    let accounts = purser::accounts::RecordOrder {
                        attester,
                        vault: *vault,
                        order,
                        payer,
                        system_program,
                    };
                    records.push(Some(
                        self.chain.instruction(accounts, args::RecordOrder { id, terms }),
                    ));
                }
            }
            customers.push(terms.customer);
        }
        let openings = self.open_accounts(asset, &customers).await?;
        Ok(plan.then_all(
            openings
                .into_iter()
                .zip(records)
                .map(|(opening, record)| opening.into_iter().chain(record).collect()),
        ))
    }

    /// Closes an order that was not refunded, which credits its rent to the vault.
    pub async fn close_order(&self, vault: &Pubkey, number: &str) -> Result<Plan> {
        let (places, accounts) = self.orders(vault, [number].into_iter()).await?;
        let order = places[0].1;
        if accounts.decode::<Order>(&order)?.ok_or_else(|| order_not_found(number))?.is_refunded() {
            return Err(Error::from(PurserError::OrderAlreadyRefunded)
                .hint("it stays on chain so that it is never refunded again"));
        }
        let accounts =
            purser::accounts::CloseOrder { attester: self.authority, vault: *vault, order };
        Ok(self.plan().then([self.chain.instruction(accounts, args::CloseOrder {})]))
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

/// The terms that differ, each as `name: before -> after` and whether that lets money go where it
/// could not. An old export must not quietly revive an order that has been cancelled since.
pub(super) fn differences(
    old: &OrderTerms,
    new: &OrderTerms,
    asset: &Asset,
) -> Vec<(String, bool)> {
    let shown = |terms: &OrderTerms| {
        let mint = terms.mint.map_or_else(|| "SOL".into(), |mint| mint.to_string());
        let status = order_status(terms.status).into();
        [terms.customer.to_string(), mint, asset.show(terms.paid), status]
    };
    let revives = old.status == OrderStatus::Cancelled && new.status != OrderStatus::Refunded;
    let fields =
        [("customer", true), ("asset", true), ("paid", new.paid > old.paid), ("status", revives)];
    let values = shown(old).into_iter().zip(shown(new));
    let changed = values.zip(fields).filter(|((before, after), _)| before != after);
    changed
        .map(|((before, after), (name, loosens))| (format!("{name}: {before} -> {after}"), loosens))
        .collect()
}

/// An order's status as a person typed it.
pub fn parse_order_status(text: &str) -> Result<OrderStatus> {
    Ok(match crate::text::fold(text).as_str() {
        "paid" => OrderStatus::Paid,
        "delivered" => OrderStatus::Delivered,
        "cancelled" | "canceled" => OrderStatus::Cancelled,
        "refunded" => OrderStatus::Refunded,
        _ => {
            return Err(Error::failed(
                "STATUS_INVALID",
                format!("\"{text}\" is not paid, delivered, cancelled or refunded"),
            ));
        }
    })
}
