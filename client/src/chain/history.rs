//! Past transactions: which ones name an address, and what each one did.

use super::rpc::patiently;
use super::{Call, Chain};
use crate::{Pubkey, Result, Signature};
use serde::Deserialize;
use serde_json::{Value, json};

/// The most that `getSignaturesForAddress` returns.
const PAGE: usize = 1000;
/// Enough for most looks at what is new.
const SHORT_PAGE: usize = 20;

/// A transaction in an address's history.
#[derive(Clone, Copy, Debug)]
pub struct Listed {
    pub signature: Signature,
    pub slot: u64,
    pub succeeded: bool,
    /// False while its block is being made, when its time and place are not settled. Surfpool lists those.
    pub confirmed: bool,
}

/// A confirmed transaction.
#[derive(Clone, Debug)]
pub struct Executed {
    pub signature: Signature,
    pub slot: u64,
    pub time: Option<i64>,
    pub succeeded: bool,
    /// Every account, those from look-up tables included.
    pub keys: Vec<Pubkey>,
    /// Every instruction in the order in which it ran, inner ones included.
    pub calls: Vec<Call>,
    /// Lamports before and after, in the order of `keys`.
    pub balances: Vec<(u64, u64)>,
    pub tokens_before: Vec<TokenBalance>,
    pub tokens_after: Vec<TokenBalance>,
    /// May be cut short.
    pub logs: Vec<String>,
}

/// One token account's balance.
#[derive(Clone, Copy, Debug)]
pub struct TokenBalance {
    pub account: Pubkey,
    pub mint: Pubkey,
    pub owner: Option<Pubkey>,
    pub amount: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RawListed {
    signature: String,
    slot: u64,
    err: Option<Value>,
    confirmation_status: Option<String>,
}

// Only what every version of a transaction has is read, so that new versions do not break history.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RawTransaction {
    slot: u64,
    block_time: Option<i64>,
    transaction: RawSigned,
    meta: RawMeta,
}

#[derive(Deserialize)]
struct RawSigned {
    message: RawMessage,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RawMessage {
    account_keys: Vec<String>,
    instructions: Vec<RawCall>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RawCall {
    program_id_index: usize,
    accounts: Vec<usize>,
    data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RawMeta {
    err: Option<Value>,
    pre_balances: Vec<u64>,
    post_balances: Vec<u64>,
    inner_instructions: Option<Vec<RawInner>>,
    loaded_addresses: Option<RawLoaded>,
    pre_token_balances: Option<Vec<RawTokenBalance>>,
    post_token_balances: Option<Vec<RawTokenBalance>>,
    log_messages: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct RawInner {
    index: usize,
    instructions: Vec<RawCall>,
}

#[derive(Default, Deserialize)]
struct RawLoaded {
    writable: Vec<String>,
    readonly: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RawTokenBalance {
    account_index: usize,
    mint: String,
    owner: Option<String>,
    ui_token_amount: RawTokenAmount,
}

#[derive(Deserialize)]
struct RawTokenAmount {
    amount: String,
}

impl Chain {
    /// Every transaction that names the address, from the start of `from_slot` on, oldest first.
    ///
    /// `minContextSlot` is never sent: some nodes take it as a filter and hide older transactions.
    /// Nor is `until`: a node that has not seen that signature fails, or ignores it.
    pub async fn signatures(
        &self,
        address: &Pubkey,
        from_slot: Option<u64>,
    ) -> Result<Vec<Listed>> {
        let is_wanted = |slot: u64| from_slot.is_none_or(|from| slot >= from);
        let mut all: Vec<Listed> = Vec::new();
        loop {
            let limit = if from_slot.is_some() && all.is_empty() { SHORT_PAGE } else { PAGE };
            let config = json!({
                "commitment": "confirmed",
                "limit": limit,
                "before": all.last().map(|listed| listed.signature.to_string()),
            });
            let mut page: Vec<RawListed> =
                self.call("getSignaturesForAddress", json!([address.to_string(), config])).await?;
            page.retain(|raw| is_wanted(raw.slot));
            for raw in &page {
                all.push(Listed {
                    signature: self.parse(&raw.signature)?,
                    slot: raw.slot,
                    succeeded: raw.err.is_none(),
                    confirmed: raw.confirmation_status.as_deref() != Some("processed"),
                });
            }
            if page.len() < limit {
                all.reverse();
                return Ok(all);
            }
        }
    }

    /// The oldest slot in the node's history.
    pub async fn history_start(&self) -> Result<u64> {
        self.call("getFirstAvailableBlock", json!([])).await
    }

    /// When a block was made, if the node knows.
    pub async fn block_time(&self, slot: u64) -> Result<Option<i64>> {
        self.call_once("getBlockTime", json!([slot])).await
    }

    /// A transaction that the node has listed.
    pub async fn transaction(&self, signature: Signature) -> Result<Executed> {
        let config = json!({ "encoding": "json", "commitment": "confirmed", "maxSupportedTransactionVersion": 1 });
        let params = json!([signature.to_string(), config]);
        let raw = patiently(|| async {
            let raw: Option<RawTransaction> =
                self.call_once("getTransaction", params.clone()).await?;
            raw.ok_or_else(|| self.lagging())
        });
        raw.await?.read(signature).ok_or_else(|| self.garbled())
    }
}

impl RawTransaction {
    fn read(self, signature: Signature) -> Option<Executed> {
        let (message, meta) = (self.transaction.message, self.meta);
        let loaded = meta.loaded_addresses.unwrap_or_default();
        let keys = message.account_keys.iter().chain(&loaded.writable).chain(&loaded.readonly);
        let keys: Vec<Pubkey> = keys.map(|key| key.parse().ok()).collect::<Option<_>>()?;

        let inner = meta.inner_instructions.unwrap_or_default();
        let calls = message.instructions.iter().enumerate().flat_map(|(index, outer)| {
            let within = inner.iter().filter(move |inner| inner.index == index);
            std::iter::once(outer).chain(within.flat_map(|inner| &inner.instructions))
        });
        let tokens = |raw: Option<Vec<RawTokenBalance>>| -> Option<Vec<_>> {
            raw.iter().flatten().map(|balance| balance.read(&keys)).collect()
        };
        Some(Executed {
            signature,
            slot: self.slot,
            time: self.block_time,
            succeeded: meta.err.is_none(),
            calls: calls.map(|call| call.read(&keys)).collect::<Option<_>>()?,
            balances: meta.pre_balances.into_iter().zip(meta.post_balances).collect(),
            tokens_before: tokens(meta.pre_token_balances)?,
            tokens_after: tokens(meta.post_token_balances)?,
            logs: meta.log_messages.unwrap_or_default(),
            keys,
        })
    }
}

impl RawCall {
    fn read(&self, keys: &[Pubkey]) -> Option<Call> {
        Call::from_indices(
            keys,
            self.program_id_index,
            self.accounts.iter().copied(),
            bs58::decode(&self.data).into_vec().ok()?,
        )
    }
}

impl RawTokenBalance {
    fn read(&self, keys: &[Pubkey]) -> Option<TokenBalance> {
        Some(TokenBalance {
            account: *keys.get(self.account_index)?,
            mint: self.mint.parse().ok()?,
            owner: self.owner.as_ref().and_then(|owner| owner.parse().ok()),
            amount: self.ui_token_amount.amount.parse().ok()?,
        })
    }
}
