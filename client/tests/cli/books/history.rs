//! The books agree with the chain, whoever moved the money.

use super::{column, entries, pay};
use crate::support::issuer::UNIT;
use crate::support::{Machine, Run, SOL, World, wallet};
use anchor_client::Instruction;
use anchor_lang::prelude::AccountMeta;
use anchor_spl::token_2022::spl_token_2022::{extension::ExtensionType, instruction as token};
use purser_client::admin::ticket_hash;
use purser_client::amount::Amount;
use purser_client::chain::timestamp;
use purser_client::{Signer, program};
use serde_json::Value;
use solana_system_interface::instruction::transfer;
use std::collections::HashMap;

/// Checks that an asset's entries add up to its totals, and gives those in base units.
fn totals(statement: &Run, asset: &str, decimals: u8) -> [u64; 4] {
    let units = |amount: &Value| {
        amount.as_str().unwrap().parse::<Amount>().unwrap().base_units(decimals).unwrap()
    };
    let of_asset = |list: &str| {
        statement.json[list].as_array().unwrap().iter().filter(|each| each["asset"] == asset)
    };
    let balance = of_asset("balances").next().unwrap();
    let totals = ["opening", "in", "out", "closing"].map(|name| units(&balance[name]));
    let mut running = totals[0];
    for entry in of_asset("entries") {
        let amount = units(&entry["amount"]);
        running = if entry["direction"] == "in" { running + amount } else { running - amount };
        assert_eq!(running, units(&entry["balance"]), "{entry}");
    }
    assert_eq!([running, totals[0] + totals[1] - totals[2]], [totals[3]; 2]);
    totals
}

#[test]
fn the_books_close_from_the_chain_alone() {
    let world = World::with("--per-tx 0.5 --daily 1 --deposit 2 --approval-above 0.2");
    let first = pay(&world, "0.05");
    let waiting = world.run("pay --to ada --amount 0.3 --id big").is("needs_approval");
    world.owner(&format!("approve {} --ticket T-1", waiting.text("proposal"))).ok();
    let second = world.run("pay --to ada --amount 0.3 --id big").is("paid");
    let stranger = world.machine.funded_key(&world.cluster, "stranger.json");
    let key = world.machine.key("stranger.json");
    world.cluster.send(&[transfer(&stranger, &world.vault, SOL / 4)], &[&key]).unwrap();
    world.cluster.send(&[transfer(&stranger, &world.vault, 5000 * SOL)], &[&key]).unwrap_err();
    for command in ["policy set --daily 0.9", "withdraw 0.5", "policy close"] {
        world.owner(command).ok();
    }

    let office = Machine::new(&world.cluster.url);
    let books = office.run(&format!("history --chain --vault {}", world.vault)).ok();
    let payments = entries(&books, "payment");
    assert_eq!(column(&payments, "sequence"), [1, 2]);
    assert_eq!(column(&payments, "amount"), ["0.05", "0.3"]);
    assert_eq!(column(&payments, "signature"), [&*first, second.text("signature")]);
    assert_eq!(column(&payments, "recipient"), ["ada"; 2]);
    assert_eq!(column(&payments, "agent"), [&*world.agent.to_string(); 2]);
    assert!(payments[0]["approver"].is_null());
    assert_eq!(payments[1]["approver"], world.owner.to_string());
    assert_eq!(payments[1]["ticket_hash"], hex::encode(ticket_hash("T-1")));

    let deposits = entries(&books, "deposit");
    assert_eq!(column(&deposits, "amount"), ["2", "0.25"]);
    assert_eq!(deposits[1]["signer"], stranger.to_string());
    assert_eq!(column(&entries(&books, "withdrawal"), "amount"), ["0.5"]);
    assert_eq!(entries(&books, "rent").len(), 3, "the vault's, the approval's and the policy's");
    let [opening, _, out, closing] = totals(&books, "SOL", 9);
    assert_eq!([opening, out, closing], [0, 850_000_000, world.cluster.lamports(&world.vault)]);
    books.has("complete", true).says("daily 0.9 SOL");
    assert!(!office.path("home/journal.sqlite").exists());
}

