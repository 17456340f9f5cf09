//! Whether an id was ever paid: by the journal, the ledger, or the node's history.

use super::journal::{Checked, Paid, Records, State};
use super::{Agent, Draft, reference};
use crate::chain::{Action, Snapshot};
use crate::{Result, Signature};
use futures::{StreamExt, TryStreamExt, stream};
use purser::state::{Order, PaymentId};
use tokio::sync::OnceCell;

const LOOK_UPS_AT_ONCE: usize = 32;

/// What is established about an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Past {
    Paid(Paid),
    Unpaid(Checked),
    Unknown,
}

/// A question for the chain, with what is known already.
pub(super) struct Query {
    pub id: PaymentId,
    pub known: Past,
    /// A signature of ours that may have paid it.
    pub signature: Option<Signature>,
}

impl Agent {
    /// Brings each draft's past up to the snapshot, as far as that can be done.
    pub(super) async fn search(&self, snapshot: &Snapshot, drafts: &mut [Draft]) -> Result<()> {
        let queries = self.journal.read(|records| {
            let mut vouches = None;
            drafts.iter().map(|draft| recall(records, snapshot, draft, &mut vouches)).collect()
        })?;
        for (draft, past) in drafts.iter_mut().zip(self.ask_chain(snapshot, queries).await?) {
            draft.past = past;
        }
        Ok(())
    }

    pub(super) async fn ask_chain(
        &self,
        snapshot: &Snapshot,
        queries: Vec<Query>,
    ) -> Result<Vec<Past>> {
        let history_start = OnceCell::new();
        let answers =
            stream::iter(queries).map(|query| self.answer(snapshot, query, &history_start));
        answers.buffered(LOOK_UPS_AT_ONCE).try_collect().await
    }

    async fn answer(
        &self,
        snapshot: &Snapshot,
        query: Query,
        history_start: &OnceCell<u64>,
    ) -> Result<Past> {
        let policy = snapshot.policy.read();
        let checked = match query.known {
            Past::Paid(_) => return Ok(query.known),
            Past::Unpaid(checked) => checked,
            Past::Unknown => Checked { through: 0, slot: policy.header.created_slot },
        };
        if let Some(entry) = policy.ledger.find(&query.id) {
            return Ok(Past::Paid(Paid {
                recipient: entry.recipient,
                amount: entry.amount,
                at: entry.paid_at,
                slot: snapshot.accounts.slot,
                signature: self.signature_of(&query).await,
            }));
        }
        // The payments that the ledger has forgotten are a day old or more, so any node that has
        // reached the snapshot's slot has long had them, if its history goes back that far.
        if policy.header.ring.forgotten() > checked.through {
            let start = history_start.get_or_try_init(|| self.chain.history_start());
            match futures::try_join!(self.look_up(&query.id), start)? {
                (Some(paid), _) => return Ok(Past::Paid(paid)),
                (None, &start) if start > checked.slot => return Ok(Past::Unknown),
                (None, _) => {}
            }
        }
        Ok(Past::Unpaid(Checked::at(snapshot)))
    }

    /// The signature of a payment that is known to be made, if the node can tell.
    async fn signature_of(&self, query: &Query) -> Option<Signature> {
        if let Some(own) = query.signature
            && let Ok([Some(landing)]) = self.chain.landings(&[own], true).await.as_deref()
            && landing.error().is_none()
        {
            return Some(own);
        }
        self.look_up(&query.id).await.ok()??.signature
    }

    /// Finds a payment by its reference key. Anyone can list that key, so only a successful `spend`
    /// of this id under this policy counts.
    async fn look_up(&self, id: &PaymentId) -> Result<Option<Paid>> {
        let (program, own_policy) = (self.chain.program_id(), self.journal.setup.policy);
        for listed in self.chain.signatures(&reference(&own_policy, id), None).await? {
            if !listed.succeeded {
                continue;
            }
            let executed = self.chain.transaction(listed.signature).await?;
            for call in &executed.calls {
                if let Some(Action::Spend { policy, request, .. }) = call.action(&program)
                    && executed.succeeded
                    && (policy, request.id) == (own_policy, *id)
                {
                    return Ok(Some(Paid {
                        recipient: request.recipient,
                        amount: request.amount,
                        at: executed.time.unwrap_or_default(),
                        slot: executed.slot,
                        signature: Some(listed.signature),
                    }));
                }
            }
        }
        Ok(None)
    }
}

/// What can be said of a draft's id without the network.
fn recall(
    records: &Records,
    snapshot: &Snapshot,
    draft: &Draft,
    vouches: &mut Option<bool>,
) -> rusqlite::Result<Query> {
    let id = draft.terms.id.key;
    let row = records.current(&id)?;
    let signature = row
        .as_ref()
        .filter(|row| row.state == State::Submitted)
        .and_then(|row| Some(row.signed.as_ref()?.signature));
    let proved = match (row.and_then(|row| row.paid), draft.past) {
        (Some(paid), _) | (None, Past::Paid(paid)) => {
            return Ok(Query { id, known: Past::Paid(paid), signature });
        }
        (None, Past::Unpaid(checked)) => records.checked(&id)?.max(Some(checked)),
        (None, Past::Unknown) => records.checked(&id)?,
    };

    let has_gap =
        snapshot.policy.header().ring.forgotten() > proved.map_or(0, |checked| checked.through);
    // The caller's word covers the time before the first check, not what happened since.
    let on_trust = draft.fresh && draft.past == Past::Unknown && signature.is_none();
    let unrefunded = || {
        let order = snapshot.accounts.decode::<Order>(&snapshot.order_address(&id));
        order.ok().flatten().is_some_and(|order| !order.is_refunded())
    };
    let mut journal_vouches = || -> rusqlite::Result<bool> {
        Ok(*vouches.insert(vouches.map_or_else(|| holds_all_forgotten(records, snapshot), Ok)?))
    };
    let gap_is_clear =
        has_gap && (on_trust || (draft.terms.id.is_refund() && unrefunded()) || journal_vouches()?);
    let proved = if gap_is_clear { Some(Checked::at(snapshot)) } else { proved };
    Ok(Query { id, known: proved.map_or(Past::Unknown, Past::Unpaid), signature })
}

/// Whether the journal has a paid row for every payment that the ledger has forgotten. Then an id
/// that it lacks is none of them.
fn holds_all_forgotten(records: &Records, snapshot: &Snapshot) -> rusqlite::Result<bool> {
    let (policy, slot) = (snapshot.policy.read(), snapshot.accounts.slot);
    let mut in_ledger = 0;
    for entry in policy.ledger.iter() {
        let paid = records.current(&entry.id)?.and_then(|row| row.paid);
        in_ledger += u64::from(paid.is_some_and(|paid| paid.slot < slot));
    }
    Ok(records.paid_before(slot)? == policy.header.ring.forgotten() + in_ledger)
}
