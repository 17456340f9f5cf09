//! No edit forgets spending, and no stale edit lands.

use purser::errors::PurserError::*;
use purser::state::{Limits, PolicyAccount, Role, Settings};
use purser_tests::*;
use solana_program::pubkey::Pubkey;

fn recipients(world: &World) -> Vec<(Pubkey, String)> {
    let data = world.account(&world.owner.policy).data;
    let listed = PolicyAccount::new(&data).recipients.iter();
    listed.map(|recipient| (recipient.address, recipient.name().to_owned())).collect()
}

#[test]
fn no_edit_forgets_a_payment_or_its_id() {
    let limits = Limits { daily: 150, daily_count: 3, per_recipient: 100, ..loose() };
    let mut world = World::new(limits);
    let (owner, successor) = (world.owner, key("successor"));
    let paid = world.request(ADA, 60);
    assert_eq!(world.submit(paid), Ok(()));
    assert_eq!(world.spend(BOB, 40), Ok(()));

    for edit in [
        vec![
            owner.set_policy(0, settings(Limits { daily_count: 1, ..loose() })),
            owner.set_policy(1, settings(limits)),
        ],
        vec![owner.grow_policy(100)],
        vec![owner.set_agent(2, successor), owner.set_agent(3, AGENT)],
        vec![owner.pause_policy(), owner.resume_policy(5)],
        vec![owner.pause_vault(), owner.resume_vault(1)],
        vec![owner.remove_recipient(6, ADA), owner.add_recipients(7, &[(ADA, "ada lovelace")])],
    ] {
        assert_eq!(world.send(&edit), Ok(()));
        assert_eq!(world.submit(paid), Err(AlreadyPaid));
        assert_eq!(world.spend(ADA, 41), Err(RecipientLimit));
        assert_eq!(world.spend(BOB, 51), Err(DailyAmountLimit));
    }
    assert_eq!(world.spend(ADA, 40), Ok(()));
    assert_eq!(world.spend(BOB, 1), Err(DailyLimit));
}

#[test]
fn a_new_limit_counts_what_was_paid_before_it_was_set() {
    let mut world = World::new(loose());
    assert_eq!(world.spend(ADA, 60), Ok(()));
    assert_eq!(world.spend(ADA, 40), Ok(()));
    for (limits, refusal) in [
        (Limits { daily_count: 1, ..loose() }, DailyLimit),
        (Limits { daily: 50, ..loose() }, DailyAmountLimit),
        (Limits { per_recipient: 50, ..loose() }, RecipientLimit),
        (Limits { total: 50, ..loose() }, TotalLimit),
        (Limits { approval_above: 50, ..loose() }, ApprovalRequired),
    ] {
        world.set_limits(limits);
        assert_eq!(world.spend(ADA, 1), Err(refusal));
    }
}

#[test]
fn a_rotated_key_stops_paying_and_its_successor_inherits_what_it_spent() {
    let mut world = World::new(Limits { daily: 100, ..loose() });
    let (owner, agent) = (world.owner, key("successor"));
    assert_eq!(world.spend(ADA, 60), Ok(()));
    world.run(owner.set_agent(0, agent));
    assert_eq!(world.spend(ADA, 1), Err(NotTheAgent));
    for (amount, answer) in [(41, Err(DailyAmountLimit)), (40, Ok(()))] {
        let spend = Spend { agent, ..world.request(ADA, amount) };
        assert_eq!(world.submit(spend), answer);
    }
}

#[test]
fn an_edit_made_before_a_newer_one_is_refused() {
    let mut world = World::new(loose());
    let owner = world.owner;
    world.add_role(Role::Guardian, BOB);
    let of_the_policy = [
        owner.set_policy(0, settings(loose())),
        owner.remove_recipient(0, BOB),
        owner.set_agent(0, STRANGER),
        owner.resume_policy(0),
        owner.close_policy(0),
        owner.add_recipients(0, &[(STRANGER, "cy")]),
    ];
    let of_the_vault = [
        owner.add_role(1, Role::Approver, ADA),
        owner.remove_role(1, Role::Guardian, BOB),
        owner.resume_vault(1),
    ];
    for (waiting, newer) in [
        (&of_the_policy[..], [&of_the_policy[..4], &[owner.pause_policy()]].concat()),
        (&of_the_vault[..], [&of_the_vault[..], &[owner.pause_vault()]].concat()),
    ] {
        for newer in newer {
            for stale in waiting {
                assert_eq!(world.send(&[newer.clone(), stale.clone()]), Err(StaleRevision.into()));
            }
        }
    }
}