#[test]
fn token_transfers_that_never_name_the_vault_are_found_even_after_the_account_closes() {
    let program = anchor_spl::token_2022::ID;
    let (world, issuer) = crate::tokens::world(program, &[ExtensionType::PermanentDelegate], "");
    let (from, to) = (issuer.account(&world.owner), issuer.account(&world.vault));
    let plain =
        token::transfer_checked(&program, &from, &issuer.mint, &to, &world.owner, &[], 7 * UNIT, 6);
    world.cluster.send(&[plain.unwrap()], &[&world.machine.key("owner.json")]).unwrap();
    pay(&world, "2.5");
    let burn = token::burn(&program, &to, &issuer.mint, &issuer.key.pubkey(), &[], UNIT);
    issuer.act(&world.cluster, burn.unwrap());
    let open = world.run("history --chain").ok();
    assert_eq!(totals(&open, "USDC", 6)[3], issuer.balance(&world.cluster, &world.vault));

    world.owner("policy close").ok();
    world.owner("withdraw all --close").ok();
    let books = world.run(&format!("--profile new history --chain --vault {}", world.vault)).ok();
    let deposits = entries(&books, "deposit");
    assert_eq!(column(&deposits, "amount"), ["1000", "7"]);
    assert_eq!(deposits[1]["signer"], world.owner.to_string());
    assert_eq!(column(&entries(&books, "debit"), "amount"), ["1"]);
    assert_eq!(column(&entries(&books, "withdrawal"), "amount"), ["1003.5"]);
    assert_eq!(totals(&books, "USDC", 6), [0, 1007 * UNIT, 1007 * UNIT, 0]);
    assert_eq!(totals(&books, "SOL", 9)[3], world.cluster.lamports(&world.vault));
}

#[test]
fn a_payment_made_through_another_program_is_entered_in_its_policys_asset() {
    use anchor_lang::InstructionData;
    let world = World::new();
    let (wrapper, agent) = (world.cluster.deploy("multisig"), world.machine.key("home/agent.json"));
    let request = program::rules::Request {
        id: program::state::PaymentId([7; 16]),
        recipient: world.ada,
        amount: SOL / 10,
        checked_through: 0,
        destination_bump: 0,
    };
    // The last two stand where a token's source and mint would.
    let writable = [world.vault, world.policy, world.ada, wallet(), wallet()];
    let accounts =
        [AccountMeta::new_readonly(program::ID, false), AccountMeta::new(world.agent, true)]
            .into_iter()
            .chain(writable.map(|address| AccountMeta::new(address, false)));
    let data = program::instruction::Spend { request }.data();
    let wrapped = Instruction::new_with_bytes(wrapper, &data, accounts.collect());
    world.cluster.send(&[wrapped], &[&agent]).unwrap();

    let books = world.run("history --chain").ok();
    assert_eq!(column(&entries(&books, "payment"), "sequence"), [1]);
    assert_eq!(totals(&books, "SOL", 9)[2], SOL / 10);
}

#[test]
fn one_period_closes_where_the_next_opens() {
    let world = World::new();
    pay(&world, "0.01");
    world.cluster.skip(3 * 86_400);
    pay(&world, "0.02");
    let all = world.run("history --chain").ok();
    let boundary = entries(&all, "payment")[1]["time"].as_str().unwrap();

    let before = world.run(&format!("history --chain --until {boundary}")).ok();
    assert_eq!(column(&entries(&before, "payment"), "sequence"), [1]);
    let date = &timestamp(world.cluster.now() - 86_400)[..10];
    for since in [boundary, date, "2d"] {
        let after = world.run(&format!("history --chain --since {since}")).ok();
        assert_eq!(column(&entries(&after, "payment"), "sequence"), [2]);
        let [opening, came_in, out, _] = totals(&after, "SOL", 9);
        assert_eq!([opening, came_in, out], [totals(&before, "SOL", 9)[3], 0, SOL / 50]);
    }
    world.run("history --chain --since 1d --until 2d").exits(2).says("empty");
    world.run("history --chain --since yesterday").exits(2).says("2030-01-31");
    world.run("history --since 1d").exits(2).says("--chain");
    world.run(&format!("history --chain --vault {}", wallet())).fails("VAULT_NOT_FOUND");
}

