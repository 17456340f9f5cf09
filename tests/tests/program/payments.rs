//! Each kind of payment, end to end, and where SOL may go.

use anchor_lang::error::ErrorCode;
use purser::errors::PurserError::*;
use purser::rules::Moment;
use purser::state::{Limits, Vault};
use purser_tests::*;
use solana_program::pubkey::Pubkey;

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

#[test]
fn only_a_listed_recipient_is_paid() {
    in_each_asset(loose(), |world| {
        assert_eq!(world.spend(STRANGER, 1), Err(RecipientNotApproved));
        assert_eq!(world.spend(Pubkey::default(), 1), Err(RecipientNotApproved));
        let mut redirected = world.request(ADA, 1);
        redirected.destination = world.request(STRANGER, 1).destination;
        assert_eq!(world.submit(redirected), Err(RecipientCannotReceive));
        redirected.destination = redirected.policy;
        assert_eq!(world.submit(redirected), Err(RecipientCannotReceive));
    });
}

#[test]
fn an_address_one_byte_from_a_listed_one_is_not_listed() {
    let mut world = World::new(loose());
    for byte in [0, 7, 8, 16, 24, 31] {
        let mut lookalike = ADA.to_bytes();
        lookalike[byte] ^= 1;
        assert_eq!(world.spend(lookalike.into(), SOL), Err(RecipientNotApproved));
    }
}

#[test]
fn an_empty_list_approves_nobody() {
    let mut world = World::new(loose());
    let owner = world.owner;
    world.run(owner.remove_recipient(0, ADA));
    world.run(owner.remove_recipient(1, BOB));
    assert_eq!(world.spend(ADA, 1), Err(RecipientNotApproved));
}

#[test]
fn the_whole_deposit_can_be_spent_and_no_more() {
    in_each_asset(loose(), |world| {
        assert_eq!(world.spend(ADA, DEPOSIT + 1), Err(InsufficientFunds));
        assert_eq!(world.spend(ADA, DEPOSIT - 1), Ok(()));
        assert_eq!(world.spend(ADA, 2), Err(InsufficientFunds));
        assert_eq!(world.spend(ADA, 1), Ok(()));
        assert_eq!(world.lamports(&world.owner.vault), world.rent(Vault::SPACE));
    });
}

#[test]
fn a_new_wallet_must_get_at_least_its_rent() {
    let mut world = World::new(loose());
    let (newcomer, rent) = (wallet(1), world.rent(0));
    world.add_recipients(&[newcomer]);
    assert_eq!(world.spend(newcomer, rent - 1), Err(BelowRentMinimum));
    assert_eq!(world.spend(newcomer, rent), Ok(()));
    assert_eq!(world.spend(newcomer, 1), Ok(()));
}

#[test]
fn the_rent_rate_is_read_in_both_forms_that_clusters_use() {
    let rate =
        |rate: u64, factor: f64| Moment::rent_per_byte(&bytemuck::cast([rate, factor.to_bits()]));
    assert_eq!(rate(6_960, 1.0), Some(6_960));
    assert_eq!(rate(3_480, 2.0), Some(6_960));
    assert_eq!(rate(3_480, 1.5), None);
}

#[test]
fn sol_goes_only_to_a_system_account() {
    let mut world = World::new(loose());
    world.create_mint(Mint::CLASSIC, &[]);
    let token_account = world.open_account(Mint::CLASSIC, &ADA);
    let system_program = Pubkey::default();
    world.add_recipients(&[token_account, system_program]);
    assert_eq!(world.spend(token_account, SOL), Err(RecipientCannotReceive));
    assert_eq!(world.spend(system_program, SOL), Err(RecipientCannotReceive));
}

#[test]
fn a_truncated_request_is_rejected() {
    let mut world = World::new(loose());
    let mut instruction = world.request(ADA, 1).instruction();
    instruction.data.pop();
    world.rejects(instruction, ErrorCode::InstructionDidNotDeserialize);
}
