//! Roles, pausing and handing the vault over.

use purser::errors::PurserError::*;
use purser::state::Role;
use purser_tests::*;

#[test]
fn an_agent_that_gains_any_role_cannot_spend_until_it_loses_it() {
    let mut world = World::new(loose());
    for role in Role::ALL {
        world.add_role(role, AGENT);
        assert_eq!(world.spend(ADA, 1), Err(NotTheAgent));
        world.remove_role(role, AGENT);
        assert_eq!(world.spend(ADA, 1), Ok(()));
    }
    world.add_role(Role::PendingOwner, AGENT);
    let heir = world.owner.signed_by(AGENT);
    world.run(heir.accept_ownership());
    assert_eq!(world.spend(ADA, 1), Err(NotTheAgent));
}

#[test]
fn a_key_with_a_role_cannot_be_made_an_agent() {
    let mut world = World::new(loose());
    let owner = world.owner;
    world.furnish(owner);
    for key in Role::ALL.map(|role| holder(&owner.vault, role)).into_iter().chain([OWNER]) {
        world.rejects(owner.set_agent(0, key), RoleOverlap);
        world.rejects(owner.at_policy(1).create_policy(key, "", settings(loose())), RoleOverlap);
    }
}

#[test]
fn each_role_has_its_stated_number_of_seats() {
    let mut world = World::new(loose());
    let owner = world.owner;
    for (role, seats) in Role::ALL.into_iter().zip([4, 8, 4, 1]) {
        (0..seats).for_each(|seat| world.add_role(role, wallet(seat)));
        let revision = world.vault().revision;
        world.rejects(owner.add_role(revision, role, wallet(0)), RoleExists);
        world.rejects(owner.add_role(revision, role, STRANGER), RoleFull);
        world.rejects(owner.remove_role(revision, role, STRANGER), RoleNotFound);
    }
    world.remove_role(Role::Guardian, wallet(1));
    let vault = world.vault();
    let holders = Role::ALL.map(|role| vault.holders(role).count());
    assert_eq!(holders, [3, 8, 4, 1]);
    assert!(!vault.holds(&wallet(1), Role::Guardian) && vault.holds(&wallet(1), Role::Approver));
}

#[test]
fn pausing_a_policy_stops_it_alone_and_pausing_the_vault_stops_them_all() {
    let mut world = World::new(loose());
    let (owner, second) = (world.owner, world.owner.at_policy(1));
    world.create_policy(second, loose());
    let answers = |world: &mut World, number| {
        let spends = [owner, second].map(|at| at.signed_by(AGENT).spend(id(number), ADA, 1, 0));
        spends.map(|spend| world.submit(spend))
    };
    world.run(owner.pause_policy());
    assert_eq!(answers(&mut world, 1), [Err(Paused), Ok(())]);
    world.run(owner.pause_vault());
    world.run(owner.resume_policy(1));
    assert_eq!(answers(&mut world, 2), [Err(Paused), Err(Paused)]);
    world.run(owner.resume_vault(1));
    assert_eq!(answers(&mut world, 3), [Ok(()), Ok(())]);
}

#[test]
fn a_guardian_cannot_block_its_own_removal_by_pausing_again() {
    let mut world = World::new(loose());
    world.add_role(Role::Guardian, BOB);
    let (owner, guardian) = (world.owner, world.owner.signed_by(BOB));
    world.run(guardian.pause_vault());
    let removal = owner.remove_role(world.vault().revision, Role::Guardian, BOB);
    world.run(guardian.pause_vault());
    world.run(removal);
    world.rejects(guardian.pause_vault(), NotAGuardian);
}

#[test]
fn the_vault_changes_hands_only_when_the_new_owner_accepts() {
    let mut world = World::new(loose());
    let (old, new) = (world.owner, world.owner.signed_by(BOB));
    world.add_role(Role::PendingOwner, BOB);
    world.remove_role(Role::PendingOwner, BOB);
    world.rejects(new.accept_ownership(), NotThePendingOwner);

    world.add_role(Role::PendingOwner, BOB);
    world.run(old.withdraw(ADA, 1));
    world.run(new.accept_ownership());
    world.rejects(new.accept_ownership(), NotThePendingOwner);
    world.rejects(old.withdraw(ADA, 1), NotTheOwner);
    world.run(new.withdraw(ADA, 1));
}

#[test]
fn tokens_still_move_after_the_vault_changes_hands() {
    let mut world = World::with_token(Mint::CLASSIC, &[]);
    world.add_role(Role::PendingOwner, BOB);
    let new = world.owner.signed_by(BOB);
    world.run(new.accept_ownership());
    assert_eq!(world.spend(ADA, 1), Ok(()));
}
