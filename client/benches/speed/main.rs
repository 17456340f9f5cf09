//! Times each feature through the CLI, the library and MCP, behind a node that is 50 ms away.
//!
//! Run it with `cargo bench --bench speed`, on an idle machine. Peak memory needs GNU `time`.

mod node;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/support/mod.rs"]
mod support;

use anchor_client::{CommitmentConfig, Transaction};
use node::{DistantNode, McpClient};
use purser_client::intent::Intent;
use purser_client::payment::{Ask, Options, Status};
use purser_client::{Signer, chain::Chain};
use serde_json::json;
use solana_rpc_client::rpc_client::RpcClient;
use std::fmt::Write;
use std::time::{Duration, Instant};
use support::{Cluster, World, wallet};

const SLOT_MILLISECONDS: u64 = 400;
const SAMPLES: usize = 21;
const ROOMY: &str = "--per-tx 1 --daily 900 --daily-count 1024 --deposit 900";

fn main() {
    println!("| What | Time | |\n|---|--:|---|");
    let one_payment = single_calls();
    batches_and_books(one_payment);
    imports();
    fleets();
    offline();
}

fn world() -> (World, DistantNode) {
    let world = World::on(Cluster::with_slot_time(SLOT_MILLISECONDS), |_, _| ROOMY.into());
    let node = DistantNode::to(&world.cluster.url);
    (world, node)
}

fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    work();
    started.elapsed()
}

/// The samples start at evenly spread points of a slot, so that no client gains from its phase.
fn median(mut work: impl FnMut(usize)) -> Duration {
    let sample = |index: usize| {
        std::thread::sleep(
            Duration::from_millis(SLOT_MILLISECONDS) * index as u32 / SAMPLES as u32,
        );
        time(|| work(index))
    };
    let mut times: Vec<_> = (0..SAMPLES).map(sample).collect();
    times.sort();
    times[SAMPLES / 2]
}

fn report(what: &str, time: Duration, remark: &str) {
    println!("| {what} | {:.1} ms | {remark} |", time.as_secs_f64() * 1000.0);
}

/// Gives the time of one payment through the CLI.
fn single_calls() -> Duration {
    let (world, node) = world();
    let owner = world.machine.key("owner.json");
    let stock = RpcClient::new_with_commitment(node.url(), CommitmentConfig::confirmed());
    let bare = median(|index| {
        let transfer = solana_system_interface::instruction::transfer(
            &world.owner,
            &world.ada,
            1_000_000 + index as u64,
        );
        let blockhash = stock.get_latest_blockhash().unwrap();
        let transaction = Transaction::new_signed_with_payer(
            &[transfer],
            Some(&owner.pubkey()),
            &[&owner],
            blockhash,
        );
        stock.send_and_confirm_transaction(&transaction).unwrap();
    });
    report("a bare transfer by the stock client", bare, "");

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let home = world.machine.home();
    let chain = Chain::new(purser_client::chain::Node::new(node.url().parse().unwrap())).unwrap();
    let agent = purser_client::payment::Agent::new(
        chain,
        home.agent_key().unwrap(),
        home.journal().unwrap(),
    )
    .unwrap();
    let mut mcp = McpClient::start(world.machine.command(&format!("mcp --url {}", node.url())));
    let cli = |line: String| world.run(&format!("{line} --url {}", node.url()));

    let pay = |what: &str, work: &mut dyn FnMut(usize)| {
        let time = median(|index| node.watch(|| work(index)));
        let ratio = time.as_secs_f64() / bare.as_secs_f64();
        report(
            what,
            time,
            &format!(
                "{ratio:.2}× the bare transfer; {} round trips before the send",
                node.round_trips()
            ),
        );
        time
    };
    let by_cli = pay("`pay`, CLI", &mut |index| {
        drop(cli(format!("pay --to ada --amount 0.01{index:02} --id a{index}")).is("paid"))
    });
    pay("`pay` from a sentence, CLI", &mut |index| {
        drop(cli(format!("pay 'send 0.02{index:02} SOL to ada'")).is("paid"))
    });
    pay("`pay`, library", &mut |index| {
        let intent = Intent::from_json(
            &json!({ "recipient": "ada", "amount": format!("0.03{index:02}") }).to_string(),
        )
        .unwrap();
        assert_eq!(
            runtime.block_on(agent.pay(Ask::Intent(intent), &Options::default())).unwrap().status,
            Status::Paid
        );
    });
    pay("`request_payment`, MCP", &mut |index| {
        let receipt = mcp.call(
            "request_payment",
            &json!({ "recipient": "ada", "amount": format!("0.04{index:02}") }),
        );
        assert_eq!(receipt["status"], "paid");
    });

    let read = |what: &str, work: &mut dyn FnMut()| {
        let time = median(|_| node.watch(&mut *work));
        report(what, time, &format!("{} round trip", node.round_trips()));
    };
    read("`budget`, CLI", &mut || drop(cli("budget".into()).ok()));
    read("`budget`, library", &mut || drop(runtime.block_on(agent.budget()).unwrap()));
    read("`get_budget`, MCP", &mut || {
        assert!(mcp.call("get_budget", &json!({}))["remaining"].is_string())
    });
    by_cli
}

