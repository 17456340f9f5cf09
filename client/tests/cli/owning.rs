//! The owner's commands: edits, recipients, pauses, roles, handover and getting the money out.

use crate::support::proxy::Proxy;
use crate::support::{Machine, SOL, World, wallet};
use std::fmt::Write;

#[test]
fn no_edit_forgets_what_was_spent() {
    let world = World::new();
    let first = world.run("pay --to ada --amount 0.1 --id one").is("paid");
    let add = format!("recipient add ada {}", world.ada);
    for edit in [
        "policy set --daily-count 300",
        "pause",
        "resume",
        "recipient remove ADA",
        &add,
        "agent rotate",
    ] {
        world.owner(edit).has("status", "done");
    }
    assert_ne!(world.run("address").address("address"), world.agent);
    world.run("budget").has("remaining", "0.2").has("payments_left", 299);
    world
        .second_host()
        .run("pay --to ada --amount 0.1 --id one")
        .is("already_paid")
        .has("signature", first.text("signature"));
    world.run("pay --to ada --amount 0.02").is("paid");
}

#[test]
fn an_edit_shows_before_and_after_and_loosening_needs_a_yes() {
    let world = World::new();
    let set = |flags: &str| world.machine.run_plain(&format!("policy set -k owner.json {flags}"));
    let tighter = set("--per-tx 0.05 --total 2")
        .ok()
        .says("per-tx: 0.1 SOL -> 0.05 SOL")
        .says("total: none -> 2 SOL");
    assert!(!tighter.stderr.contains("loosens"));
    set("--total none --daily 0.2").exits(3).says("loosens total: 2 SOL -> none");
    world.run("policy show").has("total", "2").has("daily", "0.3");
    set("--per-recipient 0").exits(3).says("zero never means unlimited");
    set("--daily-count 1025 --yes").exits(3).says("1,024");
    set("--expires 2020-01-01").exits(2);
}

#[test]
fn limits_under_which_nothing_could_be_paid_are_refused() {
    let world = World::new();
    world.owner("--profile b init --step 1 --per-tx 0.1 --daily 5").refused("LIMITS_INVALID");
    world.owner("policy set --step 0.100000001").refused("LIMITS_INVALID").says("--per-tx");
    world.owner("policy set --step 0.1").is("done");
    for limit in ["--per-tx", "--daily", "--per-recipient", "--total"] {
        world.owner(&format!("policy set {limit} 0.09")).refused("LIMITS_INVALID").says(limit);
    }
    for id in ["one", "two"] {
        world.run(&format!("pay --to ada --amount 0.1 --id {id}")).is("paid");
    }
    world.owner("policy set --total 0.1").refused("LIMITS_INVALID").says("0.2 SOL already paid");
}

#[test]
fn an_alias_is_added_to_the_others_and_removed_by_name() {
    let world = World::with("--per-tx 1 --daily 1 --alias coins");
    let aliases = |words: &[&str]| world.run("policy show").has("aliases", words);
    world.owner("policy set --alias 币 --alias COINS").is("done");
    aliases(&["coins", "币"]);
    world.owner("init --per-tx 1 --daily 1 --alias coins").is("unchanged");
    world.owner("policy set --remove-alias Coins").is("done");
    aliases(&["币"]);
    world.owner("policy set --remove-alias coins").exits(2);
    world.owner("policy set --alias ''").exits(2).says("--remove-alias");
    world.owner(&format!("policy set --alias {}", "x".repeat(61))).refused("NAME_INVALID");
}

#[test]
fn two_recipients_never_share_an_address_or_a_look() {
    let world = World::new();
    for name in ["Ada", "ａｄａ", "\u{430}da"] {
        world.owner(&format!("recipient add {name} {}", wallet())).refused("RECIPIENT_EXISTS");
    }
    world.owner(&format!("recipient add bob {}", world.ada)).refused("RECIPIENT_EXISTS");
    for name in ["''".into(), "'a\u{202e}b'".into(), "x".repeat(49), wallet().to_string()] {
        world.owner(&format!("recipient add {name} {}", wallet())).refused("NAME_INVALID");
    }
    world.owner(&format!("recipient add self {}", world.vault)).refused("OWN_ACCOUNT");
    world.owner("recipient remove bob").refused("RECIPIENT_NOT_FOUND");
    world.owner(&format!("recipient add 'Corner Cafe' {}", wallet())).ok();
    world.run("pay 'pay corner cafe 0.05 SOL'").is("paid").has("recipient", "Corner Cafe");
}

