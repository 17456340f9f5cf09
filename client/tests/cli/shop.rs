//! Approvals, orders and refunds, with each role on a machine of its own.

use crate::support::issuer::{Issuer, UNIT};
use crate::support::proxy::{Proxy, Reply};
use crate::support::{Cluster, Machine, Run, World, wallet};
use purser_client::Pubkey;
use serde_json::json;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, Instant};

struct Shop {
    world: World,
    issuer: Issuer,
    customer: Pubkey,
    /// Holds the approver's and the attester's keys, and no profile.
    office: Machine,
    approver: Pubkey,
}

impl Shop {
    fn new() -> Self {
        let (world, issuer) = crate::tokens::world(
            anchor_spl::token::ID,
            &[],
            "--step 0.01 --approval-above 200 --refunds",
        );
        let office = Machine::new(&world.cluster.url);
        let [approver, _] = ["approver", "attester"].map(|role| {
            let key = office.funded_key(&world.cluster, &format!("{role}.json"));
            world.owner(&format!("role add {role} {key}")).ok();
            key
        });
        Self { world, issuer, customer: wallet(), office, approver }
    }

    fn attest(&self, command: &str) -> Run {
        self.office.run(&format!("order {command} -k attester.json --vault {}", self.world.vault))
    }

    fn order(&self, number: &str, paid: &str, status: &str) -> Run {
        self.attest(&format!(
            "record {number} --customer {} --paid {paid} --status {status}",
            self.customer
        ))
    }

    fn approve(&self, waiting: &Run, flags: &str) -> Run {
        self.office.run(&format!(
            "approve {} -k approver.json --ticket SUP-1 {flags}",
            waiting.text("proposal")
        ))
    }

    fn refunded(&self) -> u64 {
        self.issuer.balance(&self.world.cluster, &self.customer)
    }
}

#[test]
fn an_order_is_refunded_once_when_delivered_and_never_above_its_price() {
    let shop = Shop::new();
    let refund = |amount: &str| shop.world.run(&format!("refund A-1 --amount {amount}"));
    refund("50").refused("ORDER_NOT_FOUND");
    shop.order("A-1", "80", "paid").ok();
    refund("50").refused("ORDER_NOT_REFUNDABLE").says("not delivered");
    shop.attest("record A-1 --status delivered").ok();
    refund("80.01").refused("AMOUNT_EXCEEDS_ORDER").says("80 USDC");
    let paid = refund("50").is("paid").has("address", shop.customer.to_string());
    refund("50").is("already_paid").has("signature", paid.text("signature"));
    refund("30").refused("ORDER_ALREADY_REFUNDED");
    shop.world.run(&format!("status {}", paid.text("id"))).is("paid");
    shop.world
        .run("order show A-1")
        .has("status", "refunded")
        .has("refunded", "50")
        .has("asset", "USDC");
    shop.order("A-1", "80", "delivered").refused("ORDER_ALREADY_REFUNDED");
    shop.attest("close A-1").refused("ORDER_ALREADY_REFUNDED");

    let second = format!(
        "--profile two init --mint {} --symbol USDC --per-tx 99 --daily 99 --refunds",
        shop.issuer.mint
    );
    shop.world.owner(&second).ok();
    shop.world.run("--profile two refund A-1 --amount 50").refused("ORDER_ALREADY_REFUNDED");
    assert_eq!(shop.refunded(), 50 * UNIT);
}

#[test]
fn only_an_attester_records_and_only_a_marked_policy_refunds() {
    let shop = Shop::new();
    let record =
        format!("order record 7 --customer {} --paid 10 --status delivered", shop.customer);
    shop.world.run(&format!("{record} -k home/agent.json")).refused("NOT_AN_ATTESTER");
    shop.world.owner(&record).ok();
    shop.world
        .run(&format!("pay --to {} --amount 5", shop.customer))
        .refused("RECIPIENT_NOT_APPROVED");
    shop.world.owner("policy set --no-refunds").ok();
    shop.world.run("refund 7 --amount 5").is("refused").says("--refunds");
    shop.attest("close 7").ok();
    shop.world.run("order show 7").refused("ORDER_NOT_FOUND");
    assert_eq!(shop.refunded(), 0);
}

