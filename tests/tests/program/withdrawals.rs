//! The owner can always get the money out.

use purser::errors::PurserError::*;
use purser::state::{Limits, Vault};
use purser_tests::*;

#[test]
fn the_owner_withdraws_all_but_the_vaults_rent_whatever_stops_the_agent() {
    let mut world = World::new(Limits { per_tx: 1, expires_at: START, ..loose() });
    let owner = world.owner;
    world.run(owner.pause_vault());
    world.run(owner.pause_policy());
    world.rejects(owner.withdraw(STRANGER, 0), AmountInvalid);
    world.rejects(owner.withdraw(owner.vault, 1), OwnAccount);
    world.rejects(owner.withdraw(STRANGER, DEPOSIT + 1), InsufficientFunds);
    world.run(owner.withdraw(STRANGER, DEPOSIT));
    assert_eq!(world.lamports(&STRANGER), SOL + DEPOSIT);
    assert_eq!(world.lamports(&owner.vault), world.rent(Vault::SPACE));
}

#[test]
fn the_owner_withdraws_from_any_token_account_of_a_paused_vault() {
    let mut world = World::new(loose());
    let owner = world.owner;
    world.run(owner.pause_vault());
    for mint in [Mint::CLASSIC, Mint::TOKEN_2022] {
        world.create_mint(mint, &[]);
        let destination = world.open_account(mint, &STRANGER);
        for source in
            [world.open_account(mint, &owner.vault), world.open_other_account(mint, &owner.vault)]
        {
            world.mint_to(mint, &source, 100);
            world.rejects(owner.withdraw_tokens(mint, source, destination, 0), AmountInvalid);
            world.rejects(owner.withdraw_tokens(mint, source, source, 1), OwnAccount);
            world.rejects(owner.withdraw_tokens(mint, source, destination, 101), InsufficientFunds);
            assert!(world.send(&[owner.close_token_account(mint, source)]).is_err());
            world.run(owner.withdraw_tokens(mint, source, destination, 100));
        }
        assert_eq!(world.tokens(&destination), 200);
    }
}

#[test]
fn the_rent_of_everything_but_the_vault_comes_back() {
    let mint = Mint::TOKEN_2022;
    let mut world = World::with_token(mint, &[]);
    let (owner, order) = (world.owner, world.sell(ADA, 50));
    let approval = world.approve(order).approval.unwrap();
    let (order, source) = (order.order.unwrap(), mint.account(&owner.vault));
    world.grow(200);
    world.run(owner.remove_recipient(0, ADA));
    let closed = [owner.policy, approval, order, source];
    let rent: u64 = closed.iter().map(|address| world.lamports(address)).sum();

    world.run(owner.close_policy(1));
    world.run(owner.revoke(approval));
    world.run(owner.close_order(order));
    world.run(owner.withdraw_tokens(mint, source, mint.account(&BOB), DEPOSIT));
    world.run(owner.close_token_account(mint, source));
    world.run(owner.withdraw(OWNER, rent));
    assert!(!closed.iter().any(|address| world.exists(address)));
    assert_eq!(world.lamports(&owner.vault), world.rent(Vault::SPACE));
}
