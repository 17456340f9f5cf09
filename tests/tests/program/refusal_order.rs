//! The first refusal that applies wins.

use purser::errors::PurserError::*;
use purser::rules::Request;
use purser::state::{Limits, OrderStatus};
use purser_tests::*;

/// Starts with a request that breaks every rule, and mends one at a time.
#[test]
fn refusals_come_in_the_documented_order() {
    let mut world = World::new(loose());
    let (owner, newcomer) = (world.owner, wallet(1));
    let earlier = world.request(ADA, 10);
    assert_eq!(world.submit(earlier), Ok(()));
    let mut limits = Limits {
        per_tx: 1,
        daily: 1,
        daily_count: 1,
        per_recipient: 1,
        total: 1,
        approval_above: 1,
        step: 10,
        expires_at: START,
    };
    world.set_limits(limits);
    world.run(owner.pause_vault());
    world.run(owner.withdraw(BOB, DEPOSIT - 10));

    let mut spend = Spend { agent: STRANGER, destination: BOB, ..earlier };
    spend.request.checked_through = 2;
    assert_eq!(world.submit(spend), Err(AlreadyPaid));
    spend.request = Request { recipient: newcomer, amount: 0, ..spend.request };
    assert_eq!(world.submit(spend), Err(IdConflict));
    spend.request.id = id(99);
    assert_eq!(world.submit(spend), Err(RequestTooOld));
    spend.request.checked_through = 1;
    assert_eq!(world.submit(spend), Err(NotTheAgent));
    spend.agent = AGENT;
    assert_eq!(world.submit(spend), Err(Paused));
    world.run(owner.resume_vault(1));
    assert_eq!(world.submit(spend), Err(PolicyExpired));
    limits.expires_at = Limits::NEVER;
    world.set_limits(limits);
    assert_eq!(world.submit(spend), Err(AmountInvalid));
    spend.request.amount = 15;
    assert_eq!(world.submit(spend), Err(AmountPrecision));
    spend.request.amount = 20;
    assert_eq!(world.submit(spend), Err(RecipientNotApproved));
    world.add_recipients(&[newcomer]);

    type Mend = fn(&mut Limits);
    let mends: [(_, Mend); 5] = [
        (PerTxLimit, |limits| limits.per_tx = SOL),
        (DailyLimit, |limits| limits.daily_count = 2),
        (DailyAmountLimit, |limits| limits.daily = SOL),
        (RecipientLimit, |limits| limits.per_recipient = SOL),
        (TotalLimit, |limits| limits.total = SOL),
    ];
    for (refusal, mend) in mends {
        assert_eq!(world.submit(spend), Err(refusal));
        mend(&mut limits);
        world.set_limits(limits);
    }

    assert_eq!(world.submit(spend), Err(RecipientCannotReceive));
    spend.destination = newcomer;
    assert_eq!(world.submit(spend), Err(InsufficientFunds));
    world.credit(&owner.vault, SOL);
    assert_eq!(world.submit(spend), Err(BelowRentMinimum));
    world.open(newcomer);
    assert_eq!(world.submit(spend), Err(ApprovalRequired));
    let spend = world.approve(spend);
    assert_eq!(world.submit(spend), Ok(()));
}

#[test]
fn an_orders_refusals_come_after_the_recipient_and_before_the_limits() {
    let mut world = World::new(Limits { per_tx: 1, ..loose() });
    let [refunded, cancelled, delivered] = [(); 3].map(|()| world.sell(STRANGER, 50));
    world.set_status(refunded, OrderStatus::Refunded);
    world.set_status(cancelled, OrderStatus::Cancelled);
    let too_much = |spend: Spend, recipient| Spend {
        request: Request { amount: 51, recipient, ..spend.request },
        ..spend
    };
    assert_eq!(world.submit(too_much(refunded, ADA)), Err(RecipientNotApproved));
    assert_eq!(world.submit(too_much(refunded, STRANGER)), Err(OrderAlreadyRefunded));
    assert_eq!(world.submit(too_much(cancelled, STRANGER)), Err(OrderNotRefundable));
    assert_eq!(world.submit(too_much(delivered, STRANGER)), Err(AmountExceedsOrder));
    assert_eq!(world.submit(delivered), Err(PerTxLimit));
}
