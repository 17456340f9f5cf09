//! Each limit just under, on and just over, and the edge of the 24-hour window.

use purser::errors::PurserError::*;
use purser::state::{Limits, PolicyAccount};
use purser_tests::*;

#[test]
fn one_unit_over_the_limit_for_a_payment_moves_nothing() {
    let mut world = World::new(Limits { per_tx: 100, ..loose() });
    assert_eq!(world.spend(ADA, 99), Ok(()));
    assert_eq!(world.spend(ADA, 100), Ok(()));
    assert_eq!(world.spend(ADA, 101), Err(PerTxLimit));
}

#[test]
fn one_unit_over_the_daily_amount_moves_nothing() {
    let mut world = World::new(Limits { daily: 100, ..loose() });
    assert_eq!(world.spend(ADA, 60), Ok(()));
    assert_eq!(world.spend(BOB, 41), Err(DailyAmountLimit));
    assert_eq!(world.spend(BOB, 39), Ok(()));
    assert_eq!(world.spend(ADA, 2), Err(DailyAmountLimit));
    assert_eq!(world.spend(ADA, 1), Ok(()));
    assert_eq!(world.spend(ADA, 1), Err(DailyAmountLimit));
}

#[test]
fn one_payment_over_the_daily_count_moves_nothing() {
    let mut world = World::new(Limits { daily_count: 2, ..loose() });
    assert_eq!(world.spend(ADA, 1), Ok(()));
    assert_eq!(world.spend(BOB, 1), Ok(()));
    assert_eq!(world.spend(ADA, 1), Err(DailyLimit));
}

#[test]
fn one_unit_over_a_recipients_limit_moves_nothing_and_leaves_the_others_theirs() {
    let mut world = World::new(Limits { per_recipient: 100, ..loose() });
    assert_eq!(world.spend(ADA, 60), Ok(()));
    assert_eq!(world.spend(BOB, 100), Ok(()));
    assert_eq!(world.spend(ADA, 41), Err(RecipientLimit));
    assert_eq!(world.spend(ADA, 39), Ok(()));
    assert_eq!(world.spend(ADA, 1), Ok(()));
    assert_eq!(world.spend(ADA, 1), Err(RecipientLimit));
}

#[test]
fn the_lifetime_limit_never_renews() {
    let mut world = World::new(Limits { total: 100, ..loose() });
    assert_eq!(world.spend(ADA, 60), Ok(()));
    world.wait(365 * DAY);
    assert_eq!(world.spend(BOB, 41), Err(TotalLimit));
    assert_eq!(world.spend(BOB, 39), Ok(()));
    assert_eq!(world.spend(BOB, 1), Ok(()));
    assert_eq!(world.spend(BOB, 1), Err(TotalLimit));
}

#[test]
fn an_amount_is_a_positive_multiple_of_the_step() {
    let mut world = World::new(Limits { step: 10, ..loose() });
    assert_eq!(world.spend(ADA, 0), Err(AmountInvalid));
    assert_eq!(world.spend(ADA, 19), Err(AmountPrecision));
    assert_eq!(world.spend(ADA, 20), Ok(()));
    assert_eq!(world.spend(ADA, 21), Err(AmountPrecision));
}

#[test]
fn a_policy_stops_paying_at_the_second_it_expires() {
    let mut world = World::new(Limits { expires_at: START + 1, ..loose() });
    assert_eq!(world.spend(ADA, 1), Ok(()));
    for _ in 0..2 {
        world.wait(1);
        assert_eq!(world.spend(ADA, 1), Err(PolicyExpired));
    }
}

#[test]
fn a_huge_amount_does_not_wrap_around_a_limit() {
    let mut world = World::new(loose());
    assert_eq!(world.spend(ADA, 2), Ok(()));
    assert_eq!(world.spend(ADA, u64::MAX), Err(DailyAmountLimit));
    assert_eq!(world.spend(ADA, u64::MAX - 2), Err(InsufficientFunds));
}

