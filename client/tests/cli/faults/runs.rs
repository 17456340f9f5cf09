//! Which run a batch's rows without ids are in. Where that is not clear, nothing is paid.

use super::batches::{ROOMY, batch};
use super::{Trial, together};
use crate::support::{Machine, Run, SOL, World, wallet};
use purser_client::Pubkey;
use serde_json::json;

const PAYROLL: &str = "recipient,amount\nada,1\nbob,2\n";
const DAY: i64 = 86_400;
/// Longer than a check stays fresh.
const STALE: std::time::Duration = std::time::Duration::from_millis(1100);

struct Staff {
    world: World,
    bob: Pubkey,
}

impl Staff {
    fn new(flags: &str) -> Self {
        let bob = wallet();
        Self { world: World::with(&format!("{ROOMY} --recipient bob={bob} {flags}")), bob }
    }

    fn pay(&self, file: &str, flags: &str) -> Run {
        batch(&self.world, file, flags)
    }

    /// What ada and bob have been paid, in tenths of a SOL.
    fn tenths(&self) -> [u64; 2] {
        [self.world.received(), self.world.cluster.lamports(&self.bob)].map(|paid| paid * 10 / SOL)
    }
}

fn pay_from(machine: &Machine, name: &str, file: &str, flags: &str) -> Run {
    machine.write(name, file);
    machine.run(&format!("pay --batch {name} {flags}"))
}

#[test]
fn a_named_run_pays_once_on_any_machine_and_a_new_name_pays_every_row() {
    let staff = Staff::new("");
    let first = staff.pay(PAYROLL, "--id May").is("paid").has("run", "May").has("continued", false);
    let host = staff.world.second_host();
    let reordered = "amount,recipient,note\n2,bob,late\n1,ada,\n";
    pay_from(&host, "other.csv", reordered, "--id may").is("already_paid").has("continued", true);
    host.run(&format!("status {}", first.json["rows"][1]["id"].as_str().unwrap()))
        .has("amount", "2");
    assert_eq!(staff.tenths(), [10, 20]);

    staff.pay(PAYROLL, "--id June").has("counts", json!({ "paid": 2 }));
    staff.pay(&format!("{PAYROLL}ada,0.5\n"), "--id June").has("total", "0.5");
    assert_eq!(staff.tenths(), [25, 40]);
}

#[test]
fn again_is_refused_with_the_way_to_name_a_run() {
    let staff = Staff::new("");
    staff.pay(PAYROLL, "--again").exits(2).has("code", "USAGE").says("--id");
    assert_eq!(staff.tenths(), [0, 0]);
}

#[test]
fn next_months_file_with_a_row_like_last_months_is_never_called_paid() {
    let staff = Staff::new("");
    let may = pay_from(&staff.world.machine, "may.csv", PAYROLL, "").is("paid");
    let june = "recipient,amount\nada,1\nbob,1.5\n";
    for machine in [&staff.world.machine, &staff.world.second_host()] {
        let unclear = pay_from(machine, "june.csv", june, "").refused("RUN_UNCLEAR");
        assert!(unclear.text("message").contains(unclear.text("run_at")));
        unclear.has("run", may.text("run"));
    }
    pay_from(&staff.world.machine, "copy.csv", PAYROLL, "").refused("RUN_UNCLEAR");
    assert_eq!(staff.tenths(), [10, 20]);
    pay_from(&staff.world.machine, "june.csv", june, "--id june").is("paid");
    pay_from(&staff.world.machine, "may.csv", PAYROLL, "").is("already_paid");
    pay_from(&staff.world.machine, "new.csv", "recipient,amount\nada,0.1\n", "").is("paid");
    assert_eq!(staff.tenths(), [21, 35]);
}

