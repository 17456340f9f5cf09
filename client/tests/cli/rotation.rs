//! `agent rotate` loses no key and trusts no old one, however it is interrupted or raced.

use crate::support::proxy::Proxy;
use crate::support::{Machine, Run, SOL, World, wallet};
use anchor_lang::prelude::AccountMeta;
use purser_client::{Keypair, Pubkey, Signer};
use serde_json::json;
use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

/// A rotation whose transaction the node is holding, or has passed on, without an answer.
struct Stalled {
    child: Child,
    /// The node answers once this is dropped.
    hold: mpsc::Sender<()>,
    node: Proxy,
}

impl Stalled {
    fn start(world: &World, lands: bool) -> Self {
        let (node, (arrive, arrived)) = (Proxy::to(&world.cluster.url), mpsc::channel());
        let (hold, held) = mpsc::channel::<()>();
        let held = Mutex::new(held);
        node.behave(move |call| {
            if call.method == "sendTransaction" {
                if lands {
                    call.forward();
                }
                arrive.send(()).ok();
            }
            if ["sendTransaction", "getSignatureStatuses"].contains(&call.method) {
                held.lock().unwrap().recv().ok();
            }
            if call.method == "sendTransaction" && !lands { call.error(-1) } else { call.pass() }
        });
        let rotate = format!("agent rotate -k owner.json --output json --url {}", node.url);
        let child = world.machine.command(&rotate).spawn().unwrap();
        arrived.recv_timeout(Duration::from_secs(60)).unwrap();
        while lands && on_chain(world) == world.agent {}
        Self { child, hold, node }
    }

    fn kill(mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }

    fn finish(self) -> Run {
        drop(self.hold);
        let output = self.child.wait_with_output().unwrap();
        drop(self.node);
        output.into()
    }
}

fn on_chain(world: &World) -> Pubkey {
    world.run("policy show").ok().address("agent")
}

#[track_caller]
fn assert_pays_as(world: &World, agent: Pubkey) {
    assert_eq!([on_chain(world), world.run("address").ok().address("address")], [agent; 2]);
    world.run("pay --to ada --amount 0.01").is("paid");
}

#[test]
fn of_two_at_once_one_rotates_and_the_other_sends_nothing() {
    let world = World::new();
    let first = Stalled::start(&world, true);
    let sent = world.cluster.transactions(&world.policy);
    world.owner("agent rotate").fails("ROTATION_RUNNING");
    assert_eq!(world.cluster.transactions(&world.policy), sent);
    assert_pays_as(&world, first.finish().is("done").address("agent"));
}

#[test]
fn one_that_was_killed_is_finished_by_running_it_again() {
    for lands in [true, false] {
        let world = World::new();
        Stalled::start(&world, lands).kill();
        let before = on_chain(&world);
        let again = world.machine.run_plain("agent rotate -k owner.json --output json");
        let agent = again.is("done").address("agent");
        assert_eq!((agent == before, agent == world.agent), (lands, false));
        assert_pays_as(&world, agent);
    }
}

#[test]
fn one_that_the_first_release_left_half_done_is_finished() {
    let world = World::new();
    let next = world.run("keygen --outfile home/agent.next.json").ok().address("address");
    world.owner(&format!("agent rotate {next}")).ok();
    std::fs::remove_file(world.machine.path("home/agent.json")).unwrap();
    world.owner("agent rotate").is("done");
    assert_pays_as(&world, next);
}

#[test]
fn a_key_that_was_replaced_is_never_the_agent_again() {
    let world = World::new();
    let host = world.second_host();
    Stalled::start(&world, true).kill();
    let interrupted = on_chain(&world);
    world.owner(&format!("agent rotate {}", wallet())).ok();
    for retired in [world.agent, interrupted] {
        world.owner(&format!("agent rotate {retired}")).refused("KEY_RETIRED");
    }
    let join = host.run(&format!("init --policy {}", world.policy)).refused("KEY_RETIRED");
    assert!(!join.text("hint").contains(&world.agent.to_string()));

    let agent = world.owner("agent rotate").is("done").address("agent");
    assert!(![world.agent, interrupted].contains(&agent));
    assert_pays_as(&world, agent);
}