#[test]
fn a_payment_counts_for_exactly_24_hours() {
    for (limits, refusal) in [
        (Limits { daily: 100, ..loose() }, DailyAmountLimit),
        (Limits { daily_count: 2, ..loose() }, DailyLimit),
        (Limits { per_recipient: 100, ..loose() }, RecipientLimit),
    ] {
        let mut world = World::new(limits);
        assert_eq!(world.spend(ADA, 60), Ok(()));
        world.wait(1);
        assert_eq!(world.spend(ADA, 40), Ok(()));
        world.set_time(START + DAY - 1);
        assert_eq!(world.spend(ADA, 1), Err(refusal));
        world.wait(1);
        assert_eq!(world.spend(ADA, 60), Ok(()));
        assert_eq!(world.spend(ADA, 1), Err(refusal));
        world.wait(1);
        assert_eq!(world.spend(ADA, 40), Ok(()));
    }
}

#[test]
fn a_clock_that_runs_backwards_does_not_shorten_a_payments_24_hours() {
    let mut world = World::new(Limits { daily: 100, ..loose() });
    assert_eq!(world.spend(ADA, 60), Ok(()));
    world.wait(-1_000);
    assert_eq!(world.spend(ADA, 40), Ok(()));
    let data = world.account(&world.owner.policy).data;
    let times = PolicyAccount::new(&data).ledger.iter().map(|entry| entry.paid_at);
    assert!(times.eq([START, START]));
    world.set_time(START + DAY - 1);
    assert_eq!(world.spend(ADA, 1), Err(DailyAmountLimit));
}

#[test]
fn a_limit_of_zero_is_refused_and_never_means_unlimited() {
    let mut world = World::new(loose());
    let owner = world.owner;
    for limits in [
        Limits { per_tx: 0, ..loose() },
        Limits { daily: 0, ..loose() },
        Limits { daily_count: 0, ..loose() },
        Limits { per_recipient: 0, ..loose() },
        Limits { total: 0, ..loose() },
        Limits { step: 0, ..loose() },
    ] {
        world.rejects(owner.set_policy(0, settings(limits)), LimitsInvalid);
        world.rejects(owner.at_policy(1).create_policy(AGENT, "", settings(limits)), LimitsInvalid);
    }
    world.set_limits(Limits { approval_above: 0, ..loose() });
    assert_eq!(world.spend(ADA, 1), Err(ApprovalRequired));
    world.set_limits(Limits { expires_at: 0, ..loose() });
    assert_eq!(world.spend(ADA, 1), Err(PolicyExpired));
}

#[test]
fn a_policy_serves_1024_recipients_and_1024_payments_a_day_and_no_more() {
    let mut world = World::new(loose());
    let owner = world.owner;
    let listed: Vec<_> = (0..1022).map(wallet).collect();
    world.add_recipients(&listed);
    world.rejects(owner.add_recipients(0, &[(STRANGER, "one more")]), TooManyRecipients);
    world.grow(1024);
    world.rejects(owner.grow_policy(1025), CapacityInvalid);
    let count = |daily_count| Limits { daily_count, ..loose() };
    world.rejects(owner.set_policy(0, settings(count(1025))), LimitsInvalid);
    world.set_limits(count(1024));

    let first = world.request(ADA, 1);
    assert_eq!(world.submit(first), Ok(()));
    for recipient in listed.into_iter().chain([BOB]) {
        assert_eq!(world.spend(recipient, SOL / 100), Ok(()));
    }
    assert_eq!(world.spend(ADA, 1), Err(DailyLimit));
    assert_eq!(world.spend(STRANGER, 1), Err(RecipientNotApproved));
    assert_eq!(world.submit(first), Err(AlreadyPaid));
    world.wait(DAY);
    assert_eq!(world.spend(ADA, 1), Ok(()));
}
