//! Whether an id was ever paid: by the journal, the ledger, or the node's history.

use super::draft::Origin;
use super::forgotten::{self, BRIEF_READ};
use super::journal::{Checked, Paid, Records, Row, State};
use super::{Agent, Draft, reference};
use crate::chain::{Chain, Snapshot};
use crate::{Result, Signature};
use futures::{StreamExt, TryStreamExt, stream};
use purser::state::{Order, PaymentId};
use std::collections::{BTreeMap, btree_map::Entry};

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
    /// Unknown if it may be among payments that the ledger has forgotten and the journal lacks.
    known: Past,
    /// It was found in the ledger, which does not say what transaction paid it.
    lacks_signature: bool,
    /// A signature of ours that may have paid it.
    signature: Option<Signature>,
    /// Whether it is taken for unpaid where the node's history does not reach.
    vouched: bool,
}

/// Tells what can be said of ids without the network.
struct Memory<'a> {
    records: &'a Records<'a>,
    snapshot: &'a Snapshot,
    /// For each check so far, whether the forgotten payments since then are known.
    whole_since: BTreeMap<Checked, bool>,
}

impl Agent {
    /// Brings each draft's past up to the snapshot, as far as that can be done.
    pub(super) async fn search(&self, snapshot: &Snapshot, drafts: &mut [Draft]) -> Result<()> {
        let recall = || {
            self.journal.read(|records| {
                let mut memory = Memory { records, snapshot, whole_since: BTreeMap::new() };
                drafts.iter().map(|draft| memory.recall(draft)).collect()
            })
        };
        let mut queries: Vec<Query> = recall()?;
        if queries.iter().any(|query| query.known == Past::Unknown && !query.vouched) {
            self.recall_forgotten(snapshot, BRIEF_READ).await?;
            queries = recall()?;
        }
        let answers = stream::iter(queries).map(|query| self.answer(snapshot, query));
        let pasts: Vec<Past> = answers.buffered(LOOK_UPS_AT_ONCE).try_collect().await?;
        for (draft, past) in drafts.iter_mut().zip(pasts) {
            draft.past = past;
        }
        Ok(())
    }

    async fn answer(&self, snapshot: &Snapshot, query: Query) -> Result<Past> {
        Ok(match query.known {
            Past::Paid(paid) if query.lacks_signature => {
                Past::Paid(Paid { signature: self.signature_of(&query).await, ..paid })
            }
            Past::Unknown => match self.look_up(&query.id).await {
                Ok(Some(paid)) => Past::Paid(paid),
                Err(error) if error.code != Chain::NO_HISTORY => return Err(error),
                _ if query.vouched => Past::Unpaid(Checked::at(snapshot)),
                _ => Past::Unknown,
            },
            known => known,
        })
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

    /// Finds a payment by its reference key. That it finds none proves nothing.
    async fn look_up(&self, id: &PaymentId) -> Result<Option<Paid>> {
        let listed =
            self.chain.signatures(&reference(&self.journal.setup.policy, id), None).await?;
        for listed in listed.into_iter().filter(|listed| listed.succeeded) {
            let payments = self.payments_in(&self.chain.transaction(listed.signature).await?);
            if let Some(found) = payments.into_iter().find(|found| found.key == *id) {
                return Ok(Some(found.paid));
            }
        }
        Ok(None)
    }
}

impl Memory<'_> {
    fn recall(&mut self, draft: &Draft) -> rusqlite::Result<Query> {
        let (id, row) = (&draft.terms.id, self.records.current(&draft.terms.id.key)?);
        let in_flight = row.as_ref().filter(|row| row.state == State::Submitted);
        let signature = in_flight.and_then(|row| Some(row.signed.as_ref()?.signature));
        // Where an id came from speaks for the time before its first check, not for what happened since.
        let is_first_check = draft.past == Past::Unknown && signature.is_none();
        let waits_unsigned = |row: &Row| row.state == State::Waiting && row.signed.is_none();
        let vouched = (is_first_check && draft.origin == Origin::Vouched)
            || (id.is_generated() && row.as_ref().is_some_and(waits_unsigned));
        let query = |known| Query { id: id.key, known, signature, vouched, lacks_signature: false };

        if let (Some(paid), _) | (None, Past::Paid(paid)) =
            (row.and_then(|row| row.paid), draft.past)
        {
            return Ok(query(Past::Paid(paid)));
        }
        if let Some(entry) = self.snapshot.policy.read().ledger.find(&id.key) {
            let (recipient, amount, at) = (entry.recipient, entry.amount, entry.paid_at);
            let paid =
                Paid { recipient, amount, at, slot: self.snapshot.accounts.slot, signature: None };
            return Ok(Query { lacks_signature: true, ..query(Past::Paid(paid)) });
        }
        if let Some(paid) = self.records.found(&id.key)? {
            return Ok(query(Past::Paid(paid)));
        }
        let is_new = is_first_check && draft.origin == Origin::Generated;
        let is_unpaid =
            is_new || self.is_unrefunded_order(draft) || self.has_missed_nothing(draft)?;
        Ok(query(if is_unpaid { Past::Unpaid(Checked::at(self.snapshot)) } else { Past::Unknown }))
    }

    fn is_unrefunded_order(&self, draft: &Draft) -> bool {
        let order = || {
            self.snapshot
                .accounts
                .decode::<Order>(&self.snapshot.order_address(&draft.terms.id.key))
        };
        draft.terms.id.is_refund()
            && order().ok().flatten().is_some_and(|order| !order.is_refunded())
    }

    /// Whether every payment is known that was made since the id was last proved unpaid.
    fn has_missed_nothing(&mut self, draft: &Draft) -> rusqlite::Result<bool> {
        if self.is_whole_since(Checked::start(self.snapshot))? {
            return Ok(true);
        }
        let own = if let Past::Unpaid(checked) = draft.past { Some(checked) } else { None };
        let last = self.records.checked(&draft.terms.id.key)?.max(own);
        last.map_or(Ok(false), |checked| self.is_whole_since(checked))
    }

    fn is_whole_since(&mut self, checked: Checked) -> rusqlite::Result<bool> {
        Ok(match self.whole_since.entry(checked) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                *new.insert(forgotten::are_known(self.records, self.snapshot, checked)?)
            }
        })
    }
}
