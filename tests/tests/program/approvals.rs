//! An approval covers one exact payment, once.

use purser::errors::PurserError::*;
use purser::instructions::NewApproval;
use purser::rules::Request;
use purser::state::{Approval, Limits, OrderStatus, Role};
use purser_tests::*;
use solana_program::pubkey::Pubkey;

const APPROVER: Pubkey = key("approver");

fn limits() -> Limits {
    Limits { approval_above: 200, ..loose() }
}

/// A payment of 300 to Ada that `approver` has approved for a day.
fn approved_by(approver: Pubkey) -> (World, Spend) {
    let mut world = World::new(limits());
    world.add_role(Role::Approver, APPROVER);
    let spend = world.request(ADA, 300).with_approval();
    let approve = world.owner.signed_by(approver).approve(spend.terms(START + DAY));
    world.run(approve);
    (world, spend)
}

#[test]
fn splitting_a_payment_does_not_dodge_the_threshold() {
    let mut world = World::new(limits());
    assert_eq!(world.spend(ADA, 201), Err(ApprovalRequired));
    assert_eq!(world.spend(ADA, 199), Ok(()));
    assert_eq!(world.spend(ADA, 1), Ok(()));
    assert_eq!(world.spend(ADA, 1), Err(ApprovalRequired));
    assert_eq!(world.spend(BOB, 200), Ok(()));
    world.wait(DAY);
    assert_eq!(world.spend(ADA, 200), Ok(()));
}

#[test]
fn an_approval_covers_no_other_amount_recipient_id_or_policy() {
    let (mut world, spend) = approved_by(APPROVER);
    let (request, second) = (spend.request, world.owner.at_policy(1));
    world.create_policy(second, limits());
    for other in [
        Spend { request: Request { amount: 299, ..request }, ..spend },
        Spend { request: Request { amount: 301, ..request }, ..spend },
        Spend { request: Request { recipient: BOB, ..request }, destination: BOB, ..spend },
        Spend { request: Request { id: id(99), ..request }, ..spend },
        Spend { policy: second.policy, ..spend },
        Spend { approval: None, ..spend },
    ] {
        assert_eq!(world.submit(other), Err(ApprovalRequired));
    }
    assert_eq!(world.submit(spend), Ok(()));
}

#[test]
fn an_approval_covers_a_refund_only_if_it_names_the_order() {
    let mut world = World::new(limits());
    let (refund, other) = (world.sell(ADA, 300).with_approval(), world.sell(ADA, 300));
    world.approve(Spend { order: None, ..refund });
    assert_eq!(world.submit(refund), Err(ApprovalRequired));
    let revoke = world.owner.revoke(refund.approval.unwrap());
    world.run(revoke);

    world.approve(refund);
    assert_eq!(world.submit(Spend { order: None, ..refund }), Err(ApprovalRequired));
    assert_eq!(world.submit(Spend { approval: refund.approval, ..other }), Err(ApprovalRequired));
    assert_eq!(world.submit(refund), Ok(()));
}

#[test]
fn an_order_cancelled_after_its_approval_is_not_refunded() {
    let mut world = World::new(limits());
    let refund = world.sell(STRANGER, 300);
    let refund = world.approve(refund);
    world.set_status(refund, OrderStatus::Cancelled);
    assert_eq!(world.submit(refund), Err(OrderNotRefundable));
}

#[test]
fn an_approval_is_used_up_even_where_it_was_not_needed() {
    let (mut world, spend) = approved_by(APPROVER);
    let approval = spend.approval.unwrap();
    let small = Spend { approval: spend.approval, ..world.request(BOB, 1) };
    assert_eq!(world.submit(small), Ok(()));
    assert!(world.exists(&approval), "another id's payment used it up");
    world.set_limits(loose());
    assert_eq!(world.submit(spend), Ok(()));
    assert!(!world.exists(&approval));
}

#[test]
fn refunding_a_used_approvals_rent_does_not_revive_it() {
    let (mut world, spend) = approved_by(APPROVER);
    let approval = spend.approval.unwrap();
    let revive = solana_system_interface::instruction::transfer(&PAYER, &approval, SOL);
    assert_eq!(world.send(&[spend.instruction(), revive]), Ok(()));
    let account = world.account(&approval);
    assert_eq!((account.owner, account.data.len()), (Pubkey::default(), 0));
}

#[test]
fn an_approval_ends_at_the_second_it_expires() {
    let (mut world, spend) = approved_by(APPROVER);
    world.wait(DAY);
    assert_eq!(world.submit(spend), Err(ApprovalRequired));
    world.wait(-1);
    assert_eq!(world.submit(spend), Ok(()));
}

