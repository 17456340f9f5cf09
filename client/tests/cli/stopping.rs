//! An owner's command says what it did: who is stopped, and whether anything took effect.

use crate::support::proxy::Proxy;
use crate::support::{Cluster, Machine, World};
use serde_json::json;

#[test]
fn pause_and_resume_say_who_is_stopped() {
    let world = World::new();
    let b = world.owner("--profile b init --per-tx 1 --daily 1").ok().address("policy");
    let as_b = |command: &str| {
        world.machine.run_plain(&format!("{command} --profile b -k owner.json --yes")).ok()
    };
    as_b("pause").says("Stopped every agent").says(&format!("purser pause --policy {b}"));
    as_b(&format!("pause --policy {b}")).says("and no other").says("Paused: the whole vault");
    as_b("resume").says("Resumed the vault").says("Paused: this profile's agent");
    let idle = as_b("resume").says("Resumed nothing").says(&format!("purser resume --policy {b}"));
    assert!(!idle.stdout.contains("Nothing to do"));
    world
        .owner("resume")
        .is("unchanged")
        .has("vault_paused", false)
        .has("paused_policies", json!([b.to_string()]));

    world.owner("pause").has("vault_paused", true);
    as_b(&format!("resume --policy {b}"))
        .says("Resumed the policy")
        .says("Paused: the whole vault");
    as_b("resume").says("No agent of the vault is paused");
}

#[test]
fn a_pause_that_the_node_refuses_is_not_said_to_be_sent() {
    let world = World::new();
    let node = Proxy::to(&world.cluster.url);
    node.behave(|call| match call.method {
        "sendTransaction" => call.error(-32003),
        _ => call.pass(),
    });
    let pause = world.owner(&format!("pause --url {}", node.url)).refused("EXPIRED");
    let pause = pause.says("did not take effect").says("refused sendTransaction");
    assert!(!pause.stdout.contains("was sent"));
    world.run("pay --to ada --amount 0.01").is("paid");
}

#[test]
fn a_pause_that_lands_although_the_node_objects_is_done() {
    let world = World::new();
    let node = Proxy::to(&world.cluster.url);
    node.behave(|call| match call.method {
        "sendTransaction" => {
            call.forward();
            call.error(-32003)
        }
        _ => call.pass(),
    });
    world.owner(&format!("pause --url {}", node.url)).is("done").has("vault_paused", true);
}

#[test]
fn an_airdrop_that_brings_nothing_fails() {
    let cluster = Cluster::start();
    let node = Proxy::to(&cluster.url);
    let machine = Machine::new(&node.url);
    machine.run("keygen --outfile key.json").ok();
    let first = machine.run("airdrop 2 -k key.json").ok().has("balance", "2");
    let confirmed = first.text("signature").to_owned();
    node.behave(move |call| match call.method {
        "requestAirdrop" => call.result(&*confirmed),
        _ => call.pass(),
    });
    machine.run("airdrop 2 -k key.json").fails("AIRDROP_EMPTY");
}
