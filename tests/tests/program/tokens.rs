//! Payments in tokens, against the real token programs.

use anchor_spl::token::spl_token;
use anchor_spl::token_2022::spl_token_2022::{
    self,
    extension::{
        ExtensionType, confidential_transfer::ConfidentialTransferAccount, memo_transfer, pausable,
        transfer_fee, transfer_hook,
    },
    instruction::{self, AuthorityType},
};
use purser::errors::PurserError::*;
use purser::rules::assets::{MintFault, mint_fault};
use purser_tests::*;
use solana_program::instruction::{AccountMeta, Instruction};
use solana_program::{program_pack::Pack, pubkey::Pubkey};

const MINT: Mint = Mint::TOKEN_2022;

fn with_each_program(check: impl Fn(&mut World, Mint)) {
    for mint in [Mint::CLASSIC, Mint::TOKEN_2022] {
        check(&mut World::with_token(mint, &[]), mint);
    }
}

fn fault(world: &World) -> Option<MintFault> {
    mint_fault(&world.account(&MINT.address).data, world.clock().epoch)
}

fn set_fee(world: &mut World, basis_points: u16, maximum: u64) {
    let set = transfer_fee::instruction::set_transfer_fee;
    world.run(set(&MINT.program, &MINT.address, &ISSUER, &[], basis_points, maximum).unwrap());
}

/// Withdraws the whole deposit to Bob.
fn withdrawal(world: &World) -> Instruction {
    world.owner.withdraw_tokens(MINT, MINT.account(&world.owner.vault), MINT.account(&BOB), DEPOSIT)
}

#[test]
fn a_policy_takes_its_decimals_and_token_program_from_the_mint() {
    with_each_program(|world, mint| {
        let policy = world.policy();
        assert_eq!((policy.decimals, policy.symbol()), (DECIMALS, "USD"));
        assert_eq!(policy.token().map(|token| token.program), Some(mint.program));
    });
}

#[test]
fn a_frozen_account_on_either_side_is_refused_with_the_vaults_first() {
    with_each_program(|world, mint| {
        let vault = world.owner.vault;
        for (wallet, refusal) in [(ADA, RecipientCannotReceive), (vault, AssetUnsupported)] {
            world.set_frozen(mint, &wallet, true);
            assert_eq!(world.spend(ADA, 1), Err(refusal));
        }
        world.set_frozen(mint, &vault, false);
        assert_eq!(world.spend(ADA, DEPOSIT + 1), Err(RecipientCannotReceive));
        assert_eq!(world.spend(BOB, 1), Ok(()));
    });
}

#[test]
fn the_agent_never_creates_a_missing_account() {
    with_each_program(|world, mint| {
        world.add_recipients(&[wallet(1)]);
        assert_eq!(world.spend(wallet(1), 1), Err(RecipientCannotReceive));
        world.credit(&mint.account(&wallet(1)), SOL);
        assert_eq!(world.spend(wallet(1), 1), Err(RecipientCannotReceive));
        world.open(wallet(1));
        assert_eq!(world.spend(wallet(1), 1), Ok(()));
    });
}

#[test]
fn a_vault_without_a_token_account_has_no_funds() {
    let mut world = World::new(loose());
    world.create_mint(MINT, &[]);
    world.owner = Caller { mint: Some(MINT), ..world.owner.at_policy(1) };
    let owner = world.owner;
    world.create_policy(owner, loose());
    world.open(ADA);
    assert_eq!(world.spend(ADA, 1), Err(InsufficientFunds));
}

#[test]
fn tokens_go_only_to_the_associated_account() {
    with_each_program(|world, mint| {
        let mut spend = world.request(ADA, 1);
        let other = world.open_other_account(mint, &ADA);
        assert_eq!(
            world.submit(Spend { destination: other, ..spend }),
            Err(RecipientCannotReceive)
        );
        spend.request.destination_bump -= 1;
        assert_eq!(world.submit(spend), Err(RecipientCannotReceive));
    });
}

