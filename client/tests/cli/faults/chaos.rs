//! A seeded mix of every fault, judged by the chain's balances.
//!
//! `PURSER_PAYMENTS` makes the run longer, and `PURSER_SEED` picks another. The seed fixes each
//! try's faults, but not how the processes interleave.

use super::{Trial, Victim, swallow, together};
use crate::support::proxy::{Call, Proxy, Reply};
use crate::support::{Machine, wallet};
use purser_client::Pubkey;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const WORKERS: usize = 8;
/// Payments under one policy, whose daily limit has room for 30 of them.
const ROUND: usize = 40;
const LAMPORTS: u64 = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    LostRequest,
    LostReply,
    Busy,
    Behind,
    /// An answer from earlier, a signature that is not known, or a transaction that is dropped.
    Stale,
    /// A transaction that lands late, or a blockhash that is called invalid early.
    Untimely,
    KilledBefore,
    KilledAfter,
}

#[derive(Default)]
struct Tally {
    faulted_payments: usize,
    faults: BTreeMap<Fault, usize>,
    statuses: BTreeMap<String, usize>,
}

/// One id, paid to a wallet of its own, so that a balance says how often it was paid.
struct Payment {
    wallet: Pubkey,
    /// For each machine, what its last try said, or `killed`.
    said: [Option<String>; 2],
    faults: Vec<Fault>,
}

/// The first answer that the cluster gave to each read.
type Memory = Arc<Mutex<HashMap<String, Value>>>;

#[test]
fn under_any_mix_of_faults_no_id_pays_twice_and_no_status_lies() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (seed, payments) = (setting("PURSER_SEED", 1), setting("PURSER_PAYMENTS", ROUND));
    let mut tally = Tally::default();
    for round in 0..payments.div_ceil(ROUND) {
        println!("PURSER_SEED={}", seed + round);
        run_round((seed + round) as u64, &mut tally);
    }
    let Tally { faulted_payments, faults, statuses } = tally;
    println!("{faulted_payments} faulted payments\nfaults: {faults:?}\ntries: {statuses:?}");
    assert!(faulted_payments > payments / 2 && statuses.contains_key("pending"));
}

fn run_round(seed: u64, tally: &mut Tally) {
    let trial = Trial::with("--per-tx 0.01 --daily 0.3 --deposit 1");
    let (world, memory) = (&trial.world, Memory::default());
    let wallets: Vec<_> = (0..ROUND).map(|_| wallet()).collect();
    let rows = wallets.iter().enumerate().map(|(index, wallet)| format!("r{index},{wallet}\n"));
    world.machine.write("names.csv", format!("name,address\n{}", String::from_iter(rows)));
    world.owner("recipient import names.csv").ok();
    let (funds, second) = (world.cluster.lamports(&world.vault), world.second_host());
    let hosts = [&world.machine, &second];

    let payments = together(WORKERS, |worker| {
        let mut rng = StdRng::seed_from_u64(seed << 8 | worker as u64);
        let own = wallets.iter().skip(worker).step_by(WORKERS);
        Vec::from_iter(own.map(|wallet| try_to_pay(&trial, hosts, *wallet, &memory, &mut rng)))
    });

    for host in hosts {
        host.run("reconcile").ok();
        assert_eq!(host.home().journal().unwrap().unresolved().unwrap(), []);
    }
    let mut paid = 0;
    for (payment, statuses) in payments.into_iter().flatten() {
        paid += judge(&trial, hosts, &payment);
        tally.faulted_payments += usize::from(!payment.faults.is_empty());
        payment.faults.iter().for_each(|fault| *tally.faults.entry(*fault).or_default() += 1);
        statuses.into_iter().for_each(|status| *tally.statuses.entry(status).or_default() += 1);
    }
    assert!((1..=30 * LAMPORTS).contains(&paid));
    assert_eq!(world.cluster.lamports(&world.vault), funds - paid);
}

