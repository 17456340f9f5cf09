//! The question at a terminal, and the sentences that only a person's yes can pay.

use crate::support::{Run, SOL, World};
use serde_json::json;
use tiny_http::{Request, Response};

#[test]
fn only_a_yes_pays() {
    let world = World::new();
    for answer in ["", "n", "no", "yep", "y n"] {
        let mut terminal = world.machine.at_terminal("pay --to ada --amount 0.05");
        terminal
            .sees("Pay 0.05 SOL to ada")
            .sees("[y/N]")
            .answers(answer)
            .sees("not signed")
            .exits(3);
    }
    assert_eq!(world.received(), 0);
    for (answer, id) in [("y", "a"), (" YES ", "b")] {
        let mut terminal =
            world.machine.at_terminal(&format!("pay --to ada --amount 0.05 --id {id}"));
        terminal.sees("[y/N]").answers(answer).sees("0.05 SOL to ada").exits(0);
    }
    assert_eq!(world.received(), 100_000_000);
}

/// What a shell makes of `"Pay ada $45"`.
const EATEN: &str = "pay 'Pay ada 5' --yes";
const ROOMY: &str = "--per-tx 50 --daily 99 --deposit 99 --alias $";

#[test]
fn a_number_with_no_unit_on_the_command_line_needs_a_person_whatever_yes_says() {
    let world = World::with(&format!("{ROOMY} --approval-above 6"));
    for line in ["pay 'Pay ada 5'", "pay 'Pay ada 5' --dry-run", "pay 'Pay ada 50' --id a"] {
        world.run(line).is("declined").has("code", "NEEDS_A_PERSON");
    }
    world.run("proposals").has("payments", json!([]));
    world.machine.at_terminal(EATEN).sees("Pay ada 5").sees("[y/N]").answers("").exits(3);
    assert_eq!(world.received(), 0);
    world.machine.at_terminal(EATEN).sees("[y/N]").answers("y").exits(0);
    assert_eq!(world.received(), 5 * SOL);
    world.run("pay --to ada --amount 0.5 --id b").is("paid");
    world.run("pay 'Pay ada 0.5' --id b").is("already_paid");
}

#[test]
fn a_sentence_on_standard_input_or_with_its_unit_needs_nobody() {
    let world = World::with(ROOMY);
    world.machine.write("sentence.txt", "\u{feff}Pay ada 5\r\n");
    let sentence = std::fs::File::open(world.machine.path("sentence.txt")).unwrap();
    Run::from(world.machine.command("pay - --yes").stdin(sentence).output().unwrap()).ok();
    world.run("pay 'Pay ada $45'").is("paid");
    assert_eq!(world.received(), 50 * SOL);
}

#[test]
fn what_only_a_model_can_read_is_paid_only_after_a_persons_yes() {
    let (world, model) = (World::with(ROOMY), tiny_http::Server::http("127.0.0.1:0").unwrap());
    let url = format!("http://{}", model.server_addr());
    let pointers = json!({ "amount": "0,5", "asset": "SOL", "recipient": "ada" }).to_string();
    let reply =
        json!({ "choices": [{ "message": { "content": pointers }, "finish_reason": "stop" }] });
    std::thread::spawn(move || {
        let respond = |request: Request| request.respond(Response::from_string(reply.to_string()));
        model.incoming_requests().try_for_each(respond)
    });
    let path = world.machine.home().config_path();
    let settings = format!("[model]\nbase_url = \"{url}\"\nmodel = \"any\"\n");
    std::fs::write(&path, std::fs::read_to_string(&path).unwrap() + &settings).unwrap();

    let french = "pay 'envoie 0,5 SOL à ada'";
    let declined = world.run(french).is("declined").has("code", "NEEDS_A_PERSON");
    declined.has("read_by", "model").has("amount", "0.5");
    assert_eq!(world.received(), 0);
    let mut terminal = world.machine.at_terminal(&format!("{french} --yes --output json"));
    terminal.sees("Only a model").sees("[y/N]").answers("y").sees(r#""read_by":"model""#).exits(0);
    assert_eq!(world.received(), SOL / 2);
}

#[test]
fn a_placeholder_never_makes_a_later_payment_look_paid() {
    let world = World::with(ROOMY);
    world.run("pay --to ada --amount 1 --id null").exits(2).says("stands for no id");
    world.machine.write("ask.json", r#"{"recipient":"ada","amount":"1","id":"null"}"#);
    world.run("pay --from-json ask.json").is("paid");
    world.cluster.skip(601);
    world.run("pay --from-json ask.json").is("paid");
    assert_eq!(world.received(), 2 * SOL);
}
