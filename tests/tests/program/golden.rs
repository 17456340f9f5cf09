//! Numbers and bytes that deployed accounts and other people's clients depend on.

use anchor_lang::AnchorSerialize;
use purser::errors::PurserError;
use purser::state::{Limits, OrderStatus, OrderTerms, Role, Settings};
use purser_tests::*;

/// From 6000, in order.
const ERRORS: &str = "
    ALREADY_PAID ID_CONFLICT REQUEST_TOO_OLD NOT_THE_AGENT PAUSED POLICY_EXPIRED AMOUNT_INVALID
    AMOUNT_PRECISION RECIPIENT_NOT_APPROVED ORDER_ALREADY_REFUNDED ORDER_NOT_REFUNDABLE
    AMOUNT_EXCEEDS_ORDER PER_TX_LIMIT DAILY_LIMIT DAILY_AMOUNT_LIMIT RECIPIENT_LIMIT TOTAL_LIMIT
    ASSET_UNSUPPORTED RECIPIENT_CANNOT_RECEIVE INSUFFICIENT_FUNDS BELOW_RENT_MINIMUM
    APPROVAL_REQUIRED OPERATOR_NOT_ALLOWED TICKET_MISSING EXPIRY_INVALID NOT_THE_OWNER
    NOT_A_GUARDIAN NOT_AN_ATTESTER NOT_THE_PENDING_OWNER WRONG_ACCOUNT STALE_REVISION
    LIMITS_INVALID LEDGER_TOO_SMALL CAPACITY_INVALID TOO_MANY_RECIPIENTS RECIPIENT_EXISTS
    RECIPIENT_NOT_FOUND OWN_ACCOUNT NAME_INVALID ROLE_OVERLAP ROLE_EXISTS ROLE_NOT_FOUND ROLE_FULL";

/// Lays fields out one after another, little-endian.
macro_rules! bytes {
    ($($field:expr),* $(,)?) => {{
        let mut bytes = Vec::new();
        $($field.serialize(&mut bytes).unwrap();)*
        bytes
    }};
}

fn text<const N: usize>(text: &str) -> [u8; N] {
    std::array::from_fn(|index| text.as_bytes().get(index).copied().unwrap_or(0))
}

/// Anchor's first eight bytes of an account.
fn tag(name: &str) -> [u8; 8] {
    *solana_program::hash::hash(format!("account:{name}").as_bytes())
        .as_ref()
        .first_chunk()
        .unwrap()
}

fn address(seeds: &[&[u8]]) -> (solana_program::pubkey::Pubkey, u8) {
    solana_program::pubkey::Pubkey::find_program_address(seeds, &purser::ID)
}

#[test]
fn error_names_keep_their_numbers() {
    let names = (6000..).map_while(PurserError::from_number).map(PurserError::code);
    assert_eq!(names.collect::<Vec<_>>(), ERRORS.split_whitespace().collect::<Vec<_>>());
    assert_eq!(PurserError::from_number(5999), None);
}

#[test]
fn events_keep_their_numbers() {
    let mut world = World::new(loose());
    let owner = world.owner;
    let numbers: Vec<_> = world.furnish(owner).iter().map(|step| step.event[0]).collect();
    assert_eq!(
        numbers,
        [1, 3, 4, 5, 6, 7, 8, 9, 10, 10, 11, 11, 12, 13, 14, 15, 15, 16, 17, 18, 19, 20, 19]
    );
}

#[test]
fn a_spend_and_its_event_keep_their_bytes() {
    let mut world = World::with_token(Mint::CLASSIC, &[]);
    assert_eq!(world.spend(BOB, 1), Ok(()));
    let (spend, bump) = (world.request(ADA, 50), Mint::CLASSIC.find_account(&ADA).1);
    assert_eq!(spend.instruction().data, bytes![1u8, id(2), ADA, 50u64, 1u64, bump]);
    assert_eq!(world.submit(spend), Ok(()));
    assert_eq!(world.events(), [bytes![1u8, spend.policy, 2u64, id(2), ADA, 50u64]]);
}

