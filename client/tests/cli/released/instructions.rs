//! The first release's instructions, byte for byte, on today's program.

use super::saved::{self, Key};
use crate::support::{Cluster, SOL};
use anchor_client::Instruction;
use anchor_lang::prelude::AccountMeta;
use purser_client::{Keypair, Pubkey, Signer};
use serde_json::{Value, json};

#[test]
fn they_still_run_and_move_the_same_money() {
    let (cluster, accounts) = (Cluster::start(), saved::lines("accounts.jsonl"));
    let [owner, mint] = [Key::Owner, Key::Mint].map(|key| key.address().to_string());
    saved::restore(&cluster, accounts.iter().find(|saved| saved["address"] == mint).unwrap());
    cluster.rpc("surfnet_setTokenAccount", json!([owner, mint, { "amount": 10_000_000_000_u64 }]));
    for key in [Key::Owner, Key::Attester, Key::Approver] {
        cluster.set_lamports(&key.address(), 100 * SOL);
    }

    let keys =
        [Key::Owner, Key::Agent, Key::ShopAgent, Key::Attester, Key::Approver].map(Key::pair);
    for saved in saved::lines("transactions.jsonl") {
        let behind = saved["details"]["blockTime"].as_i64().unwrap() - cluster.now();
        if behind > 0 {
            cluster.skip(behind + 1);
        }
        let (instructions, signers) = read(&saved["details"]["transaction"]["message"]);
        let key = |address| keys.iter().find(|key| key.pubkey() == address).unwrap();
        let signers: Vec<&Keypair> = signers.into_iter().map(key).collect();
        assert_eq!(cluster.send(&instructions, &signers), Ok(()), "{saved}");
    }

    for saved in accounts {
        let now =
            cluster.rpc("getAccountInfo", json!([saved["address"], { "encoding": "base64" }]));
        let (now, then) = (&now["value"], &saved["account"]);
        assert_eq!(now["owner"], then["owner"], "{saved}");
        if then["owner"] == anchor_spl::token::ID.to_string() {
            assert_eq!(now["data"], then["data"], "{saved}");
        } else if [Key::Ada, Key::Grace]
            .iter()
            .any(|key| saved["address"] == key.address().to_string())
        {
            assert_eq!(now["lamports"], then["lamports"], "{saved}");
        }
    }
}

/// A message's instructions and signers.
fn read(message: &Value) -> (Vec<Instruction>, Vec<Pubkey>) {
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let keys = message["accountKeys"].as_array().unwrap().iter();
    let keys: Vec<Pubkey> = keys.map(|key| key.as_str().unwrap().parse().unwrap()).collect();
    let [signers, read_only_signers, read_only] =
        ["numRequiredSignatures", "numReadonlySignedAccounts", "numReadonlyUnsignedAccounts"]
            .map(|name| number(&message["header"][name]));
    let meta = |index: usize| AccountMeta {
        pubkey: keys[index],
        is_signer: index < signers,
        is_writable: index < signers - read_only_signers
            || (signers..keys.len() - read_only).contains(&index),
    };
    let instruction = |call: &Value| Instruction {
        program_id: keys[number(&call["programIdIndex"])],
        accounts: call["accounts"].as_array().unwrap().iter().map(number).map(meta).collect(),
        data: bs58::decode(call["data"].as_str().unwrap()).into_vec().unwrap(),
    };
    let instructions = message["instructions"].as_array().unwrap().iter().map(instruction);
    (instructions.collect(), keys[..signers].to_vec())
}
