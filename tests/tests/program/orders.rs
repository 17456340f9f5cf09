//! An order is refunded at most once, only when delivered, only to its customer, never above its price.

use purser::errors::PurserError::*;
use purser::rules::Request;
use purser::state::{Limits, Order, OrderStatus, OrderTerms, Settings};
use purser_tests::*;

/// The full refund of a delivered order of 50, whose customer is not listed.
fn sold() -> (World, Spend) {
    let mut world = World::new(loose());
    let refund = world.sell(STRANGER, 50);
    (world, refund)
}

fn of(amount: u64, refund: Spend) -> Spend {
    Spend { request: Request { amount, ..refund.request }, ..refund }
}

#[test]
fn a_refund_never_exceeds_what_was_paid() {
    let (mut world, refund) = sold();
    assert_eq!(world.submit(of(51, refund)), Err(AmountExceedsOrder));
    assert_eq!(world.submit(of(50, refund)), Ok(()));
}

#[test]
fn a_partial_refund_is_the_orders_only_one() {
    let (mut world, refund) = sold();
    assert_eq!(world.submit(of(49, refund)), Ok(()));
    let order: Order = world.read(&refund.order.unwrap());
    assert_eq!((order.terms.status, order.refunded), (OrderStatus::Refunded, 49));
    assert_eq!(world.submit(of(49, refund)), Err(AlreadyPaid));
    assert_eq!(world.submit(of(1, refund)), Err(OrderAlreadyRefunded));
    let under_a_new_id = Spend { order: refund.order, ..world.request(STRANGER, 1) };
    assert_eq!(world.submit(under_a_new_id), Err(OrderAlreadyRefunded));
}

#[test]
fn two_agents_cannot_both_refund_an_order() {
    let (mut world, refund) = sold();
    let second = world.owner.at_policy(1);
    world.create_policy(second, loose());
    assert_eq!(world.submit(Spend { policy: second.policy, ..refund }), Ok(()));
    assert_eq!(world.submit(refund), Err(OrderAlreadyRefunded));
}

#[test]
fn only_a_delivered_order_is_refunded() {
    let (mut world, refund) = sold();
    for (status, refusal) in [
        (OrderStatus::Paid, OrderNotRefundable),
        (OrderStatus::Cancelled, OrderNotRefundable),
        (OrderStatus::Refunded, OrderAlreadyRefunded),
    ] {
        world.set_status(refund, status);
        assert_eq!(world.submit(refund), Err(refusal));
    }
}

#[test]
fn a_refund_goes_only_to_the_customer_and_only_under_the_orders_id() {
    let (mut world, refund) = sold();
    let request = Request { recipient: ADA, ..refund.request };
    assert_eq!(
        world.submit(Spend { request, destination: ADA, ..refund }),
        Err(RecipientNotApproved)
    );
    assert_eq!(world.submit(Spend { destination: ADA, ..refund }), Err(RecipientCannotReceive));
    assert_eq!(world.submit(Spend { order: None, ..refund }), Err(RecipientNotApproved));
    let request = Request { id: id(99), ..refund.request };
    assert_eq!(world.submit(Spend { request, ..refund }), Err(OrderNotRefundable));
}

#[test]
fn a_refunded_order_never_changes_or_closes() {
    let (mut world, refund) = sold();
    let (owner, address) = (world.owner, refund.order.unwrap());
    let delivered = world.read::<Order>(&address).terms;
    assert_eq!(world.submit(refund), Ok(()));
    world.rejects(owner.record_order(refund.request.id, delivered), OrderAlreadyRefunded);
    let refunded = Some(world.read::<Order>(&address).terms);
    world.rejects(owner.set_order(refund.request.id, refunded, delivered), OrderAlreadyRefunded);
    world.rejects(owner.close_order(address), OrderAlreadyRefunded);
}

