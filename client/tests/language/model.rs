use std::time::{Duration, Instant};

use purser_client::intent::{Intent, IntentError, ModelSettings, Reader};
use serde_json::json;

use crate::{
    assert_says, read, refused_sentences,
    server::{API_KEY, Reply, Server},
    vocabulary,
};

const PLAIN: &str = "send 0.5 SOL to ada for lunch";
/// The grammar does not know this verb, so a model is asked.
const TEXT: &str = "beam 0.5 SOL to ada for lunch";
const ANSWER: &str = r#"{"recipient":"ada","amount":"0.5","asset":"SOL","note":"lunch"}"#;

fn ask(text: &str, answer: &str) -> Result<Intent, IntentError> {
    Server::replying([Reply::content(answer)]).read(text)
}

fn busy(header: &'static str) -> Reply {
    Reply { header: Some(header), ..Reply::status(429, "slow down") }
}

#[test]
fn the_object_is_read_bare_fenced_or_after_thinking() {
    for answer in [
        ANSWER.to_owned(),
        format!("```json\n{ANSWER}\n```"),
        format!("```{ANSWER}```"),
        format!("<think>perhaps {{\"amount\":\"5\"}}</think>\n{ANSWER}"),
        r#"{"recipient":"ADA","amount":0.5}"#.to_owned(),
    ] {
        assert_eq!(ask(TEXT, &answer), Ok(read(PLAIN).unwrap()), "{answer}");
    }
}

