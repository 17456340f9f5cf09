//! Keys, `init` and profiles.

use crate::support::{
    Cluster, Machine, World,
    proxy::{Proxy, Reply},
    wallet,
};
use purser_client::Signer;
use std::os::unix::fs::PermissionsExt;

fn mode(machine: &Machine, name: &str) -> u32 {
    std::fs::metadata(machine.path(name)).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_key_file_is_private_and_never_overwritten() {
    let machine = Machine::new("http://127.0.0.1:1");
    let address = machine.run("keygen --outfile key.json").ok().address("address");
    assert_eq!(mode(&machine, "key.json"), 0o600);
    machine.run("keygen --outfile key.json").fails("KEY_EXISTS");
    assert_eq!(machine.run_plain("address -k key.json").ok().stdout, format!("{address}\n"));
}

#[test]
fn a_key_file_reads_the_same_however_an_editor_saved_it() {
    let machine = Machine::new("http://127.0.0.1:1");
    let address = machine.run("keygen --outfile key.json").address("address").to_string();
    let text = std::fs::read_to_string(machine.path("key.json")).unwrap().replace(',', ",\r\n ");
    machine.write("bom.json", format!("\u{feff}{text}\r\n"));
    machine.write(
        "utf16.json",
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    for file in ["bom.json", "utf16.json"] {
        machine.run(&format!("address -k {file}")).has("address", &*address);
    }
}

#[test]
fn everything_that_init_writes_is_private() {
    let world = World::new();
    world.run("budget").ok();
    world.owner("agent rotate").ok();
    assert_eq!(mode(&world.machine, "home"), 0o700);
    for file in ["agent.json", "agent.lock", "config.toml", "journal.sqlite"] {
        assert_eq!(mode(&world.machine, &format!("home/{file}")), 0o600, "{file}");
    }
}

#[test]
fn init_run_again_adds_what_is_missing_and_deposits_nothing_twice() {
    let world = World::new();
    let (held, init) =
        (world.cluster.lamports(&world.vault), "init --per-tx 0.1 --daily 0.3 --deposit 1");
    world.owner(&format!("{init} --recipient ada={}", world.ada)).has("status", "unchanged");
    std::fs::remove_file(world.machine.path("home/config.toml")).unwrap();
    let again = world.owner(&format!("{init} --recipient bob={}", wallet())).ok();
    assert_eq!(
        (again.address("policy"), world.cluster.lamports(&world.vault)),
        (world.policy, held)
    );
    world.run("budget").has("recipients", 2);
}

#[test]
fn init_that_was_cut_short_while_growing_finishes() {
    let cluster = Cluster::start();
    let proxy = Proxy::to(&cluster.url);
    let machine = Machine::new(&proxy.url);
    machine.funded_key(&cluster, "owner.json");
    let simulations = std::sync::atomic::AtomicUsize::new(0);
    proxy.behave(move |call| match call.method {
        "simulateTransaction"
            if simulations.fetch_add(1, std::sync::atomic::Ordering::SeqCst) >= 2 =>
        {
            Reply::HangUp
        }
        _ => call.pass(),
    });
    let init = "init -k owner.json --per-tx 1 --daily 5 --daily-count 400 --deposit 2";
    machine.run(init).is("pending").says("2 of 5");
    proxy.behave(|call| call.pass());
    machine.run(init).ok();
    machine.run("budget").has("daily_count", 400).has("vault_balance", "2");
}

#[test]
fn init_never_ignores_other_limits_or_makes_a_second_budget() {
    let world = World::new();
    world
        .owner("init --per-tx 0.01 --daily 0.3")
        .fails("POLICY_EXISTS")
        .says("0.1 SOL -> 0.01 SOL");
    std::fs::remove_file(world.machine.path("home/agent.json")).unwrap();
    world
        .owner("init --per-tx 0.1 --daily 0.3 --deposit 1")
        .fails("POLICY_EXISTS")
        .says("agent rotate");
    assert_eq!(world.run("policy list").json["policies"].as_array().unwrap().len(), 1);
}

#[test]
fn init_remembers_the_url_and_needs_both_limits() {
    let world = World::new();
    let mut bare = std::process::Command::new(env!("CARGO_BIN_EXE_purser"));
    let config = std::fs::read_to_string(world.machine.path("home/config.toml")).unwrap();
    assert!(config.contains(&world.cluster.url), "without it this would go to devnet");
    let budget = bare
        .arg("budget")
        .env_clear()
        .env("PURSER_HOME", world.machine.path("home"))
        .output()
        .unwrap();
    crate::support::Run::from(budget).ok().says("0.3 SOL of 0.3 SOL");
    world.owner("--profile b init --per-tx 1").exits(2).says("--daily");
    world.owner("--profile b init --per-tx 1 --daily 0").refused("LIMITS_INVALID");
}

#[test]
fn an_agents_host_pays_with_only_its_own_key() {
    let world = World::new();
    let host = Machine::new(&world.cluster.url);
    let agent = host
        .run(&format!("init --policy {}", world.policy))
        .has("is_agent", false)
        .address("agent");
    host.run("pay --to ada --amount 0.01").refused("NOT_THE_AGENT");
    world.owner(&format!("agent rotate {agent}")).ok();
    host.run("pay --to ada --amount 0.01").is("paid");
    world.run("pay --to ada --amount 0.02").refused("NOT_THE_AGENT");
}

#[test]
fn profiles_hold_separate_agents_and_the_list_bounds_the_loss() {
    let world = World::new();
    world
        .owner(&format!(
            "--profile two init --per-tx 0.2 --daily 5 --daily-count 2 --recipient ada={}",
            world.ada
        ))
        .ok();
    world.run("--profile two pay --to ada --amount 0.2").is("paid");
    world.run("budget").has("remaining", "0.3");
    let list = world.run("policy list").ok();
    assert_eq!(list.json["policies"][1]["remaining"], "4.8");
    assert_eq!(list.json["at_risk"][0]["amount"], "0.7");
    world.owner("withdraw 0.5").ok();
    world
        .machine
        .run_plain("policy list")
        .says("██████████ 0.3 of 0.3 SOL")
        .says("at most 0.3 SOL");
    world.run("--profile ../escape budget").exits(2);
}

#[test]
fn the_solana_clis_key_serves_the_owner_and_never_the_agent() {
    let world = World::new();
    let owner = world.machine.path("owner.json");
    let config = format!(
        "json_rpc_url: x\nwebsocket_url: ''\nkeypair_path: {}\ncommitment: confirmed\n",
        owner.display()
    );
    world.machine.write(".config/solana/cli/config.yml", config);
    world.run("deposit 1").ok();
    world.owner("pay --to ada --amount 0.01").exits(2);
    std::fs::remove_file(world.machine.path("home/agent.json")).unwrap();
    world.run("pay --to ada --amount 0.01").fails("NOT_SET_UP");
    world.run("address").fails("NOT_SET_UP");
    assert_eq!(world.received(), 0);
}

#[test]
fn signer_uris_are_read_and_those_that_cannot_sign_say_why() {
    let world = World::new();
    let mut piped = world.machine.command("address -k stdin:");
    let output = piped
        .stdin(std::fs::File::open(world.machine.path("owner.json")).unwrap())
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8(output.stdout).unwrap().trim(),
        world.machine.key("owner.json").pubkey().to_string()
    );
    world.run(&format!("pause -k {}", world.owner)).fails("KEY_INVALID").says("--unsigned");
    world.run("pause -k usb://ledger").fails("KEY_INVALID");
}
