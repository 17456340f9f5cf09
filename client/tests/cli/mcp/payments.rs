//! The tools against an honest cluster.

use super::client::{Client, to_ada};
use crate::support::{Cluster, SOL, World, wallet};
use serde_json::json;

#[test]
fn reads_show_the_rules_and_the_payments_and_send_nothing() {
    let world = World::new();
    let mut client = Client::on(&world.machine);
    let lunch = json!({ "recipient": "ADA", "amount": "0.05", "asset": "SOL", "note": "a\u{202e}b", "id": "inv-7" });
    let sent = world.cluster.transactions(&world.agent);
    client.call("check_payment", lunch.clone()).is("would_pay").has("remaining", "0.25");
    client
        .call("get_payment", json!({ "id": "inv-7" }))
        .has("code", "UNKNOWN_ID")
        .hints("list_payments");
    client.call("list_payments", json!({})).has("payments", json!([]));
    client.call("get_budget", json!({})).has("remaining", "0.3").has("per_tx", "0.1");
    assert_eq!(world.cluster.transactions(&world.agent), sent);

    client
        .settle("request_payment", lunch)
        .paid()
        .has("base_units", "50000000")
        .has("note", r"a\u{202e}b");
    client.call("get_payment", json!({ "id": "inv-7" })).is("paid").has("remaining", "0.25");
    assert_eq!(client.call("list_payments", json!({ "limit": 1 })).0["payments"][0]["id"], "inv-7");
    let ada = json!({ "name": "ada", "address": world.ada.to_string(), "received": "0.05" });
    client.call("list_recipients", json!({})).has("recipients", json!([ada]));
    assert_eq!(world.received(), SOL / 20);
}

#[test]
fn a_repeat_pays_nothing_under_the_same_id_a_new_one_or_none() {
    let world = World::new();
    let mut client = Client::on(&world.machine);
    client.settle("request_payment", to_ada("0.05", "first")).paid();
    client.call("request_payment", to_ada("0.05", "first")).is("already_paid");
    client.call("request_payment", to_ada("0.06", "first")).refused("ID_CONFLICT");
    for repeat in [to_ada("0.05", "invented"), json!({ "recipient": "ada", "amount": "0.050" })] {
        for tool in ["check_payment", "request_payment"] {
            let answer = client.call(tool, repeat.clone()).refused("POSSIBLE_DUPLICATE");
            assert!(
                !answer.has("duplicate_of", "first").hints("again").text("retry_at").is_empty()
            );
        }
    }
    assert_eq!(world.received(), SOL / 20);
}

#[test]
fn like_requests_at_once_make_one_payment_and_the_others_can_say_that_they_are_meant() {
    let world = World::new();
    let mut client = Client::on(&world.machine);
    let ids = ["INV-101", "INV-102", "INV-103"];
    let calls = ids.map(|id| client.begin("request_payment", to_ada("0.05", id)));
    let (refused, first): (Vec<_>, Vec<_>) = calls
        .into_iter()
        .map(|call| client.finish(call))
        .partition(|answer| answer.0["status"] == "refused");
    let [first] = &first[..] else { panic!("{first:#?}") };
    client.settle("request_payment", to_ada("0.05", first.text("id"))).paid();
    assert_eq!(world.received(), SOL / 20);

    for answer in refused {
        let answer = answer.refused("POSSIBLE_DUPLICATE").has("duplicate_of", first.text("id"));
        let id = answer.text("id");
        client
            .call("get_payment", json!({ "id": id }))
            .is("refused")
            .has("duplicate_of", first.text("id"));
        let meant = json!({ "recipient": "ada", "amount": "0.05", "id": id, "again": true });
        client.settle("request_payment", meant.clone()).paid().has("id", id);
        client.call("request_payment", meant).is("already_paid");
    }
    let unnamed = json!({ "recipient": "ada", "amount": "0.05", "again": true });
    client.call("request_payment", unnamed).refused("NOT_UNDERSTOOD").hints("an id of its own");
    for id in ["", " ", "null"] {
        let placeholder = json!({ "recipient": "ada", "amount": "0.05", "id": id, "again": true });
        client.call("request_payment", placeholder).hints("an id of its own");
    }
    assert_eq!(world.received(), 3 * SOL / 20);
}

#[cfg(unix)]
#[test]
fn three_hundred_payments_at_once_fit_in_1024_open_files() {
    let world = World::on(Cluster::with_slot_time(400), |_, _| {
        "--per-tx 1 --daily 9 --daily-count 512 --deposit 9".into()
    });
    let purser = world.machine.command("mcp");
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -n 1024; exec \"$@\"", "sh"]).arg(purser.get_program());
    limited.args(purser.get_args()).env("PURSER_HOME", world.machine.path("home"));
    let mut client = Client::start(limited, "2025-11-25");

    let mut open: Vec<_> =
        (100..400).map(|n| to_ada(&format!("0.01{n}"), &format!("inv-{n}"))).collect();
    // A slow machine leaves some unfinished or not started, and those are asked for again.
    while !open.is_empty() {
        let calls: Vec<_> =
            open.iter().map(|each| client.begin("request_payment", each.clone())).collect();
        let mut answers = calls.into_iter().map(|call| client.finish(call));
        open.retain(|_| match answers.next().unwrap() {
            late if late.0["status"] == "pending"
                || matches!(late.0["code"].as_str(), Some("BUSY" | "EXPIRED")) =>
            {
                true
            }
            late if late.0["message"]
                .as_str()
                .is_some_and(|said| said.contains("the timeout came first")) =>
            {
                true
            }
            answer => answer.paid().0.is_null(),
        });
    }
    assert_eq!(world.received(), (100..400).map(|n| 10_000_000 + n * 10_000).sum::<u64>());
}