const HISTORY: &str = "getSignaturesForAddress";

#[test]
fn a_replaced_key_that_never_paid_and_got_no_float_is_refused() {
    let world = World::with("--per-tx 1 --daily 1 --float 0");
    let (host, join) =
        (Machine::new(&world.cluster.url), format!("init --policy {}", world.policy));
    let funded = host.run(&join).ok().address("agent");
    world.cluster.set_lamports(&funded, SOL);
    assert_eq!(world.cluster.transactions(&world.agent), 1);
    world.owner(&format!("agent rotate {funded}")).is("done");
    assert_eq!(world.cluster.transactions(&funded), 1);
    world.owner("agent rotate").is("done");

    host.run(&join).refused("KEY_RETIRED");
    for retired in [world.agent, funded] {
        world.owner(&format!("agent rotate {retired}")).refused("KEY_RETIRED");
    }
    world.run("history --chain").ok().says(&format!("make {funded} the agent"));
    let next = wallet();
    let unsigned = world.run(&format!("agent rotate {next} --unsigned {}", world.owner));
    let message = unsigned.json["messages"][0].as_str().unwrap();
    world.run(&format!("decode {message}")).ok().says(&format!("make {next} the agent"));
}

#[test]
fn a_stranger_who_lists_a_key_with_the_policy_does_not_retire_it() {
    let (world, stranger, key) = (World::new(), Keypair::new(), wallet());
    world.cluster.set_lamports(&stranger.pubkey(), SOL);
    let mut gift =
        solana_system_interface::instruction::transfer(&stranger.pubkey(), &key, SOL / 2);
    gift.accounts.push(AccountMeta::new_readonly(world.policy, false));
    world.cluster.send(&[gift], &[&stranger]).unwrap();
    let note = format!("The current agent, {}, will no longer be able to pay.", world.agent);
    world.owner(&format!("agent rotate {key}")).is("done").has("notes", json!([note]));
}

#[test]
fn history_that_cannot_be_read_clears_no_key() {
    let world = World::new();
    let (host, node) = (world.second_host(), Proxy::to(&world.cluster.url));
    world.owner("agent rotate").is("done");
    let join = format!("init --policy {} --url {}", world.policy, node.url);
    let rotate = format!("agent rotate -k owner.json --url {}", node.url);
    let reinstate = format!("{rotate} {}", world.agent);

    let has_failed = AtomicBool::new(false);
    node.behave(move |call| {
        let fails = call.method == HISTORY && !has_failed.swap(true, Ordering::Relaxed);
        if fails { call.error(-32019) } else { call.pass() }
    });
    host.run(&join).refused("KEY_RETIRED");

    node.behave(|call| if call.method == HISTORY { call.error(-32603) } else { call.pass() });
    host.run(&join).fails("NODE_ERROR");
    world.run(&reinstate).fails("NODE_ERROR");
    assert_pays_as(&world, world.run(&rotate).is("done").address("agent"));

    node.behave(|call| if call.method == HISTORY { call.error(-32011) } else { call.pass() });
    world.machine.run_plain(&reinstate).exits(3).says("could not be checked");
    node.behave(|call| match call.method {
        HISTORY => call.result(json!([])),
        "getFirstAvailableBlock" => call.result(u64::MAX),
        _ => call.pass(),
    });
    world.machine.run_plain(&reinstate).exits(3).says("could not be checked");
}

#[test]
fn init_advises_trusting_only_a_key_that_it_has_just_made() {
    let world = World::new();
    let (host, node) = (world.second_host(), Proxy::to(&world.cluster.url));
    world.owner("agent rotate").is("done");
    node.behave(|call| if call.method == HISTORY { call.result(json!([])) } else { call.pass() });
    let join = format!("init --policy {} --url {}", world.policy, node.url);
    let old = host.run_plain(&join).ok().says("for a new key");
    assert!(!(old.stdout + &old.stderr).contains(&format!("rotate {}", world.agent)));

    std::fs::remove_file(host.path("home/agent.json")).unwrap();
    node.take_log();
    let new = host.run_plain(&join).ok();
    new.says(&format!("agent rotate {}", host.run("address").address("address")));
    assert!(!node.take_log().contains(&HISTORY.into()));
}
