//! What is printed, and what is read, at their worst: a full disk, secrets, escapes and endless answers.

use crate::support::{Machine, Run, World};
use purser_client::Keypair;
use serde_json::json;
use std::io::Write;

#[cfg(target_os = "linux")]
#[test]
fn a_result_that_cannot_be_written_is_a_failure_and_never_denies_a_payment() {
    let world = World::new();
    let onto_full_disk = |line: &str| {
        let mut command = world.machine.command(line);
        Run::from(command.stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap())
    };
    for line in
        ["history --chain --output csv", "budget", "budget --output json", "completions bash"]
    {
        onto_full_disk(line).exits(1).says("Could not write");
    }
    onto_full_disk("--help").exits(1);
    onto_full_disk("pay --to ada --amount 0.05 --yes --output json").exits(5).says("Paid 0.05 SOL");
    onto_full_disk("pay --to ada --amount 5 --yes").exits(3);
    assert_eq!(world.received(), 50_000_000);
}

#[test]
fn a_secret_key_is_neither_repeated_nor_kept_wherever_it_is_pasted() {
    let (world, key) = (World::new(), Keypair::new());
    let (base58, list) = (key.to_base58_string(), format!("{:?}", key.to_bytes()));
    world.machine.write("rows.csv", format!("recipient,amount\n{base58},1\n"));
    world.machine.write("ask.json", json!({ "recipient": list, "amount": "1" }).to_string());
    for line in [
        format!("pay --to {base58} --amount 0.01"),
        format!("pay 'send 0.01 SOL to {base58}'"),
        format!("recipient add bob {base58} -k owner.json"),
        format!("recipient add bob {list} -k owner.json"),
        format!("withdraw 0.1 --to '{list}' -k owner.json"),
        format!("status {base58}"),
        "pay --batch rows.csv".into(),
        "pay --from-json ask.json".into(),
    ] {
        let run = world.run(&line).says("A secret key was given");
        let said = run.stdout + &run.stderr;
        assert!(!said.contains(&base58[..16]) && !said.contains(&list[..24]), "{said}");
    }
    world.run("history").has("payments", json!([]));

    // What only looks like a key is hidden, in the result and in the journal.
    let (cut, phrase) = (&base58[1..], "abandon ".repeat(12));
    world.machine.write("key.json", &list);
    world.machine.write("names.csv", format!("name,address\nbob,{},{base58}\n", world.ada));
    world.machine.write("rows.csv", format!("recipient,amount\nada,{base58}\n"));
    for line in [
        &format!("pay --to {cut} --amount 0.01"),
        &format!("pay --to '{phrase}' --amount 0.01"),
        "recipient import key.json -k owner.json",
        "recipient import names.csv -k owner.json",
        "pay --batch rows.csv",
        "history",
    ] {
        let Run { stdout, stderr, .. } = world.run(line);
        let said = stdout + &stderr;
        assert!(
            [&cut[..16], &list[1..24], "abandon"].iter().all(|part| !said.contains(part)),
            "{said}"
        );
    }
    let signature = world.run("pay --to ada --amount 0.01").is("paid").text("signature").to_owned();
    world.run(&format!("pay --to ada --amount 0.02 --id {signature}")).is("paid");
}

#[test]
fn a_usage_error_spells_out_what_a_terminal_would_obey() {
    let machine = Machine::new("http://127.0.0.1:1");
    for line in
        ["'\x1b]0;owned\x07'", "budget '--\x1b]0;owned\x07'", "budget --output '\x1b]0;owned\x07'"]
    {
        let said = machine.at_terminal(line).exits(2);
        assert!(said.contains(r"\u{1b}]0;owned\u{7}") && !said.contains('\x07'), "{said:?}");
    }
}

#[test]
fn an_answer_that_never_ends_is_given_up() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            std::thread::spawn(move || {
                std::io::Read::read(&mut stream, &mut [0; 4096])?;
                stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
                std::io::copy(&mut std::io::repeat(b' '), &mut stream)
            });
        }
    });
    World::new().run(&format!("budget --url {url}")).fails("NODE_ERROR").says("over 32 MiB");
}
