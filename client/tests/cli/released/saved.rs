//! What the first release stored, put back on a cluster that runs today's program.
//!
//! `scripts/save-format-1.ts` wrote `format-1`, and tells how each thing in it came about.

use crate::support::proxy::{Call, Proxy, Reply};
use crate::support::{Cluster, Machine};
use base64::prelude::{BASE64_STANDARD, Engine};
use purser_client::{Keypair, Pubkey, Signer};
use serde_json::{Value, json};
use std::path::Path;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/released/format-1");

/// Each key's seed is its number, 32 times.
#[derive(Clone, Copy)]
pub enum Key {
    Owner = 1,
    Agent,
    ShopAgent,
    Attester,
    Approver,
    Ada = 7,
    Grace,
    Mint = 10,
}

pub struct Restored {
    pub cluster: Cluster,
    /// It has the saved profiles, and asks a node that remembers the saved transactions.
    pub machine: Machine,
    _node: Proxy,
}

impl Key {
    pub fn pair(self) -> Keypair {
        Keypair::new_from_array([self as u8; 32])
    }

    pub fn address(self) -> Pubkey {
        self.pair().pubkey()
    }
}

impl Restored {
    pub fn new() -> Self {
        let (cluster, transactions) = (Cluster::start(), lines("transactions.jsonl"));
        let last = transactions.last().unwrap()["details"]["blockTime"].as_i64().unwrap();
        cluster.skip(last + 120 - cluster.now());
        lines("accounts.jsonl").iter().for_each(|saved| restore(&cluster, saved));

        let node = Proxy::to(&cluster.url);
        let machine = Machine::new(&node.url);
        copy(Path::new(FOLDER), "", &machine);
        for (file, key) in [
            ("owner.json", Key::Owner),
            ("attester.json", Key::Attester),
            ("home/agent.json", Key::Agent),
            ("home/profiles/shop/agent.json", Key::ShopAgent),
        ] {
            machine.write(file, json!(key.pair().to_bytes()[..]).to_string());
        }
        let genesis = machine.home().setup().unwrap().genesis.to_string();
        node.behave(move |call| remember(call, &genesis, &transactions));
        Self { cluster, machine, _node: node }
    }

    pub fn lamports(&self, key: Key) -> u64 {
        self.cluster.lamports(&key.address())
    }
}

pub fn lines(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(Path::new(FOLDER).join(name)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn restore(cluster: &Cluster, saved: &Value) {
    let account = &saved["account"];
    let data = hex::encode(BASE64_STANDARD.decode(account["data"][0].as_str().unwrap()).unwrap());
    let account =
        json!({ "lamports": account["lamports"], "owner": account["owner"], "data": data });
    cluster.rpc("surfnet_setAccount", json!([saved["address"], account]));
}

fn copy(from: &Path, to: &str, machine: &Machine) {
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let to = format!("{to}{}", entry.file_name().display());
        match entry.path() {
            folder if folder.is_dir() => copy(&folder, &format!("{to}/"), machine),
            file => machine.write(&to, std::fs::read(file).unwrap()),
        }
    }
}

/// Answers as the saved cluster would, had it run on.
fn remember(call: &Call, genesis: &str, transactions: &[Value]) -> Reply {
    let params = &call.request["params"];
    let saved = |signature: &Value| {
        transactions.iter().find(|each| each["listing"]["signature"] == *signature)
    };
    match call.method {
        "getGenesisHash" => call.result(genesis),
        "getFirstAvailableBlock" => call.result(0),
        "getTransaction" if let Some(saved) = saved(&params[0]) => {
            call.result(saved["details"].clone())
        }
        "getSignatureStatuses" => {
            let mut response = call.forward();
            for (place, signature) in params[0].as_array().unwrap().iter().enumerate() {
                if let Some(saved) = saved(signature) {
                    response["result"]["value"][place] = json!({
                        "slot": saved["listing"]["slot"],
                        "err": null,
                        "confirmationStatus": "finalized",
                    });
                }
            }
            Reply::Json(response)
        }
        "getSignaturesForAddress" => {
            let names_it = |each: &&Value| {
                let keys = &each["details"]["transaction"]["message"]["accountKeys"];
                keys.as_array().unwrap().contains(&params[0])
            };
            let old =
                transactions.iter().rev().filter(names_it).map(|each| each["listing"].clone());
            let before = &params[1]["before"];
            let new =
                if saved(before).is_some() { json!([]) } else { call.forward()["result"].take() };
            let mut all: Vec<_> = new.as_array().unwrap().iter().cloned().chain(old).collect();
            let start = all.iter().position(|each| each["signature"] == *before);
            all.drain(..start.map_or(0, |place| place + 1));
            all.truncate(params[1]["limit"].as_u64().unwrap() as usize);
            call.result(all)
        }
        _ => call.pass(),
    }
}
