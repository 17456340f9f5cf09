//! `demo`, `drill` and `localnet`.

use crate::support::{Machine, World};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};

const NO_NODE: &str = "http://127.0.0.1:1";

#[test]
fn the_demo_pays_exactly_the_allowance_and_the_thief_gets_nothing() {
    let demo = Machine::new(NO_NODE).run("demo").ok();
    assert_eq!(demo.json["balances"], json!({ "vault": "0.7", "ada": "0.3", "thief": "0" }));
}

#[test]
fn the_drill_has_no_surprise_and_its_hostile_steps_move_nothing() {
    let drill = Machine::new(NO_NODE).run("drill").ok().has("ok", true);
    assert_eq!(drill.json["cases"].as_array().unwrap().len(), 16);
    assert_eq!(
        drill.json["books"],
        json!({ "deposited": "10000", "honest": "1405", "hostile": "0", "vault": "8595" })
    );
}

#[test]
fn localnet_serves_the_program_and_names_a_port_that_is_taken() {
    let mut localnet = Machine::new(NO_NODE)
        .command("localnet --port 0 --slot-time 50 --output json")
        .spawn()
        .unwrap();
    let ready = BufReader::new(localnet.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = serde_json::from_str::<Value>(&ready).unwrap()["url"].as_str().unwrap().to_owned();

    let machine = Machine::new(&url);
    let runs = [
        machine.run("keygen --outfile owner.json"),
        machine.run("airdrop 2 -k owner.json"),
        machine.run("init -k owner.json --per-tx 1 --daily 1"),
    ];
    let taken = machine.run(&format!("localnet --port {}", url.rsplit(':').next().unwrap()));
    localnet.kill().unwrap();
    localnet.wait().unwrap();
    runs.into_iter().for_each(|run| drop(run.ok()));
    taken.fails("LOCALNET").says("--port");
}

#[test]
fn a_sentence_becomes_a_payment_and_the_budget_comes_back_after_a_day() {
    let world = World::new();
    world
        .run("pay 'send 0.1 SOL to Ada for lunch'")
        .is("paid")
        .has("note", "lunch")
        .has("remaining", "0.2");
    assert_eq!(world.received(), 100_000_000);
    world.cluster.skip(86_401);
    world.run("budget").has("remaining", "0.3");
}
