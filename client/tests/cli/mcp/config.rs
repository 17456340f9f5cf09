//! `mcp config`.

use super::client::{CURRENT, Client};
use super::protocol::NO_NODE;
use crate::support::{Machine, Run, World};
use serde_json::json;
use std::process::Command;

#[test]
fn the_printed_settings_start_this_agent_from_any_folder() {
    let world = World::new();
    let mut printing = world.machine.command("mcp config");
    let run = Run::from(printing.env("PURSER_HOME", "home").output().unwrap()).ok().says("Cursor");
    let server = &run.json["mcpServers"]["purser"];
    assert_eq!(server["args"], json!(["mcp", "--profile", "default"]));

    let mut command = Command::new(server["command"].as_str().unwrap());
    command.args(["mcp", "--profile", "default", "--url", &world.cluster.url]).current_dir("/");
    command.env_clear().env("PURSER_HOME", server["env"]["PURSER_HOME"].as_str().unwrap());
    Client::start(command, CURRENT)
        .call("get_budget", json!({}))
        .has("agent", world.agent.to_string());
}

#[test]
fn claude_code_gets_a_command_that_survives_the_shell() {
    let machine = Machine::new(NO_NODE);
    let home = machine.path("ada's $home");
    let mut printing = machine.command("mcp config claude-code --profile shop --allow-mainnet");
    let run =
        Run::from(printing.env("PURSER_HOME", &home).output().unwrap()).ok().says("NOT_SET_UP");
    let expected = [
        "claude|mcp|add|purser-shop|--scope|user|--env",
        &format!("PURSER_HOME={}|--", home.display()),
        std::fs::canonicalize(env!("CARGO_BIN_EXE_purser")).unwrap().to_str().unwrap(),
        &format!("mcp|--profile|shop|--url|{NO_NODE}|--allow-mainnet"),
    ]
    .join("|");
    assert_eq!(shlex::split(&run.stdout).unwrap().join("|"), expected);
}

#[test]
fn a_key_in_the_nodes_url_is_never_printed() {
    let machine = Machine::new(NO_NODE);
    let hides_it = |run: Run| assert!(!format!("{run:?}").contains("s3cret"), "{run:#?}");
    for url in
        ["http://127.0.0.1:1/s3cret", "http://127.0.0.1:1/?key=s3cret", "http://s3cret@127.0.0.1:1"]
    {
        let command = format!("mcp config cursor --url {url}");
        hides_it(machine.run_plain(&command).exits(2).says("config.toml"));
        machine.write("home/config.toml", format!("url = \"{url}\""));
        hides_it(machine.run_plain(&command).ok().says("\"type\": \"stdio\""));
    }
}
