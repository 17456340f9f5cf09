use super::RecordOrder;
use crate::errors::ensure;
use crate::state::{OrderTerms, PaymentId};
use anchor_lang::prelude::*;

pub fn handle(
    ctx: Context<RecordOrder>,
    id: PaymentId,
    expected: Option<OrderTerms>,
    terms: OrderTerms,
) -> Result<()> {
    ctx.accounts.check_changeable()?;
    // An account that Anchor has only just created is all zeros.
    let order = &ctx.accounts.order;
    let current = (order.version != 0).then_some(order.terms);
    ensure!(current == expected, StaleRevision);
    ctx.accounts.write(id, terms)
}
