//! Every instruction, tried with each wrong signer and with another vault's accounts.

use anchor_lang::{Event, error::ErrorCode};
use purser::errors::PurserError::*;
use purser::events::VaultCreated;
use purser::state::{Role, Vault};
use purser_tests::*;
use solana_program::instruction::{AccountMeta, Instruction};
use solana_program::pubkey::Pubkey;

fn furnished() -> (World, Vec<Step>) {
    let mut world = World::new(loose());
    let owner = world.owner;
    let steps = world.furnish(owner);
    (world, steps)
}

fn outcome(world: &mut World, instruction: &Instruction) -> Outcome {
    world.rehearse(instruction, |_, outcome| outcome)
}

#[test]
fn the_steps_cover_every_instruction() {
    let (mut world, steps) = furnished();
    let create_vault = Caller::creator(ADA, None).create_vault();
    let mut numbers: Vec<_> = steps.iter().map(|step| step.instruction.data[0]).collect();
    numbers.insert(1, create_vault.data[0]);
    numbers.dedup();
    assert_eq!(numbers, (1..=22).collect::<Vec<_>>());
    let unknown = Instruction { data: vec![23], ..create_vault };
    world.rejects(unknown, ErrorCode::InstructionFallbackNotFound);
}

#[test]
fn each_instruction_takes_only_its_own_signers() {
    let (mut world, steps) = furnished();
    let vault = world.owner.vault;
    let holders = Role::ALL.map(|role| holder(&vault, role));
    for Step { name, mut instruction, also, refusal, .. } in steps {
        let allowed = [Some(instruction.accounts[0].pubkey), also.map(|role| holder(&vault, role))];
        for signer in [OWNER, AGENT, ADA, STRANGER].into_iter().chain(holders) {
            instruction.accounts[0].pubkey = signer;
            let expected =
                if allowed.contains(&Some(signer)) { Ok(()) } else { Err(refusal.into()) };
            assert_eq!(outcome(&mut world, &instruction), expected, "{name} by {signer}");
        }
    }
}

#[test]
fn naming_the_right_key_without_its_signature_does_nothing() {
    let (mut world, steps) = furnished();
    let create_vault = Caller::creator(ADA, None).create_vault();
    for mut instruction in steps.into_iter().map(|step| step.instruction).chain([create_vault]) {
        instruction.accounts[0].is_signer = false;
        world.rejects(instruction, ErrorCode::AccountNotSigner);
    }
}

#[test]
fn no_instruction_takes_an_account_of_another_vault() {
    let (mut world, ours) = furnished();
    let intruder = Caller::creator(key("intruder"), None);
    world.create_vault(intruder, loose());
    let theirs = world.furnish(intruder);
    for (ours, theirs) in ours.iter().zip(theirs) {
        let name = ours.name;
        assert_eq!(outcome(&mut world, &theirs.instruction), Ok(()), "{name}");
        let pairs = ours.instruction.accounts.iter().zip(&theirs.instruction.accounts);
        let mut all_ours = theirs.instruction.clone();
        for (place, (account, _)) in pairs.enumerate().skip(1).filter(|(_, (a, b))| a != b) {
            let mut one_ours = theirs.instruction.clone();
            one_ours.accounts[place] = account.clone();
            all_ours.accounts[place] = account.clone();
            assert!(outcome(&mut world, &one_ours).is_err(), "{name} took account {place}");
        }
        // One key may be the agent of two vaults.
        if name != "spend" {
            assert_eq!(outcome(&mut world, &all_ours), Err(ours.refusal.into()), "{name}");
        }
    }
}

#[test]
fn an_agent_cannot_bring_a_policy_of_its_own_to_the_vault() {
    let mut world = World::new(loose());
    let thief = Caller::creator(key("thief"), None);
    world.create_vault(thief, loose());
    let spend = world.request(ADA, 1);
    world.rejects(Spend { policy: thief.policy, ..spend }.instruction(), WrongAccount);
}

#[test]
fn spend_takes_no_forged_or_mistyped_vault_or_policy() {
    let mut world = World::new(loose());
    let (spend, forgery) = (world.request(ADA, 1), key("forgery"));
    for (original, forged) in [
        (spend.vault, Spend { vault: forgery, ..spend }),
        (spend.policy, Spend { policy: forgery, ..spend }),
    ] {
        let copy = solana_account::Account { owner: MULTISIG, ..world.account(&original) };
        world.edit(&forgery, |account| *account = copy);
        world.rejects(forged.instruction(), ErrorCode::AccountOwnedByWrongProgram);
    }
    for mistyped in [Spend { vault: spend.policy, ..spend }, Spend { policy: spend.vault, ..spend }]
    {
        world.rejects(mistyped.instruction(), ErrorCode::AccountDiscriminatorMismatch);
    }
}

#[test]
fn each_instruction_announces_what_it_did() {
    let (mut world, steps) = furnished();
    for Step { name, instruction, event, .. } in steps {
        assert_eq!(world.rehearse(&instruction, |chain, _| chain.events()), [event], "{name}");
    }
    let ada = Caller::creator(ADA, None);
    world.run(ada.create_vault());
    assert_eq!(world.events(), [VaultCreated { vault: ada.vault, owner: ADA }.data()]);
}

#[test]
fn lamports_sent_to_an_address_first_do_not_block_its_creation() {
    let mut world = World::new(loose());
    for (number, gift) in [(1, world.rent(0)), (2, SOL)] {
        let owner = Caller::creator(wallet(number), None);
        for address in [owner.vault, owner.policy, owner.approval(id(1)), owner.order(id(1))] {
            world.credit(&address, gift);
        }
        world.create_vault(owner, loose());
        world.furnish(owner);
        assert_eq!(world.lamports(&owner.vault), gift.max(world.rent(Vault::SPACE)) + DEPOSIT);
    }
}

#[test]
fn a_vault_cannot_be_created_twice_or_for_somebody_else() {
    let mut world = World::new(loose());
    let (owner, already_in_use) = (world.owner, Failure::Foreign(0));
    world.rejects(owner.create_vault(), already_in_use);
    let for_ada = Caller::creator(ADA, None).signed_by(STRANGER);
    world.rejects(for_ada.create_vault(), ErrorCode::ConstraintSeeds);
}

#[test]
fn a_multisig_can_own_a_vault_and_do_all_that_an_owner_does() {
    let mut world = World::new(loose());
    let authority = Pubkey::find_program_address(&[b"multisig"], &MULTISIG).0;
    let through_multisig = |mut inner: Instruction| {
        inner.accounts[0].is_signer = false;
        inner.accounts.insert(0, AccountMeta::new_readonly(inner.program_id, false));
        Instruction { program_id: MULTISIG, ..inner }
    };
    let owner = Caller::creator(authority, None);
    world.run(through_multisig(owner.create_vault()));
    world.run(through_multisig(owner.create_policy(AGENT, "", settings(loose()))));
    world.run(through_multisig(owner.add_recipients(0, &[(ADA, "ada"), (BOB, "bob")])));
    world.credit(&owner.vault, DEPOSIT);

    for Step { name, instruction, .. } in world.furnish(owner) {
        let its_own = instruction.accounts[0].pubkey == authority;
        let expected = if its_own { Ok(()) } else { Err(ErrorCode::AccountNotSigner.into()) };
        assert_eq!(outcome(&mut world, &through_multisig(instruction)), expected, "{name}");
    }
    world.run(through_multisig(owner.grow_policy(64 + purser::state::GROWTH_STEP)));
    assert!(!world.exists(&authority));
}