/// Makes up to three tries at one id, from either machine, each through a faulty node of its own.
fn try_to_pay(
    trial: &Trial,
    hosts: [&Machine; 2],
    wallet: Pubkey,
    memory: &Memory,
    rng: &mut StdRng,
) -> (Payment, Vec<String>) {
    let cluster = &trial.world.cluster;
    let mut payment = Payment { wallet, said: [None, None], faults: Vec::new() };
    let mut statuses = Vec::new();
    for _ in 0..rng.random_range(1..=3) {
        let (node, victim) = (Proxy::to(&cluster.url), Victim::default());
        let faults = misbehave(&node, &victim, memory, StdRng::from_rng(rng));
        let (host, timeout) = (usize::from(rng.random_ratio(1, 4)), rng.random_range(1..=7));
        let line = format!(
            "pay --to {wallet} --amount 0.01 --id {wallet} --timeout {timeout} -y --output json --url {}",
            node.url
        );
        let run = victim.run(hosts[host].command(&line));
        let status = run.as_ref().map_or("killed", |run| run.text("status"));
        if matches!(status, "paid" | "already_paid") {
            assert_eq!(cluster.lamports(&wallet), LAMPORTS, "{run:#?}");
        }
        // An error says only that this try sent nothing.
        if status != "error" {
            payment.said[host] = Some(status.into());
        }
        statuses.push(status.to_owned());
        payment.faults.append(&mut faults.lock().unwrap());
    }
    (payment, statuses)
}

/// Compares all that was said of a payment with its wallet's balance, and gives that.
fn judge(trial: &Trial, hosts: [&Machine; 2], Payment { wallet, said, .. }: &Payment) -> u64 {
    let balance = trial.world.cluster.lamports(wallet);
    assert!(balance == 0 || balance == LAMPORTS, "{wallet} was paid twice");
    if said.iter().flatten().all(|status| status == "refused") {
        assert_eq!(balance, 0, "{wallet} was paid after {said:?}");
    }
    for (host, _) in hosts.into_iter().zip(said).filter(|(_, said)| said.is_some()) {
        let run = host.run(&format!("status {wallet}"));
        match (balance, run.text("status")) {
            (LAMPORTS, "paid") | (0, "refused") => {}
            _ => assert_eq!((balance, &run.json["code"]), (0, &json!("UNKNOWN_ID")), "{run:#?}"),
        }
    }
    balance
}

/// Sets a node failing at random, and gives the list of what it does.
fn misbehave(
    node: &Proxy,
    victim: &Victim,
    memory: &Memory,
    mut rng: StdRng,
) -> Arc<Mutex<Vec<Fault>>> {
    use Fault::*;
    let (percent, kinds) = (rng.random_range(15..50), [LostRequest, LostReply, Busy, Behind]);
    let mut kinds = [&kinds[..], &[Stale, Stale, Untimely, Untimely]].concat();
    kinds.extend(rng.random_bool(0.4).then_some([KilledBefore, KilledAfter]).iter().flatten());
    let done = Arc::new(Mutex::new(Vec::new()));
    let (log, victim, memory, rng) =
        (done.clone(), victim.clone(), memory.clone(), Mutex::new(rng));
    node.behave(move |call| {
        let (strikes, fault, delay) = {
            let mut rng = rng.lock().unwrap();
            let percent = if call.method == "sendTransaction" { 2 * percent } else { percent };
            let fault = kinds[rng.random_range(..kinds.len())];
            (rng.random_ratio(percent, 100), fault, rng.random_range(..4_000_u64))
        };
        let reply = strikes.then(|| inject(fault, call, &victim, &memory, delay)).flatten();
        log.lock().unwrap().extend(reply.is_some().then_some(fault));
        reply.unwrap_or_else(|| {
            let response = call.forward();
            memory.lock().unwrap().entry(subject(call)).or_insert_with(|| response.clone());
            Reply::Json(response)
        })
    });
    done
}

fn inject(
    fault: Fault,
    call: &Call,
    victim: &Victim,
    memory: &Memory,
    delay: u64,
) -> Option<Reply> {
    Some(match (fault, call.method) {
        (Fault::LostRequest, _) => Reply::HangUp,
        (Fault::LostReply, _) => {
            call.forward();
            Reply::HangUp
        }
        (Fault::Busy, _) => Reply::Status(429),
        (Fault::Behind, _) => call.error(-32016),
        (Fault::Stale, "sendTransaction") => swallow(call),
        (Fault::Stale, _) => Reply::Json(memory.lock().unwrap().get(&subject(call))?.clone()),
        (Fault::Untimely, "sendTransaction") => {
            call.forward_after(Duration::from_millis(delay));
            swallow(call)
        }
        (Fault::Untimely, "isBlockhashValid") => {
            let mut response = call.forward();
            response["result"]["value"] = json!(false);
            Reply::Json(response)
        }
        (Fault::Untimely, _) => return None,
        (Fault::KilledBefore, _) => victim.kill(),
        (Fault::KilledAfter, _) => {
            call.forward();
            victim.kill()
        }
    })
}

fn subject(call: &Call) -> String {
    format!("{} {}", call.method, call.request["params"][0])
}
