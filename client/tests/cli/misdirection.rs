//! An owner's money goes nowhere that it was not meant to, whatever a flag or a config says.

use crate::support::issuer::UNIT;
use crate::support::{Machine, wallet};
use crate::tokens::world;
use anchor_spl::token::ID as CLASSIC;
use anchor_spl::token_2022::spl_token_2022::instruction::{self as token, AuthorityType};
use purser_client::{Keypair, Signer};

#[test]
fn a_strangers_policy_gets_no_deposit() {
    let (world, issuer) = world(CLASSIC, &[], "");
    let stranger = Machine::new(&world.cluster.url);
    let address = stranger.funded_key(&world.cluster, "key.json");
    let init =
        format!("init -k key.json --mint {} --symbol PLAY --per-tx 1 --daily 1", issuer.mint);
    let theirs = stranger.run(&init).ok().address("policy");

    let float = format!("deposit 3 --float --policy {theirs} -k owner.json");
    world.machine.run_plain(&float).exits(3).says(&format!("its owner is {address}"));
    let both = format!("deposit 100 --vault {} --policy {theirs}", world.vault);
    world.owner(&both).refused("WRONG_ACCOUNT");
    let config = std::fs::read_to_string(world.machine.path("home/config.toml")).unwrap();
    let edited = config.replace(&world.policy.to_string(), &theirs.to_string());
    world.machine.write("home/config.toml", edited);
    for command in ["deposit 100", "deposit 3 --float", "withdraw 1"] {
        world.owner(command).refused("WRONG_ACCOUNT");
    }
    assert_eq!(issuer.balance(&world.cluster, &world.owner), 1000 * UNIT);
}

#[test]
fn a_withdrawal_goes_only_where_a_wallet_can_move_it() {
    let (world, issuer) = world(CLASSIC, &[], "");
    for (to, mint) in [(world.policy, "USDC"), (issuer.mint, "SOL"), (CLASSIC, "SOL")] {
        world
            .owner(&format!("withdraw all --to {to} --mint {mint}"))
            .refused("RECIPIENT_CANNOT_RECEIVE");
    }
    let shown = world.machine.run_plain(&format!("withdraw 1 --to {} -k owner.json", world.ada));
    shown.exits(3).says(&format!("(mint {})", issuer.mint)).says(&format!("of {}", world.ada));

    let (account, thief) = (issuer.account(&world.owner), wallet());
    let kind = AuthorityType::AccountOwner;
    let drain = token::set_authority(&CLASSIC, &account, Some(&thief), kind, &world.owner, &[]);
    world.cluster.send(&[drain.unwrap()], &[&world.machine.key("owner.json")]).unwrap();
    world.owner("withdraw all").refused("RECIPIENT_CANNOT_RECEIVE").says(&thief.to_string());
    assert_eq!(issuer.balance(&world.cluster, &world.vault), 1000 * UNIT);
}

#[test]
fn tokens_without_a_policy_are_never_taken_for_sol_and_a_planted_account_blocks_nothing() {
    let (world, issuer) = world(CLASSIC, &[], "");
    let (planted, planter) = (Keypair::new(), issuer.key.pubkey());
    let account = planted.pubkey();
    let give = |to, kind| token::set_authority(&CLASSIC, &account, Some(to), kind, &planter, &[]);
    let create = solana_system_interface::instruction::create_account;
    let plant = [
        create(&planter, &account, 10_000_000, 165, &CLASSIC),
        token::initialize_account3(&CLASSIC, &account, &issuer.mint, &planter).unwrap(),
        give(&planter, AuthorityType::CloseAccount).unwrap(),
        give(&world.vault, AuthorityType::AccountOwner).unwrap(),
    ];
    world.cluster.send(&plant, &[&issuer.key, &planted]).unwrap();
    world.owner("policy close").ok();

    for command in ["withdraw all", "deposit 100"] {
        world.owner(&format!("--profile other {command}")).exits(2).says("--mint");
    }
    world.owner("withdraw all --close").has("status", "done").says("Only another key can close");
    assert_eq!(issuer.balance(&world.cluster, &world.owner), 2000 * UNIT);
}
