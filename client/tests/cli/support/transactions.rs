//! Acting on the cluster as someone other than Purser.

use super::{Cluster, wallet};
use anchor_client::{Instruction, Transaction};
use base64::prelude::{BASE64_STANDARD, Engine};
use purser_client::{Keypair, Pubkey, Signer};
use serde_json::{Value, json};

impl Cluster {
    /// Lands a transaction, and gives its error if it failed. The first signer pays.
    pub fn send(&self, instructions: &[Instruction], signers: &[&Keypair]) -> Result<(), Value> {
        let latest = self.rpc("getLatestBlockhash", json!([{ "commitment": "confirmed" }]));
        let blockhash = latest["value"]["blockhash"].as_str().unwrap().parse().unwrap();
        let transaction = Transaction::new_signed_with_payer(
            instructions,
            Some(&signers[0].pubkey()),
            signers,
            blockhash,
        );
        let bytes = BASE64_STANDARD.encode(bincode::serialize(&transaction).unwrap());
        let signature = self.rpc(
            "sendTransaction",
            json!([bytes, { "encoding": "base64", "skipPreflight": true }]),
        );
        for _ in 0..1000 {
            let status = self.rpc("getSignatureStatuses", json!([[signature]]))["value"][0].take();
            if !status.is_null() {
                return if status["err"].is_null() { Ok(()) } else { Err(status["err"].clone()) };
            }
            std::thread::sleep(std::time::Duration::from_millis(30));
        }
        panic!("{signature} never landed");
    }

    /// Loads one of the sBPF programs in `tests/programs` under a new id.
    pub fn deploy(&self, name: &str) -> Pubkey {
        let program =
            std::fs::read(format!("{}/../tests/programs/{name}.so", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
        let id = wallet();
        self.rpc("surfnet_writeProgram", json!([id.to_string(), hex::encode(program), 0]));
        id
    }
}