#[test]
fn the_same_file_is_a_retry_for_a_day_and_then_must_be_named() {
    let staff = Staff::new("");
    let run = staff.pay(PAYROLL, "").is("paid");
    staff.world.cluster.skip(DAY - 600);
    staff.pay(PAYROLL, "").is("already_paid").says("run");
    staff.world.cluster.skip(601);
    for machine in [&staff.world.machine, &staff.world.second_host()] {
        pay_from(machine, "rows.csv", PAYROLL, "")
            .refused("RUN_UNCLEAR")
            .has("run", run.text("run"));
    }
    staff.pay(PAYROLL, &format!("--id {}", run.text("run"))).is("already_paid");
    assert_eq!(staff.tenths(), [10, 20]);
}

#[test]
fn a_run_that_a_limit_holds_up_goes_on_for_days_but_not_for_a_week() {
    let staff = Staff::new("--per-recipient 2");
    let file = "recipient,amount\nada,2\nada,2\nada,2\nbob,1\n";
    staff.pay(file, "").has("counts", json!({ "paid": 2, "refused": 2 }));
    staff.world.cluster.skip(2 * DAY);
    staff.pay(file, "").has("counts", json!({ "paid": 1, "already_paid": 2, "refused": 1 }));
    staff.world.cluster.skip(7 * DAY);
    staff.pay(file, "").refused("RUN_UNCLEAR");
    assert_eq!(staff.tenths(), [40, 10]);
}

#[test]
fn a_paid_row_whose_amount_is_corrected_stops_the_file() {
    let staff = Staff::new("");
    staff.pay("recipient,amount\nada,1\nada,0.3\nbob,20\n", "").is("refused");
    let corrected = "recipient,amount\nada,0.3\nada,1.1\nbob,2\n";
    let unclear = staff.pay(corrected, "").refused("RUN_UNCLEAR");
    let named = format!("--id {}", unclear.text("run"));
    for machine in [&staff.world.machine, &staff.world.second_host()] {
        pay_from(machine, "rows.csv", corrected, &named).refused("ID_CONFLICT").says("Line 3");
    }
    assert_eq!(staff.tenths(), [13, 0]);
    staff.pay("recipient,amount\nada,0.3\nada,1\nbob,2\n", &named).is("paid").has("total", "2");
    assert_eq!(staff.tenths(), [13, 20]);
}

#[test]
fn a_paid_row_is_found_after_the_rows_before_it_are_taken_out() {
    let staff = Staff::new("--step 0.1 --per-recipient 2");
    staff.pay("recipient,amount\nada,2\nada,0.1\nada,0.2\n", "--id a").is("refused");
    staff.world.cluster.skip(DAY + 1);
    let host = staff.world.second_host();
    pay_from(&host, "rest.csv", "recipient,amount\nada,2\n", "--id a").is("already_paid");
    assert_eq!(staff.tenths(), [20, 0]);
}

#[test]
fn rows_that_a_later_run_made_up_for_are_not_paid_by_the_first_file_again() {
    let staff = Staff::new("");
    staff.world.owner("policy set --per-tx 1").ok();
    let first = staff.pay(PAYROLL, "").is("refused");
    staff.world.owner("policy set --per-tx 2").ok();
    staff.world.cluster.skip(60);
    let rest = "recipient,amount\nbob,2\n";
    pay_from(&staff.world.machine, "rest.csv", rest, "").refused("RUN_UNCLEAR");
    pay_from(&staff.world.machine, "rest.csv", rest, "--id rest").is("paid");
    staff.pay(PAYROLL, "").refused("RUN_UNCLEAR").has("run", first.text("run")).says("line 3");
    assert_eq!(staff.tenths(), [10, 20]);
}

#[test]
fn a_name_that_has_moved_to_another_wallet_is_not_paid_twice_in_a_run() {
    let (staff, moved) = (Staff::new(""), wallet());
    staff.pay(PAYROLL, "--id a").is("paid");
    staff.world.owner("recipient remove bob").ok();
    staff.pay(PAYROLL, "").is("already_paid");
    staff.world.owner(&format!("recipient add bob {moved}")).ok();
    staff.pay(PAYROLL, "").refused("RUN_UNCLEAR");
    for machine in [&staff.world.machine, &staff.world.second_host()] {
        pay_from(machine, "rows.csv", PAYROLL, "--id a").refused("ID_CONFLICT");
    }
    staff.pay(PAYROLL, "--id b").is("paid");
    assert_eq!((staff.tenths(), staff.world.cluster.lamports(&moved)), ([20, 20], 2 * SOL));
}

