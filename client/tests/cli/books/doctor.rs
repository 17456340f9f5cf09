//! `doctor` finds each fault, and the fix that it gives works.

use super::redeploy;
use crate::support::proxy::{Proxy, Reply};
use crate::support::{Cluster, Machine, Run, World, wallet};

/// Each finding that is not well, as `level check`. Every one must have a fix.
fn faults(run: &Run) -> Vec<String> {
    let findings = run.json["findings"].as_array().unwrap_or_else(|| panic!("{run:#?}"));
    let faults = findings.iter().filter(|finding| finding["level"] != "ok");
    let name = |finding: &serde_json::Value| {
        assert!(finding["fix"].is_string(), "{finding}");
        format!("{} {}", finding["level"], finding["check"]).replace('"', "")
    };
    faults.map(name).collect()
}

/// The command in each fix, without `purser`.
fn commands(run: &Run) -> Vec<String> {
    let findings = run.json["findings"].as_array().unwrap().iter();
    let fixes = findings.filter_map(|finding| finding["fix"].as_str()?.split('`').nth(1));
    fixes.filter_map(|fix| Some(fix.strip_prefix("purser ")?.replace("AMOUNT", "1"))).collect()
}

#[test]
fn an_agents_own_host_is_well_and_one_that_holds_a_powerful_key_is_not() {
    let world = World::new();
    let host = world.second_host();
    host.run("doctor --strict").ok().has("level", "ok").says("nobody can replace the program");
    let shared = world.run("doctor").ok().says("the owner's key").says("owner.json");
    assert_eq!(faults(&shared), ["warning keys"]);
    world.run("doctor --strict").exits(1);

    let secret = std::fs::read_to_string(world.machine.path("owner.json")).unwrap();
    host.write(".config/solana/id.json", &secret);
    redeploy(&world, 1, Some(world.owner));
    let run = host.run("doctor").ok().says("id.json").says("upgrade authority's and the owner's");
    assert_eq!(faults(&run), ["warning upgrade_authority", "warning keys"]);
    assert!(!run.stdout.contains(&secret[1..30]));
    redeploy(&world, 1, Some(world.vault));
    assert_eq!(faults(&host.run("doctor").says("multisig")), ["warning keys"]);
}

#[test]
fn the_fixes_for_a_paused_and_empty_vault_cure_it() {
    let world = World::with("--per-tx 0.1 --daily 0.3");
    let host = world.second_host();
    world.owner("pause").ok();
    world.owner(&format!("pause --policy {}", world.policy)).ok();
    world.cluster.set_lamports(&world.agent, 1_000_000);
    let run = host.run("doctor").exits(1);
    assert_eq!(
        faults(&run),
        ["problem policy", "problem policy", "warning balances", "warning balances"]
    );
    for command in commands(&run) {
        world.owner(&command).ok();
    }
    host.run("doctor --strict").ok();

    world.owner("agent rotate").ok();
    assert_eq!(faults(&host.run("doctor").says("not this profile's key")), ["problem policy"]);
}

#[cfg(unix)]
#[test]
fn a_key_that_other_users_can_read_is_a_problem() {
    use std::os::unix::fs::PermissionsExt;
    let world = World::new();
    let host = world.second_host();
    for file in ["home/agent.json", "home/config.toml"] {
        std::fs::set_permissions(host.path(file), PermissionsExt::from_mode(0o640)).unwrap();
    }
    assert_eq!(faults(&host.run("doctor")), ["problem permissions", "warning permissions"]);
    host.run_plain("doctor").exits(1).says("fix: `chmod 600 ").says("agent.json");
}

#[test]
fn open_payments_are_named_even_while_the_node_is_down() {
    let world = World::with("--per-tx 0.1 --daily 0.3 --deposit 1 --approval-above 0.05");
    let (host, proxy) = (world.second_host(), Proxy::to(&world.cluster.url));
    host.run("pay --to ada --amount 0.1 --id big").is("needs_approval");
    proxy.behave(|call| if call.method == "sendTransaction" { Reply::HangUp } else { call.pass() });
    host.run(&format!("pay --to ada --amount 0.01 --id lost --timeout 3 --url {}", proxy.url))
        .is("pending");

    let run =
        host.run("doctor --url http://user:hunter2a@127.0.0.1:1/hunter2b?key=hunter2c").exits(1);
    assert_eq!(faults(&run), ["problem cluster", "warning payments", "warning payments"]);
    assert!(!run.says("not settled: lost").says("approval: big").stdout.contains("hunter2"));
}

#[test]
fn a_wrong_cluster_program_node_or_profile_is_named() {
    let world = World::new();
    let (host, proxy, other) =
        (world.second_host(), Proxy::to(&world.cluster.url), Cluster::start());
    proxy.behave(|call| match call.method {
        "getFirstAvailableBlock" => call.result(u32::MAX),
        _ => call.pass(),
    });
    for (flags, fault, words) in [
        (format!("--url {}", other.url), "problem cluster", "CLUSTER_CHANGED"),
        (format!("--url {}", proxy.url), "warning history", "full history"),
        (format!("--program-id {}", wallet()), "problem program", "PROGRAM_NOT_FOUND"),
    ] {
        assert_eq!(faults(&host.run(&format!("doctor {flags}")).says(words)), [fault]);
    }
    let bare = Machine::new(&world.cluster.url);
    assert_eq!(faults(&bare.run("doctor").exits(1).says("purser init")), ["problem profile"]);
    bare.write("home/config.toml", "url = \"https://node.invalid/hunter2");
    assert!(!bare.run("doctor").exits(1).says("CONFIG").stdout.contains("hunter2"));
}
