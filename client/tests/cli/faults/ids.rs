//! One id pays once, also after the ledger has forgotten it, and an honest id is never stranded.

use super::{AMOUNT, PAY, Trial};
use crate::support::proxy::Reply;
use crate::support::wallet;
use purser_client::payment::{Id, reference};
use serde_json::json;

const SMALL_LEDGER: &str = "--per-tx 1 --daily 5 --daily-count 16 --deposit 5";

/// A day later, another machine makes enough payments for the ledger to forget all before them.
fn forget(trial: &Trial) {
    trial.world.cluster.skip(86_401);
    let host = trial.world.second_host();
    host.write("rows.csv", format!("recipient,amount\n{}", "ada,0.001\n".repeat(16)));
    host.run(&format!("pay --batch rows.csv --id {}", wallet())).is("paid");
    trial.world.cluster.skip(86_401);
}

fn prune_history(trial: &Trial) {
    let slot = trial.world.cluster.rpc("getSlot", json!([]));
    trial.node.behave(move |call| match call.method {
        "getFirstAvailableBlock" => call.result(slot.clone()),
        "getSignaturesForAddress" => call.result(json!([])),
        _ => call.pass(),
    });
}

#[test]
fn an_id_pays_once_and_keeps_its_terms() {
    let trial = Trial::new();
    trial.run("pay --to ada --amount 5 --id a").refused("PER_TX_LIMIT");
    let first = trial.run(&format!("{PAY} --id a")).is("paid");
    trial.world.owner("pause").ok();
    trial.world.owner("recipient remove ada").ok();
    trial
        .run(&format!("{PAY} --id a"))
        .is("already_paid")
        .has("signature", first.text("signature"));
    trial.run("pay --to ada --amount 0.06 --id a").refused("ID_CONFLICT").says("0.05 SOL");
    trial.run("status a").is("paid").has("amount", "0.05");
    trial.run("status b").fails("UNKNOWN_ID");
    assert_eq!(trial.world.received(), AMOUNT);
}

#[test]
fn the_same_payment_without_an_id_needs_again_for_ten_minutes() {
    let trial = Trial::new();
    trial.run(PAY).is("paid");
    trial.run(PAY).refused("POSSIBLE_DUPLICATE").says("--again");
    trial.world.second_host().run(PAY).refused("POSSIBLE_DUPLICATE");
    trial.run(&format!("{PAY} --again")).is("paid");
    trial.world.cluster.skip(601);
    trial.run(PAY).is("paid");
    assert_eq!(trial.world.received(), 3 * AMOUNT);
}

#[test]
fn an_old_id_on_a_machine_with_no_journal_does_not_pay_again() {
    let trial = Trial::with(SMALL_LEDGER);
    let first = trial.run(&format!("{PAY} --id old")).is("paid");
    forget(&trial);
    let received = trial.world.received();
    let same = format!("{PAY} --id old");
    for host in [&trial.world.machine, &trial.world.second_host()] {
        host.run("status old").is("paid");
        host.run("pay --to ada --amount 0.06 --id old").refused("ID_CONFLICT");
        host.run(&format!("{same} --new"))
            .is("already_paid")
            .has("signature", first.text("signature"));
    }
    assert_eq!(trial.world.received(), received);
    trial.world.second_host().run(&format!("{PAY} --id fresh")).is("paid");
}

#[test]
fn where_history_is_too_short_only_a_vouched_or_generated_id_pays() {
    let trial = Trial::with(SMALL_LEDGER);
    trial.run(&format!("{PAY} --id old")).is("paid");
    forget(&trial);
    prune_history(&trial);
    let (host, received) = (trial.world.second_host_at(&trial.node.url), trial.world.received());
    host.run(&format!("{PAY} --id old")).refused("HISTORY_INCOMPLETE").says("--new");
    host.run("status old").fails("HISTORY_INCOMPLETE");
    trial.run(&format!("{PAY} --id old")).is("already_paid");
    assert_eq!(trial.world.received(), received);
    host.run(&format!("{PAY} --id fresh --new")).is("paid");
    host.run("pay --to ada --amount 0.02").is("paid");
}

