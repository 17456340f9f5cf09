//! The cluster: reading accounts and history, building instructions, sending transactions.

mod accounts;
mod action;
mod asset;
mod confirm;
mod deployment;
mod failure;
mod history;
mod mint;
mod node;
mod rpc;
mod send;
mod snapshot;

pub use accounts::{Account, Accounts, PolicyData};
pub use action::{Action, Call, OrderBasis};
pub use asset::Asset;
pub use deployment::Deployment;
pub use history::{Executed, Listed, TokenBalance};
pub use mint::{MintInfo, describe_fault};
pub use node::{ClusterUrl, Node};
pub(crate) use send::poll_interval;
pub use send::{Landing, Quote, Signed};
pub use snapshot::{Budget, Snapshot, Target};

use crate::{Error, Pubkey, Result};
use anchor_client::{Client, Cluster, CommitmentConfig, Hash, Instruction, Program};
use anchor_lang::{InstructionData, ToAccountMetas};
use serde_json::json;
use solana_signer::null_signer::NullSigner;
use std::sync::{Arc, OnceLock, atomic::AtomicU64};
use tokio::sync::{Semaphore, watch};
use tokio::time::Instant;

/// The public clusters' genesis hashes.
pub const MAINNET: Hash = genesis("5eykt4UsFv8P8NJdTREpY1vzqKqZKvdpKuc147dw2N9d");
pub const DEVNET: Hash = genesis("EtWTRABZaYq6iMfeYKouRu166VU2xqa1wcaWoxPkrZBG");

pub(crate) const TOKEN_PROGRAMS: [Pubkey; 2] = [anchor_spl::token::ID, anchor_spl::token_2022::ID];

/// Requests in flight at once. Public nodes allow 40 connections.
const CONCURRENCY: usize = 32;

/// One deployment of the program, reached through one node.
pub struct Chain {
    node: Node,
    program: Program<Arc<NullSigner>>,
    /// Not Solana's own client, which panics on an answer that is not a JSON object.
    http: reqwest::Client,
    /// The cluster's identity: as expected, or else as first seen.
    genesis: OnceLock<Hash>,
    /// The newest slot seen. An answer from before it is stale.
    floor: AtomicU64,
    permits: Semaphore,
    /// Until when the node has asked not to be called.
    resume_at: watch::Sender<Instant>,
}

impl Chain {
    /// Connects lazily: nothing is asked of the node until something is read.
    pub fn new(node: Node) -> Result<Self> {
        let cluster = Cluster::Custom(node.url.expose().to_owned(), String::new());
        let nobody = Arc::new(NullSigner::new(&Pubkey::default()));
        let program = Client::new_with_options(cluster, nobody, CommitmentConfig::confirmed())
            .program(node.program_id)
            .map_err(|error| Error::failed("NODE_ERROR", error.to_string()))?;
        // A redirect would pass the URL, and any key in it, on as the referrer.
        let http = crate::http::client().referer(false).build();
        Ok(Self {
            genesis: node.genesis.map(OnceLock::from).unwrap_or_default(),
            node,
            http: http.map_err(|error| Error::failed("NODE_ERROR", error.to_string()))?,
            program,
            floor: AtomicU64::new(0),
            permits: Semaphore::new(CONCURRENCY),
            resume_at: watch::Sender::new(Instant::now()),
        })
    }

    pub fn node(&self) -> &Node {
        &self.node
    }

    pub fn program_id(&self) -> Pubkey {
        self.node.program_id
    }

    /// Asks which cluster this is, and fails if it is mainnet without leave or not the one expected.
    pub async fn check_cluster(&self) -> Result<Hash> {
        let seen: Hash = self.parse(&self.call::<String>("getGenesisHash", json!([])).await?)?;
        let url = &self.node.url;
        if seen == MAINNET && !self.node.allow_mainnet {
            let message = format!("{url} is mainnet, and Purser has not been audited");
            return Err(
                Error::failed("MAINNET", message).hint("to risk real money, pass --allow-mainnet")
            );
        }
        self.expect_genesis(seen).map(|()| seen)
    }

    /// Fails only if the node answers as another cluster, for work that can do without a node.
    pub async fn rule_out_wrong_cluster(&self) -> Result<()> {
        self.check_cluster().await.err().filter(Error::is_wrong_cluster).map_or(Ok(()), Err)
    }

    /// Ties this connection to one cluster, unless it is tied to another.
    pub fn expect_genesis(&self, genesis: Hash) -> Result<()> {
        let url = &self.node.url;
        if genesis != *self.genesis.get_or_init(|| genesis) {
            let message = format!(
                "{url} is not the cluster that this profile was set up on: it was reset, or the \
                 URL points at another. Nothing in the journal says what was paid there"
            );
            return Err(Error::failed("CLUSTER_CHANGED", message).hint(
                "pass the first cluster's --url, or run `purser init` to start afresh on this one",
            ));
        }
        Ok(())
    }

    /// The cluster's genesis hash, without asking again if it is known.
    pub async fn genesis(&self) -> Result<Hash> {
        match self.genesis.get() {
            Some(genesis) => Ok(*genesis),
            None => self.check_cluster().await,
        }
    }

    /// One of the program's instructions, for the deployment in use.
    pub fn instruction(
        &self,
        accounts: impl ToAccountMetas,
        args: impl InstructionData,
    ) -> Instruction {
        let mut instruction =
            self.program.request().accounts(accounts).args(args).instructions().remove(0);
        // Anchor marks an absent account with the compiled-in id, and trailing ones can be left out.
        let absent = |meta: &anchor_lang::prelude::AccountMeta| {
            meta.pubkey == purser::ID && !meta.is_writable
        };
        while instruction.accounts.pop_if(|meta| absent(meta)).is_some() {}
        for meta in instruction.accounts.iter_mut().filter(|meta| absent(meta)) {
            meta.pubkey = self.program_id();
        }
        instruction
    }

    /// Fails unless the program is deployed.
    pub async fn check_program(&self) -> Result<()> {
        let id = self.program_id();
        if self.read(&[id]).await?.get(&id).is_some_and(|account| account.executable) {
            return Ok(());
        }
        let message = format!("No program is deployed at {id} on {}", self.node.url);
        Err(Error::failed("PROGRAM_NOT_FOUND", message)
            .hint("deploy Purser and pass its --program-id, or run `purser localnet` and pass `-u localhost`"))
    }
}

const fn genesis(base58: &str) -> Hash {
    Hash::new_from_array(Pubkey::from_str_const(base58).to_bytes())
}

/// Reads an address as a person typed it.
pub fn parse_address(text: &str) -> Result<Pubkey> {
    text.trim().parse().map_err(|_| {
        let shown = crate::secret::quoted_unless_secret(text);
        Error::failed("ADDRESS_INVALID", format!("{shown} is not a Solana address"))
            .hint("an address is 32 to 44 letters and digits, without 0, O, I or l")
    })
}

/// A Unix time as people and JSON read it: `2027-01-02T15:04:05Z`.
pub fn timestamp(unix: i64) -> String {
    chrono::DateTime::from_timestamp(unix, 0).map_or_else(
        || unix.to_string(),
        |time| time.to_rfc3339_opts(chrono::SecondsFormat::Secs, true),
    )
}
