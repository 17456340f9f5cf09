//! The payments that the ledger has forgotten: reading them from history, and counting them.
//!
//! A node's history can have holes, wherever it says that it starts. So an id that is not found counts as
//! unpaid only when as many payments are known as the policy has made.

use super::Agent;
use super::journal::{Checked, Found, Paid, Records};
use crate::Result;
use crate::chain::{Action, Chain, Executed, Snapshot};
use futures::{StreamExt, stream};
use std::collections::HashSet;
use std::time::Duration;
use tokio::time::timeout;

/// How long a call that has other work reads history. What it learns is kept for the next.
pub(super) const BRIEF_READ: Duration = Duration::from_secs(4);
const TRANSACTIONS_AT_ONCE: usize = 32;

/// Whether every payment that the ledger has forgotten, and that came after a check, is in the journal.
pub(super) fn are_known(
    records: &Records,
    snapshot: &Snapshot,
    after: Checked,
) -> rusqlite::Result<bool> {
    let (policy, slot) = (snapshot.policy.read(), snapshot.accounts.slot);
    if policy.header.ring.forgotten() <= after.through {
        return Ok(true);
    }
    let mut known = records.count_paid(after, slot)?;
    for entry in policy.ledger.iter() {
        let own = records.current(&entry.id)?.and_then(|row| row.paid);
        let is_counted =
            own.into_iter().chain(records.found(&entry.id)?).any(|paid| paid.slot < slot);
        known += u64::from(!is_counted);
    }
    Ok(after.through + known >= policy.header.ring.count)
}

impl Agent {
    /// Reads the node's history into the journal for up to `limit`, unless the journal has all that the
    /// ledger has forgotten. Says whether it now has, so that any id can be checked.
    pub async fn read_history(&self, limit: Duration) -> Result<bool> {
        self.recall_forgotten(&self.snapshot(&[]).await?, limit).await
    }

    pub(super) async fn recall_forgotten(
        &self,
        snapshot: &Snapshot,
        limit: Duration,
    ) -> Result<bool> {
        let start = Checked::start(snapshot);
        let is_whole = || self.journal.read(|records| are_known(records, snapshot, start));
        // What is missing is usually new. If not, a poorer node left it out of an earlier read.
        let last = self.journal.read(|records| records.last_read_slot())?;
        let read = async {
            for from_slot in last.into_iter().chain([start.slot]) {
                if is_whole()? {
                    return Ok(true);
                }
                self.read_from(from_slot).await?;
            }
            Ok::<_, crate::Error>(false)
        };
        match timeout(limit, read).await {
            Ok(Ok(true)) => Ok(true),
            Ok(Err(error)) if error.code != Chain::NO_HISTORY => Err(error),
            _ => is_whole(),
        }
    }

    /// Newest first, and saved as it goes.
    async fn read_from(&self, slot: u64) -> Result<()> {
        let listed = self.chain.signatures(&self.journal.setup.policy, Some(slot)).await?;
        let known: HashSet<_> =
            self.journal.read(|records| records.known_transactions(slot))?.into_iter().collect();
        let unread = listed.into_iter().rev().filter(|listed| listed.succeeded && listed.confirmed);
        let unread = unread.map(|listed| listed.signature).filter(|each| !known.contains(each));
        let mut answers = stream::iter(unread.collect::<Vec<_>>())
            .map(|signature| self.chain.transaction(signature))
            .buffer_unordered(TRANSACTIONS_AT_ONCE)
            .ready_chunks(TRANSACTIONS_AT_ONCE);
        while let Some(answers) = answers.next().await {
            self.journal.write(|records| {
                answers.iter().flatten().try_for_each(|executed| {
                    records.learn(&executed.signature, executed.slot, &self.payments_in(executed))
                })
            })?;
            answers.into_iter().try_for_each(|answer| answer.map(drop))?;
        }
        Ok(())
    }

    /// Anyone can name an account in a transaction, so only a successful `spend` of this policy counts.
    pub(super) fn payments_in(&self, executed: &Executed) -> Vec<Found> {
        let calls = executed.calls.iter().filter(|_| executed.succeeded);
        let found = calls.filter_map(|call| match call.action(&self.chain.program_id())? {
            Action::Spend { policy, request, .. } if policy == self.journal.setup.policy => {
                let paid = Paid {
                    recipient: request.recipient,
                    amount: request.amount,
                    at: executed.time.unwrap_or_default(),
                    slot: executed.slot,
                    signature: Some(executed.signature),
                };
                Some(Found { key: request.id, paid, checked_through: request.checked_through })
            }
            _ => None,
        });
        found.collect()
    }
}
