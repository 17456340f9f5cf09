//! `history --chain`, `watch` and `doctor`.

mod doctor;
mod history;
mod poor_nodes;
mod watch;
mod webhooks;

use crate::support::proxy::{Proxy, Reply};
use crate::support::{Run, World};
use purser_client::{Pubkey, program};
use serde_json::{Value, json};
use solana_loader_v3_interface::{get_program_data_address, state::UpgradeableLoaderState};
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Pays ada, and gives the signature.
fn pay(world: &World, amount: &str) -> String {
    world
        .run(&format!("pay --to ada --amount {amount} --again"))
        .is("paid")
        .text("signature")
        .into()
}

/// The entries of one kind in a statement.
fn entries<'a>(statement: &'a Run, kind: &str) -> Vec<&'a Value> {
    let all = statement.json["entries"].as_array().unwrap_or_else(|| panic!("{statement:#?}"));
    all.iter().filter(|entry| entry["kind"] == kind).collect()
}

/// One field of each value.
fn column<'a>(values: &[&'a Value], field: &str) -> Vec<&'a Value> {
    values.iter().map(|value| &value[field]).collect()
}

/// Makes the node leave these transactions out of every listing.
fn forget(proxy: &Proxy, signatures: Vec<String>) {
    proxy.behave(move |call| {
        let mut response = call.forward();
        if call.method == "getSignaturesForAddress" {
            let listed = response["result"].as_array_mut().unwrap();
            listed.retain(|each| signatures.iter().all(|hidden| each["signature"] != *hidden));
        }
        Reply::Json(response)
    });
}

/// Rewrites the loader's record of the program, as an upgrade or a change of authority does.
fn redeploy(world: &World, slot: u64, authority: Option<Pubkey>) {
    let state = UpgradeableLoaderState::ProgramData { slot, upgrade_authority_address: authority };
    let mut data = bincode::serialize(&state).unwrap();
    data.resize(UpgradeableLoaderState::size_of_programdata_metadata(), 0);
    data.extend(purser_client::localnet::PROGRAM);
    let address = get_program_data_address(&program::ID).to_string();
    world.cluster.rpc("surfnet_setAccount", json!([address, { "data": hex::encode(data) }]));
}

/// A command that keeps running, until this is dropped.
struct Running {
    child: Child,
    stdout: Receiver<String>,
    stderr: Receiver<String>,
}

impl Running {
    fn start(mut command: Command) -> Self {
        fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
            let (sender, receiver) = channel();
            let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
            std::thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
            receiver
        }
        let mut child = command.spawn().unwrap();
        let (stdout, stderr) = (child.stdout.take().unwrap(), child.stderr.take().unwrap());
        Self { child, stdout: lines(stdout), stderr: lines(stderr) }
    }

    fn event(&self) -> Value {
        serde_json::from_str(&next(&self.stdout)).unwrap()
    }

    /// Waits for a line on stderr with these words, and gives it.
    fn says(&self, words: &str) -> String {
        std::iter::repeat_with(|| next(&self.stderr)).find(|line| line.contains(words)).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// The limit only keeps a broken test from hanging.
#[track_caller]
fn next<T>(receiver: &Receiver<T>) -> T {
    receiver.recv_timeout(Duration::from_secs(120)).unwrap()
}
