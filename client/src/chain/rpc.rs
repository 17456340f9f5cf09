//! Calls to the node: patience with a busy or lagging one, and errors that never show its key.

use super::Chain;
use crate::{Error, Pubkey, Result, text::printable};
use anchor_client::{Cluster, Hash, SolanaClientError, SolanaClientErrorKind};
use purser::errors::PurserError;
use reqwest::StatusCode;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use solana_rpc_client_api::custom_error::{
    JSON_RPC_SERVER_ERROR_MIN_CONTEXT_SLOT_NOT_REACHED, JSON_RPC_SERVER_ERROR_NODE_UNHEALTHY,
    JSON_RPC_SERVER_ERROR_TRANSACTION_HISTORY_NOT_AVAILABLE,
};
use solana_rpc_client_api::request::{RpcError, RpcRequest};
use std::{fmt, str::FromStr, sync::atomic::Ordering, time::Duration};
use tokio::time::{Instant, sleep, timeout};
use url::Url;

/// Longer than the 10 seconds for which public nodes ask a client to wait.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);
const PATIENCE_WHEN_BUSY: Duration = Duration::from_secs(30);
const PATIENCE_WHEN_LAGGING: Duration = Duration::from_secs(10);
const PATIENCE_WHEN_UNREACHABLE: Duration = Duration::from_millis(600);

/// A node's URL. Providers put keys in the path, query or user name, so only its origin is shown.
#[derive(Clone, PartialEq, Eq)]
pub struct ClusterUrl(Url);

/// Where the program is and what may be done there.
#[derive(Clone, Debug)]
pub struct Node {
    pub url: ClusterUrl,
    pub program_id: Pubkey,
    /// The cluster that the URL must lead to, if that is known.
    pub genesis: Option<Hash>,
    pub allow_mainnet: bool,
    /// The most, in lamports, that one transaction pays on top of the base fee.
    pub max_priority_fee: u64,
}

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

impl Node {
    /// Twice the base fee.
    pub const DEFAULT_MAX_PRIORITY_FEE: u64 = 10_000;

    /// The built-in program id at this URL.
    pub fn new(url: ClusterUrl) -> Self {
        Self {
            url,
            program_id: purser::ID,
            genesis: None,
            allow_mainnet: false,
            max_priority_fee: Self::DEFAULT_MAX_PRIORITY_FEE,
        }
    }
}

impl ClusterUrl {
    /// The whole URL, with any key in it.
    pub fn expose(&self) -> &str {
        self.0.as_str()
    }
}

impl FromStr for ClusterUrl {
    type Err = Error;

    /// Takes a URL or one of the Solana CLI's short names.
    fn from_str(text: &str) -> Result<Self> {
        let url = match text.trim() {
            "m" | "mainnet" | "mainnet-beta" => Cluster::Mainnet.url(),
            "d" | "devnet" => Cluster::Devnet.url(),
            "t" | "testnet" => Cluster::Testnet.url(),
            "l" | "localhost" | "localnet" => Cluster::Localnet.url(),
            url => url,
        };
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or_else(|| {
            Error::usage("The cluster's URL is not an http or https URL")
                .hint("give one such as http://127.0.0.1:8899, or devnet, testnet, mainnet-beta or localhost")
        })
    }
}

impl fmt::Display for ClusterUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.origin().ascii_serialization())
    }
}

impl fmt::Debug for ClusterUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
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
        let answer = self.rpc.send(RpcRequest::Custom { method }, params);
        match timeout(ANSWER_TIMEOUT, answer).await {
            Ok(answer) => answer.map_err(|error| self.explain(method, &error)),
            Err(_) => Err(self.unreachable("it did not answer in time")),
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

    fn explain(&self, method: &str, error: &SolanaClientError) -> Error {
        let url = &self.node.url;
        if let Some(failure) = error.get_transaction_error() {
            return transaction_error(&failure);
        }
        match error.kind() {
            SolanaClientErrorKind::RpcError(RpcError::RpcResponseError {
                code, message, ..
            }) => match *code {
                JSON_RPC_SERVER_ERROR_MIN_CONTEXT_SLOT_NOT_REACHED
                | JSON_RPC_SERVER_ERROR_NODE_UNHEALTHY => self.lagging(),
                JSON_RPC_SERVER_ERROR_TRANSACTION_HISTORY_NOT_AVAILABLE => {
                    Error::failed(Self::NO_HISTORY, format!("The node at {url} keeps no history"))
                        .hint("use a --url with full history")
                }
                429 => self.busy(),
                _ => {
                    let message = self.without_secrets(message);
                    Error::failed(
                        "NODE_ERROR",
                        format!("The node at {url} refused {method}: {message}"),
                    )
                }
            },
            SolanaClientErrorKind::Reqwest(error) => match error.status() {
                Some(StatusCode::TOO_MANY_REQUESTS) => self.busy(),
                Some(status) => self.unreachable(&format!("it answered {status}")),
                None if error.is_decode() => self.garbled(),
                None => self.unreachable("the connection broke"),
            },
            // Only the innermost cause is free of the URL.
            SolanaClientErrorKind::Middleware(error) => {
                self.unreachable(&self.without_secrets(&error.root_cause().to_string()))
            }
            _ => self.garbled(),
        }
    }

    fn busy(&self) -> Error {
        Error::failed("NODE_BUSY", format!("The node at {} is limiting requests", self.node.url))
            .hint("try again shortly, or use another --url")
    }

    /// The node's own words, less any part of the URL that could be a key.
    fn without_secrets(&self, words: &str) -> String {
        let url = &self.node.url.0;
        let parts =
            [url.username(), url.password().unwrap_or(""), url.path(), url.query().unwrap_or("")];
        let secrets = parts
            .into_iter()
            .flat_map(|part| part.split(['/', '&', '=']))
            .filter(|part| part.len() >= 6);
        let words = secrets.fold(words.to_owned(), |words, secret| words.replace(secret, "…"));
        printable(&words).chars().take(300).collect()
    }
}

/// Why a transaction failed, under the program's own code where it is the program's refusal.
pub(super) fn transaction_error(error: &solana_transaction::TransactionError) -> Error {
    use solana_transaction::{InstructionError::Custom, TransactionError as Failure};
    if let Some(refusal) = program_error(error) {
        return refusal.into();
    }
    match error {
        Failure::AccountNotFound
        | Failure::InsufficientFundsForFee
        | Failure::InstructionError(_, Custom(1)) => Error::failed(
            "BALANCE_TOO_LOW",
            "The signer holds too little for this, with its fee and rent",
        )
        .hint("fund it; on a test cluster, `purser airdrop 2 --keypair FILE` does"),
        Failure::InsufficientFundsForRent { .. } => {
            Error::failed("BALANCE_TOO_LOW", "This would leave an account with less than its rent")
                .hint(
                    "send a larger amount to an empty address, and leave some SOL with the signer",
                )
        }
        Failure::BlockhashNotFound => {
            Error::failed("NODE_BEHIND", "The node does not know the latest blockhash yet")
        }
        other => Error::failed("TRANSACTION_FAILED", format!("The transaction failed: {other}")),
    }
}

pub(super) fn program_error(error: &solana_transaction::TransactionError) -> Option<PurserError> {
    use solana_transaction::{InstructionError::Custom, TransactionError::InstructionError};
    match error {
        InstructionError(_, Custom(number)) => PurserError::from_number(*number),
        _ => None,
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
