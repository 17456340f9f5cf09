//! Policies in a token, against the real token programs.

use crate::support::issuer::{Issuer, UNIT};
use crate::support::{Cluster, World, wallet};
use anchor_client::Instruction;
use anchor_lang::prelude::AccountMeta;
use anchor_spl::token_2022::spl_token_2022::extension::{
    ExtensionType, transfer_fee, transfer_hook,
};
use anchor_spl::token_2022::spl_token_2022::instruction as token;
use anchor_spl::{token::ID as CLASSIC, token_2022::ID as TOKEN_2022};
use purser_client::{Pubkey, Signer};
use serde_json::json;

const LIKE_PYUSD: [ExtensionType; 3] = [
    ExtensionType::TransferFeeConfig,
    ExtensionType::TransferHook,
    ExtensionType::PermanentDelegate,
];

/// A vault with 1,000 of a token called USDC, whose owner holds 1,000 more.
pub fn world(program: Pubkey, extensions: &[ExtensionType], flags: &str) -> (World, Issuer) {
    let cluster = Cluster::start();
    let issuer = Issuer::new(&cluster, program, extensions);
    let world = World::on(cluster, |cluster, owner| {
        issuer.give(cluster, owner, 2000 * UNIT);
        format!(
            "--mint {} --symbol USDC --per-tx 500 --daily 500 --deposit 1000 {flags}",
            issuer.mint
        )
    });
    (world, issuer)
}

#[test]
fn a_token_is_deposited_paid_and_withdrawn_in_whole_units() {
    for (program, extensions) in [(CLASSIC, &[][..]), (TOKEN_2022, &LIKE_PYUSD)] {
        let (world, issuer) = world(program, extensions, "");
        world
            .run("pay 'send 2.01 USDC to ada'")
            .is("paid")
            .has("base_units", "2010000")
            .has("asset", "USDC");
        world.run("pay 'send 2 SOL to ada'").refused("WRONG_ASSET");
        world.run("pay --to ada --amount 0.0000001").refused("AMOUNT_PRECISION");
        world.machine.run_plain("deposit 0.01 -k owner.json").ok().says("send 0.01 USDC");
        world.run("budget").has("remaining", "497.99").has("vault_balance", "998");
        world.owner("withdraw 8").ok();
        world.owner("policy close").ok();
        world.owner("withdraw all --close").ok();
        world.owner("withdraw all --mint SOL").has("status", "done");
        let held = [world.ada, world.owner].map(|wallet| issuer.balance(&world.cluster, &wallet));
        assert_eq!(held, [2_010_000, 2000 * UNIT - 2_010_000]);
        assert_eq!(world.cluster.lamports(&issuer.account(&world.vault)), 0);
    }
}

#[test]
fn init_shows_the_issuers_powers_and_refuses_mints_that_mislead() {
    let (world, issuer) = world(TOKEN_2022, &LIKE_PYUSD, "");
    let init =
        |mint: &str| world.owner(&format!("--profile b init --per-tx 1 --daily 1 --mint {mint}"));
    let scaled = Issuer::new(&world.cluster, TOKEN_2022, &[ExtensionType::ScaledUiAmount]).mint;
    init(&format!("{scaled} --symbol X")).refused("ASSET_UNSUPPORTED");
    init(&format!("{} --symbol WSOL", anchor_spl::token::spl_token::native_mint::ID))
        .refused("ASSET_UNSUPPORTED");
    for not_a_mint in ["USDC".into(), world.ada.to_string(), issuer.account(&world.ada).to_string()]
    {
        init(&not_a_mint).fails("MINT_NOT_FOUND");
    }
    init(&issuer.mint.to_string()).exits(2).says("--symbol");
    init(&format!("{} --symbol PYUSD", issuer.mint))
        .ok()
        .says("can freeze")
        .says("can seize")
        .says("can charge a fee");
}

#[test]
fn a_mint_with_an_unknown_extension_gets_no_policy_and_can_still_be_withdrawn() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let (world, issuer) = world(TOKEN_2022, &[ExtensionType::PermanentDelegate], "");
    world.owner("policy set --alias sol").refused("NAME_INVALID");
    let mint = issuer.mint.to_string();
    let account = world.cluster.rpc("getAccountInfo", json!([mint, { "encoding": "base64" }]));
    let mut data = BASE64_STANDARD.decode(account["value"]["data"][0].as_str().unwrap()).unwrap();
    // The first extension's type follows the padded mint and one byte for the account's kind.
    data[166..168].copy_from_slice(&999_u16.to_le_bytes());
    world.cluster.rpc("surfnet_setAccount", json!([mint, { "data": hex::encode(data) }]));

    world
        .owner(&format!("--profile b init --per-tx 1 --daily 1 --mint {mint} --symbol X"))
        .refused("ASSET_UNSUPPORTED")
        .says("does not know");
    world.owner("withdraw all").is("done");
    assert_eq!(issuer.balance(&world.cluster, &world.owner), 2000 * UNIT);
}