#[test]
fn an_associated_account_that_changed_owner_is_not_paid() {
    let (mint, new_owner) = (Mint::CLASSIC, Some(&STRANGER));
    let mut world = World::with_token(mint, &[]);
    let (account, kind) = (mint.account(&ADA), AuthorityType::AccountOwner);
    world.run(
        instruction::set_authority(&mint.program, &account, new_owner, kind, &ADA, &[]).unwrap(),
    );
    assert_eq!(world.spend(ADA, 1), Err(RecipientCannotReceive));
}

#[test]
fn a_policy_pays_only_in_its_own_mint_from_its_own_account() {
    let mut world = World::with_token(Mint::CLASSIC, &[]);
    let (spend, vault) = (world.request(ADA, 1), world.owner.vault);
    let savings = world.open_other_account(Mint::CLASSIC, &vault);
    world.mint_to(Mint::CLASSIC, &savings, 100);
    world.create_mint(MINT, &[]);
    for other in [
        Spend { source: Some(savings), ..spend },
        Spend { mint: Some(MINT.address), ..spend },
        Spend { source: None, mint: None, token_program: None, destination: ADA, ..spend },
    ] {
        assert_eq!(world.submit(other), Err(WrongAccount));
    }
}

#[test]
fn the_vault_never_signs_for_a_program_that_the_agent_names() {
    let mut world = World::with_token(Mint::CLASSIC, &[]);
    let spend = Spend { token_program: Some(MULTISIG), ..world.request(ADA, 1) };
    assert!(world.send(&[spend.instruction()]).is_err());
    assert!(!world.logs.contains(&format!("Program {MULTISIG} invoke [2]")));
}

#[test]
fn an_account_that_requires_a_memo_is_refused_while_it_does() {
    use memo_transfer::instruction::{
        disable_required_transfer_memos as disable, enable_required_transfer_memos as enable,
    };
    let mut world = World::with_token(MINT, &[]);
    let (program, account, memo) =
        (MINT.program, MINT.account(&ADA), [ExtensionType::MemoTransfer]);
    world.run(instruction::reallocate(&program, &account, &PAYER, &ADA, &[], &memo).unwrap());
    world.run(enable(&program, &account, &ADA, &[]).unwrap());
    assert_eq!(world.spend(ADA, 1), Err(RecipientCannotReceive));
    world.run(disable(&program, &account, &ADA, &[]).unwrap());
    assert_eq!(world.spend(ADA, 1), Ok(()));
}

/// Configuring such an account takes a zero-knowledge proof, so its extension is written directly.
#[test]
fn an_account_that_takes_only_confidential_transfers_is_refused() {
    let mut world = World::with_token(MINT, &[ExtensionType::ConfidentialTransferMint]);
    for (wallet, takes_plain, answer) in
        [(ADA, false, Err(RecipientCannotReceive)), (BOB, true, Ok(()))]
    {
        let state = ConfidentialTransferAccount {
            allow_non_confidential_credits: takes_plain.into(),
            ..Default::default()
        };
        let header =
            [ExtensionType::ConfidentialTransferAccount.into(), size_of_val(&state) as u16];
        world.edit(&MINT.account(&wallet), |account| {
            account.data.extend([bytemuck::bytes_of(&header), bytemuck::bytes_of(&state)].concat());
            account.lamports += SOL;
        });
        assert_eq!(world.spend(wallet, 1), answer);
    }
}

#[test]
fn a_mint_whose_fee_and_hook_are_dormant_pays() {
    let mut world = World::with_token(MINT, LIKE_PYUSD);
    assert_eq!(world.spend(ADA, 10_000), Ok(()));
    for (basis_points, maximum) in [(100, 0), (0, 100)] {
        set_fee(&mut world, basis_points, maximum);
        world.wait_epochs(2);
        assert_eq!(world.spend(ADA, 10_000), Ok(()));
    }
}

#[test]
fn a_fee_switched_on_later_stops_the_agent_but_not_the_owner() {
    let mut world = World::with_token(MINT, LIKE_PYUSD);
    set_fee(&mut world, 1, 1);
    world.wait_epochs(1);
    assert_eq!(fault(&world), None, "a new fee takes two epochs to apply");
    world.wait_epochs(1);
    assert_eq!(fault(&world), Some(MintFault::TransferFee));
    assert_eq!(world.spend(ADA, 10_000), Err(AssetUnsupported));
    let withdrawal = withdrawal(&world);
    world.run(withdrawal);
    assert_eq!(world.tokens(&MINT.account(&BOB)), DEPOSIT - 1);
}

