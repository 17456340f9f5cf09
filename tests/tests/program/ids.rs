//! One payment id pays at most once.

use purser::errors::PurserError::*;
use purser::rules::Request;
use purser::state::{Limits, PaymentId};
use purser_tests::*;

fn changed(spend: Spend, request: Request) -> Spend {
    Spend { request, ..spend }
}

/// A world whose ledger holds 16 payments, after this many at one every two hours.
fn after_payments(count: usize) -> (World, Vec<Spend>) {
    let mut world = World::new(Limits { daily_count: 16, ..loose() });
    let paid = (0..count).map(|_| pay_later(&mut world)).collect();
    (world, paid)
}

fn pay_later(world: &mut World) -> Spend {
    world.wait(DAY / 12);
    let spend = world.request(ADA, 10);
    assert_eq!(world.submit(spend), Ok(()));
    spend
}

#[test]
fn a_used_id_with_other_terms_is_a_conflict() {
    let (mut world, paid) = after_payments(1);
    let request = paid[0].request;
    assert_eq!(world.submit(changed(paid[0], Request { amount: 11, ..request })), Err(IdConflict));
    let to_bob = world.request(BOB, 10);
    assert_eq!(
        world.submit(changed(to_bob, Request { recipient: BOB, ..request })),
        Err(IdConflict)
    );
}

#[test]
fn a_refusal_does_not_use_up_its_id() {
    let mut world = World::new(Limits { per_tx: 5, ..loose() });
    let spend = world.request(ADA, 10);
    assert_eq!(world.submit(spend), Err(PerTxLimit));
    world.set_limits(loose());
    assert_eq!(world.submit(spend), Ok(()));
}

#[test]
fn ids_that_differ_in_one_byte_are_two_payments() {
    let mut world = World::new(loose());
    let spend = world.request(ADA, 10);
    let ids = [0, 1, 1 << 63, 1 << 64, 1 << 127].map(|id: u128| PaymentId(id.to_le_bytes()));
    for answer in [Ok(()), Err(AlreadyPaid)] {
        for id in ids {
            assert_eq!(world.submit(changed(spend, Request { id, ..spend.request })), answer);
        }
    }
}

#[test]
fn the_same_request_twice_in_one_transaction_pays_nothing() {
    let mut world = World::new(loose());
    let instruction = world.request(ADA, 10).instruction();
    assert_eq!(world.send(&[instruction.clone(), instruction]), Err(AlreadyPaid.into()));
    assert_eq!(world.lamports(&ADA), SOL);
}

#[test]
fn a_signed_request_never_pays_again_even_once_the_ledger_has_forgotten_it() {
    let (mut world, paid) = after_payments(20);
    for (index, spend) in paid.into_iter().enumerate() {
        assert_eq!(world.submit(spend), Err(if index < 4 { RequestTooOld } else { AlreadyPaid }));
    }
}

#[test]
fn the_ledger_must_cover_every_payment_that_the_caller_has_not_checked() {
    let (mut world, _) = after_payments(20);
    let spend = world.request(ADA, 10);
    let checked = |checked_through| changed(spend, Request { checked_through, ..spend.request });
    assert_eq!(world.submit(checked(3)), Err(RequestTooOld));
    assert_eq!(world.submit(checked(21)), Err(RequestTooOld));
    assert_eq!(world.submit(checked(4)), Ok(()));
}

#[test]
fn growing_a_wrapped_ledger_keeps_every_id_and_claims_no_forgotten_one() {
    let (mut world, mut paid) = after_payments(21);
    world.grow(19);
    for forgotten in [5, 5, 5, 5, 6, 7] {
        assert_eq!(world.policy().ring.forgotten(), forgotten as u64);
        assert_eq!(world.submit(paid[forgotten - 1]), Err(RequestTooOld));
        for spend in &paid[forgotten..] {
            assert_eq!(world.submit(*spend), Err(AlreadyPaid));
        }
        paid.push(pay_later(&mut world));
    }
}

#[test]
fn each_policy_has_its_own_ids_and_its_own_budget() {
    let limits = Limits { daily: 10, ..loose() };
    let mut world = World::new(limits);
    let second = world.owner.at_policy(1);
    world.create_policy(second, limits);
    let spend = world.request(ADA, 10);
    assert_eq!(world.submit(spend), Ok(()));
    assert_eq!(world.submit(Spend { policy: second.policy, ..spend }), Ok(()));
}

#[test]
fn a_closed_policys_address_is_never_used_again() {
    let (mut world, paid) = after_payments(1);
    let owner = world.owner;
    world.run(owner.close_policy(0));
    let again = owner.create_policy(AGENT, "", settings(loose()));
    world.rejects(again, anchor_lang::error::ErrorCode::ConstraintSeeds);
    world.rejects(paid[0].instruction(), anchor_lang::error::ErrorCode::AccountOwnedByWrongProgram);
}
