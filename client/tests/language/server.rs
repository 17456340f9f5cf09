//! A stand-in for a model server, on loopback.

use std::{
    sync::{Arc, mpsc},
    thread,
};

use purser_client::intent::{Intent, IntentError, ModelSettings, Reader, Reading};
use serde_json::{Value, json};
use tiny_http::Response;

use crate::{block_on, read_with, vocabulary};

pub const API_KEY: &str = "sk-test-0123456789";

pub struct Reply {
    pub status: u16,
    pub header: Option<&'static str>,
    pub body: String,
}

pub struct Seen {
    pub path: String,
    pub authorization: Option<String>,
    pub body: Value,
}

pub struct Server {
    pub reader: Reader,
    pub seen: mpsc::Receiver<Seen>,
    http: Arc<tiny_http::Server>,
}

impl Reply {
    pub fn status(status: u16, body: impl ToString) -> Reply {
        Reply { status, header: None, body: body.to_string() }
    }

    pub fn choice(message: Value, finish_reason: &str) -> Reply {
        let choice = json!({"message": message, "finish_reason": finish_reason});
        Reply::status(200, json!({"choices": [choice]}))
    }

    pub fn content(content: &str) -> Reply {
        Reply::choice(json!({"content": content}), "stop")
    }
}

impl Server {
    pub fn start(mut answer: impl FnMut(&Value) -> Reply + Send + 'static) -> Server {
        let http = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let (sender, seen) = mpsc::channel();
        let listener = http.clone();
        thread::spawn(move || {
            for mut request in listener.incoming_requests() {
                let body = serde_json::from_reader(request.as_reader()).unwrap();
                let reply = answer(&body);
                let bearer = request.headers().iter().find(|h| h.field.equiv("authorization"));
                let authorization = bearer.map(|header| header.value.to_string());
                let path = request.url().to_owned();
                sender.send(Seen { path, authorization, body }).unwrap();
                let mut response = Response::from_string(reply.body).with_status_code(reply.status);
                if let Some(header) = reply.header {
                    response.add_header(header.parse::<tiny_http::Header>().unwrap());
                }
                // The client hangs up on a reply that is too large.
                request.respond(response).ok();
            }
        });
        let settings = ModelSettings {
            base_url: format!("http://{}/v1/", http.server_addr()),
            model: "test-model".into(),
            api_key: Some(API_KEY.into()),
        };
        Server { reader: Reader::new(Some(settings)).unwrap(), seen, http }
    }

    pub fn replying(replies: impl IntoIterator<Item = Reply>) -> Server {
        let mut replies = Vec::from_iter(replies).into_iter();
        Server::start(move |_| replies.next().unwrap())
    }

    pub fn read(&self, text: &str) -> Result<Intent, IntentError> {
        read_with(&self.reader, text, &vocabulary())
    }

    pub fn suggest(&self, text: &str) -> Result<Reading, IntentError> {
        block_on(self.reader.suggest(text, &vocabulary()))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}
