//! No address that would lose its money is accepted, and no secret given for one is repeated.

use crate::support::issuer::UNIT;
use crate::support::{SOL, World, wallet};
use anchor_spl::token::ID as CLASSIC;
use anchor_spl::token_2022::spl_token_2022::instruction::close_account;
use purser_client::{Keypair, Pubkey};
use serde_json::json;

fn program_address() -> Pubkey {
    Pubkey::find_program_address(&[b"vault"], &wallet()).0
}

/// Every command that names somewhere for money to go.
fn commands(world: &World, address: &Pubkey, asset: &str) -> [String; 7] {
    world.machine.write("names.csv", format!("name,address\ngood,{}\nbob,{address}\n", wallet()));
    world.machine.write("orders.csv", format!("order,customer,paid,status\n2,{address},1,paid\n"));
    let terms = format!("--per-tx 1 --daily 1 --recipient bob={address} {asset}");
    [
        format!("--profile b init {terms}"),
        format!("policy create --agent {} {terms}", wallet()),
        "recipient import names.csv".into(),
        format!("recipient add bob {address}"),
        format!("order record 1 --customer {address} --paid 1 --status delivered"),
        "order import orders.csv".into(),
        format!("withdraw 0.5 --to {address}"),
    ]
}

#[test]
fn a_closed_token_account_is_refused_wherever_money_could_go_to_it() {
    let (world, issuer) = crate::tokens::world(CLASSIC, &[], "");
    let holder = world.machine.funded_key(&world.cluster, "holder.json");
    issuer.give(&world.cluster, &holder, 0);
    let closed = issuer.account(&holder);
    let close = close_account(&CLASSIC, &closed, &holder, &holder, &[]).unwrap();
    world.cluster.send(&[close], &[&world.machine.key("holder.json")]).unwrap();

    let sent = world.cluster.transactions(&world.vault);
    let others = [
        format!("withdraw 0.001 --mint SOL --to {closed}"),
        format!("agent rotate {closed}"),
        format!("policy create --agent {closed} --per-tx 1 --daily 1"),
    ];
    let asset = format!("--mint {} --symbol USDC", issuer.mint);
    for command in commands(&world, &closed, &asset).into_iter().chain(others) {
        world.owner(&command).refused("RECIPIENT_CANNOT_RECEIVE").says("closed token account");
    }
    assert_eq!(world.cluster.transactions(&world.vault), sent);
    assert_eq!(issuer.balance(&world.cluster, &world.vault), 1000 * UNIT);
}

#[test]
fn a_multisigs_empty_vault_is_accepted_only_by_name() {
    let (world, multisig) = (World::new(), program_address());
    for command in commands(&world, &multisig, "") {
        let allowing =
            |address| world.owner(&format!("{command} --allow-program-address {address}"));
        // By then it is listed, and so is not judged again.
        if !command.starts_with("recipient add") {
            let flag = format!("--allow-program-address {multisig}");
            allowing(program_address()).refused("RECIPIENT_CANNOT_RECEIVE").says(&flag);
        }
        allowing(multisig).ok();
    }
    assert_eq!(world.cluster.lamports(&multisig), SOL / 2);
    world.run("pay --to bob --amount 0.1").is("paid");
    world.owner(&format!("withdraw 0.1 --to {multisig}")).is("done");
}

#[test]
fn a_programs_account_is_no_wallet_and_never_blocks_a_cancellation() {
    let (world, customer) = (World::new(), wallet());
    world.owner(&format!("order record 1 --customer {customer} --paid 1 --status paid")).ok();
    let account = json!({ "lamports": SOL, "owner": wallet().to_string() });
    world.cluster.rpc("surfnet_setAccount", json!([customer.to_string(), account]));
    for command in [
        format!("withdraw 0.5 --to {customer}"),
        format!("recipient add bob {customer} --allow-program-address {customer}"),
        format!("recipient add bob {CLASSIC}"),
        "order record 1 --status delivered".into(),
    ] {
        world.owner(&command).refused("RECIPIENT_CANNOT_RECEIVE");
    }
    world.owner("order record 1 --status cancelled").is("done");
}

#[test]
fn a_secret_in_the_wrong_place_is_not_repeated() {
    let (world, key) = (World::new(), Keypair::new());
    let phrase =
        "abandon ability able about above absent absorb abstract absurd abuse access accident";
    let spellings = [
        key.to_base58_string(),
        hex::encode(key.secret_bytes()),
        json!(key.to_bytes()[..]).to_string(),
        phrase.into(),
    ];
    for secret in spellings {
        let (ada, init) = (world.ada, "--profile b init --per-tx 1 --daily 1");
        world.machine.write("names.csv", format!("name,address\n\"{secret}\",{ada}\n"));
        let order = format!("order,customer,paid,status\n1,{ada},1,\"{secret}\"\n");
        world.machine.write("orders.csv", order);
        let as_owner = [
            format!("{init} --recipient '{secret}'"),
            format!("{init} --recipient '{secret}={ada}'"),
            format!("{init} --mint '{secret}'"),
            format!("withdraw 1 --mint '{secret}'"),
            format!("recipient add '{secret}' {ada}"),
            format!("recipient remove '{secret}'"),
            format!("pause --fee-payer '{secret}'"),
            "recipient import names.csv".into(),
            "order import orders.csv".into(),
        ];
        let runs = as_owner.iter().map(|command| world.owner(command));
        for run in runs.chain([world.run(&format!("pause -k '{secret}'"))]) {
            let run = run.says("secret key");
            assert_ne!(run.code, Some(0));
            assert!(!format!("{}{}", run.stdout, run.stderr).contains(&secret[..20]), "{run:#?}");
        }
    }
}