#[test]
fn a_spreadsheet_fills_all_1024_places_and_one_more_is_refused() {
    let world = World::new();
    let mut file = format!("\u{feff}Our suppliers;\r\n\r\nName;Address\r\nada;{}\r\n", world.ada);
    (1..1024).for_each(|number| write!(file, "Supplier {number};{}\r\n", wallet()).unwrap());
    world.machine.write("more.csv", format!("{file}one more;{}\r\n", wallet()));
    world.owner("recipient import more.csv").refused("TOO_MANY_RECIPIENTS");
    world.run("budget").has("recipients", 1);

    world.machine.write("suppliers.csv", file);
    world.owner("recipient import suppliers.csv").ok();
    world.owner("recipient import suppliers.csv").has("status", "unchanged");
    world.run("budget").has("recipients", 1024);
    world.run("pay --to 'supplier 1023' --amount 0.01").is("paid");
}

#[test]
fn a_guardian_can_pause_and_nothing_else() {
    let world = World::new();
    let guardian = world.machine.funded_key(&world.cluster, "guardian.json");
    world.run("pause -k guardian.json").refused("NOT_A_GUARDIAN");
    world.owner(&format!("role add guardian {guardian}")).ok();
    for scope in [String::new(), format!("--policy {}", world.policy)] {
        world.run(&format!("pause -k guardian.json {scope}")).ok();
        world.run("pay --to ada --amount 0.01").refused("PAUSED");
        world.run(&format!("resume -k guardian.json {scope}")).refused("NOT_THE_OWNER");
        world.owner(&format!("resume {scope}")).has("status", "done");
    }
    world.run("withdraw all -k guardian.json").refused("NOT_THE_OWNER");
    world.run("pay --to ada --amount 0.01").is("paid");
    world.owner(&format!("role remove guardian {guardian}")).ok();
    assert_eq!(world.run("role list").json["roles"].as_array().unwrap().len(), 1);
}

#[test]
fn an_agents_key_holds_no_other_role() {
    let world = World::new();
    for command in ["role add guardian", "role add approver", "role add attester", "owner transfer"]
    {
        world.owner(&format!("{command} {}", world.agent)).refused("ROLE_OVERLAP");
    }
    world.owner(&format!("agent rotate {}", world.owner)).refused("ROLE_OVERLAP");
    world.run("--profile own init -k owner.json --per-tx 1 --daily 1").ok();
    for command in ["withdraw all", "policy set --daily 9", "resume", "agent rotate"] {
        world.run(&format!("{command} -k home/agent.json")).refused("NOT_THE_OWNER");
    }
}

#[test]
fn ownership_changes_only_when_the_new_owner_accepts() {
    let world = World::new();
    let machine = Machine::new(&world.cluster.url);
    let heir = machine.funded_key(&world.cluster, "heir.json");
    let as_heir =
        |command: &str| machine.run(&format!("{command} -k heir.json --vault {}", world.vault));
    world.owner(&format!("owner transfer {heir}")).ok();
    world.owner("owner cancel").ok();
    as_heir("owner accept").refused("NOT_THE_PENDING_OWNER");
    world.owner(&format!("owner transfer {}", wallet())).ok();
    world.owner(&format!("owner transfer {heir}")).ok();
    as_heir("withdraw 0.5").refused("NOT_THE_OWNER");
    as_heir("owner accept").ok();
    world.owner("withdraw 0.5").refused("NOT_THE_OWNER");
    world.machine.run_plain("deposit 1 -k owner.json").exits(3).says("not this key's");
    as_heir("withdraw 0.5").ok();
    world.run("budget").has("vault_balance", "0.5").has("owner", heir.to_string());
}

#[test]
fn the_owner_gets_everything_out_paused_or_not_with_the_policys_rent() {
    let (world, safe) = (World::new(), wallet());
    let rent = world.cluster.lamports(&world.policy);
    world.owner("pause").ok();
    world.owner("withdraw 1.000000001").refused("INSUFFICIENT_FUNDS");
    world.machine.run_plain(&format!("withdraw all --to {safe} -k owner.json")).exits(3);
    world.owner("policy close").ok();
    world.owner(&format!("withdraw all --to {safe}")).ok();
    assert_eq!(world.cluster.lamports(&safe), SOL + rent);
    world.run("budget").fails("POLICY_NOT_FOUND");
    assert_ne!(world.owner("init --per-tx 1 --daily 1").ok().address("policy"), world.policy);
}

#[test]
fn the_list_takes_no_more_calls_for_many_policies_than_for_one() {
    let world = World::new();
    let proxy = Proxy::to(&world.cluster.url);
    let calls = |policies: usize| {
        let list = world.run(&format!("policy list --url {}", proxy.url)).ok();
        assert_eq!(list.json["policies"].as_array().unwrap().len(), policies);
        proxy.take_log().len()
    };
    let for_one = calls(1);
    for _ in 0..5 {
        world.owner(&format!("policy create --agent {} --per-tx 1 --daily 1", wallet())).ok();
    }
    assert_eq!(calls(6), for_one);
}
