//! Whether an id was ever paid: by the journal, the ledger, or the node's history.

use super::draft::Origin;
use super::journal::{Checked, Paid, Records, Row, State};
use super::{Agent, Draft, reference};
use crate::chain::{Action, Chain, Snapshot};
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
struct Query {
    id: PaymentId,
    known: Past,
    /// A signature of ours that may have paid it.
    signature: Option<Signature>,
    /// Whether it is taken for unpaid where the node's history does not reach.
    vouched: bool,
}

impl Agent {
    /// Brings each draft's past up to the snapshot, as far as that can be done.
    pub(super) async fn search(&self, snapshot: &Snapshot, drafts: &mut [Draft]) -> Result<()> {
        let queries: Vec<Query> = self.journal.read(|records| {
            let has_forgotten = snapshot.policy.header().ring.forgotten() > 0;
            let is_complete = !has_forgotten || holds_all_forgotten(records, snapshot)?;
            drafts.iter().map(|draft| recall(records, snapshot, draft, is_complete)).collect()
        })?;
        let history_start = OnceCell::new();
        let answers =
            stream::iter(queries).map(|query| self.answer(snapshot, query, &history_start));
        let pasts: Vec<Past> = answers.buffered(LOOK_UPS_AT_ONCE).try_collect().await?;
        drafts.iter_mut().zip(pasts).for_each(|(draft, past)| draft.past = past);
        Ok(())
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
            let covers_the_gap = match futures::try_join!(self.look_up(&query.id), start) {
                Ok((Some(paid), _)) => return Ok(Past::Paid(paid)),
                Ok((None, &start)) => start <= checked.slot,
                Err(error) if error.code == Chain::NO_HISTORY => false,
                Err(error) => return Err(error),
            };
            if !covers_the_gap && !query.vouched {
                return Ok(Past::Unknown);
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

/// What can be said of a draft's id without the network. `is_complete` says that the journal has
/// every payment that the ledger has forgotten.
fn recall(
    records: &Records,
    snapshot: &Snapshot,
    draft: &Draft,
    is_complete: bool,
) -> rusqlite::Result<Query> {
    let (id, row) = (&draft.terms.id, records.current(&draft.terms.id.key)?);
    let in_flight = row.as_ref().filter(|row| row.state == State::Submitted);
    let signature = in_flight.and_then(|row| Some(row.signed.as_ref()?.signature));
    // Where an id came from speaks for the time before its first check, not for what happened since.
    let is_first_check = draft.past == Past::Unknown && signature.is_none();
    let is_unrefunded = || {
        let order = snapshot.accounts.decode::<Order>(&snapshot.order_address(&id.key));
        order.ok().flatten().is_some_and(|order| !order.is_refunded())
    };
    let only_the_ledger_can_hold_it = is_complete
        || (is_first_check && draft.origin == Origin::Generated)
        || (id.is_refund() && is_unrefunded());

    let known = match (row.as_ref().and_then(|row| row.paid), draft.past) {
        (Some(paid), _) | (None, Past::Paid(paid)) => Past::Paid(paid),
        _ if only_the_ledger_can_hold_it => Past::Unpaid(Checked::at(snapshot)),
        (None, Past::Unpaid(checked)) => {
            Past::Unpaid(records.checked(&id.key)?.map_or(checked, |stored| stored.max(checked)))
        }
        (None, Past::Unknown) => records.checked(&id.key)?.map_or(Past::Unknown, Past::Unpaid),
    };
    let waits_unsigned = |row: &Row| row.state == State::Waiting && row.signed.is_none();
    let vouched = (is_first_check && draft.origin == Origin::Vouched)
        || (id.is_generated() && row.as_ref().is_some_and(waits_unsigned));
    Ok(Query { id: id.key, known, signature, vouched })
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