#[test]
fn a_refusal_gives_its_code_what_is_left_and_when_to_try_again() {
    let world = World::with("--per-tx 0.1 --daily 0.15 --deposit 1");
    let mut client = Client::on(&world.machine);
    client.settle("request_payment", to_ada("0.1", "a")).paid();
    client.call("request_payment", to_ada("5", "b")).refused("PER_TX_LIMIT").hints("do not split");
    let over = client.call("request_payment", to_ada("0.06", "c")).refused("DAILY_AMOUNT_LIMIT");
    assert!(over.has("remaining", "0.05").text("retry_at").ends_with('Z'));
    let stranger = json!({ "recipient": wallet().to_string(), "amount": "0.01" });
    client
        .call("request_payment", stranger)
        .refused("RECIPIENT_NOT_APPROVED")
        .hints("list_recipients");
    world.owner("pause").ok();
    client
        .call("request_payment", to_ada("0.01", "d"))
        .refused("PAUSED")
        .hints("the person you work for");
    assert_eq!(world.received(), SOL / 10);
}

#[test]
fn arguments_are_read_strictly_and_no_amount_goes_through_a_float() {
    let world = World::with("--per-tx 2 --daily 2 --deposit 3");
    let mut client = Client::on(&world.machine);
    for tool in ["check_payment", "request_payment"] {
        for key in ["approved", "new"] {
            let mut arguments = to_ada("0.05", "a");
            arguments[key] = true.into();
            let answer = client.call(tool, arguments).refused("NOT_UNDERSTOOD").hints("schema");
            assert!(answer.text("message").contains(key));
        }
        for number in [json!(0.05), json!(1.0), json!(-1), json!(1_u64 << 53)] {
            let arguments = json!({ "recipient": "ada", "amount": number });
            client.call(tool, arguments).refused("AMOUNT_INVALID").hints("as a string");
        }
        client.call(tool, json!({})).refused("NOT_UNDERSTOOD");
        client.call(tool, to_ada("0.0000000001", "a")).refused("AMOUNT_PRECISION");
        client
            .call(tool, json!({ "recipient": "ada", "amount": "1", "asset": "BONK" }))
            .is("refused");
    }
    client.call("get_budget", json!({ "policy": "another" })).refused("NOT_UNDERSTOOD");
    client.call("list_payments", json!({ "limit": 0 })).refused("NOT_UNDERSTOOD");
    assert_eq!(world.received(), 0);
    client.settle("request_payment", json!({ "recipient": "ada", "amount": 1 })).paid();
    assert_eq!(world.received(), SOL);
}

#[test]
fn above_the_threshold_a_request_is_only_a_proposal_until_a_person_approves() {
    let world = World::with("--per-tx 0.1 --daily 0.3 --deposit 1 --approval-above 0.05");
    let mut client = Client::on(&world.machine);
    let waiting = client.call("request_payment", to_ada("0.08", "big")).is("needs_approval");
    client
        .call("request_payment", to_ada("0.08", "invented"))
        .refused("POSSIBLE_DUPLICATE")
        .has("duplicate_of", "big");
    assert_eq!(world.received(), 0);
    world.owner(&format!("approve '{}' --ticket T-1", waiting.text("proposal"))).ok();
    client.settle("request_payment", to_ada("0.08", "big")).paid();
    assert_eq!(world.received(), SOL * 8 / 100);
}

#[test]
fn an_order_is_refunded_once_and_only_to_its_customer() {
    let (world, customer) =
        (World::with("--per-tx 0.1 --daily 0.3 --deposit 1 --refunds"), wallet());
    let mut client = Client::on(&world.machine);
    let refund = |amount| json!({ "order": "1001", "amount": amount });
    client.call("get_order", json!({ "order": "1001" })).refused("ORDER_NOT_FOUND");
    world
        .owner(&format!("order record 1001 --customer {customer} --paid 0.08 --status delivered"))
        .ok();
    client.call("get_order", json!({ "order": "1001" })).is("delivered").has("paid", "0.08");

    let diverted = json!({ "order": "1001", "amount": "0.05", "recipient": "ada" });
    client.call("request_refund", diverted).refused("NOT_UNDERSTOOD");
    client
        .call("request_refund", json!({ "order": "1001", "amount": 0.05 }))
        .refused("AMOUNT_INVALID");
    client.call("request_refund", refund("0.09")).refused("AMOUNT_EXCEEDS_ORDER");
    client.settle("request_refund", refund("0.05")).paid();
    client.call("request_refund", refund("0.05")).is("already_paid");
    client.call("request_refund", refund("0.03")).refused("ORDER_ALREADY_REFUNDED");
    client.call("get_payment", json!({ "id": "refund:1001" })).is("paid");
    assert_eq!(world.cluster.lamports(&customer), SOL / 20);
}