#[test]
fn names_and_notes_stay_text_in_a_spreadsheet_and_on_a_terminal() {
    let world = World::new();
    world.owner(&format!("recipient add '=1+1' {}", wallet())).ok();
    let notes = ["+SUM(A1)", "-2", "@x, \"y\"", "=a\u{1b}[2J\u{202e}b"];
    for (index, note) in notes.into_iter().enumerate() {
        let request = serde_json::json!({ "recipient": "=1+1", "amount": "0.01", "note": note, "id": format!("-{index}") });
        world.machine.write("request.json", request.to_string());
        world.run("pay --from-json request.json").is("paid");
    }
    let read = |command: &str| -> Vec<HashMap<String, String>> {
        let csv = world.machine.run_plain(&format!("{command} --output csv")).ok().stdout;
        csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
    };
    let (books, journal) = (read("history --chain"), read("history"));
    for rows in [&books, &journal] {
        let mut cells = rows.iter().flat_map(HashMap::values);
        assert!(cells.all(|cell| !cell.starts_with(['=', '+', '-', '@', '\t', '\r'])));
        let row = rows.iter().find(|row| row["id"] == "'-2").unwrap();
        assert_eq!(
            [&row["recipient"], &row["note"], &row["amount"]],
            ["'=1+1", "'@x, \"y\"", "0.01"]
        );
    }
    assert_eq!([&books[0]["kind"], &books[books.len() - 1]["kind"]], ["opening", "closing"]);
    for format in ["text", "json", "csv"] {
        let run = world.machine.run_plain(&format!("history --chain --output {format}")).ok();
        assert!(!run.says("SUM(A1)").stdout.contains(['\u{1b}', '\u{202e}']));
    }
}

#[test]
fn a_refund_is_entered_with_its_order_and_customer() {
    let (world, customer) = (World::with("--per-tx 1 --daily 1 --refunds --deposit 1"), wallet());
    world
        .owner(&format!("order record A-1 --customer {customer} --paid 0.8 --status delivered"))
        .ok();
    world.run("refund A-1 --amount 0.5").is("paid");
    let statement = world.run("history --chain").ok();
    let refund = entries(&statement, "refund")[0];
    let fields = ["amount", "address", "id"].map(|field| refund[field].as_str().unwrap());
    assert_eq!(fields, ["0.5", &customer.to_string(), "refund:A-1"]);
    assert_eq!((entries(&statement, "order").len(), totals(&statement, "SOL", 9)[2]), (1, SOL / 2));
}

#[test]
fn no_later_edit_changes_an_earlier_entry() {
    let (world, issuer) = crate::tokens::world(anchor_spl::token::ID, &[], "--refunds");
    let (customer, mint) = (wallet(), issuer.mint);
    pay(&world, "1");
    let order = format!("order record 1 --customer {customer} --paid 5 --status delivered");
    world.owner(&order).ok();
    world.run("refund 1 --amount 5").is("paid");
    world.owner("withdraw 2").ok();
    let books = || world.run("history --chain").ok().json["entries"].as_array().unwrap().clone();
    let mut earlier = books();
    for edit in [
        "recipient remove ada".into(),
        format!("recipient add lovelace {}", world.ada),
        format!("recipient add regular {customer}"),
        format!("--profile b init --mint {mint} --symbol OTHER --per-tx 1 --daily 1"),
        "policy close".into(),
        "--profile b policy close".into(),
    ] {
        world.owner(&edit).is("done");
        let now = books();
        assert_eq!(now[..earlier.len()], earlier, "after {edit}");
        earlier = now;
    }
    let described = |words: String| earlier.iter().any(|entry| entry["description"] == words);
    assert!(described(format!("pay 1 USDC to ada ({})", world.ada)));
    assert!(described(format!("remove the recipient ada ({})", world.ada)));
}
