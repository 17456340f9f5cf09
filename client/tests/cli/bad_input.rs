//! Bad input gets its cause, a next step and the right exit code, and nothing is sent.

use crate::support::proxy::{Proxy, Reply};
use crate::support::{Machine, World, wallet};
use serde_json::json;

#[test]
fn a_bad_key_file_is_named_and_never_quoted() {
    let machine = Machine::new("http://127.0.0.1:1");
    let mismatched = format!("{:?}", [7; 64]);
    for contents in
        ["", "hunter2-secret", "[1,2,3]", "[256]", "{\"secret\":\"hunter2\"}", &mismatched]
    {
        machine.write("key.json", contents);
        let run = machine
            .run("address -k key.json")
            .fails("KEY_INVALID")
            .says("key.json")
            .says("64 numbers");
        assert!(!run.stdout.contains("hunter2"));
    }
    machine.run("address -k missing.json").fails("FILE").says("keygen");
    machine.run("address -k /dev/zero").fails("FILE").says("1 MiB");
    let secret = purser_client::Keypair::new().to_base58_string();
    assert!(
        !machine.run(&format!("address -k {secret}")).fails("KEY_INVALID").stdout.contains(&secret)
    );
    let phrase = "hunter2 ".repeat(12);
    assert!(!machine.run(&format!("address -k '{phrase}'")).exits(1).stdout.contains("hunter2"));
    machine.run("pause").fails("KEY_INVALID").says("--keypair");
}

#[test]
fn a_bad_config_is_named_and_left_as_it_is() {
    let world = World::new();
    let good = std::fs::read_to_string(world.machine.path("home/config.toml")).unwrap();
    let cases = [
        ("url = \"https://node.example/hunter2".into(), "CONFIG", "line 1"),
        (good.replace("url", "ulr"), "CONFIG", "ulr"),
        (good.replace(&world.policy.to_string(), "ada"), "CONFIG", "config.toml"),
        (good.replace("version = 1", "version = 2"), "VERSION", "upgrade"),
    ];
    for (config, code, words) in cases {
        world.machine.write("home/config.toml", &config);
        assert!(
            !world
                .run("pay --to ada --amount 0.01")
                .fails(code)
                .says(words)
                .stdout
                .contains("hunter2")
        );
        world.owner("init --per-tx 0.1 --daily 0.3").fails(code);
        assert_eq!(
            std::fs::read_to_string(world.machine.path("home/config.toml")).unwrap(),
            config
        );
    }
    world.machine.write("home/config.toml", format!("\u{feff}{}", good.replace('\n', "\r\n")));
    world.run("budget").ok();
}

#[test]
fn a_request_that_is_not_one_plain_object_is_refused() {
    let world = World::new();
    for request in
        [r#"["ada","0.01"]"#, "", "{", r#"{"recipient":"ada","amount":"0.01","approved":true}"#]
    {
        world.machine.write("request.json", request);
        world.run("pay --from-json request.json").refused("NOT_UNDERSTOOD");
    }
    world.run("pay --from-json missing.json").fails("FILE");
    for usage in [
        "pay",
        "pay --to ada",
        "pay 'send 1 to ada' --amount 2",
        "pay --to ada --amount 0.01 --id ''",
        "policy set",
    ] {
        world.run(usage).exits(2);
    }
    assert_eq!(world.received(), 0);
}

#[test]
fn a_dead_or_wrong_node_is_named_without_the_key_in_its_url() {
    let world = World::new();
    let proxy = Proxy::to(&world.cluster.url);
    let pay = |url: &str| {
        let url = url.replace("//", "//user:hunter2a@");
        let run =
            world.run(&format!("pay --to ada --amount 0.01 --url {url}/hunter2b?api-key=hunter2c"));
        assert!(!(run.stdout.clone() + &run.stderr).contains("hunter2"), "{run:#?}");
        run
    };
    pay("http://127.0.0.1:1").fails("NODE_UNREACHABLE").says("http://127.0.0.1:1");
    pay("ftp://127.0.0.1").exits(2);
    proxy.behave(|_| Reply::Status(401));
    pay(&proxy.url).fails("NODE_UNREACHABLE").says("401");
    proxy.behave(|_| {
        Reply::Json(json!({ "error": { "code": -32000, "message": "bad key hunter2c" } }))
    });
    pay(&proxy.url).fails("NODE_ERROR");
    for nonsense in [json!({}), json!({ "result": 7 }), json!([]), json!("ok")] {
        proxy.behave(move |_| Reply::Json(nonsense.clone()));
        pay(&proxy.url).fails("NODE_ERROR");
    }
    assert_eq!(world.received(), 0);
}

#[test]
fn a_cluster_without_the_program_and_a_machine_without_a_setup_say_so() {
    let world = World::new();
    let elsewhere = format!("--program-id {}", wallet());
    world.run(&format!("budget {elsewhere}")).fails("PROGRAM_NOT_FOUND").says("localnet");
    world
        .owner(&format!("--profile b init --per-tx 1 --daily 1 {elsewhere}"))
        .fails("PROGRAM_NOT_FOUND");
    world.run("--profile c budget").fails("NOT_SET_UP").says("purser init");
    world.run(&format!("--profile c init --policy {}", world.vault)).fails("POLICY_NOT_FOUND");
    world.run("keygen --outfile poor.json").ok();
    world
        .run("--profile d init -k poor.json --per-tx 1 --daily 1")
        .fails("BALANCE_TOO_LOW")
        .says("airdrop");
    world.owner("deposit 5000").fails("BALANCE_TOO_LOW");
    world.owner("recipient add bob 0xabc").fails("ADDRESS_INVALID");
}

#[test]
fn mainnet_is_refused_without_leave() {
    let world = World::new();
    let proxy = Proxy::to(&world.cluster.url);
    proxy.behave(|call| match call.method {
        "getGenesisHash" => call.result(purser_client::chain::MAINNET.to_string()),
        _ => call.pass(),
    });
    let init = format!("--profile main init --per-tx 1 --daily 1 --url {}", proxy.url);
    world.owner(&init).fails("MAINNET").says("--allow-mainnet");
    assert!(!proxy.take_log().contains(&"sendTransaction".into()));
    world.owner(&format!("{init} --allow-mainnet")).ok();
    world.run(&format!("--profile main budget --url {}", proxy.url)).fails("MAINNET");
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let machine = Machine::new("http://127.0.0.1:1");
    let mut commands = vec![String::new()];
    let mut seen = 0;
    while let Some(command) = commands.pop() {
        let help = machine.run_plain(&format!("{command} --help")).ok().stdout;
        assert!(
            command.is_empty()
                || help.contains(&format!("purser{command}")) && help.contains("Examples:"),
            "{help}"
        );
        assert!(!help.contains('\u{1b}'));
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed
            .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
            .filter(|name| !["", "help"].contains(name));
        commands.extend(names.map(|name| format!("{command} {name}")));
        seen += 1;
    }
    assert!(seen > 45);
    machine.run_plain("completions zsh").ok().says("#compdef purser");
}
