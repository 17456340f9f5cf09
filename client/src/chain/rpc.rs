//! Calls to the node: patience with a busy or lagging one, and errors that never show its key.

use super::Chain;
use crate::http::{body, retry_after};
use crate::{Error, Result};
use reqwest::StatusCode;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json, value::RawValue};
use solana_rpc_client_api::custom_error::{
    JSON_RPC_SERVER_ERROR_LONG_TERM_STORAGE_UNREACHABLE,
    JSON_RPC_SERVER_ERROR_MIN_CONTEXT_SLOT_NOT_REACHED, JSON_RPC_SERVER_ERROR_NODE_UNHEALTHY,
    JSON_RPC_SERVER_ERROR_TRANSACTION_HISTORY_NOT_AVAILABLE,
};
use std::{str::FromStr, sync::atomic::Ordering, time::Duration};
use tokio::time::{Instant, sleep, sleep_until};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);
const PATIENCE_WHEN_BUSY: Duration = Duration::from_secs(30);
const PATIENCE_WHEN_LAGGING: Duration = Duration::from_secs(10);
const PATIENCE_WHEN_UNREACHABLE: Duration = Duration::from_millis(600);
/// Room for 100 of the largest policies, which is the most that one call reads.
const MAX_ANSWER_MIB: usize = 32;
/// Room for a vault with 1,000 of them.
const MAX_LISTING_MIB: usize = 256;

/// An answer, and the slot that it describes.
#[derive(Deserialize)]
pub(super) struct AtSlot<T> {
    pub context: Context,
    pub value: T,
}

#[derive(Deserialize)]
pub(super) struct Context {
    pub slot: u64,
}

/// A JSON-RPC response. A result of null reads as none.
#[derive(Deserialize)]
struct Response {
    result: Option<Box<RawValue>>,
    error: Option<Objection>,
}

#[derive(Deserialize)]
struct Objection {
    code: i64,
    message: String,
}

impl Chain {
    /// The code of the error from a node that keeps no past transactions.
    pub(crate) const NO_HISTORY: &str = "NODE_WITHOUT_HISTORY";

