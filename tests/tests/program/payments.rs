//! Each kind of payment, end to end. `World::submit` checks the balances.

use purser::errors::PurserError::*;
use purser::state::Limits;
use purser_tests::*;

fn in_each_asset(limits: Limits, check: impl Fn(&mut World)) {
    for mint in [None, Some(Mint::CLASSIC), Some(Mint::TOKEN_2022)] {
        check(&mut World::on(Bank::start(), mint, &[], limits));
    }
}

#[test]
fn an_agent_pays_a_listed_recipient_once() {
    in_each_asset(loose(), |world| {
        let lunch = world.request(ADA, 50);
        assert_eq!(world.submit(lunch), Ok(()));
        assert_eq!(world.submit(lunch), Err(AlreadyPaid));
    });
}

#[test]
fn a_large_payment_waits_for_its_approval() {
    in_each_asset(Limits { approval_above: 200, ..loose() }, |world| {
        let large = world.request(ADA, 300).with_approval();
        assert_eq!(world.submit(large), Err(ApprovalRequired));
        world.approve(large);
        assert_eq!(world.submit(large), Ok(()));
        assert!(!world.exists(&large.approval.unwrap()));
        assert_eq!(world.submit(large), Err(AlreadyPaid));
    });
}

#[test]
fn a_delivered_order_is_refunded_to_an_unlisted_customer() {
    in_each_asset(loose(), |world| {
        let refund = world.sell(STRANGER, 50);
        assert_eq!(world.submit(refund), Ok(()));
        assert_eq!(world.submit(refund), Err(AlreadyPaid));
    });
}