#[test]
fn an_approval_lifts_no_limit() {
    let (mut world, spend) = approved_by(APPROVER);
    for (limits, refusal) in [
        (Limits { per_tx: 299, ..limits() }, PerTxLimit),
        (Limits { daily: 299, ..limits() }, DailyAmountLimit),
        (Limits { per_recipient: 299, ..limits() }, RecipientLimit),
        (Limits { total: 299, ..limits() }, TotalLimit),
    ] {
        world.set_limits(limits);
        assert_eq!(world.submit(spend), Err(refusal));
    }
    let unlisted = world.request(STRANGER, 250);
    let unlisted = world.approve(unlisted);
    assert_eq!(world.submit(unlisted), Err(RecipientNotApproved));
}

#[test]
fn an_approval_dies_with_its_approvers_role_and_stays_dead() {
    let (mut world, spend) = approved_by(APPROVER);
    world.remove_role(Role::Approver, APPROVER);
    assert_eq!(world.submit(spend), Err(ApprovalRequired));
    world.add_role(Role::Approver, APPROVER);
    assert_eq!(world.submit(spend), Err(ApprovalRequired));
}

#[test]
fn an_owners_approval_dies_when_the_vault_changes_hands_and_stays_dead() {
    let (mut world, spend) = approved_by(OWNER);
    for heir in [BOB, OWNER] {
        world.add_role(Role::PendingOwner, heir);
        world.owner.signer = heir;
        let accept = world.owner.accept_ownership();
        world.run(accept);
        assert_eq!(world.submit(spend), Err(ApprovalRequired));
    }
}

#[test]
fn an_approval_outlives_changes_to_other_keys() {
    let (mut world, spend) = approved_by(APPROVER);
    world.add_role(Role::Approver, BOB);
    world.remove_role(Role::Approver, BOB);
    assert_eq!(world.submit(spend), Ok(()));
}

#[test]
fn a_revoked_approval_pays_nothing() {
    let (mut world, spend) = approved_by(OWNER);
    let revoke = world.owner.signed_by(APPROVER).revoke(spend.approval.unwrap());
    world.run(revoke);
    assert_eq!(world.submit(spend), Err(ApprovalRequired));
}

#[test]
fn only_this_programs_approval_counts() {
    let (mut world, spend) = approved_by(APPROVER);
    let forgery = key("forgery");
    let copy =
        solana_account::Account { owner: MULTISIG, ..world.account(&spend.approval.unwrap()) };
    world.edit(&forgery, |account| *account = copy);
    for approval in [forgery, spend.vault, spend.policy, ADA] {
        assert_eq!(
            world.submit(Spend { approval: Some(approval), ..spend }),
            Err(ApprovalRequired)
        );
    }
}

#[test]
fn the_agent_cannot_approve_even_as_an_approver() {
    let mut world = World::new(limits());
    world.add_role(Role::Approver, AGENT);
    let approve = world.owner.signed_by(AGENT).approve(world.request(ADA, 300).terms(START + DAY));
    world.rejects(approve, OperatorNotAllowed);
}

#[test]
fn an_approval_needs_a_ticket_an_amount_and_an_expiry_within_30_days() {
    let mut world = World::new(limits());
    let (owner, terms) = (world.owner, world.request(ADA, 300).terms(START + 30 * DAY));
    for (terms, refusal) in [
        (NewApproval { ticket_hash: [0; 32], ..terms }, TicketMissing),
        (NewApproval { amount: 0, ..terms }, AmountInvalid),
        (NewApproval { expires_at: START, ..terms }, ExpiryInvalid),
        (NewApproval { expires_at: i64::MIN, ..terms }, ExpiryInvalid),
        (NewApproval { expires_at: START + 30 * DAY + 1, ..terms }, ExpiryInvalid),
    ] {
        world.rejects(owner.approve(terms), refusal);
    }
    world.run(owner.approve(terms.clone()));
    world.run(owner.approve(NewApproval { id: id(99), expires_at: START + 1, ..terms }));
}

#[test]
fn an_approval_cannot_be_overwritten() {
    let (mut world, spend) = approved_by(APPROVER);
    let larger = world.owner.approve(NewApproval { amount: 900, ..spend.terms(START + DAY) });
    let already_in_use = Failure::Foreign(0);
    world.rejects(larger, already_in_use);
    assert_eq!(world.read::<Approval>(&spend.approval.unwrap()).amount, 300);
}
