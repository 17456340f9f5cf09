//! Webhooks are signed, keep their id, and are retried until they are accepted.

use super::{Running, next, pay};
use crate::support::{Machine, Run, World};
use reqwest::header::{HeaderMap, HeaderName};
use serde_json::Value;
use std::sync::mpsc::{Receiver, channel};
use tiny_http::{Header, Response, Server};

const SECRET: &str = "whsec_aHVudGVyMmh1bnRlcjJodW50ZXIyaHVudGVyMg==";

/// An endpoint on loopback that answers with these statuses in turn, and then with 204.
struct Endpoint {
    url: String,
    requests: Receiver<(HeaderMap, String)>,
}

impl Endpoint {
    fn answering(statuses: &'static [u16]) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let url = format!("http://{}/hunter2?key=hunter2", server.server_addr());
        let (sender, requests) = channel();
        std::thread::spawn(move || {
            let statuses = statuses.iter().copied().chain(std::iter::repeat(204));
            for (mut request, status) in server.incoming_requests().zip(statuses) {
                let header = |Header { field, value }: &Header| {
                    (
                        field.as_str().as_str().parse::<HeaderName>().unwrap(),
                        value.as_str().parse().unwrap(),
                    )
                };
                let headers = request.headers().iter().map(header).collect();
                sender.send((headers, std::io::read_to_string(request.as_reader()).unwrap())).ok();
                let elsewhere = Header::from_bytes("location", "/elsewhere").unwrap();
                request.respond(Response::empty(status).with_header(elsewhere)).ok();
            }
        });
        Self { url, requests }
    }

    /// The next event, checked as a receiver would.
    fn event(&self) -> Value {
        let (headers, body) = next(&self.requests);
        standardwebhooks::Webhook::new(SECRET).unwrap().verify(body.as_bytes(), &headers).unwrap();
        let event: Value = serde_json::from_str(&body).unwrap();
        assert_eq!(event["id"], headers["webhook-id"].to_str().unwrap());
        event
    }
}

fn without_secrets(run: Run) -> Run {
    let output = format!("{}{}", run.stdout, run.stderr);
    assert!(!output.contains("hunter2") && !output.contains(&SECRET[6..20]), "{run:#?}");
    run
}

#[test]
fn an_event_is_retried_under_one_id_until_it_is_accepted_and_the_next_waits_its_turn() {
    let (world, endpoint) = (World::new(), Endpoint::answering(&[500, 429]));
    let mut command = world.machine.command("watch --interval 100ms");
    command.env("PURSER_WEBHOOK_URL", &endpoint.url).env("PURSER_WEBHOOK_SECRET", SECRET);
    let watch = Running::start(command);
    assert!(!watch.says("Watching").contains("hunter2"));
    pay(&world, "0.01");
    pay(&world, "0.02");
    let [first, second, third, fourth] = [(); 4].map(|()| endpoint.event());
    assert_eq!([&second, &third], [&first; 2]);
    assert_eq!([&first["data"]["sequence"], &fourth["data"]["sequence"]], [1, 2]);
    assert!(!watch.says("500").contains("hunter2"));
}

#[test]
fn an_event_outlasts_a_restart_a_redirect_and_an_endpoint_that_is_gone() {
    let (world, old, new) =
        (World::new(), Endpoint::answering(&[307, 410]), Endpoint::answering(&[]));
    world.machine.write("secret.txt", format!("{SECRET}\n"));
    let watch = |to: &Endpoint, flags: &str| {
        without_secrets(
            world.run(&format!("watch --webhook {} --secret-file secret.txt {flags}", to.url)),
        )
    };
    watch(&old, "--once").ok();
    pay(&world, "0.01");
    watch(&old, "--once").fails("WEBHOOK").says("redirects are not followed");
    watch(&old, "").fails("WEBHOOK_GONE");
    watch(&new, "--once").ok();
    watch(&new, "--once").ok();
    assert_eq!([&old.event(), &old.event()], [&new.event(); 2]);
    assert!(old.requests.try_recv().is_err() && new.requests.try_recv().is_err());
}

#[test]
fn an_unsafe_url_or_a_poor_secret_is_refused_and_never_repeated() {
    let machine = Machine::new("http://127.0.0.1:1");
    let watch = |flags: &str| without_secrets(machine.run(&format!("watch {flags}")));
    machine.write("good.txt", SECRET);
    for url in ["http://hooks.invalid/hunter2", "ftp://127.0.0.1/hunter2", "hunter2"] {
        watch(&format!("--webhook {url} --secret-file good.txt")).exits(2).says("https");
    }
    let webhook = "--webhook http://127.0.0.1:1/hunter2";
    watch(webhook).exits(2).says("PURSER_WEBHOOK_SECRET");
    watch(&format!("{webhook} --secret-file {SECRET}")).fails("FILE");
    for secret in ["", "hunter2!", "whsec_hunter2A"] {
        machine.write("poor.txt", secret);
        watch(&format!("{webhook} --secret-file poor.txt")).exits(2).says("openssl");
    }
}