    /// Calls an RPC method, backing off and trying again while the node is busy or behind.
    pub async fn call<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
    ) -> Result<T> {
        patiently(|| self.call_once(method, params.clone())).await
    }

    /// Calls a method that answers with its slot, and accepts no answer older than one already seen.
    pub(super) async fn call_fresh<T: DeserializeOwned>(
        &self,
        method: &'static str,
        subject: Option<Value>,
        mut config: Value,
    ) -> Result<AtSlot<T>> {
        let floor = self.floor.load(Ordering::Relaxed);
        config["commitment"] = json!("confirmed");
        if floor > 0 {
            config["minContextSlot"] = json!(floor);
        }
        let params = Value::from_iter(subject.into_iter().chain([config]));
        patiently(|| async {
            let answer: AtSlot<T> = self.call_once(method, params.clone()).await?;
            // Not every node honours `minContextSlot`.
            if answer.context.slot < floor { Err(self.lagging()) } else { Ok(answer) }
        })
        .await
    }

    /// Makes later reads wait for a node that has reached this slot.
    pub fn raise_floor(&self, slot: u64) {
        self.floor.fetch_max(slot, Ordering::Relaxed);
    }

    pub(super) async fn call_once<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
    ) -> Result<T> {
        let _permit = self.permits.acquire().await;
        let resume_at = *self.resume_at.borrow();
        if Instant::now() < resume_at {
            sleep_until(resume_at).await;
        }
        let call = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let request = self.http.post(self.node.url.expose()).timeout(ANSWER_TIMEOUT).json(&call);
        let response = request.send().await.map_err(|error| self.broken(error))?;
        match response.status() {
            StatusCode::TOO_MANY_REQUESTS => {
                // The limit is on this client, so every call waits, not just the one that met it.
                let wait = retry_after(response.headers()).unwrap_or_default();
                self.resume_at.send_replace(Instant::now() + wait.min(PATIENCE_WHEN_BUSY));
                return Err(self.busy());
            }
            status if !status.is_success() => {
                return Err(self.unreachable(&format!("it answered {status}")));
            }
            _ => {}
        }
        let limit = if method == "getProgramAccounts" { MAX_LISTING_MIB } else { MAX_ANSWER_MIB };
        let body = body(response, limit << 20).await.map_err(|error| self.broken(error))?;
        let body = body.ok_or_else(|| {
            let message =
                format!("The answer of {} to {method} is over {limit} MiB", self.node.url);
            Error::failed("NODE_ERROR", message).hint("check --url")
        })?;
        match serde_json::from_slice(&body).map_err(|_| self.garbled())? {
            Response { error: Some(objection), .. } => Err(self.objected(method, &objection)),
            Response { result, .. } => {
                serde_json::from_str(result.as_deref().map_or("null", RawValue::get))
                    .map_err(|_| self.garbled())
            }
        }
    }

    /// Reads a hash, address or signature that the node sent as text.
    pub(super) fn parse<T: FromStr>(&self, text: &str) -> Result<T> {
        text.parse().map_err(|_| self.garbled())
    }

    pub(super) fn garbled(&self) -> Error {
        Error::failed(
            "NODE_ERROR",
            format!("{} did not answer as a Solana node does", self.node.url),
        )
        .hint("check --url")
    }

    pub(super) fn lagging(&self) -> Error {
        Error::failed("NODE_BEHIND", format!("The node at {} is behind the cluster", self.node.url))
            .hint("try again shortly, or use another --url")
    }

    pub(crate) fn unreachable(&self, cause: &str) -> Error {
        Error::failed(
            "NODE_UNREACHABLE",
            format!("Could not reach the node at {}: {cause}", self.node.url),
        )
        .hint("check --url and the network; `purser localnet` starts a local cluster")
    }

    fn broken(&self, error: reqwest::Error) -> Error {
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |e| e.source());
        let innermost = causes.last().map(ToString::to_string).unwrap_or_default();
        self.unreachable(&self.node.url.scrub(&innermost))
    }

    fn objected(&self, method: &str, Objection { code, message }: &Objection) -> Error {
        let url = &self.node.url;
        match *code {
            JSON_RPC_SERVER_ERROR_MIN_CONTEXT_SLOT_NOT_REACHED
            | JSON_RPC_SERVER_ERROR_NODE_UNHEALTHY => self.lagging(),
            // It passes, as a lag does, and so is tried again under the same code.
            JSON_RPC_SERVER_ERROR_LONG_TERM_STORAGE_UNREACHABLE => Error {
                message: format!("The node at {url} cannot reach its older history"),
                ..self.lagging()
            },
            JSON_RPC_SERVER_ERROR_TRANSACTION_HISTORY_NOT_AVAILABLE => {
                Error::failed(Self::NO_HISTORY, format!("The node at {url} keeps no history"))
                    .hint("use a --url with full history")
            }
            429 => self.busy(),
            _ => Error::failed(
                "NODE_ERROR",
                format!("The node at {url} refused {method}: {}", url.scrub(message)),
            ),
        }
    }

    fn busy(&self) -> Error {
        Error::failed("NODE_BUSY", format!("The node at {} is limiting requests", self.node.url))
            .hint("try again shortly, or use another --url")
    }
}

pub(super) async fn patiently<T, F: Future<Output = Result<T>>>(
    attempt: impl Fn() -> F,
) -> Result<T> {
    let started = Instant::now();
    let mut pause = Duration::from_millis(100);
    loop {
        let error = match attempt().await {
            Ok(answer) => return Ok(answer),
            Err(error) => error,
        };
        let patience = match &*error.code {
            "NODE_BUSY" => PATIENCE_WHEN_BUSY,
            "NODE_BEHIND" => PATIENCE_WHEN_LAGGING,
            "NODE_UNREACHABLE" => PATIENCE_WHEN_UNREACHABLE,
            _ => return Err(error),
        };
        if started.elapsed() > patience {
            return Err(error);
        }
        sleep(pause).await;
        pause = (pause * 2).min(patience / 8);
    }
}