fn batches_and_books(one_payment: Duration) {
    for rows in [100, 1000] {
        let (world, node) = world();
        world
            .machine
            .write("batch.csv", csv("recipient,amount", rows, |row| format!("ada,0.01{row:04}")));
        let run = |line: &str| time(|| world.run(&format!("{line} --url {}", node.url())).ok());
        let batch = run("pay --batch batch.csv");
        let gain = one_payment.as_secs_f64() * rows as f64 / batch.as_secs_f64();
        report(
            &format!("`pay --batch`, {rows} rows"),
            batch,
            &format!("{gain:.0}× faster than one by one"),
        );
        report(&format!("`history --chain`, {rows} payments"), run("history --chain"), "");
        report("the same again", run("history --chain"), "");
    }
}

fn imports() {
    for rows in [100, 1000] {
        let (world, node) = world();
        world.machine.write(
            "names.csv",
            csv("name,address", rows, |row| format!("supplier {row},{}", wallet())),
        );
        world.machine.write(
            "orders.csv",
            csv("order,customer,paid,status", rows, |row| {
                format!("{row},{},5,delivered", wallet())
            }),
        );
        for (command, file) in [("recipient import", "names.csv"), ("order import", "orders.csv")] {
            let import =
                time(|| world.owner(&format!("{command} {file} --url {}", node.url())).ok());
            report(&format!("`{command}`, {rows} rows"), import, "");
        }
    }
}

fn fleets() {
    let world = World::on(Cluster::with_slot_time(20), |_, _| ROOMY.into());
    let node = DistantNode::to(&world.cluster.url);
    for (policies, more) in [(20, 19), (200, 180)] {
        (0..more).for_each(|_| {
            drop(
                world
                    .owner(&format!("policy create --agent {} --per-tx 1 --daily 1", wallet()))
                    .ok(),
            )
        });
        let list = median(|_| {
            node.watch(|| drop(world.run(&format!("policy list --url {}", node.url())).ok()))
        });
        report(
            &format!("`policy list`, {policies} policies"),
            list,
            &format!("{} calls in {} round trips", node.calls(), node.round_trips()),
        );
    }
}

fn offline() {
    let world = World::new();
    world
        .machine
        .write("huge.csv", csv("recipient,amount", 100_000, |row| format!("ada,1.{row:06}")));
    let refusing = time(|| world.run("pay --batch huge.csv").is("refused"));
    report("`pay --batch`, 100,000 rows checked, refused and journalled", refusing, "");
    for line in [
        "address",
        "parse 'send two hundred SOL to ada for lunch' --name ada",
        "history",
        "proposals",
    ] {
        let command = world.machine.command(line);
        let mut measured = std::process::Command::new("time");
        measured
            .args(["-f", "%M"])
            .arg(command.get_program())
            .args(command.get_args())
            .env("PURSER_HOME", world.machine.path("home"));
        let kilobytes = measured.output().ok().and_then(|output| {
            String::from_utf8(output.stderr).ok()?.lines().last()?.parse::<u64>().ok()
        });
        let memory = kilobytes
            .map(|kilobytes| format!("{} MB at peak", kilobytes.div_ceil(1000)))
            .unwrap_or_default();
        let name = line.split(' ').next().unwrap_or(line);
        report(
            &format!("`{name}`, with 100,000 journal rows"),
            median(|_| drop(world.run(line).ok())),
            &memory,
        );
    }
}

fn csv(heading: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    (0..rows).fold(format!("{heading}\n"), |mut file, index| {
        writeln!(file, "{}", row(index)).unwrap();
        file
    })
}
