//! Nodes that drop, lag, lie and limit.

use super::{AMOUNT, PAY, Trial, swallow};
use crate::support::proxy::Reply;
use crate::support::{Cluster, Run};
use anchor_client::Transaction;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

#[test]
fn a_lost_reply_does_not_hide_the_payment() {
    let trial = Trial::new();
    trial.on("sendTransaction", |call| {
        call.forward();
        Reply::HangUp
    });
    trial.run(PAY).is("paid");
    assert_eq!(trial.world.received(), AMOUNT);
}

#[test]
fn a_retry_after_the_node_took_it_and_died_pays_once() {
    for (id, amount) in [("--id inv-7", "0.05"), ("", "0.050")] {
        let trial = Trial::new();
        let taken = OnceLock::new();
        trial.node.behave(move |call| match call.method {
            "sendTransaction" => {
                taken.get_or_init(|| call.forward());
                Reply::HangUp
            }
            "getSignatureStatuses" => Reply::HangUp,
            _ if taken.get().is_some() => Reply::HangUp,
            _ => call.pass(),
        });
        let first = trial.run(&format!("{PAY} {id} --timeout 4")).is("pending");
        let retry = format!("pay --to ADA --amount {amount} {id}");
        trial.run(&retry).is("pending").has("id", first.text("id"));
        trial.run(&format!("status {}", first.text("id"))).is("pending");

        trial.heal();
        trial.run(&retry).is("already_paid").has("signature", first.text("signature"));
        assert_eq!(trial.world.received(), AMOUNT);
    }
}

#[test]
fn a_dropped_transaction_is_sent_again_as_the_same_bytes() {
    let trial = Trial::on_slots_of(200, "--per-tx 1 --daily 1 --deposit 1");
    let sent = Arc::new(Mutex::new(Vec::new()));
    let log = sent.clone();
    trial.on("sendTransaction", move |call| {
        let mut log = log.lock().unwrap();
        log.push(call.request["params"][0].clone());
        if log.len() == 1 { swallow(call) } else { call.pass() }
    });
    trial.run(PAY).is("paid");
    let sent = sent.lock().unwrap();
    assert_eq!((&sent[0], trial.world.received()), (&sent[1], AMOUNT));
}

#[test]
fn an_expired_transaction_is_signed_again_under_its_id() {
    let trial = Trial::new();
    let first = OnceLock::new();
    trial.on("sendTransaction", move |call| {
        let bytes = &call.request["params"][0];
        if first.get_or_init(|| bytes.clone()) == bytes { swallow(call) } else { call.pass() }
    });
    let paid = trial.run(PAY).is("paid");
    let tries = &trial.run("history").json["payments"];
    assert_eq!((&tries[1]["code"], &tries[1]["id"]), (&json!("EXPIRED"), &paid.json["id"]));
    assert_eq!(trial.world.received(), AMOUNT);
}

#[test]
fn a_timeout_is_pending_and_holds_its_budget_until_it_provably_expires() {
    let trial = Trial::new();
    trial.node.behave(|call| match call.method {
        "sendTransaction" => swallow(call),
        "isBlockhashValid" => Reply::Status(503),
        _ => call.pass(),
    });
    trial.run(&format!("{PAY} --id a --timeout 3")).is("pending");
    trial.run("budget").has("remaining", "4.95");
    trial.run("cancel a").is("pending");
    trial.run("pay --to ada --amount 0.06 --id a").refused("ID_CONFLICT");
    trial.run("reconcile --timeout 5").exits(5);

    trial.on("sendTransaction", swallow);
    assert_eq!(trial.run("reconcile").ok().json["payments"][0]["code"], "EXPIRED");
    trial.run("status a").is("refused").has("remaining", "5");
    assert_eq!(trial.world.received(), 0);
    trial.heal();
    trial.run(&format!("{PAY} --id a")).is("paid");
}

#[test]
fn a_blockhash_that_only_looks_expired_is_not_given_up() {
    let trial = Trial::on_slots_of(200, "--per-tx 1 --daily 1 --deposit 1");
    let sent = Arc::new(Mutex::new(HashSet::new()));
    let log = sent.clone();
    trial.node.behave(move |call| {
        if call.method == "sendTransaction" {
            if log.lock().unwrap().insert(call.request["params"][0].clone()) {
                call.forward_after(Duration::from_secs(5));
            }
            return swallow(call);
        }
        let mut response = call.forward();
        match call.method {
            "getLatestBlockhash" => response["result"]["value"]["lastValidBlockHeight"] = json!(1),
            "getBlockHeight" => response["result"] = json!(400_000_000),
            "isBlockhashValid" => response["result"]["value"] = json!(false),
            _ => {}
        }
        Reply::Json(response)
    });
    trial.run(PAY).is("paid");
    assert_eq!((sent.lock().unwrap().len(), trial.world.received()), (1, AMOUNT));
}

