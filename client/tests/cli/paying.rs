//! `pay`: each way to ask, each refusal, and the need for a yes.

use crate::support::{Run, World, wallet};
use purser_client::chain::timestamp;

#[test]
fn a_sentence_flags_and_json_each_pay_the_exact_amount() {
    let world = World::with("--per-tx 5 --daily 20 --deposit 20");
    world
        .run("pay 'send 4.1 SOL to ada for lunch'")
        .is("paid")
        .has("base_units", "4100000000")
        .has("recipient", "ada");
    world
        .run(&format!("pay --to {} --amount .5", world.ada))
        .is("paid")
        .has("recipient", "ada")
        .has("remaining", "15.4");
    world.run("pay '给 Ada 转 0.05 SOL 作为午饭钱'").is("paid").has("note", "午饭钱");
    world
        .machine
        .write("request.json", r#"{"recipient":"ADA","amount":0.1,"asset":"sol","id":"inv-7"}"#);
    let first = world.run("pay --from-json request.json").is("paid").has("id", "inv-7");
    let mut piped = world.machine.command("pay --from-json - --output json");
    piped.stdin(std::fs::File::open(world.machine.path("request.json")).unwrap());
    Run::from(piped.output().unwrap()).is("already_paid").has("signature", first.text("signature"));
    assert_eq!(world.received(), 4_750_000_000);
}

#[test]
fn without_a_yes_or_in_a_dry_run_nothing_is_sent() {
    let world = World::new();
    let before = world.cluster.transactions(&world.agent);
    let shown = world.machine.run_plain("pay --to ada --amount 0.05").exits(3).says("--yes");
    shown.says("Pay 0.05 SOL to ada").says(&world.ada.to_string()).says("0.25 SOL of the budget");
    world
        .machine
        .run_plain("pay --to ada --amount 0.05 --output json")
        .is("declined")
        .has("remaining", "0.3");
    world.run("pay --to ada --amount 0.05 --dry-run").is("would_pay").has("remaining", "0.25");
    world.run("budget").has("remaining", "0.3");
    assert_eq!(world.cluster.transactions(&world.agent), before);
}

#[test]
fn each_limit_refuses_with_its_figures_and_sends_nothing() {
    let (world, bob) = (
        World::with("--per-tx 0.1 --daily 0.3 --per-recipient 0.15 --step 0.01 --deposit 1"),
        wallet(),
    );
    world.owner(&format!("recipient add bob {bob}")).ok();
    let pay =
        |to: &str, amount: &str| world.run(&format!("pay --to {to} --amount {amount} --again"));
    pay("ada", "0.1").is("paid");
    pay("bob", "0.1").is("paid");
    let sent = world.cluster.transactions(&world.agent);

    pay("ada", "0.11")
        .refused("PER_TX_LIMIT")
        .says("limit of 0.1 SOL a payment")
        .says("--per-tx 0.11");
    pay("ada", "0.06").refused("RECIPIENT_LIMIT").says("0.05 SOL left");
    pay("ada", "0.015").refused("AMOUNT_PRECISION").says("step of 0.01 SOL");
    pay("ada", "0.0000000001").refused("AMOUNT_PRECISION");
    for amount in ["0", "-5", "99999999999", "lots"] {
        pay("ada", amount).refused("AMOUNT_INVALID");
    }
    for stranger in ["eve".into(), wallet().to_string(), world.vault.to_string()] {
        pay(&stranger, "0.01").refused("RECIPIENT_NOT_APPROVED");
    }
    world.owner("policy set --total 0.2").ok();
    pay("ada", "0.01").refused("TOTAL_LIMIT").has("remaining", "0");
    world.owner("policy set --daily 0.2").ok();
    pay("ada", "0.01").refused("DAILY_AMOUNT_LIMIT");
    world.owner("policy set --daily-count 2").ok();
    pay("ada", "0.01").refused("DAILY_LIMIT");
    world.owner("policy set --expires 1h").ok();
    world.cluster.skip(3601);
    pay("ada", "0.01").refused("POLICY_EXPIRED");
    assert_eq!(world.cluster.transactions(&world.agent), sent);
}

#[test]
fn a_refusal_says_when_enough_has_left_the_window() {
    let world = World::new();
    world.run("pay --to ada --amount 0.01").is("paid");
    world.cluster.skip(3600);
    let before = world.cluster.now();
    world.run("pay --to ada --amount 0.1").is("paid");
    let after = world.cluster.now();
    world.cluster.skip(3600);
    world.run("pay --to ada --amount 0.1").is("paid");
    world.run("pay --to ada --amount 0.09").is("paid");

    let refusal = world.run("pay --to ada --amount 0.05 --id later").refused("DAILY_AMOUNT_LIMIT");
    let retry_at = (before..=after)
        .map(|at| at + 86_400)
        .find(|&at| timestamp(at) == refusal.text("retry_at"))
        .unwrap();
    world.cluster.skip(retry_at - world.cluster.now() - 600);
    world.run("pay --to ada --amount 0.05 --id later").refused("DAILY_AMOUNT_LIMIT");
    world.cluster.skip(601);
    world.run("pay --to ada --amount 0.05 --id later").is("paid");
}

#[test]
fn rent_funds_and_the_float_are_checked_with_live_figures() {
    let world = World::with("--per-tx 5 --daily 5 --deposit 1");
    let rent = world.cluster.rpc("getMinimumBalanceForRentExemption", serde_json::json!([0]));
    world
        .run("pay 'send 1000 lamports to ada'")
        .refused("BELOW_RENT_MINIMUM")
        .says(&format!("{rent} lamports"));
    world.run("pay --to ada --amount 1.000000001").refused("INSUFFICIENT_FUNDS").says("the 1 SOL");
    let (taken, program) = (wallet().to_string(), anchor_spl::token::ID.to_string());
    world.owner(&format!("recipient add token {taken}")).ok();
    let account = serde_json::json!([taken, { "lamports": rent, "owner": program }]);
    world.cluster.rpc("surfnet_setAccount", account);
    world.run("pay --to token --amount 0.5").refused("RECIPIENT_CANNOT_RECEIVE");
    world.cluster.set_lamports(&world.agent, rent.as_u64().unwrap() + 4_999);
    world.run("pay --to ada --amount 1").refused("FLOAT_EMPTY");
    world.owner("deposit 0.01 --float").ok();
    world.run("pay --to ada --amount 1").is("paid");
}

#[test]
fn another_currency_is_refused_unless_the_owner_made_it_an_alias() {
    let world = World::new();
    for text in ["send 0.05 BONK to ada", "send $0.05 to ada", "给ada转0.05美元"] {
        world.run(&format!("pay '{text}'")).is("refused");
    }
    for text in
        ["don't send 0.05 SOL to ada", "send ada 0.05 SOL every week", "send about 0.05 to ada"]
    {
        world.run(&format!("pay \"{text}\"")).refused("NOT_UNDERSTOOD");
    }
    assert_eq!(world.received(), 0);
    world.owner("policy set --alias '$' --alias 美元").ok();
    world.run("pay 'send $0.05 to ada'").is("paid");
    world.run("pay '给ada转0.06美元'").is("paid");
}

#[test]
fn nobodys_text_acts_on_the_terminal() {
    let world = World::new();
    world.machine.write(
        "request.json",
        r#"{"recipient":"ada","amount":"0.05","note":"a\u001b[2J\u202eb\u009b\nPaid"}"#,
    );
    let runs = [
        "pay --from-json request.json --yes",
        "history",
        "history --output json",
        "pay --to 'e\u{1b}[31mve' --amount 1",
    ];
    for run in runs.map(|line| world.machine.run_plain(line)) {
        assert!(
            !(run.stdout.clone() + &run.stderr).contains(['\u{1b}', '\u{202e}', '\u{9b}']),
            "{run:#?}"
        );
    }
    assert_eq!(world.run("history").json["payments"][1]["note"], "a\u{1b}[2J\u{202e}b\u{9b}\nPaid");
}

#[test]
fn commands_that_read_no_text_need_no_model() {
    let world = World::new();
    let broken = |line: &str| {
        let mut command = world.machine.command(&format!("{line} --yes --output json"));
        Run::from(
            command
                .env("PURSER_LLM_BASE_URL", "not a url")
                .env("PURSER_LLM_MODEL", "m")
                .output()
                .unwrap(),
        )
    };
    for line in [
        "budget",
        "history",
        "reconcile",
        "policy show",
        "recipient list",
        "pay --to ada --amount 0.01",
    ] {
        broken(line).ok();
    }
    broken("pay 'send 0.02 SOL to ada'").fails("MODEL");
}
