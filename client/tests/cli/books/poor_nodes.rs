//! The books against nodes that forget, limit requests, cut logs and break off.

use super::{column, entries, forget, pay};
use crate::support::proxy::{Proxy, Reply};
use crate::support::{Run, World, wallet};
use serde_json::json;
use std::sync::atomic::{AtomicUsize, Ordering};

fn books(world: &World, proxy: &Proxy) -> Run {
    world.run(&format!("history --chain --url {}", proxy.url))
}

fn fetched(proxy: &Proxy) -> usize {
    proxy.take_log().iter().filter(|method| *method == "getTransaction").count()
}

/// A vault that has made so many payments, many of them in one slot.
fn busy(payments: usize) -> (World, Proxy) {
    let world = World::new();
    let rows: String = (0..payments).map(|row| format!("ada,0.001{row:03}\n")).collect();
    world.machine.write("batch.csv", format!("recipient,amount\n{rows}"));
    world.run("pay --batch batch.csv").ok();
    let proxy = Proxy::to(&world.cluster.url);
    (world, proxy)
}

#[test]
fn a_gap_is_reported_and_a_better_node_closes_it() {
    let world = World::new();
    let paid = ["0.01", "0.02", "0.03", "0.04", "0.05"].map(|amount| pay(&world, amount));
    let proxy = Proxy::to(&world.cluster.url);
    forget(&proxy, [1, 2, 4].map(|index| paid[index].clone()).into());
    let holed = books(&world, &proxy).exits(1).has("code", "BOOKS_INCOMPLETE");
    let holed = holed.has("complete", false).says("payments 2 to 3 of").says("payment 5 of");
    assert_eq!(column(&entries(&holed, "payment"), "sequence"), [1, 4]);
    let amounts = column(&entries(&holed, "gap"), "amount");
    assert_eq!(amounts.into_iter().filter(|each| !each.is_null()).collect::<Vec<_>>(), ["0.05"; 2]);

    let whole = world.run("history --chain").ok().has("balances", holed.json["balances"].clone());
    assert_eq!(column(&entries(&whole, "payment"), "sequence"), [1, 2, 3, 4, 5]);
}

#[test]
fn a_missing_edit_is_a_gap_although_it_moved_no_money() {
    let world = World::new();
    let role = format!("role add approver {}", wallet());
    let edits =
        ["policy set --daily 9", "policy set --daily 0.3", "pause", "pause", "resume", &role];
    let sent = edits.map(|edit| world.owner(edit).ok().text("signature").to_owned());
    let proxy = Proxy::to(&world.cluster.url);
    forget(&proxy, vec![sent[0].clone(), sent[5].clone()]);
    let holed =
        books(&world, &proxy).exits(1).says("edit 1 of the policy").says("edit 3 of the vault");
    assert_eq!(entries(&holed, "gap").len(), 2);
    world.run("history --chain").ok();
}

#[test]
fn a_node_whose_history_starts_late_can_still_close_a_later_period() {
    let world = World::new();
    pay(&world, "0.01");
    let early = world.cluster.rpc("getSignaturesForAddress", json!([world.vault.to_string()]));
    pay(&world, "0.02");
    world.cluster.skip(2 * 86_400);
    pay(&world, "0.03");
    let proxy = Proxy::to(&world.cluster.url);
    let early = early.as_array().unwrap().iter();
    forget(&proxy, early.map(|each| each["signature"].as_str().unwrap().into()).collect());

    books(&world, &proxy).exits(1).says("payment 1 of");
    let recent = world.run(&format!("history --chain --since 1d --url {}", proxy.url)).ok();
    assert_eq!(column(&entries(&recent, "payment"), "sequence"), [3]);
    let honest = world.run("history --chain --since 1d").ok();
    honest
        .has("entries", recent.json["entries"].clone())
        .has("balances", recent.json["balances"].clone());
}

#[test]
fn only_what_is_new_is_fetched_and_the_cache_can_be_lost() {
    let (world, proxy) = busy(1);
    books(&world, &proxy).ok();
    assert_eq!(fetched(&proxy), world.cluster.transactions(&world.vault));
    books(&world, &proxy).ok();
    assert_eq!(fetched(&proxy), 0);

    // More than the first page of a look at what is new.
    let rows: String = (0..30).map(|row| format!("ada,0.002{row:03}\n")).collect();
    world.machine.write("more.csv", format!("recipient,amount\n{rows}"));
    let before = world.cluster.transactions(&world.vault);
    world.run("pay --batch more.csv").ok();
    let cached = books(&world, &proxy).ok();
    assert_eq!(fetched(&proxy), world.cluster.transactions(&world.vault) - before);
    assert_eq!(column(&entries(&cached, "payment"), "sequence"), Vec::from_iter(1..=31_u64));

    let folder = world.machine.path("home/cache");
    for file in std::fs::read_dir(&folder).unwrap() {
        std::fs::write(file.unwrap().path(), "damaged beyond any repair").unwrap();
    }
    assert_eq!(books(&world, &proxy).ok().json, cached.json);
    std::fs::remove_dir_all(folder).unwrap();
    assert_eq!(books(&world, &proxy).ok().json, cached.json);
}

#[test]
fn a_rate_limit_cut_logs_and_a_new_transaction_version_change_nothing() {
    let (world, proxy) = busy(12);
    let calls = AtomicUsize::new(0);
    proxy.behave(move |call| match call.method {
        "getTransaction" if calls.fetch_add(1, Ordering::Relaxed) % 3 == 1 => Reply::Status(429),
        "getTransaction" => {
            assert_eq!(call.request["params"][1]["maxSupportedTransactionVersion"], 1);
            let mut response = call.forward();
            response["result"]["version"] = json!(1);
            response["result"]["transaction"]["message"]["transactionConfig"] = json!({});
            response["result"]["meta"]["logMessages"] = json!(["Log truncated"]);
            Reply::Json(response)
        }
        _ => call.pass(),
    });
    let through_faults = books(&world, &proxy).ok();
    std::fs::remove_dir_all(world.machine.path("home/cache")).unwrap();
    assert_eq!(entries(&through_faults, "payment").len(), 12);
    assert_eq!(world.run("history --chain").ok().json, through_faults.json);
}

#[test]
fn a_run_that_breaks_off_keeps_what_it_fetched() {
    let (world, proxy) = busy(6);
    let calls = AtomicUsize::new(0);
    proxy.behave(move |call| match call.method {
        "getTransaction" if calls.fetch_add(1, Ordering::Relaxed) >= 3 => Reply::HangUp,
        _ => call.pass(),
    });
    books(&world, &proxy).fails("NODE_UNREACHABLE");
    let proxy = Proxy::to(&world.cluster.url);
    books(&world, &proxy).ok();
    assert_eq!(fetched(&proxy), world.cluster.transactions(&world.vault) - 3);
}
