//! What lets more money move needs a yes, and what an owner is told to run acts on the same thing.

use crate::support::{Machine, World, wallet};

#[test]
fn whatever_widens_who_can_move_money_or_where_needs_a_yes() {
    let world = World::new();
    world.machine.write("names.csv", format!("name,address\ncarol,{}\n", wallet()));
    world.owner("pause").ok();
    for command in [
        "resume".into(),
        format!("policy create --agent {} --per-tx 1 --daily 1", wallet()),
        "--profile b init --per-tx 1 --daily 1".into(),
        "--profile c policy create --per-tx 1 --daily 1".into(),
        format!("role add guardian {}", wallet()),
        format!("role add approver {}", wallet()),
        format!("role add attester {}", wallet()),
        format!("recipient add bob {}", wallet()),
        "recipient import names.csv".into(),
        format!("agent rotate {}", wallet()),
        "agent rotate".into(),
    ] {
        let sent = world.cluster.transactions(&world.vault);
        let unasked = world.machine.run_plain(&format!("{command} -k owner.json --output json"));
        unasked.is("declined").has("code", "DECLINED");
        assert_eq!(world.cluster.transactions(&world.vault), sent, "{command}");
        world.owner(&command).is("done");
    }
}

#[test]
fn a_first_init_and_whatever_only_narrows_need_none() {
    let (world, guardian) = (World::new(), wallet());
    world.owner(&format!("role add guardian {guardian}")).ok();
    let remove = format!("role remove guardian {guardian}");
    for command in ["agent rotate", "recipient remove ada", &remove, "pause"] {
        world.machine.run_plain(&format!("{command} -k owner.json")).ok().says("Done");
    }
    let newcomer = Machine::new(&world.cluster.url);
    newcomer.funded_key(&world.cluster, "key.json");
    let init = format!("init -k key.json --per-tx 1 --daily 1 --recipient ada={}", world.ada);
    newcomer.run_plain(&init).ok().says("Done");
}

#[test]
fn init_run_again_puts_back_no_recipient_or_policy_unasked() {
    let world = World::new();
    let init = format!(
        "init -k owner.json --per-tx 0.1 --daily 0.3 --deposit 1 --recipient ada={}",
        world.ada
    );
    world.machine.run_plain(&init).ok().says("Nothing to do");
    world.owner("recipient remove ada").ok();
    world.machine.run_plain(&init).exits(3).says("approve the recipient ada");
    world.run("budget").has("recipients", 0);
    world.owner("policy close").ok();
    world.machine.run_plain(&init).exits(3).says("let the agent");
    assert_eq!(world.machine.home().setup().unwrap().policy, world.policy);
}

#[test]
fn a_printed_command_names_the_policy_or_vault_that_it_was_printed_for() {
    let world = World::new();
    let elsewhere = Machine::new(&world.cluster.url);
    elsewhere.funded_key(&world.cluster, "key.json");
    let init = format!("init -k key.json --per-tx 1 --daily 1 --recipient zoe={}", wallet());
    let theirs = elsewhere.run(&init).ok();
    let key = elsewhere.path("key.json");
    for (command, field, shown) in [
        ("recipient remove bob".into(), "policy", "zoe"),
        (format!("role remove approver {}", wallet()), "vault", theirs.text("vault")),
    ] {
        let place = format!("--{field} {} -k {}", theirs.text(field), key.display());
        let refused = world.run(&format!("{command} {place}")).is("refused");
        let advised = refused.text("hint").split('`').nth(1).unwrap();
        world.run(advised.strip_prefix("purser ").unwrap()).ok().says(shown);
    }
}

#[test]
fn an_approval_is_refused_for_another_policy_than_was_named() {
    let world = World::with("--per-tx 1 --daily 1 --approval-above 0 --deposit 1");
    let waiting = world.run("pay --to ada --amount 0.5").is("needs_approval");
    let approve = format!("approve {} --ticket T", waiting.text("proposal"));
    for flag in ["--policy", "--vault"] {
        world.owner(&format!("{approve} {flag} {}", wallet())).refused("WRONG_ACCOUNT");
    }
    world.owner(&format!("{approve} --policy {} --vault {}", world.policy, world.vault)).is("done");
}