#[test]
fn a_hook_switched_on_later_stops_the_agent_but_not_the_owner() {
    let mut world = World::with_token(MINT, LIKE_PYUSD);
    let [list, counter] = [&b"extra-account-metas"[..], b"counter"]
        .map(|seed| Pubkey::find_program_address(&[seed, MINT.address.as_ref()], &HOOK).0);
    let (writable, read_only) =
        (|key| AccountMeta::new(key, false), |key| AccountMeta::new_readonly(key, false));
    let accounts = vec![
        AccountMeta::new(PAYER, true),
        read_only(MINT.address),
        writable(list),
        writable(counter),
        read_only(Pubkey::default()),
    ];
    world.run(Instruction::new_with_bytes(HOOK, &[], accounts));
    world.run(
        transfer_hook::instruction::update(&MINT.program, &MINT.address, &ISSUER, &[], Some(HOOK))
            .unwrap(),
    );
    assert_eq!(fault(&world), Some(MintFault::TransferHook));
    assert_eq!(world.spend(ADA, 1), Err(AssetUnsupported));

    let mut withdrawal = withdrawal(&world);
    assert!(world.send(std::slice::from_ref(&withdrawal)).is_err());
    withdrawal.accounts.extend([writable(counter), read_only(HOOK), read_only(list)]);
    world.run(withdrawal);
    assert_eq!(world.tokens(&MINT.account(&BOB)), DEPOSIT);
    assert_eq!(world.account(&counter).data, 1u64.to_le_bytes());
}

#[test]
fn a_mint_is_refused_while_its_issuer_has_paused_it() {
    let mut world = World::with_token(MINT, &[ExtensionType::Pausable]);
    world.run(pausable::instruction::pause(&MINT.program, &MINT.address, &ISSUER, &[]).unwrap());
    assert_eq!(world.spend(ADA, 1), Err(AssetUnsupported));
    world.run(pausable::instruction::resume(&MINT.program, &MINT.address, &ISSUER, &[]).unwrap());
    assert_eq!(world.spend(ADA, 1), Ok(()));
}

#[test]
fn a_mint_that_was_closed_is_refused() {
    let mut world = World::with_token(MINT, LIKE_PYUSD);
    let (program, source) = (MINT.program, MINT.account(&world.owner.vault));
    world.run(instruction::burn(&program, &source, &MINT.address, &ISSUER, &[], DEPOSIT).unwrap());
    world.run(instruction::close_account(&program, &MINT.address, &ADA, &ISSUER, &[]).unwrap());
    assert_eq!(fault(&world), Some(MintFault::Unreadable));
    assert_eq!(world.spend(ADA, 1), Err(AssetUnsupported));
}

#[test]
fn no_policy_pays_in_wrapped_sol_or_a_scaled_or_bound_token() {
    let mut world = World::new(loose());
    let mut mints = Vec::new();
    for (address, program) in [
        (spl_token::native_mint::ID, spl_token::ID),
        (spl_token_2022::native_mint::ID, spl_token_2022::ID),
    ] {
        let state =
            spl_token::state::Mint { decimals: 9, is_initialized: true, ..Default::default() };
        world.edit(&address, |account| {
            (account.lamports, account.owner, account.data) =
                (SOL, program, vec![0; spl_token::state::Mint::LEN]);
            state.pack_into_slice(&mut account.data);
        });
        mints.push(Mint { address, program });
    }
    for extension in [
        ExtensionType::ScaledUiAmount,
        ExtensionType::InterestBearingConfig,
        ExtensionType::NonTransferable,
    ] {
        let mint = Mint { address: wallet(extension as u64), ..MINT };
        world.create_mint(mint, &[extension]);
        mints.push(mint);
    }
    for mint in mints {
        let owner = Caller { mint: Some(mint), ..world.owner.at_policy(1) };
        world.rejects(owner.create_policy(AGENT, "X", settings(loose())), AssetUnsupported);
    }
}
