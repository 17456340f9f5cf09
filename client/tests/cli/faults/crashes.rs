//! A process that is killed at any step leaves nothing that pays twice or stays unknown.

use super::{AMOUNT, PAY, Trial, Victim, swallow};
use purser_client::intent::Intent;
use purser_client::payment::{Ask, Options, Step};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// The call at which the process dies, which such call it is, and whether the cluster hears it.
const STEPS: [(&str, usize, bool); 7] = [
    ("getMultipleAccounts", 0, false),
    ("getMultipleAccounts", 1, false),
    ("getLatestBlockhash", 0, false),
    ("sendTransaction", 0, false),
    ("sendTransaction", 0, true),
    ("getSignatureStatuses", 0, false),
    ("getSignatureStatuses", 0, true),
];

#[test]
fn the_same_command_after_a_kill_at_any_step_pays_once() {
    let trial = Trial::new();
    let mut due = 0;
    for (step, (method, nth, heard)) in STEPS.into_iter().enumerate() {
        for has_id in [true, false] {
            let lamports = AMOUNT + 2 * step as u64 + u64::from(has_id);
            let id = if has_id { format!("--id step-{step}") } else { String::new() };
            let line = format!("pay 'send {lamports} lamports to ada' {id}");
            let (victim, calls) = (Victim::default(), AtomicUsize::new(0));
            let killer = victim.clone();
            trial.on(method, move |call| {
                if calls.fetch_add(1, SeqCst) != nth {
                    return call.pass();
                }
                heard.then(|| call.forward());
                killer.kill()
            });
            assert!(victim.run(trial.command(&line)).is_none(), "{method} was not reached");

            trial.heal();
            trial.run(&line).ok();
            due += lamports;
            assert_eq!(trial.world.received(), due, "{method} {nth} {heard} {id}");
        }
    }
    assert_eq!(trial.run("reconcile").ok().json["payments"], serde_json::json!([]));
}

#[test]
fn the_signature_is_on_disk_before_the_node_sees_it() {
    let (trial, victim) = (Trial::new(), Victim::default());
    let killer = victim.clone();
    let (seen, signatures) = std::sync::mpsc::channel();
    trial.on("sendTransaction", move |call| {
        let reply = killer.kill();
        if let super::Reply::Json(response) = swallow(call) {
            seen.send(response["result"].clone()).unwrap();
        }
        reply
    });
    assert!(victim.run(trial.command(PAY)).is_none());
    let row = &trial.run("history").json["payments"][0];
    assert_eq!(
        (&row["status"], &row["signature"]),
        (&"pending".into(), &signatures.recv().unwrap())
    );
}

#[test]
fn an_earlier_payment_is_settled_before_a_new_one_is_made() {
    let trial = Trial::new();
    trial.pay_unawares(&format!("{PAY} --id first"));
    // For a few seconds, a payment is left to the process that sent it.
    std::thread::sleep(std::time::Duration::from_secs(3));
    trial.run("pay --to ada --amount 0.01").is("paid").has("remaining", "4.94");
    assert_eq!(trial.run("history").json["payments"][1]["status"], "paid");
}

#[test]
fn a_dead_process_holds_its_reservation_only_until_that_expires() {
    let trial = Trial::with("--per-tx 0.1 --daily 0.1 --deposit 1");
    let agent = trial.world.machine.home().agent().unwrap();
    let intent = Intent::from_json(r#"{"recipient":"ada","amount":"0.1","id":"dead"}"#).unwrap();
    let options = Options::default();
    let step = super::block_on(agent.prepare(Ask::Intent(intent), &options));
    assert!(matches!(step, Ok(Step::Confirm(_))));
    trial.run(PAY).refused("DAILY_AMOUNT_LIMIT").says("0.1 SOL in flight");

    let a_minute_passes = "UPDATE payments SET held_until = held_until - 60 WHERE id = 'dead'";
    super::journal::open(&trial).execute(a_minute_passes, []).unwrap();
    trial.run("status dead").refused("EXPIRED");
    trial.run(PAY).is("paid");
}