#[test]
fn a_node_that_is_behind_gives_no_stale_budget() {
    let trial = Trial::new();
    let old = Arc::new(OnceLock::<Value>::new());
    let keep = old.clone();
    trial.on("getMultipleAccounts", move |call| {
        Reply::Json(keep.get_or_init(|| call.forward()).clone())
    });
    trial.run("budget").has("remaining", "5");
    trial.world.run(PAY).is("paid");

    let calls = AtomicUsize::new(0);
    trial.on("getMultipleAccounts", move |call| match calls.fetch_add(1, SeqCst) {
        0 => Reply::Json(old.get().unwrap().clone()),
        1 if call.request["params"][1]["minContextSlot"].is_u64() => call.error(-32016),
        1 => Reply::Status(400),
        _ => call.pass(),
    });
    trial.run("budget").has("remaining", "4.95");
    assert!(trial.node.take_log().iter().filter(|call| *call == "getMultipleAccounts").count() > 3);
}

#[test]
fn a_node_that_lost_the_signature_does_not_make_a_payment_unpaid() {
    let trial = Trial::new();
    trial.pay_unawares(&format!("{PAY} --id a"));
    trial.world.cluster.skip(600);
    trial.node.behave(|call| match call.method {
        "getSignatureStatuses" => call.result(json!({ "context": { "slot": 1 }, "value": [null] })),
        "getSignaturesForAddress" => call.error(-32011),
        _ => call.pass(),
    });
    assert_eq!(trial.run("reconcile").ok().json["payments"][0]["status"], "paid");
    assert_eq!(trial.world.received(), AMOUNT);
}

#[test]
fn a_busy_node_is_left_alone_for_as_long_as_it_asks() {
    let trial = Trial::new();
    let arrivals = Arc::new(Mutex::new(Vec::new()));
    let log = arrivals.clone();
    trial.on("getLatestBlockhash", move |call| {
        let mut log = log.lock().unwrap();
        log.push(Instant::now());
        match log.len() {
            1 => Reply::Busy(2),
            2 => Reply::Status(429),
            3 => call.error(429),
            _ => call.pass(),
        }
    });
    trial.run(PAY).is("paid");
    let arrivals = arrivals.lock().unwrap();
    assert!(arrivals[1] - arrivals[0] >= Duration::from_secs(2));
}

#[test]
fn the_priority_fee_follows_the_node_up_to_the_ceiling() {
    let trial = Trial::new();
    let cost = |micro_lamports: u64, flags: &str| {
        let sent = Arc::new(OnceLock::new());
        let log = sent.clone();
        trial.node.behave(move |call| match call.method {
            "getRecentPrioritizationFees" => {
                call.result(json!([{ "slot": 1, "prioritizationFee": micro_lamports }]))
            }
            "sendTransaction" => {
                log.get_or_init(|| call.request["params"][0].as_str().unwrap().to_owned());
                call.pass()
            }
            _ => call.pass(),
        });
        let before = trial.world.cluster.lamports(&trial.world.agent);
        trial.run(&format!("{PAY} --again {flags}")).is("paid");
        let bytes = BASE64_STANDARD.decode(sent.get().unwrap()).unwrap();
        let limit = &bincode::deserialize::<Transaction>(&bytes).unwrap().message.instructions[0];
        let units = u64::from(u32::from_le_bytes(limit.data[1..].try_into().unwrap()));
        (before - trial.world.cluster.lamports(&trial.world.agent) - 5_000, units)
    };
    let (fee, units) = cost(1_000_000, "");
    assert!(fee == units && units < 10_000, "{fee} for {units}");
    assert_eq!(cost(u64::MAX, "").0, 10_000);
    assert_eq!(cost(u64::MAX, "--max-priority-fee 0").0, 0);
}

#[test]
fn on_another_cluster_no_journal_row_is_read_as_paid_or_unpaid() {
    let trial = Trial::new();
    trial.run(&format!("{PAY} --id paid")).is("paid");
    trial.pay_unawares(&format!("{PAY} --id open"));
    let other = Cluster::start();
    let there = |line: &str| -> Run { trial.world.run(&format!("{line} --url {}", other.url)) };
    for line in [
        "status paid",
        "status open",
        "reconcile",
        "budget",
        "history",
        &format!("{PAY} --id open"),
    ] {
        there(line).fails("CLUSTER_CHANGED").says("reset");
    }
    trial.run("status open").is("paid");
}
