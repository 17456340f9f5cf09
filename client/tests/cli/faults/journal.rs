//! A journal that cannot be trusted or written stops a payment before anything is sent.

use super::{AMOUNT, PAY, Trial};
use crate::support::Run;
use rusqlite::Connection;

pub fn open(trial: &Trial) -> Connection {
    Connection::open(trial.world.machine.home().journal_path()).unwrap()
}

/// A trial in which the id `first` is paid.
fn started() -> Trial {
    let trial = Trial::new();
    trial.world.run(&format!("{PAY} --id first")).is("paid");
    trial
}

fn assert_nothing_sent(trial: &Trial) {
    assert!(!trial.node.take_log().contains(&"sendTransaction".into()));
    assert_eq!(trial.world.received(), AMOUNT);
}

#[test]
fn a_damaged_journal_is_left_as_it_is_and_the_chain_stands_in_for_it() {
    let trial = started();
    let path = trial.world.machine.home().journal_path();
    let whole = std::fs::read(&path).unwrap();
    let scribbled = [&whole[..4096], &vec![0x55; whole.len() - 4096]].concat();
    for damaged in [b"not a database".repeat(99), whole[..5000].to_vec(), scribbled] {
        std::fs::write(&path, &damaged).unwrap();
        trial.run(&format!("{PAY} --id second")).fails("JOURNAL").says("is damaged");
        assert_eq!(std::fs::read(&path).unwrap(), damaged);
    }
    std::fs::remove_file(&path).unwrap();
    trial.run(&format!("{PAY} --id first")).is("already_paid");
    assert_nothing_sent(&trial);
}

#[test]
fn a_locked_journal_sends_nothing() {
    let trial = started();
    let holder = open(&trial);
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    trial.run(&format!("{PAY} --id second")).fails("JOURNAL").says("is locked");
    assert_nothing_sent(&trial);
}

#[test]
fn a_newer_journal_sends_nothing() {
    let trial = started();
    open(&trial).pragma_update(None, "user_version", 3).unwrap();
    trial.run(&format!("{PAY} --id second")).fails("VERSION").says("upgrade");
    assert_nothing_sent(&trial);
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_at_any_write_leaves_a_true_status() {
    let trial = started();
    // While another connection is open, the log is kept, so each size limit falls on a later write.
    let (mut statuses, mut paid) = (Vec::new(), 1);
    for blocks in (0..400).step_by(16) {
        let reader = open(&trial);
        reader.execute_batch("PRAGMA wal_checkpoint(TRUNCATE); SELECT 1 FROM payments").unwrap();
        let purser = trial.command(&format!("{PAY} --id limit-{blocks}"));
        let run: Run = std::process::Command::new("sh")
            .args(["-c", &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\""), "sh"])
            .arg(purser.get_program())
            .args(purser.get_args())
            .env("PURSER_HOME", trial.world.machine.path("home"))
            .output()
            .unwrap()
            .into();
        let was_sent = trial.node.take_log().contains(&"sendTransaction".into());
        let run = if was_sent { run.is("paid") } else { run.fails("JOURNAL").says("disk is full") };
        paid += u64::from(was_sent);
        statuses.push(run.text("status").to_owned());
        trial.world.run("reconcile").ok();
    }
    statuses.dedup();
    assert_eq!(statuses, ["error", "paid"]);
    assert_eq!(trial.world.received(), paid * AMOUNT);
}

#[test]
fn an_illegal_transition_cannot_be_written() {
    let trial = started();
    trial.run("pay --to ada --amount 5 --id refused").refused("PER_TX_LIMIT");
    trial.pay_unawares(&format!("{PAY} --id sent"));
    let journal = open(&trial);
    for change in [
        "state = 'refused', paid_at = NULL WHERE id = 'first'",
        "state = 'reserved' WHERE id = 'refused'",
        "state = 'declined' WHERE id = 'sent'",
        "state = 'reserved' WHERE id = 'sent'",
        "signature = 'another' WHERE id = 'sent'",
        "base_units = '1' WHERE id = 'sent'",
    ] {
        let error = journal.execute(&format!("UPDATE payments SET {change}"), []).unwrap_err();
        assert_eq!(error.sqlite_error_code(), Some(rusqlite::ErrorCode::ConstraintViolation));
    }
}
