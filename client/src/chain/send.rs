//! Sending signed bytes, and learning what became of them.

use super::Chain;
use super::failure::{program_error, transaction_error};
use super::rpc::{AtSlot, patiently};
use crate::{Error, Pubkey, Result, Signature, Signer};
use anchor_client::{Hash, Instruction, Transaction};
use base64::prelude::{BASE64_STANDARD, Engine};
use futures::future::{join_all, try_join_all};
use purser::errors::PurserError;
use serde::Deserialize;
use serde_json::json;
use solana_compute_budget_interface::ComputeBudgetInstruction;
use solana_program::clock::MAX_PROCESSING_AGE;
use solana_transaction::TransactionError;
use std::time::Duration;
use tokio::time::{sleep, timeout};

/// The most that `getSignatureStatuses` takes.
const STATUSES_PER_CALL: usize = 256;
const MICRO_LAMPORTS: u64 = 1_000_000;
pub(super) const RESEND_INTERVAL: Duration = Duration::from_secs(2);
/// A payment is worth more than a good guess at its tip.
const FEES_TIMEOUT: Duration = Duration::from_secs(1);

/// What a transaction needs from the node before it is signed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quote {
    pub blockhash: Hash,
    /// A slot at which the blockhash existed.
    pub slot: u64,
    /// What recent transactions on the same accounts paid, in micro-lamports for each compute unit.
    pub price: u64,
}

/// A signed transaction, with what it takes to tell when it can no longer land.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signed {
    pub signature: Signature,
    pub bytes: Vec<u8>,
    pub blockhash: Hash,
    pub slot: u64,
}

/// A transaction that is confirmed, having succeeded or failed.
#[derive(Clone, Debug)]
pub struct Landing {
    pub slot: u64,
    failure: Option<TransactionError>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RawStatus {
    slot: u64,
    err: Option<TransactionError>,
    confirmation_status: Option<String>,
}

impl Quote {
    /// In lamports, for one signature.
    pub const BASE_FEE: u64 = 5_000;

    /// The price to offer for so many compute units, so that the priority fee stays under `ceiling`.
    pub fn price_within(&self, ceiling: u64, units: u32) -> u64 {
        self.price.min(ceiling.saturating_mul(MICRO_LAMPORTS) / u64::from(units.max(1)))
    }

    /// The priority fee in lamports, rounded up as the cluster does.
    pub fn priority_fee(price: u64, units: u32) -> u64 {
        price.checked_mul(units.into()).map_or(u64::MAX, |fee| fee.div_ceil(MICRO_LAMPORTS))
    }
}

impl Signed {
    pub fn new(transaction: &Transaction, quote: &Quote) -> Self {
        Self {
            signature: transaction.signatures[0],
            bytes: bincode::serialize(transaction).expect("writing to memory cannot fail"),
            blockhash: transaction.message.recent_blockhash,
            slot: quote.slot,
        }
    }
}

impl Landing {
    pub fn error(&self) -> Option<Error> {
        self.failure.as_ref().map(transaction_error)
    }

    /// The program's refusal, if that is why it failed.
    pub fn refusal(&self) -> Option<PurserError> {
        self.failure.as_ref().and_then(program_error)
    }
}

impl Chain {
    /// A fresh blockhash, and the going price for writing to these accounts.
    pub async fn quote(&self, writes: &[Pubkey]) -> Result<Quote> {
        #[derive(Deserialize)]
        struct Latest {
            blockhash: String,
        }
        let latest = self
            .call::<AtSlot<Latest>>("getLatestBlockhash", json!([{ "commitment": "confirmed" }]));
        let (latest, price) =
            futures::join!(latest, timeout(FEES_TIMEOUT, self.recent_price(writes)));
        let AtSlot { context, value } = latest?;
        let price = price.ok().flatten().unwrap_or(0);
        Ok(Quote { blockhash: self.parse(&value.blockhash)?, slot: context.slot, price })
    }

    /// The price that would have been enough in three of every four recent blocks.
    async fn recent_price(&self, writes: &[Pubkey]) -> Option<u64> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Fee {
            prioritization_fee: u64,
        }
        let writes: Vec<_> = writes.iter().map(Pubkey::to_string).collect();
        let mut fees: Vec<Fee> =
            self.call_once("getRecentPrioritizationFees", json!([writes])).await.ok()?;
        fees.sort_unstable_by_key(|fee| fee.prioritization_fee);
        fees.get(fees.len() * 3 / 4).map(|fee| fee.prioritization_fee)
    }

    /// Hands the same bytes to the node again and again. It never returns, so race it with a wait.
    ///
    /// Errors are dropped: a node may take a transaction and still fail to say so. There is no
    /// preflight, so one that loses a race lands as failed, which settles it.
    pub async fn keep_sending<T>(&self, unsettled: impl Fn() -> Vec<Signed>) -> T {
        loop {
            let next_round = sleep(RESEND_INTERVAL);
            let unsettled = unsettled();
            join_all(unsettled.iter().map(|signed| self.submit(signed))).await;
            next_round.await;
        }
    }

