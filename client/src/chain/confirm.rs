//! Seeing one transaction through that is not an agent's payment, and so is in no journal.

use super::send::RESEND_INTERVAL;
use super::{Chain, Signed, poll_interval};
use crate::{Error, ErrorKind, Pubkey, Result, Signature};
use serde_json::json;
use std::sync::atomic::Ordering;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// Long enough for a blockhash to expire, so that the answer is nearly always final.
const CONFIRM_TIMEOUT: Duration = Duration::from_secs(120);

/// What waiting for a transaction has shown.
enum Fate {
    Landed(Option<Error>),
    Expired,
    Unknown,
}

impl Chain {
    /// Sends a transaction until it is confirmed. It is never signed again, so it lands at most once.
    pub async fn land(&self, signed: &Signed) -> Result<Signature> {
        // A node may refuse a transaction and pass it on all the same, so a refusal ends no wait.
        let (mut was_taken, mut refusal) = (false, None);
        let resend = async {
            loop {
                let next_round = sleep(RESEND_INTERVAL);
                match self.submit(signed).await {
                    Ok(_) => was_taken = true,
                    Err(error) => refusal = Some(error),
                }
                next_round.await;
            }
        };
        let fate = tokio::select! {
            never = resend => never,
            fate = self.fate(signed.signature, Some(signed)) => fate,
        };
        fate.outcome(signed.signature, refusal.filter(|_| !was_taken))
    }

    /// Asks a test cluster's faucet for SOL, and fails unless some arrives.
    pub async fn airdrop(&self, to: &Pubkey, lamports: u64) -> Result<Signature> {
        let balance = async || Ok::<_, Error>(self.read(&[*to]).await?.lamports(to));
        let before = balance().await?;
        let signature: String =
            self.call_once("requestAirdrop", json!([to.to_string(), lamports])).await?;
        let signature = self.parse(&signature)?;
        self.fate(signature, None).await.outcome(signature, None)?;
        // Over its limit, a faucet confirms a transaction that moves nothing.
        if balance().await? <= before {
            return Err(Error::failed("AIRDROP_EMPTY", format!("The faucet gave {to} nothing"))
                .hint("ask for less, or try again later"));
        }
        Ok(signature)
    }

    async fn fate(&self, signature: Signature, signed: Option<&Signed>) -> Fate {
        let started = Instant::now();
        while started.elapsed() < CONFIRM_TIMEOUT {
            sleep(poll_interval(started.elapsed())).await;
            let expired = match signed.filter(|_| started.elapsed() > RESEND_INTERVAL) {
                Some(signed) => self.has_expired(signed).await.unwrap_or(false),
                None => false,
            };
            // A node that has not reached the transaction's last chance cannot rule it out.
            let last_chance = self.floor.load(Ordering::Relaxed);
            let Ok((landings, slot)) = self.landings_at(&[signature], expired).await else {
                continue;
            };
            match &landings[..] {
                [Some(landing)] => return Fate::Landed(landing.error()),
                _ if expired && slot >= last_chance => return Fate::Expired,
                _ => {}
            }
        }
        Fate::Unknown
    }
}

impl Fate {
    /// `refusal` is the node's last answer, if it never took the transaction.
    fn outcome(self, signature: Signature, refusal: Option<Error>) -> Result<Signature> {
        let why = refusal.map(|refusal| format!(". {refusal}")).unwrap_or_default();
        match self {
            Self::Landed(error) => error.map_or(Ok(signature), Err),
            Self::Expired => {
                let message =
                    format!("The transaction did not take effect, and now never can{why}");
                Err(Error::refused("EXPIRED", message)
                    .hint("run the command again, with another --url if this node keeps failing"))
            }
            Self::Unknown => {
                let message =
                    format!("Transaction {signature} is not confirmed, and may land{why}");
                Err(Error::new(ErrorKind::Pending, "UNCONFIRMED", message)
                    .hint("see whether it took effect before you run the command again"))
            }
        }
    }
}
