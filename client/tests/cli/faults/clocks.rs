//! A machine whose clock is wrong. The cluster's is moved, which is the same to both.

use super::{PAY, Trial};

const HOURS: i64 = 5 * 3600;

#[test]
fn paid_at_is_the_chains_time_and_doctor_reports_the_skew() {
    let trial = Trial::on_slots_of(200, "--per-tx 0.1 --daily 5 --deposit 5");
    let level = || {
        let findings = trial.run("doctor").json["findings"].take();
        findings.as_array().unwrap().iter().find(|each| each["check"] == "clock").unwrap()["level"]
            .clone()
    };
    assert_eq!(level(), "ok");
    trial.world.cluster.skip(HOURS);
    assert_eq!(level(), "warning");

    let start = trial.world.cluster.now();
    let paid = trial.run(&format!("{PAY} --id a")).is("paid");
    let at = chrono::DateTime::parse_from_rfc3339(paid.text("paid_at")).unwrap().timestamp();
    assert!((start..=trial.world.cluster.now() + 3).contains(&at), "{paid:#?}");
}

#[test]
fn a_reservation_made_while_the_clock_was_ahead_holds_nothing() {
    let trial = Trial::new();
    trial.world.machine.at_terminal(&format!("{PAY} --id a")).sees("[y/N]");
    trial.run("budget").has("remaining", "4.95");
    let sql = "UPDATE payments SET held_until = held_until + ?";
    super::journal::open(&trial).execute(sql, [HOURS]).unwrap();
    trial.run("budget").has("remaining", "5");
    trial.run("status a").refused("EXPIRED");
}
