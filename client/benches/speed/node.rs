//! The two ends that the benchmark talks to: a node with latency, and the MCP server.

use crate::support::proxy::Proxy;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const ONE_WAY: Duration = Duration::from_millis(25);

struct Exchange {
    is_send: bool,
    started: Instant,
    ended: Instant,
}

pub struct DistantNode {
    proxy: Proxy,
    exchanges: Arc<Mutex<Vec<Exchange>>>,
}

impl DistantNode {
    pub fn to(upstream: &str) -> Self {
        let (proxy, exchanges) = (Proxy::to(upstream), Arc::<Mutex<Vec<Exchange>>>::default());
        let log = exchanges.clone();
        proxy.behave(move |call| {
            let started = Instant::now();
            std::thread::sleep(ONE_WAY);
            let reply = call.pass();
            std::thread::sleep(ONE_WAY);
            log.lock().unwrap().push(Exchange {
                is_send: call.method == "sendTransaction",
                started,
                ended: Instant::now(),
            });
            reply
        });
        Self { proxy, exchanges }
    }

    pub fn url(&self) -> String {
        self.proxy.url.clone()
    }

    /// Counts only the calls that `work` makes.
    pub fn watch(&self, work: impl FnOnce()) {
        self.exchanges.lock().unwrap().clear();
        work();
    }

    pub fn calls(&self) -> usize {
        self.exchanges.lock().unwrap().len()
    }

    /// The longest chain of calls, each begun after the last had ended, before any send.
    pub fn round_trips(&self) -> usize {
        let exchanges = self.exchanges.lock().unwrap();
        let mut chain: Vec<&Exchange> = Vec::new();
        for exchange in exchanges.iter().take_while(|exchange| !exchange.is_send) {
            if chain.last().is_none_or(|last| last.ended <= exchange.started) {
                chain.push(exchange);
            }
        }
        chain.len()
    }
}

pub struct McpClient {
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl McpClient {
    pub fn start(mut command: Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).spawn().unwrap();
        let mut client =
            Self { replies: BufReader::new(server.stdout.take().unwrap()).lines(), server };
        let info = json!({ "name": "speed", "version": "0" });
        client.request(
            "initialize",
            &json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info }),
        );
        client.write(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    pub fn call(&mut self, tool: &str, arguments: &Value) -> Value {
        self.request("tools/call", &json!({ "name": tool, "arguments": arguments }))["structuredContent"].take()
    }

    fn request(&mut self, method: &str, params: &Value) -> Value {
        self.write(&json!({ "jsonrpc": "2.0", "id": rand::random::<u32>(), "method": method, "params": params }));
        serde_json::from_str::<Value>(&self.replies.next().unwrap().unwrap()).unwrap()["result"]
            .take()
    }

    fn write(&mut self, message: &Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }
}

impl Drop for McpClient {
    fn drop(&mut self) {
        self.server.stdin.take();
        self.server.wait().ok();
    }
}
