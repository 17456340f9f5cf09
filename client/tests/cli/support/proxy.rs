//! A node on loopback that passes calls on to the cluster, and misbehaves as it is told to.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{thread, time::Duration};

/// One JSON-RPC call that has reached the proxy.
pub struct Call<'a> {
    pub method: &'a str,
    pub request: &'a Value,
    upstream: &'a Shared,
}

pub enum Reply {
    /// A whole JSON-RPC response.
    Json(Value),
    /// An HTTP status with no body.
    Status(u16),
    /// 429, with so many seconds in `Retry-After`.
    Busy(u64),
    /// The connection closes without an answer.
    HangUp,
}

type Behaviour = Arc<dyn Fn(&Call) -> Reply + Send + Sync>;

struct Shared {
    url: String,
    http: reqwest::blocking::Client,
    behaviour: Mutex<Behaviour>,
    log: Mutex<Vec<String>>,
}

pub struct Proxy {
    pub url: String,
    shared: Arc<Shared>,
}

impl Call<'_> {
    /// The cluster's own response.
    pub fn forward(&self) -> Value {
        let response = self.upstream.http.post(&self.upstream.url).json(self.request).send();
        response.and_then(|response| response.json()).unwrap_or_default()
    }

    pub fn pass(&self) -> Reply {
        Reply::Json(self.forward())
    }

    /// Passes the call on after a while, and drops the cluster's response.
    pub fn forward_after(&self, delay: Duration) {
        let request = self.upstream.http.post(&self.upstream.url).json(self.request);
        thread::spawn(move || {
            thread::sleep(delay);
            request.send().ok()
        });
    }

    pub fn error(&self, code: i64) -> Reply {
        let error = json!({ "code": code, "message": "injected" });
        Reply::Json(json!({ "jsonrpc": "2.0", "id": self.request["id"], "error": error }))
    }

    pub fn result(&self, result: impl Into<Value>) -> Reply {
        Reply::Json(json!({ "jsonrpc": "2.0", "id": self.request["id"], "result": result.into() }))
    }
}

impl Proxy {
    /// Starts as an honest node.
    pub fn to(upstream: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let shared = Arc::new(Shared {
            url: upstream.into(),
            http: super::http(),
            behaviour: Mutex::new(Arc::new(|call| call.pass())),
            log: Mutex::default(),
        });
        let weak = Arc::downgrade(&shared);
        thread::spawn(move || {
            for (stream, shared) in
                listener.incoming().flatten().map_while(|stream| Some((stream, weak.upgrade()?)))
            {
                thread::spawn(move || serve(&stream, &shared));
            }
        });
        Self { url, shared }
    }

    /// Decides every call from now on. It runs on the connection's own thread, so it may sleep.
    pub fn behave(&self, behaviour: impl Fn(&Call) -> Reply + Send + Sync + 'static) {
        *self.shared.behaviour.lock().unwrap() = Arc::new(behaviour);
    }

    /// The methods called since this was last asked.
    pub fn take_log(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.log.lock().unwrap())
    }
}

fn serve(mut stream: &TcpStream, shared: &Shared) -> Option<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let headers =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let lengths: Vec<usize> = headers
            .filter_map(|line| {
                line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok()
            })
            .collect();
        let mut body = vec![0; *lengths.first()?];
        reader.read_exact(&mut body).ok()?;
        let request: Value = serde_json::from_slice(&body).ok()?;
        let call =
            Call { method: request["method"].as_str()?, request: &request, upstream: shared };
        shared.log.lock().unwrap().push(call.method.into());

        let behaviour = shared.behaviour.lock().unwrap().clone();
        let (status, body) = match behaviour(&call) {
            Reply::Json(response) => ("200 OK".into(), response.to_string()),
            Reply::Status(status) => (format!("{status} -"), String::new()),
            Reply::Busy(seconds) => (format!("429 -\r\nretry-after: {seconds}"), String::new()),
            Reply::HangUp => return None,
        };
        let response = format!(
            "HTTP/1.1 {status}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(response.as_bytes()).ok()?;
    }
}
