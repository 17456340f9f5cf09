//! `agent rotate` loses no key and trusts no old one, however it is interrupted or raced.

use crate::support::proxy::Proxy;
use crate::support::{Run, World, wallet};
use purser_client::Pubkey;
use std::process::Child;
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
