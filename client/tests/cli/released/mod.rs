//! What users stored with the first release opens whole today. These files are never rewritten.

mod instructions;
mod saved;

use crate::support::SOL;
use saved::{Key, Restored};
use serde_json::Value;

/// Checks that every fact of the release's answer is still given. Its wording may change.
#[track_caller]
fn assert_holds(today: &Value, released: &Value, place: &str) {
    match released {
        Value::Object(fields) => {
            // What a vault can pay out depends on the cluster's rent. The books give its whole balance.
            let may_change = ["message", "hint", "description", "vault_balance"];
            for (name, value) in
                fields.iter().filter(|(name, _)| !may_change.contains(&name.as_str()))
            {
                assert_holds(&today[name], value, &format!("{place}.{name}"));
            }
        }
        Value::Array(items) => {
            assert_eq!(today.as_array().map(Vec::len), Some(items.len()), "{place}: {today}");
            for (index, item) in items.iter().enumerate() {
                assert_holds(&today[index], item, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(today, released, "{place}"),
    }
}

#[test]
fn accounts_journals_and_transactions_read_as_they_did() {
    let Restored { machine, .. } = &Restored::new();
    for saved in saved::lines("answers.jsonl") {
        let command = saved["command"].as_str().unwrap();
        assert_holds(&machine.run(command).ok().json, &saved["answer"], command);
    }
}

#[test]
fn the_config_keeps_its_settings() {
    let config = Restored::new().machine.home().config().unwrap();
    assert_eq!(config.max_priority_fee, Some(777));
    assert_eq!(config.model.unwrap().model, "small");
}

#[test]
fn paid_ids_stay_paid_with_the_journal_and_without_it() {
    let world = Restored::new();
    let before = world.lamports(Key::Ada);
    for _ in 0..2 {
        world.machine.run("pay --to ada --amount 0.005 --id old-1").is("already_paid");
        world.machine.run("pay --to ada --amount 0.05 --id lunch").is("already_paid");
        world.machine.run("pay --to ada --amount 1.5 --id old-1 --profile shop").is("already_paid");
        for journal in ["home/journal.sqlite", "home/profiles/shop/journal.sqlite"] {
            std::fs::remove_file(world.machine.path(journal)).unwrap();
        }
    }
    assert_eq!(world.lamports(Key::Ada), before);
    world.machine.run("pay --to ada --amount 0.005 --id fresh").is("paid");
    world.machine.run("pay --to ada --amount 1.5 --id fresh --profile shop").is("paid");
}

#[test]
fn open_payments_are_settled_and_the_approved_one_is_paid() {
    let world = Restored::new();
    let before = [Key::Ada, Key::Grace].map(|key| world.lamports(key));
    world.machine.run("reconcile").ok();
    world.machine.run("status landed").is("paid");
    world.machine.run("status lost").refused("EXPIRED");
    world.machine.run("status reserved").refused("EXPIRED");
    world.machine.run("status approved").is("paid");
    world.machine.run("status waiting").is("needs_approval");
    let after = [Key::Ada, Key::Grace].map(|key| world.lamports(key));
    assert_eq!(after, [before[0], before[1] + SOL * 4 / 10]);
}

#[test]
fn a_refunded_order_stays_refunded_and_an_open_one_can_be() {
    let Restored { machine, .. } = &Restored::new();
    machine.run("refund 1001 --amount 50 --profile shop").is("already_paid");
    machine.run("refund 1001 --amount 60 --profile shop").refused("ORDER_ALREADY_REFUNDED");
    machine
        .run("order record 1002 --status delivered --paid 70 --profile shop -k attester.json")
        .ok();
    machine.run("refund 1002 --amount 70 --profile shop").is("paid");
}

#[test]
fn a_batch_run_pays_only_what_it_had_left() {
    let world = Restored::new();
    let before = [Key::Ada, Key::Grace].map(|key| world.lamports(key));
    world.machine.run("pay --batch payroll.csv").is("already_paid");
    world.machine.run("pay --batch bonus.csv").is("paid");
    let after = [Key::Ada, Key::Grace].map(|key| world.lamports(key));
    assert_eq!(after, [before[0], before[1] + SOL * 21 / 1000]);
}

#[test]
fn a_batch_run_is_not_taken_for_the_next_one_nor_paid_again_when_corrected() {
    let world = Restored::new();
    let before = world.lamports(Key::Grace);
    world.machine.write("corrected.csv", "recipient,amount\nada,0.01\ngrace,0.025\n");
    let unclear = world.machine.run("pay --batch corrected.csv").refused("RUN_UNCLEAR");
    let run = unclear.text("run");
    world.machine.run(&format!("pay --batch corrected.csv --id {run}")).refused("ID_CONFLICT");
    world.cluster.skip(86_401);
    world.machine.run("pay --batch payroll.csv").refused("RUN_UNCLEAR");
    world.machine.run(&format!("pay --batch payroll.csv --id {run}")).is("already_paid");
    world.machine.run("pay --batch payroll.csv --id next").is("paid");
    assert_eq!(world.lamports(Key::Grace), before + SOL / 50);
}

#[test]
fn a_row_from_outside_a_batch_run_does_not_pass_for_paid_in_it() {
    let Restored { machine, .. } = &Restored::new();
    let pay = |rows: &str, flags: &str| {
        machine.write("other.csv", format!("recipient,amount\n{rows}"));
        machine.run(&format!("pay --batch other.csv {flags}"))
    };
    // A part of the payroll, the same with another amount, and a row of it within the unfinished bonus.
    let runs = ["grace,0.02\n", "grace,0.03\n", "ada,0.011\ngrace,0.02\n"]
        .map(|rows| pay(rows, "").refused("RUN_UNCLEAR"));
    let named = format!("--id {}", runs[2].text("run"));
    pay("ada,0.011\ngrace,0.02\n", &named).is("paid").has("total", "0.02");
    pay("ada,0.011\ngrace,0.02\n", &named).is("already_paid");

    std::fs::remove_file(machine.home().journal_path()).unwrap();
    pay("ada,0.015\ngrace,0.02\n", &named).refused("ID_CONFLICT");
}

#[test]
fn a_batch_run_is_not_paid_again_days_later_or_from_a_machine_with_no_journal() {
    let world = Restored::new();
    let pay = |rows: &str| {
        world.machine.write("other.csv", format!("recipient,amount,id\n{rows}"));
        world.machine.run("pay --batch other.csv --id run-00000000000000")
    };
    world.cluster.skip(2 * 86_400);
    for _ in 0..2 {
        for rows in [
            "ada,0.015,\ngrace,0.02,\n",
            "ada,0.015,\ngrace,0.025,\n",
            "ada,0.01,inv-1\ngrace,0.02,\n",
            "ada,0.01,inv-1\ngrace,0.02,inv-2\n",
        ] {
            pay(rows).refused("ID_CONFLICT");
        }
        std::fs::remove_file(world.machine.home().journal_path()).unwrap();
    }
    pay("ada,0.011,\ngrace,0.021,\n").refused("RUN_UNCLEAR").says("unfinished");
}

#[test]
fn an_id_that_was_taken_for_a_retry_is_not_called_paid_and_can_be_meant() {
    let Restored { machine, .. } = &Restored::new();
    machine.run("pay --to grace --amount 0.4 --id approved").is("paid");
    machine.run("status alias").fails("UNKNOWN_ID");
    let alias = "pay --to grace --amount 0.4 --id alias";
    machine.run(alias).refused("POSSIBLE_DUPLICATE").has("duplicate_of", "approved");
    machine.run(&format!("{alias} --again")).is("needs_approval").has("id", "alias");
}

#[test]
fn a_watcher_goes_on_from_its_place() {
    let run = Restored::new().machine.run("watch --once").ok();
    let events = run.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let paid = events.filter(|event| event["type"] == "payment.paid");
    let amounts: Vec<_> = paid.map(|mut event| event["data"]["amount"].take()).collect();
    assert_eq!(amounts, ["0.05", "0.013", "0.4"]);
}

#[test]
fn the_owner_edits_the_policies_and_takes_everything_out() {
    let Restored { machine, .. } = &Restored::new();
    for profile in ["default", "shop"] {
        for command in ["policy set --daily-count 32", "withdraw all"] {
            machine.run(&format!("{command} --profile {profile} -k owner.json")).is("done");
        }
        let policy = machine.run(&format!("policy show --profile {profile}"));
        policy.has("daily_count", 32).has("vault_balance", "0");
    }
}