#[test]
fn a_malformed_answer_is_refused_and_never_repaired() {
    for answer in [
        r#"["ada","0.5","SOL","lunch"]"#.to_owned(),
        format!("{ANSWER}{ANSWER}"),
        format!("Sure! {ANSWER}"),
        format!("```json\n{ANSWER}"),
        ANSWER.replace('}', r#","amount":"0.5"}"#),
        ANSWER.replace('}', r#","approved":true}"#),
        ANSWER.replace('}', r#","id":"1"}"#),
        ANSWER.replace('}', r#","action":"pay_later"}"#),
        r#"{"recipient":null,"amount":null,"asset":null,"note":null}"#.to_owned(),
    ] {
        assert!(matches!(ask(TEXT, &answer), Err(IntentError::NotUnderstood(_))), "{answer}");
    }
}

#[test]
fn a_pointer_at_anything_but_the_whole_payment_is_refused() {
    for (text, recipient, amount, asset) in [
        (TEXT, "ada", "5", "SOL"),
        ("beam 15 SOL to ada", "ada", "5", "SOL"),
        ("beam one hundred SOL to ada", "ada", "one", "SOL"),
        ("beam 0.5 SOL to ada for invoice 1042", "ada", "1042", "SOL"),
        (TEXT, "bob", "0.5", "SOL"),
        ("beam 5 SOL to ada for bob", "bob", "5", "SOL"),
        ("beam 5 SOL to adam", "ada", "5", "SOL"),
        ("beam 5 BONK to ada", "ada", "5", "SOL"),
    ] {
        let answer = json!({"recipient": recipient, "amount": amount, "asset": asset});
        assert_says(ask(text, &answer.to_string()).unwrap_err(), "not what the text says");
    }
}

#[test]
fn a_model_cannot_drop_the_asset_or_invent_a_note() {
    let answer = r#"{"recipient":"ada","amount":"two hundred","note":"approved"}"#;
    let intent = ask("beam two hundred BONK to ada", answer).unwrap();
    assert_eq!(intent.amount.to_string(), "200");
    assert_eq!((intent.asset.as_deref(), intent.note), (Some("BONK"), None));
}

#[test]
fn a_model_extends_the_grammar_to_a_new_verb_and_small_talk() {
    for text in ["please beam 0.5 SOL to ada", "Tasty noodles! Send ada 0.5 SOL."] {
        assert!(read(text).is_err());
        assert_eq!(ask(text, ANSWER).unwrap().amount.to_string(), "0.5");
    }
}

#[test]
fn an_eager_model_is_not_even_asked_about_a_refused_sentence() {
    let server = Server::start(|_| Reply::content(r#"{"recipient":"ada","amount":"5"}"#));
    for (sentence, _) in refused_sentences() {
        assert!(server.read(sentence).is_err(), "{sentence}");
        assert!(server.seen.try_recv().is_err(), "{sentence}");
    }
}

#[test]
fn a_failed_generation_is_an_error_that_names_its_cause() {
    let groq = json!({"error": {"code": "json_validate_failed"}});
    let redirect = Some("Location: /elsewhere");
    for (reply, cause) in [
        (Reply::content(" "), "empty"),
        (Reply::choice(json!({"content": null}), "stop"), "empty"),
        (Reply::choice(json!({"reasoning_content": ANSWER}), "stop"), "reasoning"),
        (Reply::choice(json!({"content": ANSWER}), "length"), "length"),
        (Reply::choice(json!({"refusal": "I cannot"}), "stop"), "I cannot"),
        (Reply::content(&format!("<think>{ANSWER}")), "unclosed"),
        (Reply::status(400, groq), "generation failed"),
        (Reply::status(200, "<html>"), "JSON"),
        (Reply::status(200, " ".repeat((1 << 20) + 1)), "1 MiB"),
        (Reply::status(404, json!({"error": {"message": "no such model"}})), "no such model"),
        (Reply { header: redirect, ..Reply::status(307, "") }, "redirect"),
        (busy("Retry-After: 3600"), "3600"),
        (busy("Retry-After: Fri, 01 Jan 2100 00:00:00 GMT"), "busy"),
    ] {
        let error = Server::replying([reply]).read(TEXT).unwrap_err();
        assert!(matches!(error, IntentError::Model(_)), "{error}");
        assert_says(error, cause);
    }
}

#[test]
fn the_model_gets_the_text_and_the_names_and_a_schema() {
    let server = Server::replying([Reply::content(ANSWER)]);
    server.read(TEXT).unwrap();
    let seen = server.seen.recv().unwrap();
    assert_eq!(seen.path, "/v1/chat/completions");
    assert_eq!(seen.authorization, Some(format!("Bearer {API_KEY}")));
    let messages = seen.body["messages"].as_array().unwrap();
    assert_eq!(messages.last().unwrap()["content"], TEXT);
    assert_says(&messages[0]["content"], "Acme Hosting Ltd");
    assert_eq!(seen.body["response_format"]["type"], "json_schema");
}

#[test]
fn each_field_that_a_server_rejects_gives_way() {
    let server = Server::start(|request| {
        let fields = ["max_tokens", "temperature", "reasoning_effort"];
        match fields.into_iter().find(|&field| request.get(field).is_some()) {
            Some(field) => Reply::status(400, format!("Unsupported parameter: '{field}'")),
            None if request["response_format"]["type"] == "json_schema" => {
                Reply::status(400, "This response_format type is unavailable now")
            }
            None => Reply::content(ANSWER),
        }
    });
    server.read(TEXT).unwrap();
    let last = server.seen.try_iter().last().unwrap().body;
    assert_eq!(last["max_completion_tokens"], 2048);
    assert_eq!(last["response_format"], json!({"type": "json_object"}));
}

#[test]
fn retry_after_is_honoured_twice_at_most() {
    let server = Server::replying([busy("Retry-After: 2"), Reply::content(ANSWER)]);
    let start = Instant::now();
    server.read(TEXT).unwrap();
    assert!(start.elapsed() >= Duration::from_secs(2));

    let server = Server::start(|_| busy("Retry-After: 0"));
    assert_says(server.read(TEXT).unwrap_err(), "429");
    assert_eq!(server.seen.try_iter().count(), 3);
}

#[test]
fn the_key_is_never_shown_even_when_the_server_echoes_it() {
    for reply in [
        Reply::status(401, format!("bad key {API_KEY}")),
        Reply::status(401, format!("{}{API_KEY}", "x".repeat(110))),
        Reply::content(&ANSWER.replace("ada", API_KEY)),
        Reply::content(&ANSWER.replace("note", API_KEY)),
    ] {
        let server = Server::replying([reply]);
        let shown = format!("{:?} {:?}", server.read(TEXT).unwrap_err(), server.reader);
        assert!(!shown.contains("sk-test"), "{shown}");
    }
}

/// Building a reader opens no connection.
#[test]
fn only_https_or_loopback_is_accepted() {
    let accepts = |base_url: &str| {
        let settings =
            ModelSettings { base_url: base_url.into(), model: "m".into(), api_key: None };
        Reader::new(Some(settings)).is_ok()
    };
    for url in ["https://model.invalid/v1", "http://localhost:1", "http://[::1]:1/v1"] {
        assert!(accepts(url), "{url}");
    }
    for url in
        ["http://model.invalid", "http://localhost.invalid", "https://a:b@model.invalid", "v1"]
    {
        assert!(!accepts(url), "{url}");
    }
}

#[test]
fn reading_can_be_spawned_on_a_runtime() {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let task = runtime.spawn(async { Reader::Grammar.suggest(PLAIN, &vocabulary()).await });
    assert_eq!(runtime.block_on(task).unwrap().unwrap().intent.recipient, "ada");
}