#[test]
fn payments_growth_and_new_recipients_leave_a_waiting_edit_valid() {
    let mut world = World::new(loose());
    let waiting = world.owner.set_policy(0, settings(Limits { per_tx: 5, ..loose() }));
    assert_eq!(world.spend(ADA, 10), Ok(()));
    world.grow(100);
    world.add_recipients(&[STRANGER]);
    world.run(waiting);
    assert_eq!(world.spend(ADA, 10), Err(PerTxLimit));
}

#[test]
fn the_count_limit_never_exceeds_the_ledger_which_only_grows() {
    let mut world = World::new(loose());
    let owner = world.owner;
    let count = |daily_count| settings(Limits { daily_count, ..loose() });
    world.rejects(owner.set_policy(0, count(65)), LedgerTooSmall);
    for capacity in [0, 63, 64, 64 + 129] {
        world.rejects(owner.grow_policy(capacity), CapacityInvalid);
    }
    let listed = recipients(&world);
    world.run(owner.grow_policy(64 + 128));
    world.run(owner.set_policy(0, count(64 + 128)));
    assert_eq!(recipients(&world), listed);

    world.rejects(owner.at_policy(1).create_policy(AGENT, "", count(121)), LedgerTooSmall);
    world.run(owner.at_policy(1).create_policy(AGENT, "", count(120)));
}

#[test]
fn a_name_and_an_address_are_each_listed_once() {
    let mut world = World::new(loose());
    let owner = world.owner;
    for batch in [
        [(STRANGER, "cy"), (wallet(1), "ada")],
        [(STRANGER, "cy"), (ADA, "dee")],
        [(STRANGER, "cy"), (wallet(1), "cy")],
        [(STRANGER, "cy"), (STRANGER, "dee")],
    ] {
        world.rejects(owner.add_recipients(0, &batch), RecipientExists);
    }
    world.rejects(owner.remove_recipient(0, STRANGER), RecipientNotFound);
}

#[test]
fn the_list_stays_sorted_and_keeps_its_names() {
    let mut world = World::new(loose());
    let (owner, longest) = (world.owner, "é".repeat(24));
    world.run(
        owner.add_recipients(0, &[(STRANGER, &*longest), (key("al"), "阿尔"), (key("a"), "a")]),
    );
    world.run(owner.remove_recipient(0, ADA));
    let expected = [(key("a"), "a"), (key("al"), "阿尔"), (BOB, "bob"), (STRANGER, &longest)];
    assert_eq!(recipients(&world), expected.map(|(address, name)| (address, name.to_owned())));
}

#[test]
fn text_that_is_empty_too_long_or_holds_a_control_character_is_refused() {
    let mut world = World::with_token(Mint::CLASSIC, &[]);
    let owner = world.owner;
    for name in ["", "a\nb", "a\0", "\x1b[2J", &"x".repeat(49)] {
        world.rejects(owner.add_recipients(0, &[(STRANGER, name)]), NameInvalid);
    }
    for symbol in ["", &"X".repeat(16)] {
        let create = owner.at_policy(1).create_policy(AGENT, symbol, settings(loose()));
        world.rejects(create, NameInvalid);
    }
    let aliases = |len| Settings { aliases: "x".repeat(len), ..settings(loose()) };
    world.rejects(owner.set_policy(0, aliases(65)), NameInvalid);
    world.run(owner.set_policy(0, aliases(64)));
    assert_eq!(world.policy().settings(), aliases(64));
}

#[test]
fn the_vaults_own_accounts_are_never_recipients() {
    let mut world = World::with_token(Mint::CLASSIC, &[]);
    let owner = world.owner;
    let source = Mint::CLASSIC.account(&owner.vault);
    for own in [owner.vault, owner.policy, source] {
        world.rejects(owner.add_recipients(0, &[(own, "us")]), OwnAccount);
    }
    for own in [owner.policy, source] {
        let refund = world.sell(own, 10);
        assert_eq!(world.submit(refund), Err(RecipientNotApproved));
    }
}
