//! An approved payment is completed whatever fails on the way, unless it is cancelled.

use super::{Trial, swallow};
use crate::support::{Run, SOL};
use std::sync::{Mutex, mpsc::channel};

/// A trial in which the payment `big` waits, and has been approved.
fn approved() -> Trial {
    let trial = Trial::with("--per-tx 1 --daily 5 --approval-above 0.5 --deposit 5");
    let waiting = trial.run("pay --to ada --amount 1 --id big").is("needs_approval");
    trial.world.owner(&format!("approve {} --ticket T-1", waiting.text("proposal"))).ok();
    trial
}

#[test]
fn a_watcher_completes_an_approved_payment_whose_transaction_was_lost() {
    let trial = approved();
    trial.node.behave(|call| match call.method {
        "sendTransaction" => swallow(call),
        "isBlockhashValid" => super::Reply::Status(503),
        _ => call.pass(),
    });
    trial.run("reconcile --timeout 3").exits(5);
    trial.world.cluster.skip(600);
    trial.heal();
    trial.run("watch --once").ok().says("payment.paid");
    assert_eq!(trial.world.received(), SOL);
}

#[test]
fn a_payment_that_is_cancelled_while_it_is_being_completed_is_not_paid() {
    let trial = approved();
    let ((reached, has_reached), (cancelled, is_cancelled)) = (channel(), channel::<()>());
    let is_cancelled = Mutex::new(is_cancelled);
    trial.on("getLatestBlockhash", move |call| {
        reached.send(()).unwrap();
        is_cancelled.lock().unwrap().recv().ok();
        call.pass()
    });
    let reconcile = trial.command("reconcile").spawn().unwrap();
    has_reached.recv().unwrap();
    trial.world.run("cancel big").has("status", "declined");
    drop(cancelled);
    let run = Run::from(reconcile.wait_with_output().unwrap()).ok();
    assert_eq!(
        (&run.json["payments"][0]["status"], trial.world.received()),
        (&"declined".into(), 0)
    );
}

#[test]
fn the_status_of_an_approved_payment_says_who_approved_it() {
    let trial = approved();
    let status = trial.run("status big").is("needs_approval").has("code", "APPROVED");
    assert!(
        status.has("approved_by", trial.world.owner.to_string()).json["approved_until"].is_string()
    );
    trial.world.machine.run_plain("status big").says("has been approved");
    trial.world.cluster.skip(86_401);
    trial.run("status big").has("code", "APPROVAL_REQUIRED").has("approved_by", ());
}

#[test]
fn an_approved_payment_waits_out_a_pause_and_an_empty_vault() {
    let trial = approved();
    for (stop, code, mend) in
        [("pause", "PAUSED", "resume"), ("withdraw all", "INSUFFICIENT_FUNDS", "deposit 2")]
    {
        trial.world.owner(stop).ok();
        assert!(!trial.run("watch --once").ok().stdout.contains("payment.refused"));
        trial.run("status big").is("needs_approval").has("code", code);
        trial.world.owner(mend).ok();
    }
    trial.run("watch --once").ok().says("payment.paid");
    assert_eq!(trial.world.received(), SOL);
}

#[test]
fn an_approved_payment_that_a_pause_overtakes_is_paid_after_the_resume() {
    let trial = approved();
    let ((reached, has_reached), (paused, is_paused)) = (channel(), channel::<()>());
    let is_paused = Mutex::new(is_paused);
    trial.on("sendTransaction", move |call| {
        reached.send(()).ok();
        is_paused.lock().unwrap().recv().ok();
        call.pass()
    });
    let reconcile = trial.command("reconcile").spawn().unwrap();
    has_reached.recv().unwrap();
    trial.world.owner("pause").ok();
    drop(paused);
    Run::from(reconcile.wait_with_output().unwrap()).ok().says("PAUSED");
    trial.world.owner("resume").ok();
    trial.run("reconcile").ok();
    assert_eq!(trial.world.received(), SOL);
}
