//! Slow nodes, impatient clients, and a profile that changes under a running server.

use super::client::{Client, to_ada};
use super::protocol::NO_NODE;
use crate::support::proxy::{Proxy, Reply};
use crate::support::{Cluster, Machine, SOL, World, wallet};
use serde_json::json;
use std::time::{Duration, Instant};

/// Has the proxy take transactions and pass none on.
fn drop_transactions(proxy: &Proxy) {
    proxy.behave(|call| match call.method {
        "sendTransaction" => Reply::HangUp,
        _ => call.pass(),
    });
}

/// On a cluster whose transactions outlast a call.
fn unhurried_world() -> World {
    World::on(Cluster::with_slot_time(400), |_, _| "--per-tx 0.1 --daily 0.3 --deposit 1".into())
}

#[test]
fn a_stalled_payment_is_pending_within_20_seconds_and_then_paid_once() {
    let world = unhurried_world();
    let proxy = Proxy::to(&world.cluster.url);
    let mut client = Client::through(&world.machine, &proxy.url);
    drop_transactions(&proxy);
    client.call("request_payment", to_ada("0.05", "first")).is("pending").hints("cannot pay twice");
    proxy.behave(|_| Reply::HangUp);
    client.call("get_payment", json!({ "id": "first" })).is("pending");
    assert_eq!(client.call("list_payments", json!({})).0["payments"][0]["status"], "pending");
    assert_eq!(world.received(), 0);

    proxy.behave(|call| call.pass());
    let invented = client.call("request_payment", to_ada("0.05", "invented"));
    invented.refused("POSSIBLE_DUPLICATE").has("duplicate_of", "first");
    client.settle("request_payment", to_ada("0.05", "first")).paid();
    client.call("get_payment", json!({ "id": "invented" })).is("refused");
    assert_eq!(world.received(), SOL / 20);
}

#[test]
fn a_cancelled_call_a_killed_server_and_a_retry_make_one_payment() {
    let world = unhurried_world();
    let proxy = Proxy::to(&world.cluster.url);
    let mut client = Client::through(&world.machine, &proxy.url);
    drop_transactions(&proxy);
    let request = json!({ "recipient": "ada", "amount": "0.05" });
    let call = client.begin("request_payment", request.clone());
    let started = Instant::now();
    while !proxy.take_log().contains(&"sendTransaction".into()) {
        assert!(started.elapsed() < Duration::from_secs(60), "nothing was sent");
        std::thread::sleep(Duration::from_millis(20));
    }
    client.notify("notifications/cancelled", json!({ "requestId": call }));
    client.call("get_budget", json!({})).has("remaining", "0.25");
    drop(client);

    Client::on(&world.machine).settle("request_payment", request).paid();
    assert_eq!(world.received(), SOL / 20);
}

#[test]
fn every_tool_answers_within_20_seconds_when_the_node_hangs() {
    let world = World::new();
    let proxy = Proxy::to(&world.cluster.url);
    proxy.behave(|_| {
        std::thread::sleep(Duration::from_secs(40));
        Reply::HangUp
    });
    let mut client = Client::through(&world.machine, &format!("{}/secret-key", proxy.url));
    let started = Instant::now();
    let calls = [
        ("get_budget", json!({})),
        ("list_recipients", json!({})),
        ("get_payment", json!({ "id": "a" })),
        ("get_order", json!({ "order": "1" })),
        ("check_payment", to_ada("0.05", "a")),
        ("request_payment", to_ada("0.05", "a")),
        ("request_refund", json!({ "order": "1", "amount": "0.05" })),
    ];
    let calls = calls.map(|(tool, arguments)| client.begin(tool, arguments));
    client.call("list_payments", json!({})).has("payments", json!([]));
    for call in calls {
        let answer = client.finish(call).is("error").hints("same call again");
        assert!(!answer.0.to_string().contains("secret-key"), "{answer:?}");
    }
    assert!(started.elapsed() < Duration::from_secs(20), "{:?}", started.elapsed());
}

#[test]
fn a_server_started_before_init_explains_itself_and_follows_init_and_a_new_key() {
    let (cluster, ada) = (Cluster::start(), wallet());
    let machine = Machine::new(&cluster.url);
    let mut client = Client::on(&machine);
    client.call("get_budget", json!({})).is("error").has("code", "NOT_SET_UP").hints("purser init");

    machine.funded_key(&cluster, "owner.json");
    machine
        .run(&format!("init -k owner.json --per-tx 1 --daily 1 --deposit 1 --recipient ada={ada}"))
        .ok();
    client.settle("request_payment", to_ada("0.01", "old key")).paid();
    machine.run("agent rotate -k owner.json").ok();
    client.settle("request_payment", to_ada("0.02", "new key")).paid();
    machine.run(&format!("agent rotate {} -k owner.json", wallet())).ok();
    client.call("request_payment", to_ada("0.03", "no key")).refused("NOT_THE_AGENT");
    assert_eq!(cluster.lamports(&ada), SOL * 3 / 100);

    let mut cut_off = Client::through(&machine, NO_NODE);
    cut_off.call("get_budget", json!({})).is("error").has("code", "NODE_UNREACHABLE");
}