#[test]
fn an_approver_elsewhere_sees_the_chains_terms_and_reconcile_then_pays() {
    let shop = Shop::new();
    shop.order("1001", "400", "delivered").ok();
    let waiting = shop
        .world
        .run("refund 1001 --amount 300")
        .is("needs_approval")
        .has("code", "APPROVAL_REQUIRED");
    let proposal = waiting.text("proposal");
    assert_eq!(shop.world.run("proposals").json["payments"][0]["proposal"], proposal);
    shop.world.run("reconcile").ok();

    shop.world
        .run(&format!("approve {proposal} --ticket T -k home/agent.json"))
        .refused("OPERATOR_NOT_ALLOWED");
    shop.office.run(&format!("approve {proposal} -k approver.json")).refused("TICKET_MISSING");
    shop.office
        .run(&format!("approve {} --ticket T -k approver.json", &proposal[..proposal.len() - 2]))
        .fails("PROPOSAL_INVALID");
    let redirected = proposal.replace(&shop.customer.to_string(), &wallet().to_string());
    shop.office
        .run(&format!("approve {redirected} --ticket T -k approver.json"))
        .refused("RECIPIENT_NOT_APPROVED");
    let unconfirmed =
        shop.office.run_plain(&format!("approve {proposal} --ticket T -k approver.json")).exits(3);
    unconfirmed
        .says(&format!("one refund of 300 USDC to {}", shop.customer))
        .says("delivered, and 400 USDC was paid");
    assert_eq!(shop.refunded(), 0);

    shop.approve(&waiting, "").has("status", "done");
    assert_eq!(shop.world.run("reconcile").ok().json["payments"][0]["status"], "paid");
    assert_eq!(shop.refunded(), 300 * UNIT);
    shop.world.run("approvals").has("approvals", json!([]));
    shop.approve(&waiting, "").refused("ALREADY_PAID");
}

#[test]
fn an_approval_that_is_revoked_expired_or_orphaned_pays_nothing() {
    let shop = Shop::new();
    let pay = || shop.world.run("pay --to ada --amount 250 --id big");
    let waiting = pay().is("needs_approval");
    shop.approve(&waiting, "").ok();
    shop.office.run(&format!("revoke {} -k approver.json", waiting.text("proposal"))).ok();
    pay().is("needs_approval");

    shop.approve(&waiting, "").ok();
    shop.world.cluster.skip(86_401);
    pay().is("needs_approval");
    shop.approve(&waiting, "--expires 31d").refused("EXPIRY_INVALID");
    shop.approve(&waiting, "--expires 2h").has("status", "done");
    for change in ["remove", "add"] {
        shop.world.owner(&format!("role {change} approver {}", shop.approver)).ok();
    }
    pay().is("needs_approval");

    assert_eq!(shop.world.run("approvals").json["approvals"][0]["live"], false);
    let before = shop.world.cluster.lamports(&shop.world.vault);
    shop.world.owner("approvals --reclaim").has("status", "done");
    assert!(shop.world.cluster.lamports(&shop.world.vault) > before);
    shop.approve(&waiting, "").ok();
    pay().is("paid");
}

#[test]
fn a_shops_export_can_be_imported_again_after_refunds() {
    let shop = Shop::new();
    let row = |number| format!("#{number};{};\"1.250,50\";Delivered\r\n", shop.customer);
    let file =
        format!("\u{feff}Order;Customer;Paid;Status\r\n{}", (1..=20).map(row).collect::<String>());
    shop.office.write("bad.csv", format!("{file}#21;{};5;shipped\r\n", shop.customer));
    shop.attest("import bad.csv").is("error").says("Line 22");
    shop.office.write("orders.csv", file);
    shop.attest("import orders.csv").has("status", "done");
    shop.world.run("order show '#20'").has("paid", "1250.5");
    shop.world.run("refund '#20' --amount 20").is("paid");
    shop.attest("import orders.csv").has("status", "unchanged").says("#20 was refunded");
}

#[test]
fn no_order_number_ticket_id_or_note_goes_on_chain() {
    let shop = Shop::new();
    shop.order("secret-order", "400", "delivered").ok();
    let waiting = shop.world.run("refund secret-order --amount 300").is("needs_approval");
    shop.office
        .run(&format!(
            "approve {} -k approver.json --ticket secret-ticket",
            waiting.text("proposal")
        ))
        .ok();
    shop.world.run("refund secret-order --amount 300").is("paid");
    shop.world.run("pay --to ada --amount 1 --id secret-id --note secret-note").is("paid");

    let history =
        shop.world.cluster.rpc("getSignaturesForAddress", json!([shop.world.vault.to_string()]));
    assert!(history.as_array().unwrap().len() >= 7);
    for listed in history.as_array().unwrap() {
        let found = shop.world.cluster.rpc(
            "getTransaction",
            json!([listed["signature"], { "encoding": "base58", "commitment": "confirmed" }]),
        );
        let bytes = bs58::decode(found["transaction"][0].as_str().unwrap()).into_vec().unwrap();
        assert!(!bytes.windows(6).any(|window| window == b"secret"));
    }
}