#[test]
fn a_declined_file_leaves_no_run_and_an_approved_row_finishes_its_own() {
    let staff = Staff::new("--approval-above 1.5");
    staff.world.machine.write("rows.csv", "recipient,amount\nada,0.7\nbob,2\n");
    staff.world.machine.run_plain("pay --batch rows.csv").exits(3);
    assert_eq!(staff.world.run("proposals").json["payments"], json!([]));
    let run = staff.pay(PAYROLL, "").is("needs_approval");
    let proposal = run.json["rows"][1]["proposal"].as_str().unwrap();
    staff.world.owner(&format!("approve {proposal} --ticket T-1")).ok();
    staff.world.run("reconcile").ok();
    staff.pay(PAYROLL, "").is("already_paid");
    assert_eq!(staff.tenths(), [10, 20]);
}

#[test]
fn one_run_from_three_processes_on_two_machines_pays_each_row_once() {
    let staff = Staff::new("");
    let (own, host) = (&staff.world.machine, &staff.world.second_host());
    own.write("rows.csv", "recipient,amount\nada,1\nada,0.5\nada,0.5\nbob,2\n");
    host.write("rows.csv", "recipient,amount\nbob,2\nada,0.5\nada,0.5\nada,1\n");
    together(3, |index| [own, own, host][index].run("pay --batch rows.csv --id may").ok());
    assert_eq!(staff.tenths(), [20, 20]);
}

#[test]
fn a_yes_that_comes_after_a_corrected_file_was_paid_pays_nothing() {
    let trial = Trial::with(ROOMY);
    trial.world.machine.write("rows.csv", "recipient,amount\nada,1\nada,0.2\n");
    let mut first = trial.world.machine.at_terminal("pay --batch rows.csv");
    first.sees("Pay them? [y/N]");
    batch(&trial.world, "recipient,amount\nada,1\nada,0.3\n", "").is("paid");
    first.answers("y").sees("RUN_UNCLEAR").exits(3);
    assert_eq!(trial.world.received(), 13 * SOL / 10);
}

#[test]
fn a_yes_that_comes_after_other_rows_were_paid_under_its_name_pays_nothing() {
    let world = World::with(ROOMY);
    world.machine.write("first.csv", "recipient,amount\nada,1\nada,2\n");
    let mut first = world.machine.at_terminal("pay --batch first.csv --id may");
    first.sees("[y/N]");
    batch(&world, "recipient,amount\nada,2\n", "--id may").is("paid");
    first.answers("y").sees("RUN_UNCLEAR").exits(3);
    world.run("pay --batch first.csv --id may").has("total", "1");
    assert_eq!(world.received(), 3 * SOL);
}

#[test]
fn of_two_files_with_equal_rows_that_wait_for_a_yes_the_second_is_not_called_paid() {
    let world = World::with(ROOMY);
    world.machine.write("team.csv", "recipient,amount\nada,1\n");
    let mut first = world.machine.at_terminal("pay --batch team.csv");
    first.sees("[y/N]");
    batch(&world, "recipient,amount\nada,1\n", "").is("paid");
    first.answers("y").sees("RUN_UNCLEAR").exits(3);
}

#[test]
fn an_unclear_file_is_told_of_the_last_run_that_is_much_like_it() {
    let staff = Staff::new("");
    let rows = format!("{PAYROLL}ada,0.1\n");
    staff.pay(&rows, "").is("paid");
    staff.world.cluster.skip(30 * DAY);
    pay_from(&staff.world.machine, "feb.csv", &rows, "--id feb").is("paid");
    staff.world.cluster.skip(60);
    pay_from(&staff.world.machine, "tip.csv", "recipient,amount\nada,0.1\n", "--id tip").is("paid");
    staff.pay(&rows, "").refused("RUN_UNCLEAR").has("run", "feb");

    let host = staff.world.second_host();
    let unclear = pay_from(&host, "feb.csv", &rows, "").refused("RUN_UNCLEAR");
    let continued = host.run(&format!("pay --batch feb.csv --id {}", unclear.text("run")));
    assert_eq!(
        continued.is("already_paid").json["rows"][0]["paid_at"].as_str().map(|at| &at[..10]),
        Some(&unclear.text("run_at")[..10])
    );
    assert_eq!(staff.tenths(), [23, 40]);
}

