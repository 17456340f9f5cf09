//! `watch` announces each thing once, however it is interrupted.

use super::{Running, forget, pay, redeploy};
use crate::support::proxy::{Proxy, Reply};
use crate::support::{Machine, Run, World, wallet};
use serde_json::Value;

fn events(run: Run) -> Vec<Value> {
    run.ok().stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn look(world: &World) -> Vec<Value> {
    events(world.run("watch --once"))
}

fn types(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["type"].as_str().unwrap()).collect()
}

#[test]
fn what_happens_between_two_runs_is_announced_once_and_in_order() {
    let world = World::new();
    assert!(look(&world).is_empty());
    let signature = pay(&world, "0.01");
    let heir = world.machine.funded_key(&world.cluster, "heir.json");
    for command in [
        "policy set --per-tx 0.2",
        &format!("role add guardian {}", wallet()),
        "deposit 1",
        "withdraw 0.5",
        "pause",
        &format!("owner transfer {heir}"),
    ] {
        world.owner(command).ok();
    }
    world.run("owner accept -k heir.json").ok();

    let seen = look(&world);
    let money = ["vault.deposit", "vault.withdrawal"];
    let changes = ["vault.changed", "owner.changed", "owner.changed"];
    let start = ["payment.paid", "policy.changed", "role.changed"];
    assert_eq!(types(&seen), [&start[..], &money, &changes].concat());
    assert_eq!(
        [&seen[0]["data"]["signature"], &seen[0]["data"]["recipient"]],
        [&*signature, "ada"]
    );
    std::fs::remove_dir_all(world.machine.path("home/cache")).unwrap();
    assert!(look(&world).is_empty());

    let office = Machine::new(&world.cluster.url);
    let replayed = events(office.run(&format!("watch --once --since 1d --vault {}", world.vault)));
    assert!(replayed.len() > seen.len());
    assert!(
        replayed.iter().rev().zip(seen.iter().rev()).all(|(one, other)| one["id"] == other["id"])
    );
}

#[test]
fn a_disconnect_delays_events_and_loses_none() {
    let world = World::new();
    let proxy = Proxy::to(&world.cluster.url);
    let command = format!("watch --interval 100ms --url {}/hunter2", proxy.url);
    let watch = Running::start(world.machine.command(&command));
    watch.says("Watching");
    world.run("watch --once").fails("WATCH_RUNNING");
    pay(&world, "0.01");
    assert_eq!(watch.event()["data"]["sequence"], 1);

    proxy.behave(|_| Reply::HangUp);
    assert!(!watch.says("NODE_UNREACHABLE").contains("hunter2"));
    pay(&world, "0.02");
    pay(&world, "0.03");
    proxy.behave(|call| call.pass());
    assert_eq!([(); 2].map(|()| watch.event()["data"]["sequence"].take()), [2, 3]);
}

#[test]
fn a_payment_that_the_node_lists_late_is_announced_after_its_gap() {
    let world = World::new();
    look(&world);
    let proxy = Proxy::to(&world.cluster.url);
    forget(&proxy, vec![pay(&world, "0.01")]);
    pay(&world, "0.02");
    let holed = events(world.run(&format!("watch --once --url {}", proxy.url)));
    assert_eq!(types(&holed), ["history.gap", "history.gap", "payment.paid"]);
    let late = look(&world);
    assert_eq!(types(&late), ["payment.paid"]);
    assert_eq!(late[0]["data"]["sequence"], 1);
}

#[test]
fn a_waiting_payment_is_announced_and_paid_once_it_is_approved() {
    let world = World::with("--per-tx 0.1 --daily 1 --deposit 2 --approval-above 0.01");
    let [first, second] = ["0.05 --id a", "0.06 --id b"]
        .map(|terms| world.run(&format!("pay --to ada --amount {terms}")).is("needs_approval"));
    let seen = look(&world);
    assert_eq!(types(&seen), ["approval.waiting"; 2]);
    assert_eq!(seen[0]["data"]["proposal"], first.text("proposal"));
    assert_eq!((look(&world).len(), world.received()), (0, 0));

    world.owner(&format!("approve {} --ticket T-1", first.text("proposal"))).ok();
    let seen = look(&world);
    assert_eq!(types(&seen), ["approval.changed", "payment.paid"]);
    assert_eq!(
        [&seen[1]["data"]["id"], &seen[1]["data"]["approver"]],
        ["a", &world.owner.to_string()]
    );

    world.owner(&format!("approve {} --ticket T-2", second.text("proposal"))).ok();
    world.owner("policy set --per-tx 0.05").ok();
    let seen = look(&world);
    assert_eq!(types(&seen), ["approval.changed", "policy.changed", "payment.refused"]);
    assert_eq!(seen[2]["data"]["code"], "PER_TX_LIMIT");
    assert_eq!(world.received(), 50_000_000);
}

#[test]
fn a_shortage_is_announced_when_it_begins_and_again_only_after_it_has_ended() {
    let world = World::with("--per-tx 1 --daily 1 --deposit 1.9");
    look(&world);
    pay(&world, "0.799999999");
    assert_eq!(types(&look(&world)), ["payment.paid"]);
    pay(&world, "0.000000001");
    assert_eq!(types(&look(&world)), ["payment.paid", "budget.low"]);
    pay(&world, "0.1");
    assert_eq!(types(&look(&world)), ["payment.paid"]);
    pay(&world, "0.000000001");
    world.cluster.set_lamports(&world.agent, 1_000_000);
    assert_eq!(types(&look(&world)), ["payment.paid", "vault.low", "float.low"]);

    world.cluster.skip(86_401);
    world.owner("deposit 0.02 --float").ok();
    assert!(look(&world).is_empty());
    pay(&world, "0.9");
    assert_eq!(types(&look(&world)), ["payment.paid", "budget.low"]);
}

#[test]
fn an_upgrade_and_a_new_upgrade_authority_are_announced() {
    let (world, authority) = (World::new(), wallet());
    redeploy(&world, 1, Some(wallet()));
    look(&world);
    redeploy(&world, 1, Some(authority));
    let seen = look(&world);
    assert_eq!(types(&seen), ["program.authority_changed"]);
    assert_eq!(seen[0]["data"]["authority"], authority.to_string());
    redeploy(&world, 2, Some(authority));
    assert_eq!(types(&look(&world)), ["program.upgraded"]);
    assert!(look(&world).is_empty());
}

#[test]
fn an_event_that_nobody_read_is_kept() {
    let world = World::new();
    look(&world);
    pay(&world, "0.01");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Run::from(world.machine.command("watch").stdout(writer).output().unwrap()).exits(1);
    assert_eq!(types(&look(&world)), ["payment.paid"]);
    world.run(&format!("watch --vault {}", wallet())).fails("VAULT_NOT_FOUND");
    world.run("watch --interval 0s").exits(2).says("100ms");
}
