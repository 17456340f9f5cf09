//! The embedded cluster, and a view of it that does not go through Purser's client.

use purser_client::Pubkey;
use purser_client::localnet::Localnet;
use serde_json::{Value, json};

pub struct Cluster {
    _running: Localnet,
    pub url: String,
    http: reqwest::blocking::Client,
}

impl Cluster {
    /// With a block every 50 ms, so that a transaction expires in about 9 seconds.
    pub fn start() -> Self {
        Self::with_slot_time(50)
    }

    pub fn with_slot_time(milliseconds: u64) -> Self {
        let running = Localnet::start(0, milliseconds).unwrap();
        Self { url: running.node().url.to_string(), _running: running, http: super::http() }
    }

    pub fn rpc(&self, method: &str, params: Value) -> Value {
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let mut answer: Value =
            self.http.post(&self.url).json(&call).send().unwrap().json().unwrap();
        assert!(answer["error"].is_null(), "{method}: {answer}");
        answer["result"].take()
    }

    pub fn lamports(&self, address: &Pubkey) -> u64 {
        self.rpc("getBalance", json!([address.to_string()]))["value"].as_u64().unwrap()
    }

    pub fn set_lamports(&self, address: &Pubkey, lamports: u64) {
        self.rpc("surfnet_setAccount", json!([address.to_string(), { "lamports": lamports }]));
    }

    /// How many transactions name the address, failed ones included, up to 1,000.
    pub fn transactions(&self, address: &Pubkey) -> usize {
        self.rpc("getSignaturesForAddress", json!([address.to_string()])).as_array().unwrap().len()
    }

    /// The cluster's Unix time.
    pub fn now(&self) -> i64 {
        let clock =
            json!([solana_program::sysvar::clock::ID.to_string(), { "encoding": "jsonParsed" }]);
        self.rpc("getAccountInfo", clock)["value"]["data"]["parsed"]["info"]["unixTimestamp"]
            .as_i64()
            .unwrap()
    }

    /// Moves the cluster's clock, and with it its slot, forward.
    pub fn skip(&self, seconds: i64) {
        self.rpc(
            "surfnet_timeTravel",
            json!([{ "absoluteTimestamp": (self.now() + seconds) * 1000 }]),
        );
    }
}
