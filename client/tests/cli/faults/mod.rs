//! Promises 3, 8 and 9 under failing nodes, crashes, races and a broken journal.

mod approvals;
mod batches;
mod chaos;
mod clocks;
mod crashes;
mod ids;
mod journal;
mod nodes;
mod races;
mod runs;

use crate::support::proxy::{Call, Proxy, Reply};
use crate::support::{Cluster, Run, SOL, World};
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};

/// What `PAY` pays, in lamports.
const AMOUNT: u64 = SOL / 20;
const PAY: &str = "pay --to ada --amount 0.05";

/// A world whose agent talks to the cluster through a node that can be made to fail.
struct Trial {
    world: World,
    node: Proxy,
}

/// A run of `purser` that a node's behaviour can kill.
#[derive(Clone, Default)]
struct Victim(Arc<Mutex<Option<Child>>>);

impl Trial {
    fn new() -> Self {
        Self::with("--per-tx 0.1 --daily 5 --deposit 5")
    }

    /// A transaction expires here in about 4 seconds.
    fn with(flags: &str) -> Self {
        Self::on_slots_of(20, flags)
    }

    fn on_slots_of(milliseconds: u64, flags: &str) -> Self {
        let world = World::on(Cluster::with_slot_time(milliseconds), |_, _| flags.into());
        Self { node: Proxy::to(&world.cluster.url), world }
    }

    fn run(&self, line: &str) -> Run {
        self.command(line).output().unwrap().into()
    }

    fn command(&self, line: &str) -> Command {
        self.world.machine.command(&format!("{line} --yes --output json --url {}", self.node.url))
    }

    /// From now on the node is honest, but for this one method.
    fn on(&self, method: &'static str, fault: impl Fn(&Call) -> Reply + Send + Sync + 'static) {
        self.node.behave(move |call| if call.method == method { fault(call) } else { call.pass() });
    }

    fn heal(&self) {
        self.node.behave(|call| call.pass());
    }

    /// Leaves a payment that landed, and of which the journal knows only the signature.
    fn pay_unawares(&self, line: &str) -> Run {
        let victim = Victim::default();
        let killer = victim.clone();
        self.node.behave(move |call| match call.method {
            "sendTransaction" => {
                call.forward();
                killer.kill()
            }
            "getSignatureStatuses" => Reply::HangUp,
            _ => call.pass(),
        });
        victim.run(self.command(line));
        self.heal();
        let mut run = self.run("history --limit 1");
        run.json = run.json["payments"][0].take();
        run.has("status", "pending")
    }
}

impl Victim {
    /// Gives what the command said, unless it was killed.
    fn run(&self, mut command: Command) -> Option<Run> {
        let mut slot = self.0.lock().unwrap();
        let stdout = slot.insert(command.spawn().unwrap()).stdout.take().unwrap();
        drop(slot);
        let stdout = std::io::read_to_string(stdout).unwrap().into_bytes();
        let output = self.0.lock().unwrap().take().unwrap().wait_with_output().unwrap();
        output.status.code().map(|_| std::process::Output { stdout, ..output }.into())
    }

    fn kill(&self) -> Reply {
        if let Some(child) = self.0.lock().unwrap().as_mut() {
            child.kill().unwrap();
        }
        Reply::HangUp
    }
}

/// Answers `sendTransaction` with its signature, and drops the transaction.
fn swallow(call: &Call) -> Reply {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let bytes = BASE64_STANDARD.decode(call.request["params"][0].as_str().unwrap()).unwrap();
    call.result(bs58::encode(&bytes[1..65]).into_string())
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}

/// Does the work for each index at once, each on its own thread.
fn together<T: Send>(threads: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let work = &work;
        let threads: Vec<_> = (0..threads).map(|index| scope.spawn(move || work(index))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
