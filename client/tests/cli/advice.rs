//! A command that Purser prints acts on what it was printed for.

use crate::support::{Machine, Run, World, wallet};

/// The first command in a hint, without `purser`.
fn advised(run: &Run) -> &str {
    run.text("hint").split_once("`purser ").unwrap().1.split_once('`').unwrap().0
}

#[test]
fn a_hint_under_a_profile_changes_that_profiles_policy_from_any_machine() {
    let world = World::new();
    let init = format!("init --profile b --per-tx 0.1 --daily 0.3 --recipient ada={}", wallet());
    world.owner(&init).ok();
    let line = "pay --to ada --amount 0.2 --note '`purser x`' --profile b";
    let refused = world.run(line).refused("PER_TX_LIMIT").has("note", "`purser x`");
    assert!(world.machine.run_plain(line).stdout.contains(advised(&refused)));

    let elsewhere = Machine::new("http://127.0.0.1:1");
    elsewhere.write("owner.json", std::fs::read(world.machine.path("owner.json")).unwrap());
    elsewhere.run(&format!("{} -k owner.json", advised(&refused))).is("done");
    world.run("budget --profile b").has("per_tx", "0.2");
    world.run("budget").has("per_tx", "0.1");

    world.run("pay --to ada --amount 0.01 --profile b").is("paid");
    let unknown = world.run("status nothing --profile b").fails("UNKNOWN_ID");
    assert_eq!(world.run(advised(&unknown)).json["payments"][0]["amount"], "0.01");
}

#[test]
fn a_hint_never_advises_trusting_a_retired_key_and_never_shows_a_urls_key() {
    let world = World::new();
    world.owner(&format!("agent rotate {}", wallet())).ok();
    let url = format!("{}/?api-key=hunter2", world.cluster.url);
    let run =
        world.run(&format!("pay --to ada --amount 0.01 --url {url}")).refused("NOT_THE_AGENT");
    assert_eq!(advised(&run), "agent rotate --url URL");
}

#[test]
fn a_budget_promises_no_more_once_the_lifetime_cap_is_spent() {
    let world = World::with("--per-tx 0.1 --daily 0.1 --total 0.15 --deposit 1");
    world.run("pay --to ada --amount 0.1").is("paid");
    world.machine.run_plain("budget").says("more from");
    world.cluster.skip(86_401);
    world.run("pay --to ada --amount 0.05").is("paid");
    world.run("budget").has("remaining", "0").has("frees_at", ());
}