#[test]
fn a_well_known_symbol_names_the_mint_of_the_cluster_in_use() {
    let world = World::new();
    let usdc = "4zMMC9srt5Ri5X14GAgXhaHii3GnPAEERYPJgZJDncDU";
    let made = Issuer::new(&world.cluster, CLASSIC, &[]).mint.to_string();
    let mint =
        world.cluster.rpc("getAccountInfo", json!([made, { "encoding": "base64" }]))["value"]
            .take();
    let data = base64::Engine::decode(
        &base64::prelude::BASE64_STANDARD,
        mint["data"][0].as_str().unwrap(),
    )
    .unwrap();
    let copy =
        json!({ "lamports": mint["lamports"], "owner": mint["owner"], "data": hex::encode(data) });
    world.cluster.rpc("surfnet_setAccount", json!([usdc, copy]));
    let devnet = crate::support::proxy::Proxy::to(&world.cluster.url);
    devnet.behave(|call| match call.method {
        "getGenesisHash" => call.result(purser_client::chain::DEVNET.to_string()),
        _ => call.pass(),
    });
    world
        .owner(&format!("--profile b --url {} init --per-tx 1 --daily 1 --mint usdc", devnet.url))
        .ok();
    world
        .run(&format!("--profile b --url {} budget", devnet.url))
        .has("mint", usdc)
        .has("asset", "USDC");
}

#[test]
fn a_frozen_account_or_one_that_is_no_wallet_gets_nothing() {
    let (world, issuer) = world(CLASSIC, &[], "");
    let freeze = |wallet| {
        token::freeze_account(
            &CLASSIC,
            &issuer.account(wallet),
            &issuer.mint,
            &issuer.key.pubkey(),
            &[],
        )
        .unwrap()
    };
    world
        .owner(&format!("recipient add bob {}", issuer.account(&world.owner)))
        .refused("RECIPIENT_CANNOT_RECEIVE");
    issuer.act(&world.cluster, freeze(&world.ada));
    world.run("pay --to ada --amount 1").refused("RECIPIENT_CANNOT_RECEIVE").says("frozen");
    issuer.act(&world.cluster, freeze(&world.vault));
    world.run("pay --to ada --amount 1").refused("ASSET_UNSUPPORTED").says("frozen");
    world.owner("withdraw all").refused("ASSET_UNSUPPORTED");
}

#[test]
fn a_hook_switched_on_later_stops_the_agent_and_not_the_owner() {
    let (world, issuer) = world(TOKEN_2022, &LIKE_PYUSD, "");
    let (hook, authority, safe) = (world.cluster.deploy("hook"), issuer.key.pubkey(), wallet());
    let pda = |seed: &[u8]| {
        AccountMeta::new(
            Pubkey::find_program_address(&[seed, issuer.mint.as_ref()], &hook).0,
            false,
        )
    };
    let accounts = vec![
        AccountMeta::new(authority, true),
        AccountMeta::new_readonly(issuer.mint, false),
        pda(b"extra-account-metas"),
        pda(b"counter"),
        AccountMeta::new_readonly(anchor_lang::system_program::ID, false),
    ];
    issuer.act(&world.cluster, Instruction::new_with_bytes(hook, &[], accounts));
    issuer.act(
        &world.cluster,
        transfer_hook::instruction::update(&TOKEN_2022, &issuer.mint, &authority, &[], Some(hook))
            .unwrap(),
    );

    world.run("pay --to ada --amount 1").refused("ASSET_UNSUPPORTED").says("hook");
    world.owner("deposit 5").ok();
    world.owner(&format!("withdraw all --to {safe}")).ok();
    assert_eq!(issuer.balance(&world.cluster, &safe), 1005 * UNIT);
}

#[test]
fn a_fee_switched_on_later_stops_the_agent_and_not_the_owner() {
    let ((world, issuer), safe) = (world(TOKEN_2022, &LIKE_PYUSD, ""), wallet());
    let one_percent = transfer_fee::instruction::set_transfer_fee(
        &TOKEN_2022,
        &issuer.mint,
        &issuer.key.pubkey(),
        &[],
        100,
        u64::MAX,
    );
    issuer.act(&world.cluster, one_percent.unwrap());
    world.cluster.rpc("surfnet_timeTravel", json!([{ "absoluteEpoch": 3 }]));
    world.run("pay --to ada --amount 1").refused("ASSET_UNSUPPORTED").says("fee");
    world.run("doctor").exits(1).says("fee").says(r#""check":"asset""#);
    world.owner(&format!("withdraw all --to {safe}")).ok().says("less will arrive");
    assert_eq!(issuer.balance(&world.cluster, &safe), 990 * UNIT);
}
