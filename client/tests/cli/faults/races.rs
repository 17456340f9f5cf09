//! Eight askers at once, and a limit with room for three.

use super::{PAY, Trial, block_on, together};
use crate::support::{Machine, Run, SOL, World};
use purser_client::intent::Intent;
use purser_client::payment::{Ask, Options, Status};
use std::sync::Barrier;

const ROOM_FOR_THREE: &str = "--per-tx 0.3 --daily 1 --deposit 5";

fn ask(machine: &Machine, index: usize, flags: &str) -> Run {
    machine.run(&format!("pay --to ada --amount 0.3 --id race-{index} {flags}"))
}

fn assert_three_paid(world: &World, runs: Vec<Run>) {
    let (paid, others): (Vec<_>, Vec<_>) = runs.into_iter().partition(|run| run.code == Some(0));
    assert_eq!((paid.len(), world.received()), (3, 9 * SOL / 10));
    others.into_iter().for_each(|run| drop(run.refused("DAILY_AMOUNT_LIMIT")));
}

#[test]
fn of_eight_threads_exactly_three_pay() {
    let world = World::with(ROOM_FOR_THREE);
    let sent = world.cluster.transactions(&world.agent);
    let agent = world.machine.home().agent().unwrap();
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build().unwrap();
    let statuses = together(8, |index| {
        let request = format!(r#"{{"recipient":"ada","amount":"0.3","id":"race-{index}"}}"#);
        let ask = Ask::Intent(Intent::from_json(&request).unwrap());
        runtime.block_on(agent.pay(ask, &Options::default())).unwrap().status
    });
    let count = |status| statuses.iter().filter(|&&other| other == status).count();
    assert_eq!((count(Status::Paid), count(Status::Refused)), (3, 5));
    assert_eq!(world.received(), 9 * SOL / 10);
    assert_eq!(world.cluster.transactions(&world.agent), sent + 3);
}

#[test]
fn of_eight_processes_exactly_three_pay_and_the_rest_send_nothing() {
    let world = World::with(ROOM_FOR_THREE);
    let sent = world.cluster.transactions(&world.agent);
    assert_three_paid(&world, together(8, |index| ask(&world.machine, index, "")));
    assert_eq!(world.cluster.transactions(&world.agent), sent + 3);
}

/// Holds each host's first transaction until all have signed, so that none has seen another's.
fn send_all_at_once(trial: &Trial, hosts: usize) {
    let (barrier, seen) = (Barrier::new(hosts), std::sync::Mutex::new(Vec::new()));
    let released = std::sync::OnceLock::new();
    trial.on("sendTransaction", move |call| {
        let mut seen = seen.lock().unwrap();
        let is_first = !seen.contains(&call.request["params"][0]) && seen.len() < hosts;
        seen.extend(is_first.then(|| call.request["params"][0].clone()));
        drop(seen);
        if is_first {
            barrier.wait();
            released.set(()).ok();
        }
        released.wait();
        call.pass()
    });
}

#[test]
fn of_eight_journals_the_program_lets_exactly_three_pay() {
    let trial = Trial::on_slots_of(200, ROOM_FOR_THREE);
    let hosts: Vec<_> = (0..8).map(|_| trial.world.second_host()).collect();
    let sent = trial.world.cluster.transactions(&trial.world.agent);
    send_all_at_once(&trial, 8);
    let url = format!("--url {}", trial.node.url);
    assert_three_paid(&trial.world, together(8, |index| ask(&hosts[index], index, &url)));
    assert_eq!(trial.world.cluster.transactions(&trial.world.agent), sent + 8);
}

#[test]
fn one_id_on_two_machines_at_once_pays_once() {
    let trial = Trial::on_slots_of(200, ROOM_FOR_THREE);
    let hosts = [trial.world.second_host(), trial.world.second_host()];
    send_all_at_once(&trial, 2);
    let runs = together(2, |index| {
        // Under one blockhash, both machines would sign the very same transaction.
        std::thread::sleep(std::time::Duration::from_millis(500) * index as u32);
        ask(&hosts[index], 0, &format!("--url {}", trial.node.url)).ok()
    });
    let mut statuses = [runs[0].text("status"), runs[1].text("status")];
    statuses.sort_unstable();
    assert_eq!(statuses, ["already_paid", "paid"]);
    assert_eq!(runs[0].text("signature"), runs[1].text("signature"));
    assert_eq!(trial.world.received(), 3 * SOL / 10);
}

#[test]
fn the_same_command_from_eight_processes_pays_once() {
    let world = World::with(ROOM_FOR_THREE);
    let with_id = together(8, |_| ask(&world.machine, 0, "").ok());
    let without = together(8, |_| world.run(PAY));
    for runs in [with_id, without] {
        assert_eq!(runs.iter().filter(|run| run.json["status"] == "paid").count(), 1, "{runs:#?}");
        for run in runs.into_iter().filter(|run| run.code != Some(0)) {
            run.refused("POSSIBLE_DUPLICATE");
        }
    }
    assert_eq!(world.received(), 35 * SOL / 100);
}

#[test]
fn a_yes_that_comes_after_the_name_was_pointed_elsewhere_pays_nobody() {
    let (world, thief) = (World::new(), crate::support::wallet());
    let agent = world.machine.home().agent().unwrap();
    let ask = Ask::Intent(Intent::from_json(r#"{"recipient":"ada","amount":"0.05"}"#).unwrap());
    let receipt = block_on(async {
        let Ok(purser_client::payment::Step::Confirm(prepared)) =
            agent.prepare(ask, &Options::default()).await
        else {
            panic!("it was not offered")
        };
        assert_eq!(prepared.preview().address, Some(world.ada.to_string()));
        world.owner("recipient remove ada").ok();
        world.owner(&format!("recipient add ada {thief}")).ok();
        prepared.confirm().await.unwrap()
    });
    assert_eq!(receipt.code.as_deref(), Some("RECIPIENT_NOT_APPROVED"));
    assert_eq!((world.received(), world.cluster.lamports(&thief)), (0, 0));
}