#[test]
fn an_order_is_set_only_from_the_state_that_the_write_names() {
    let mut world = World::new(loose());
    let (owner, refund) = (world.owner, world.request(STRANGER, 50).with_order());
    let set = |expected, terms| owner.set_order(refund.request.id, expected, terms);
    let paid = OrderTerms { customer: STRANGER, paid: 50, status: OrderStatus::Paid, mint: None };
    let [delivered, cancelled] = [OrderStatus::Delivered, OrderStatus::Cancelled]
        .map(|status| OrderTerms { status, ..paid });
    let zeros = OrderTerms { customer: Default::default(), paid: 0, ..paid };
    for expected in [paid, zeros] {
        world.rejects(set(Some(expected), delivered), StaleRevision);
    }
    world.run(set(None, paid));
    world.run(set(Some(paid), cancelled));
    for expected in [
        None,
        Some(paid),
        Some(OrderTerms { customer: ADA, ..cancelled }),
        Some(OrderTerms { paid: 51, ..cancelled }),
        Some(OrderTerms { mint: Some(Mint::CLASSIC.address), ..cancelled }),
    ] {
        world.rejects(set(expected, delivered), StaleRevision);
    }
    assert_eq!(world.submit(refund), Err(OrderNotRefundable));
    world.run(set(Some(cancelled), delivered));
    assert_eq!(world.submit(refund), Ok(()));
}

#[test]
fn only_a_policy_marked_for_refunds_may_use_orders() {
    let (mut world, refund) = sold();
    let to_ada = world.sell(ADA, 50);
    let edit = world.owner.set_policy(0, Settings { refunds: false, ..settings(loose()) });
    world.run(edit);
    assert_eq!(world.submit(refund), Err(RecipientNotApproved));
    assert_eq!(world.submit(to_ada), Err(OrderNotRefundable));
}

#[test]
fn an_order_is_refunded_only_in_its_own_asset() {
    for (ours, others) in [
        (None, vec![Some(Mint::CLASSIC.address)]),
        (Some(Mint::CLASSIC), vec![None, Some(Mint::TOKEN_2022.address)]),
    ] {
        let mut world = World::on(Bank::start(), ours, &[], loose());
        let refund = world.request(STRANGER, 50).with_order();
        for mint in others {
            world.set_status(Spend { mint, ..refund }, OrderStatus::Delivered);
            assert_eq!(world.submit(refund), Err(OrderNotRefundable));
        }
    }
}

#[test]
fn an_order_that_is_closed_forged_or_another_vaults_approves_nobody() {
    let (mut world, refund) = sold();
    let (address, forgery) = (refund.order.unwrap(), key("forgery"));
    let (thief, terms) = (Caller::creator(AGENT, None), world.read::<Order>(&address).terms);
    world.run(thief.create_vault());
    world.run(thief.record_order(refund.request.id, terms));
    let copy = solana_account::Account { owner: MULTISIG, ..world.account(&address) };
    world.edit(&forgery, |account| *account = copy);
    let close = world.owner.close_order(address);
    world.run(close);
    for order in [address, forgery, thief.order(refund.request.id), refund.vault, refund.policy] {
        assert_eq!(world.submit(Spend { order: Some(order), ..refund }), Err(RecipientNotApproved));
    }
}

#[test]
fn refunds_count_against_their_customers_limits() {
    let mut world = World::new(Limits { approval_above: 200, ..loose() });
    let [first, second] = [(); 2].map(|()| world.sell(STRANGER, 150));
    assert_eq!(world.submit(first), Ok(()));
    assert_eq!(world.submit(second), Err(ApprovalRequired));
    world.set_limits(Limits { per_recipient: 299, ..loose() });
    assert_eq!(world.submit(second), Err(RecipientLimit));
}

#[test]
fn an_order_needs_a_price_and_a_customer_other_than_the_vault() {
    let mut world = World::new(loose());
    let owner = world.owner;
    let terms = OrderTerms { customer: ADA, paid: 1, status: OrderStatus::Paid, mint: None };
    world.rejects(owner.record_order(id(1), OrderTerms { paid: 0, ..terms }), AmountInvalid);
    world.rejects(
        owner.record_order(id(1), OrderTerms { customer: owner.vault, ..terms }),
        OwnAccount,
    );
}