#[test]
fn both_instructions_that_write_an_order_keep_their_bytes() {
    let owner = Caller::creator(OWNER, None);
    let old = OrderTerms { customer: ADA, paid: 50, status: OrderStatus::Paid, mint: None };
    let new = OrderTerms { status: OrderStatus::Delivered, ..old };
    assert_eq!(owner.record_order(id(1), new).data, bytes![20u8, id(1), ADA, 50u64, 1u8, 0u8]);
    assert_eq!(
        owner.set_order(id(1), Some(old), new).data,
        bytes![22u8, id(1), 1u8, ADA, 50u64, 0u8, 0u8, ADA, 50u64, 1u8, 0u8]
    );
}

#[test]
fn a_vault_keeps_its_address_and_bytes() {
    let mut world = World::new(loose());
    world.add_role(Role::PendingOwner, ADA);
    let heir = world.owner.signed_by(ADA);
    world.run(heir.accept_ownership());
    world.run(heir.add_role(2, Role::Attester, BOB));
    world.run(heir.pause_vault());

    let (vault, bump) = address(&[b"vault", OWNER.as_ref()]);
    let header = bytes![tag("Vault"), [1, bump, 1, 1], 1u32, 4u64, OWNER, ADA, 2u64];
    let members = bytes![BOB, 3u64, 2u64, [0u8; 16 * 48]];
    assert_eq!(world.account(&vault).data, [header, members].concat());
}

#[test]
fn a_policy_keeps_its_address_and_bytes() {
    let limits = Limits {
        per_tx: 100,
        daily: 200,
        daily_count: 3,
        per_recipient: 400,
        total: 500,
        approval_above: 600,
        step: 10,
        expires_at: START + DAY,
    };
    let mint = Mint::CLASSIC;
    let mut world = World::on(Bank::start(), Some(mint), &[], limits);
    let Caller { vault, .. } = world.owner;
    let edit = world.owner.set_policy(0, Settings { aliases: "bucks".into(), ..settings(limits) });
    world.run(edit);
    for (recipient, amount) in [(BOB, 10), (ADA, 20), (ADA, 40)] {
        assert_eq!(world.spend(recipient, amount), Ok(()));
    }

    let expected = [
        bytes![tag("Policy"), [1u8, 0, 1, 1], 0u32, vault, AGENT, 1u64, world.clock().slot],
        bytes![[100u64, 200, 3, 400, 500, 600, 10], START + DAY],
        bytes![3u64, 70u64, 16u16, 3u16, 0u32],
        bytes![mint.address, mint.program, mint.account(&vault)],
        bytes![text::<15>("USD"), DECIMALS, text::<64>("bucks")],
        bytes![id(1), BOB, 10u64, START, 0u64, 0u64],
        bytes![id(2), ADA, 20u64, START, 10u64, 0u64],
        bytes![id(3), ADA, 40u64, START, 30u64, 20u64],
        vec![0; 13 * 80],
        bytes![ADA, text::<48>("ada"), BOB, text::<48>("bob")],
    ];
    let (policy, _) = address(&[b"policy", vault.as_ref(), &[0; 4]]);
    assert_eq!(world.account(&policy).data, expected.concat());
}

#[test]
fn an_approval_and_an_order_keep_their_addresses_and_bytes() {
    let mut world = World::with_token(Mint::CLASSIC, &[]);
    world.add_role(Role::Guardian, BOB);
    let mut refund = world.sell(ADA, 50);
    refund.request.amount = 40;
    let Spend { vault, policy, mint, .. } = world.approve(refund);
    let (approval, _) = address(&[b"approval", policy.as_ref(), &id(1).0]);
    let (order, _) = address(&[b"order", vault.as_ref(), &id(1).0]);

    let terms = bytes![tag("Approval"), 1u8, vault, policy, id(1), ADA, 40u64];
    let grant = bytes![TICKET, OWNER, 1u64, START + DAY, Some(order)];
    assert_eq!(world.account(&approval).data, [terms, grant].concat());
    assert_eq!(world.submit(refund), Ok(()));
    let expected = bytes![tag("Order"), 1u8, vault, id(1), 40u64, ADA, 50u64, 3u8, mint];
    assert_eq!(world.account(&order).data, expected);
}