    pub(super) async fn submit(&self, signed: &Signed) -> Result<String> {
        let config = json!({ "encoding": "base64", "skipPreflight": true, "preflightCommitment": "confirmed" });
        self.call("sendTransaction", json!([BASE64_STANDARD.encode(&signed.bytes), config])).await
    }

    /// Which signatures are confirmed. Only with `search` does a node look further back than minutes.
    pub async fn landings(
        &self,
        signatures: &[Signature],
        search: bool,
    ) -> Result<Vec<Option<Landing>>> {
        Ok(self.landings_at(signatures, search).await?.0)
    }

    /// The same, with the earliest slot that an answer describes.
    pub(super) async fn landings_at(
        &self,
        signatures: &[Signature],
        search: bool,
    ) -> Result<(Vec<Option<Landing>>, u64)> {
        let calls = signatures.chunks(STATUSES_PER_CALL).map(|chunk| {
            let chunk: Vec<_> = chunk.iter().map(Signature::to_string).collect();
            let params = json!([chunk, { "searchTransactionHistory": search }]);
            self.call::<AtSlot<Vec<Option<RawStatus>>>>("getSignatureStatuses", params)
        });
        let answers = try_join_all(calls).await?;
        let slot = answers.iter().map(|answer| answer.context.slot).min().unwrap_or(0);
        let statuses = answers.into_iter().flat_map(|answer| answer.value);
        let landings: Vec<_> = statuses
            .map(|status| {
                let status = status?;
                let confirmed =
                    matches!(status.confirmation_status?.as_str(), "confirmed" | "finalized");
                confirmed.then_some(Landing { slot: status.slot, failure: status.err })
            })
            .collect();
        if landings.len() != signatures.len() {
            return Err(self.garbled());
        }
        landings.iter().flatten().for_each(|landing| self.raise_floor(landing.slot));
        Ok((landings, slot))
    }

    /// Whether the transaction can never land from now on. If so, later reads show its last chance.
    ///
    /// Block heights are not used, because nodes have been known to report slots in their place.
    /// The blockhash must be invalid in the finalized bank, which trails by some 32 slots: that is
    /// the margin. The bank must also be late enough for "invalid" not to mean "too new".
    pub async fn has_expired(&self, signed: &Signed) -> Result<bool> {
        let params = json!([signed.blockhash.to_string(), { "commitment": "finalized" }]);
        let AtSlot { context, value: valid } =
            self.call::<AtSlot<bool>>("isBlockhashValid", params).await?;
        let expired =
            !valid && context.slot > signed.slot.saturating_add(MAX_PROCESSING_AGE as u64);
        if expired {
            self.raise_floor(context.slot);
        }
        Ok(expired)
    }

    /// Signs instructions that are not an agent's payment. The first signer pays.
    pub fn sign<S: Signer + ?Sized>(
        &self,
        instructions: &[Instruction],
        signers: &[&S],
        quote: &Quote,
    ) -> Result<Signed> {
        // The random part keeps two equal deposits from being one transaction.
        let units =
            (instructions.len() as u32 * 150_000).min(1_390_000) + rand::random_range(0..10_000);
        let budget = [
            ComputeBudgetInstruction::set_compute_unit_limit(units),
            ComputeBudgetInstruction::set_compute_unit_price(
                quote.price_within(self.node.max_priority_fee, units),
            ),
        ];
        let payer = signers.first().map(|signer| signer.pubkey());
        let mut transaction =
            Transaction::new_with_payer(&[&budget, instructions].concat(), payer.as_ref());
        let needed = transaction.message.signer_keys();
        let signers: Vec<&S> =
            signers.iter().copied().filter(|signer| needed.contains(&&signer.pubkey())).collect();
        transaction
            .try_sign(&signers, quote.blockhash)
            .map_err(|error| Error::failed("SIGNER", format!("Could not sign: {error}")))?;
        Ok(Signed::new(&transaction, quote))
    }

    /// Has the node try a transaction without sending it.
    pub async fn simulate(&self, signed: &Signed) -> Result<()> {
        #[derive(Deserialize)]
        struct Simulation {
            err: Option<TransactionError>,
        }
        let bytes = json!(BASE64_STANDARD.encode(&signed.bytes));
        patiently(|| async {
            let config = json!({ "encoding": "base64" });
            let answer = self
                .call_fresh::<Simulation>("simulateTransaction", Some(bytes.clone()), config)
                .await?;
            answer.value.err.map_or(Ok(()), |error| Err(transaction_error(&error)))
        })
        .await
    }
}

/// How long to wait before asking again: briefly at first, and within public nodes' limits.
pub(crate) fn poll_interval(waited: Duration) -> Duration {
    (waited / 8).clamp(Duration::from_millis(80), Duration::from_secs(1))
}
