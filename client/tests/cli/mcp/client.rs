//! An MCP client that writes its own JSON-RPC lines, so that it can also write awkward ones.

use crate::support::Machine;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// The revision with no handshake, whose every request says who asks.
pub const CURRENT: &str = "2026-07-28";
const PROMISED_TIME: Duration = Duration::from_secs(20);

pub struct Client {
    server: Child,
    lines: Receiver<String>,
    early: HashMap<u64, Value>,
    revision: &'static str,
    last_id: u64,
    /// The result of `initialize` or `server/discover`.
    pub greeting: Value,
}

/// A tool's structured result.
#[derive(Debug)]
pub struct Answer(pub Value);

impl Client {
    pub fn on(machine: &Machine) -> Self {
        Self::start(machine.command("mcp"), "2025-11-25")
    }

    pub fn through(machine: &Machine, url: &str) -> Self {
        Self::start(machine.command(&format!("mcp --url {url}")), CURRENT)
    }

    pub fn start(mut command: std::process::Command, revision: &'static str) -> Self {
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::inherit())
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        let stdout = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let mut client = Self {
            server,
            lines,
            early: HashMap::new(),
            revision,
            last_id: 0,
            greeting: Value::Null,
        };
        client.greeting = if revision == CURRENT {
            client.request("server/discover", json!({}))["result"].take()
        } else {
            let hello = json!({ "protocolVersion": revision, "capabilities": {}, "clientInfo": identity() });
            let greeting = client.request("initialize", hello)["result"].take();
            client.notify("notifications/initialized", json!({}));
            greeting
        };
        client
    }

    pub fn write_line(&mut self, line: &str) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write_line(
            &json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string(),
        );
    }

    /// Gives the whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.response(id)
    }

    /// Calls a tool, which must answer in the promised time.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Answer {
        let started = Instant::now();
        let id = self.begin(tool, arguments);
        let answer = self.finish(id);
        assert!(started.elapsed() < PROMISED_TIME, "{tool} took {:?}", started.elapsed());
        answer
    }

    /// Calls a paying tool as its hint says to: again while the answer is pending.
    #[track_caller]
    pub fn settle(&mut self, tool: &str, arguments: Value) -> Answer {
        let mut answers = (0..8).map(|_| self.call(tool, arguments.clone()));
        answers.find(|answer| answer.0["status"] != "pending").expect("it stayed pending")
    }

    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({ "name": tool, "arguments": arguments }))
    }

    /// Waits for a tool's result, and checks what holds of every one.
    pub fn finish(&mut self, id: u64) -> Answer {
        let response = self.response(id);
        let result = &response["result"];
        let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}"));
        let answer: Value = serde_json::from_str(text).unwrap();
        assert_eq!(answer, result["structuredContent"]);
        assert_eq!(result["isError"], answer["status"] == "error", "{response}");
        Answer(answer)
    }

    /// Closes the server's input, and says whether it then ended well.
    pub fn hang_up(mut self) -> bool {
        drop(self.server.stdin.take());
        self.lines.iter().for_each(|line| drop(message(&line)));
        self.server.wait().unwrap().success()
    }

    fn send(&mut self, method: &str, mut params: Value) -> u64 {
        if self.revision == CURRENT {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": CURRENT,
                "io.modelcontextprotocol/clientInfo": identity(),
                "io.modelcontextprotocol/clientCapabilities": {},
            });
        }
        self.last_id += 1;
        let request =
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params });
        self.write_line(&request.to_string());
        self.last_id
    }

    pub fn response(&mut self, id: u64) -> Value {
        loop {
            if let Some(response) = self.early.remove(&id) {
                return response;
            }
            let response = message(&self.lines.recv_timeout(6 * PROMISED_TIME).unwrap());
            self.early.extend(response["id"].as_u64().map(|id| (id, response.clone())));
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).ok();
    }
}

impl Answer {
    #[track_caller]
    pub fn has(self, field: &str, value: impl Into<Value>) -> Self {
        assert_eq!(self.0[field], value.into(), "{field} of {:#}", self.0);
        self
    }

    #[track_caller]
    pub fn is(self, status: &str) -> Self {
        self.has("status", status)
    }

    /// Paid by this call, or by an earlier one that a slow machine left pending.
    #[track_caller]
    pub fn paid(self) -> Self {
        assert!(matches!(self.text("status"), "paid" | "already_paid"), "{:#}", self.0);
        self
    }

    #[track_caller]
    pub fn refused(self, code: &str) -> Self {
        self.has("code", code).is("refused")
    }

    #[track_caller]
    pub fn hints(self, words: &str) -> Self {
        assert!(self.text("hint").contains(words), "no \"{words}\" in {:#}", self.0);
        self
    }

    #[track_caller]
    pub fn text(&self, field: &str) -> &str {
        self.0[field].as_str().unwrap_or_else(|| panic!("no {field} in {:#}", self.0))
    }
}

pub fn to_ada(amount: &str, id: &str) -> Value {
    json!({ "recipient": "ada", "amount": amount, "id": id })
}

fn identity() -> Value {
    json!({ "name": "test", "version": "1" })
}

fn message(line: &str) -> Value {
    let message: Value = serde_json::from_str(line).unwrap_or_default();
    assert_eq!(message["jsonrpc"], "2.0", "stdout holds more than the protocol: {line}");
    message
}
