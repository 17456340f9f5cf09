//! Revisions, the list of tools, and input that is not a proper call.

use super::client::{CURRENT, Client, to_ada};
use crate::support::{Machine, SOL, World};
use serde_json::{Value, json};

/// Nothing listens on port 1.
pub const NO_NODE: &str = "http://127.0.0.1:1";

#[test]
fn every_revision_served_can_list_tools_and_pay() {
    let world = World::new();
    let revisions = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", CURRENT];
    for (revision, hundredths) in revisions.into_iter().zip(1..) {
        let mut client = Client::start(world.machine.command("mcp --output json"), revision);
        if revision == CURRENT {
            assert_eq!(client.greeting["supportedVersions"], json!(revisions));
        } else {
            assert_eq!(client.greeting["protocolVersion"], revision);
        }
        assert!(client.greeting["instructions"].as_str().unwrap().contains("at most once"));
        assert_eq!(tools(&mut client).len(), 8);
        client.settle("request_payment", to_ada(&format!("0.0{hundredths}"), revision)).paid();
        assert!(client.hang_up());
    }
    assert_eq!(world.received(), SOL * 15 / 100);
}

#[test]
fn only_the_two_requests_may_move_money_and_no_tool_executes() {
    let machine = Machine::new(NO_NODE);
    let mut client = Client::on(&machine);
    let tools = tools(&mut client);
    let named = |read_only: bool| {
        let level = tools.iter().filter(|tool| tool["annotations"]["readOnlyHint"] == read_only);
        level.map(|tool| tool["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        named(true),
        "get_budget list_recipients check_payment get_payment list_payments get_order"
    );
    assert_eq!(named(false), "request_payment request_refund");
    for tool in &tools {
        assert_ne!(tool["annotations"]["destructiveHint"], tool["annotations"]["readOnlyHint"]);
        assert_eq!(tool["inputSchema"]["additionalProperties"], false, "{tool}");
        assert!(tool["inputSchema"]["properties"].is_object(), "{tool}");
        assert_eq!(tool["outputSchema"]["type"], "object", "{tool}");
    }
    for name in ["approve", "withdraw"] {
        let response = client.request("tools/call", json!({ "name": name, "arguments": {} }));
        assert_eq!(response["error"]["code"], -32602, "{response}");
    }
}

#[test]
fn lines_that_are_not_requests_do_not_stop_the_server() {
    let machine = Machine::new(NO_NODE);
    let mut client = Client::on(&machine);
    for line in ["", "not json", "[]", r#"{"jsonrpc":"2.0"}"#, &"[".repeat(10_000)] {
        client.write_line(line);
    }
    assert_eq!(tools(&mut client).len(), 8);
    assert!(client.hang_up());
}

#[test]
fn a_request_that_is_too_deep_or_too_long_gets_an_error() {
    let machine = Machine::new(NO_NODE);
    let mut client = Client::on(&machine);
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    for (id, note) in [(900, deep), (901, format!("\"{}\"", "a".repeat(3 << 20)))] {
        client.write_line(&format!(
            r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{{"name":"request_payment","arguments":{{"note":{note}}}}}}}"#
        ));
        assert!(client.response(id)["error"]["message"].is_string());
    }
    assert_eq!(tools(&mut client).len(), 8);
}

#[test]
fn the_server_takes_no_other_key_and_says_so_off_the_protocol() {
    let run =
        Machine::new(NO_NODE).run("mcp --keypair owner.json").exits(2).says("only the agent's key");
    assert_eq!(run.stdout, "");
}

fn tools(client: &mut Client) -> Vec<Value> {
    client.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
}