#[test]
fn a_row_that_waits_or_gains_an_id_is_not_paid_beside_its_earlier_self() {
    let staff = Staff::new("--approval-above 1.5");
    let waiting = staff.pay(PAYROLL, "--id may").is("needs_approval");
    let (lowered, id) =
        ("recipient,amount\nada,1\nbob,1.5\n", waiting.json["rows"][1]["id"].as_str().unwrap());
    staff.pay(lowered, "--id may").refused("ID_CONFLICT").says(&format!("purser cancel {id}"));
    staff.world.run(&format!("cancel {id}")).ok();
    staff.pay(lowered, "--id may").is("paid");
    let with_ids = "recipient,amount,id\nada,1,inv-1\nbob,1.5,inv-2\n";
    staff.pay(with_ids, "--id may").refused("ID_CONFLICT").says("Line 2");
    assert_eq!(staff.tenths(), [10, 15]);
}

#[test]
fn a_yes_that_comes_after_another_machine_paid_other_rows_under_its_name_pays_nothing() {
    let world = World::with(ROOMY);
    world.machine.write("first.csv", "recipient,amount\nada,1\nada,2\n");
    let mut first = world.machine.at_terminal("pay --batch first.csv --id may");
    first.sees("[y/N]");
    pay_from(&world.second_host(), "rows.csv", "recipient,amount\nada,2\n", "--id may").is("paid");
    std::thread::sleep(STALE);
    first.answers("y").sees("RUN_UNCLEAR").exits(3);
    assert_eq!(world.received(), 2 * SOL);
}

#[test]
fn a_corrected_file_is_told_of_its_own_run_and_is_not_paid_again_under_new_ids() {
    let staff = Staff::new("");
    let first = staff.pay(&format!("{PAYROLL}ada,5\n"), "").is("refused");
    pay_from(&staff.world.machine, "bonus.csv", "recipient,amount\nada,1\n", "--id bonus")
        .is("paid");
    staff
        .pay(&format!("{PAYROLL}ada,0.5\n"), "")
        .refused("RUN_UNCLEAR")
        .has("run", first.text("run"));
    let with_ids = "recipient,amount,id\nada,1,inv-1\nbob,1.9,inv-2\n";
    staff.pay("recipient,amount,id\nbob,0.7,inv-9\n", "--dry-run").is("would_pay");
    staff.world.cluster.skip(2 * DAY);
    staff.pay(with_ids, "").refused("ID_CONFLICT");
    assert_eq!(staff.tenths(), [20, 20]);
    staff.pay(with_ids, "--id june").is("paid");
}

#[test]
fn a_file_name_that_is_used_for_everything_does_not_point_to_another_run() {
    let staff = Staff::new("");
    staff.pay(PAYROLL, "--id payroll").is("paid");
    staff.pay("recipient,amount\nada,0.5\n", "--id vendor").is("paid");
    staff.pay(PAYROLL, "").refused("RUN_UNCLEAR").has("run", "payroll");
}

#[test]
fn a_yes_that_comes_after_another_machine_paid_its_rows_under_a_name_pays_nothing() {
    let staff = Staff::new("");
    staff.world.machine.write("rows.csv", PAYROLL);
    let mut first = staff.world.machine.at_terminal("pay --batch rows.csv");
    first.sees("[y/N]");
    pay_from(&staff.world.second_host(), "rows.csv", PAYROLL, "--id june").is("paid");
    std::thread::sleep(STALE);
    first.answers("y").sees("RUN_UNCLEAR").exits(3);
    assert_eq!(staff.tenths(), [10, 20]);
}