#[test]
fn an_old_or_respelled_export_revives_and_doubles_no_order() {
    let shop = Shop::new();
    let export = |rows: &[&str]| {
        let rows = rows.iter().map(|start| format!("{start},20,{},delivered\n", shop.customer));
        let header = "id,Order ID,paid,customer,status\n";
        shop.office.write("orders.csv", format!("{header}{}", String::from_iter(rows)));
    };
    export(&["7,002001", "8,ab-1"]);
    shop.attest("import orders.csv").has("status", "done");
    shop.world.run("refund 002001 --amount 20").is("paid");
    export(&["7,2001", "8,AB-1"]);
    shop.attest("import orders.csv").has("status", "unchanged");
    shop.world.run("refund '#2001' --amount 20").is("already_paid");

    shop.attest("record ab-1 --status cancelled").ok();
    let import = format!("order import orders.csv -k attester.json --vault {}", shop.world.vault);
    shop.office.run_plain(&import).exits(3).says("Order AB-1, status: cancelled -> delivered");
    shop.world.run("refund ab-1 --amount 20").refused("ORDER_NOT_REFUNDABLE");
    export(&["7,A1", "8,"]);
    shop.attest("import orders.csv").fails("FILE").says("Line 3");
}

#[test]
fn an_older_export_takes_no_order_back_without_a_yes() {
    let shop = Shop::new();
    let import = |statuses: [&str; 3]| {
        let rows =
            (1..).zip(statuses).map(|(n, status)| format!("{n},{},20,{status}\n", shop.customer));
        shop.office.write(
            "orders.csv",
            format!("order,customer,paid,status\n{}", String::from_iter(rows)),
        );
        let vault = shop.world.vault;
        shop.office.run_plain(&format!(
            "order import orders.csv -k attester.json --vault {vault} --output json"
        ))
    };
    import(["paid"; 3]).is("done");
    import(["delivered", "paid", "delivered"]).is("done");
    let back = [1, 3].map(|number| format!("Order {number}, status: delivered -> paid"));
    import(["paid"; 3]).is("declined").has("notes", json!(back));
    shop.world.run("order show 1").has("status", "delivered");
    shop.attest("import orders.csv").is("done");
    shop.world.run("order show 1").has("status", "paid");
}

#[test]
fn closing_an_order_needs_a_yes_because_even_a_running_import_records_it_again() {
    let shop = Arc::new(Shop::new());
    let row = format!("order,customer,paid,status\n2,{},20,delivered\n", shop.customer);
    shop.office.write("orders.csv", row);
    let (node, rival, once) = (Proxy::to(&shop.world.cluster.url), shop.clone(), Once::new());
    node.behave(move |call| {
        if call.method == "sendTransaction" {
            once.call_once(|| {
                rival.order("2", "20", "cancelled").is("done");
                let close = format!("order close 2 -k attester.json --vault {}", rival.world.vault);
                rival.office.run_plain(&close).exits(3).says("even one that is running now");
                rival.world.run("order show 2").has("status", "cancelled");
                rival.attest("close 2").is("done");
            });
        }
        call.pass()
    });
    shop.attest(&format!("import orders.csv --url {}", node.url)).is("done");
    shop.world.run("order show 2").has("status", "delivered");
}

#[test]
fn an_import_reads_no_history_and_gets_through_devnets_rate_limit() {
    // At devnet's pace, a transaction outlives the wait that the node asks for.
    let cluster = Cluster::with_slot_time(400);
    let world = World::on(cluster, |_, _| "--per-tx 1 --daily 1 --refunds".into());
    let rows = (1..=300).map(|number| format!("{number},{},20,delivered\n", wallet()));
    world
        .machine
        .write("orders.csv", format!("order,customer,paid,status\n{}", String::from_iter(rows)));
    let node = Proxy::to(&world.cluster.url);
    let served = Mutex::new(HashMap::<String, Vec<Instant>>::new());
    node.behave(move |call| {
        let mut served = served.lock().unwrap();
        let recent = served.entry(call.method.into()).or_default();
        recent.retain(|at| at.elapsed() < Duration::from_secs(10));
        if recent.len() == 40 {
            return Reply::Busy(10);
        }
        recent.push(Instant::now());
        drop(served);
        call.pass()
    });
    world.owner(&format!("order import orders.csv --url {}", node.url)).is("done");
    assert!(!node.take_log().contains(&"getSignaturesForAddress".into()));
    for number in [1, 300] {
        world.run(&format!("order show {number}")).has("status", "delivered");
    }
}

#[test]
fn an_order_cancelled_while_an_import_runs_stays_cancelled() {
    let shop = Arc::new(Shop::new());
    shop.order("known", "20", "paid").ok();
    for number in ["known", "new"] {
        let row = format!("order,customer,paid,status\n{number},{},20,delivered\n", shop.customer);
        shop.office.write("orders.csv", row);
        let (node, rival, once) = (Proxy::to(&shop.world.cluster.url), shop.clone(), Once::new());
        node.behave(move |call| {
            if call.method == "sendTransaction" {
                once.call_once(|| drop(rival.order(number, "20", "cancelled").is("done")));
            }
            call.pass()
        });
        shop.attest(&format!("import orders.csv --url {}", node.url))
            .refused("STALE_REVISION")
            .says("fresh export");
        shop.world.run(&format!("refund {number} --amount 20")).refused("ORDER_NOT_REFUNDABLE");
    }
}
