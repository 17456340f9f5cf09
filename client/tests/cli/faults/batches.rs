//! `pay --batch`: checked whole, and safe to run again.

use super::{Trial, Victim};
use crate::support::{Run, SOL, World, wallet};
use serde_json::json;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

pub const ROOMY: &str = "--per-tx 2 --daily 50 --deposit 50";

pub fn batch(world: &World, file: impl AsRef<[u8]>, flags: &str) -> Run {
    world.machine.write("rows.csv", file);
    world.run(&format!("pay --batch rows.csv {flags}"))
}

#[test]
fn a_file_pays_once_until_a_new_run_is_named() {
    let world = World::with(ROOMY);
    let file = "recipient,amount,id,note\nada,1,,rent\nada,1,,rent\nada,0.5,inv-1,\n";
    batch(&world, file, "--dry-run").is("would_pay").has("total", "2.5");
    world.machine.run_plain("pay --batch rows.csv").exits(3).says("3 of 3 rows to pay, 2.5 SOL");
    assert_eq!(world.received(), 0);

    batch(&world, file, "").is("paid").has("counts", json!({ "paid": 3 }));
    let reordered = "recipient,amount,id,note\nada,0.5,inv-1,\nADA,1.0,,May\nada,1,,rent\n";
    let skipped = batch(&world, reordered, "").is("already_paid").has("total", "0");
    assert!(skipped.json["rows"][1]["paid_at"].is_string());
    assert_eq!(world.received(), 5 * SOL / 2);

    batch(&world, file, "--id june").has("counts", json!({ "paid": 2, "already_paid": 1 }));
    batch(&world, file, "").is("already_paid");
    let host = world.second_host();
    host.write("rows.csv", file);
    host.run("pay --batch rows.csv").is("already_paid");
    host.run("pay --batch rows.csv --id july").has("total", "2");
    assert_eq!(world.received(), 13 * SOL / 2);
}

#[test]
fn one_bad_row_is_named_and_stops_the_whole_file() {
    let world = World::with(ROOMY);
    for (row, code) in [
        ("adda,1,", "RECIPIENT_NOT_APPROVED"),
        ("ada,-1,", "FILE"),
        ("ada,0,", "AMOUNT_INVALID"),
        ("ada,0.0000000001,", "AMOUNT_PRECISION"),
        ("ada,,", "FILE"),
        ("ada,2,a", "ID_CONFLICT"),
    ] {
        let run = batch(&world, format!("recipient,amount,id\nada,1,a\n{row}\n"), "");
        assert!(run.has("code", code).text("message").to_lowercase().contains("line 3"), "{row}");
    }
    let huge = format!("recipient,amount\n{}", "ada,1\n".repeat(100_001));
    batch(&world, huge, "").fails("FILE").says("100,000");
    batch(&world, vec![b'a'; (32 << 20) + 1], "").fails("FILE").says("32 MiB");
    assert_eq!(world.received(), 0);
}

#[test]
fn a_file_as_a_spreadsheet_saves_it_names_the_same_payments() {
    let world = World::with(ROOMY);
    batch(&world, "recipient,amount\nada,1.5\nada,0.25\n", "").is("paid");
    for file in [
        "\u{feff}Payroll for May;\r\n;\r\nRecipient;AMOUNT\r\nAda;1,500\r\n;\r\nada;0,25\r\n",
        "amount\trecipient\n1.50\t ada \n\n.25\tada",
        "{\"recipient\":\"ada\",\"amount\":1.5}\n{\"recipient\":\"ada\",\"amount\":\"0.25\"}\n",
    ] {
        batch(&world, file, "").has("counts", json!({ "already_paid": 2 }));
    }
}

#[test]
fn a_batch_that_is_killed_halfway_is_finished_by_the_same_command() {
    let (trial, bob) = (Trial::with(ROOMY), wallet());
    trial.world.owner(&format!("recipient add bob {bob}")).ok();
    let rows = "ada,0.1\nbob,0.2\n".repeat(10);
    trial.world.machine.write("rows.csv", format!("recipient,amount\n{rows}"));
    for (runs, line) in [(1, "pay --batch rows.csv"), (2, "pay --batch rows.csv --id june")] {
        let (victim, sent) = (Victim::default(), AtomicUsize::new(0));
        let killer = victim.clone();
        trial.on("sendTransaction", move |call| match sent.fetch_add(1, SeqCst) {
            ..7 => call.pass(),
            _ => killer.kill(),
        });
        assert!(victim.run(trial.command(line)).is_none());
        trial.heal();
        trial.run(line).ok();
        let received = (trial.world.received(), trial.world.cluster.lamports(&bob));
        assert_eq!(received, (runs * SOL, runs * 2 * SOL));
    }
}

#[test]
fn an_id_without_its_zeros_pays_no_row_again() {
    let world = World::with(ROOMY);
    batch(&world, "id,recipient,amount\n0071,ada,1\n", "").is("paid");
    batch(&world, "id,recipient,amount\n71,ada,1\n", "").is("already_paid");
}