#[test]
fn a_hole_in_a_history_that_starts_early_enough_pays_no_id_twice() {
    let trial = Trial::with(SMALL_LEDGER);
    let hidden = trial.run(&format!("{PAY} --id old")).is("paid").json["signature"].take();
    forget(&trial);
    trial.on("getSignaturesForAddress", move |call| {
        let mut response = call.forward();
        response["result"].as_array_mut().unwrap().retain(|each| each["signature"] != hidden);
        Reply::Json(response)
    });
    let (host, received) = (trial.world.second_host_at(&trial.node.url), trial.world.received());
    host.write("rows.csv", "recipient,amount\nada,0.03\n");
    for line in [&format!("{PAY} --id old"), &format!("{PAY} --id fresh"), "pay --batch rows.csv"] {
        host.run(line).refused("HISTORY_INCOMPLETE");
    }
    host.run("reconcile").has("history_complete", false).says("full history");
    host.run("doctor").says("old ids cannot be checked");
    assert_eq!(trial.world.received(), received);

    trial.heal();
    host.run("reconcile").has("history_complete", true);
    prune_history(&trial);
    host.run(&format!("{PAY} --id old")).is("already_paid");
    trial.node.take_log();
    host.run(&format!("{PAY} --id fresh")).is("paid");
    assert!(!trial.node.take_log().contains(&"getSignaturesForAddress".into()));
}

#[test]
fn a_history_too_slow_for_one_call_is_read_by_reconcile() {
    let trial = Trial::with(SMALL_LEDGER);
    trial.run(&format!("{PAY} --id old")).is("paid");
    forget(&trial);
    let host = trial.world.second_host_at(&trial.node.url);
    std::fs::remove_file(host.home().journal_path()).ok();
    trial.on("getTransaction", |call| {
        std::thread::sleep(std::time::Duration::from_secs(6));
        call.pass()
    });
    host.run(&format!("{PAY} --id fresh")).refused("HISTORY_INCOMPLETE").says("purser reconcile");
    host.run("reconcile").ok();
    host.run(&format!("{PAY} --id fresh")).is("paid");
}

#[test]
fn a_stranger_who_lists_the_reference_key_does_not_block_the_id() {
    let trial = Trial::with(SMALL_LEDGER);
    trial.run(PAY).is("paid");
    forget(&trial);
    let world = &trial.world;
    let key = reference(&world.policy, &Id::new("inv-8").unwrap().key());
    let transfer = solana_system_interface::instruction::transfer(&world.owner, &key, AMOUNT);
    world.cluster.send(&[transfer], &[&world.machine.key("owner.json")]).unwrap();
    trial.run(&format!("{PAY} --id inv-8")).is("paid");
}

#[test]
fn a_payment_that_waited_while_the_ledger_turned_over_is_not_stranded() {
    let trial = Trial::with(&format!("{SMALL_LEDGER} --approval-above 0.5"));
    let waiting = trial.run("pay --to ada --amount 0.6 --id slow").is("needs_approval");
    forget(&trial);
    forget(&trial);
    let received = trial.world.received();
    trial.world.owner(&format!("approve {} --ticket T-1", waiting.text("proposal"))).ok();
    assert_eq!(trial.run("reconcile").ok().json["payments"][0]["status"], "paid");
    assert_eq!(trial.world.received(), received + 12 * AMOUNT);
}

#[test]
fn a_payment_that_was_never_seen_to_land_is_found_after_the_ledger_forgot_it() {
    let trial = Trial::with(SMALL_LEDGER);
    let sent = trial.pay_unawares(&format!("{PAY} --id lost"));
    forget(&trial);
    let received = trial.world.received();
    let no_status = json!({ "context": { "slot": 1 }, "value": [null] });
    let lost = no_status.clone();
    trial.node.behave(move |call| match call.method {
        "getSignatureStatuses" => call.result(lost.clone()),
        "getSignaturesForAddress" => call.error(-32011),
        _ => call.pass(),
    });
    trial.run("status lost").is("pending").says("history is too short");
    trial.on("getSignatureStatuses", move |call| call.result(no_status.clone()));
    trial
        .run(&format!("{PAY} --id lost"))
        .is("already_paid")
        .has("signature", sent.text("signature"));
    assert_eq!(trial.world.received(), received);
}
