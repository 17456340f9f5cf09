//! Following signed payments until the chain has decided them. A timeout decides nothing.

use super::explain::{self, explain};
use super::journal::{Paid, Row, State};
use super::search::Past;
use super::{Agent, Draft};
use crate::chain::{Landing, Signed, Snapshot, poll_interval};
use crate::{Error, ErrorKind, Result};
use anchor_client::Hash;
use futures::future::try_join_all;
use purser::errors::PurserError;
use std::collections::{HashMap, HashSet};
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until};

/// How often the ledger and the blockhash are checked, besides the signature.
const THOROUGH_INTERVAL: Duration = Duration::from_secs(2);

/// How hard one pass looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    /// At recent signatures, which settles nearly every payment in one small request.
    Quick,
    Thorough,
}

/// A submitted row, and what the node says of its signature.
struct Sighting<'a> {
    row: &'a mut Row,
    landing: Option<Landing>,
    /// It can never land from now on.
    expired: bool,
}

impl Agent {
    /// Sends the submitted rows, again and again, until each is settled or the deadline comes.
    /// Returns what last went wrong, if anything did.
    pub(super) async fn follow(
        &self,
        rows: &mut [Row],
        first_look: Look,
        deadline: Instant,
    ) -> Option<Error> {
        let unsettled = watch::Sender::new(in_flight(rows));
        let mut trouble = None;
        let settling = async {
            let started = Instant::now();
            let mut next_thorough =
                if first_look == Look::Thorough { started } else { started + THOROUGH_INTERVAL };
            while !unsettled.borrow().is_empty() {
                sleep(poll_interval(started.elapsed())).await;
                let look =
                    if Instant::now() < next_thorough { Look::Quick } else { Look::Thorough };
                let failure = self.settle(rows, look).await.err();
                if look == Look::Thorough {
                    (trouble, next_thorough) = (None, Instant::now() + THOROUGH_INTERVAL);
                }
                trouble = failure.or(trouble.take());
                unsettled.send_replace(in_flight(rows));
            }
        };
        tokio::select! {
            never = self.chain.keep_sending(|| unsettled.borrow().clone()) => never,
            () = settling => {}
            () = sleep_until(deadline) => {}
        }
        trouble
    }

    /// Settles what can be settled now, and sends nothing.
    pub(super) async fn settle(&self, rows: &mut [Row], look: Look) -> Result<()> {
        let (open, signed): (Vec<&mut Row>, Vec<Signed>) =
            rows.iter_mut().filter_map(|row| submitted(row).map(|signed| (row, signed))).unzip();
        // Expiry is judged first, so that every read after it comes from after the last chance to land.
        let expired = match look {
            Look::Thorough => self.expired(&signed).await,
            Look::Quick => Ok(HashSet::new()),
        };
        let signatures: Vec<_> = signed.iter().map(|signed| signed.signature).collect();
        let landings = match self.chain.landings(&signatures, look == Look::Thorough).await {
            // The ledger can settle them without it.
            Err(_) if look == Look::Thorough => vec![None; open.len()],
            landings => landings?,
        };

        let (mut succeeded, mut doubtful) = (Vec::new(), Vec::new());
        for ((row, signed), landing) in open.into_iter().zip(&signed).zip(landings) {
            match landing {
                Some(landing) if landing.error().is_none() => succeeded.push((row, landing.slot)),
                None if look == Look::Quick => {}
                landing => {
                    let expired = expired.as_ref().is_ok_and(|all| all.contains(&signed.blockhash));
                    doubtful.push(Sighting { row, landing, expired });
                }
            }
        }
        let recorded = self.settle_as_paid(succeeded, look).await;
        self.settle_by_ledger(doubtful).await.and(recorded).and(expired.map(drop))
    }

    /// Settles rows whose own signature succeeded, each in the slot given.
    async fn settle_as_paid(&self, succeeded: Vec<(&mut Row, u64)>, look: Look) -> Result<()> {
        if succeeded.is_empty() {
            return Ok(());
        }
        // A quick look that follows a read of the chain sees a payment as it lands. Others may come days later.
        let now = self.clock.now().filter(|_| look == Look::Quick);
        let snapshot = if now.is_none() { self.snapshot(&[]).await.ok() } else { None };
        let ledger = snapshot.as_ref().map(|snapshot| snapshot.policy.read().ledger);
        let mut settled = Vec::new();
        for (row, slot) in succeeded {
            let entry = ledger.and_then(|ledger| ledger.find(&row.terms.id.key));
            let at = match entry.map(|entry| entry.paid_at).or(now) {
                Some(at) => at,
                None => self.time_of(slot).await,
            };
            *row = row.clone().paid(Paid {
                recipient: row.terms.recipient,
                amount: row.terms.amount,
                at,
                slot,
                signature: row.signed.as_ref().map(|signed| signed.signature),
            });
            settled.push(row);
        }
        self.conclude(settled)
    }

    /// A payment that has landed is called paid even through a node that will give no time for it.
    async fn time_of(&self, slot: u64) -> i64 {
        let time = self.chain.block_time(slot).await.ok().flatten();
        time.or(self.clock.now()).unwrap_or_else(|| chrono::Utc::now().timestamp())
    }

    /// Settles rows whose own signature has not succeeded. The id may be paid all the same, so none
    /// is called unpaid before the ledger has been searched for it.
    async fn settle_by_ledger(&self, doubtful: Vec<Sighting<'_>>) -> Result<()> {
        if doubtful.is_empty() {
            return Ok(());
        }
        let mut snapshot = self.snapshot(&[]).await?;
        let mut drafts: Vec<_> =
            doubtful.iter().map(|seen| Draft::of(seen.row, &snapshot)).collect();
        if doubtful.iter().any(|seen| seen.landing.is_some()) {
            snapshot = self.snapshot(&self.accounts_for(&drafts, &snapshot)?).await?;
        }
        self.search(&snapshot, &mut drafts).await?;

        let (mut settled, mut trouble) = (Vec::new(), Ok(()));
        for (Sighting { row, landing, expired }, draft) in doubtful.into_iter().zip(&drafts) {
            let unpaid = |checked| Row { checked: Some(checked), ..row.clone() };
            *row = match (draft.past, landing) {
                (Past::Paid(paid), _) => row.clone().found(paid, &snapshot),
                (Past::Unpaid(checked), Some(landing)) => {
                    self.failed(unpaid(checked), draft, &landing, &snapshot)
                }
                (Past::Unpaid(checked), None) if expired => {
                    unpaid(checked).expired(explain::expired())
                }
                (Past::Unpaid(_), None) => continue,
                (Past::Unknown, _) => {
                    trouble = Err(explain::id_unknown(&draft.terms.id));
                    continue;
                }
            };
            settled.push(row);
        }
        self.conclude(settled).and(trouble)
    }

    /// What a row becomes when its transaction landed and failed.
    fn failed(&self, row: Row, draft: &Draft, landing: &Landing, snapshot: &Snapshot) -> Row {
        match (landing.refusal(), landing.error()) {
            // The id has just been proved unpaid further, so it can be signed anew.
            (Some(PurserError::RequestTooOld), _) | (None, None) => row.expired(explain::expired()),
            (Some(error), _) => {
                let spend = draft.bare_spend();
                let accounts = self.route(snapshot).accounts(&spend, draft.destination.0);
                let refusal = explain(error, snapshot, &draft.terms, &accounts, &spend.request, 0);
                if row.approved { row.held_up(refusal) } else { row.refused(refusal) }
            }
            (None, Some(error)) => row.refused(Error { kind: ErrorKind::Refused, ..error }),
        }
    }

    /// The blockhashes under which nothing can land any more.
    async fn expired(&self, signed: &[Signed]) -> Result<HashSet<Hash>> {
        let distinct: HashMap<_, _> =
            signed.iter().map(|signed| (signed.blockhash, signed)).collect();
        let answers =
            try_join_all(distinct.values().map(|signed| self.chain.has_expired(signed))).await?;
        let answers = distinct.into_keys().zip(answers);
        Ok(answers.filter_map(|(blockhash, expired)| expired.then_some(blockhash)).collect())
    }

    /// Records settled rows, unless another process got there first. If the journal fails, the rows
    /// still tell the caller the truth, and a later run settles them again.
    fn conclude(&self, rows: Vec<&mut Row>) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        self.journal.write(|records| {
            for row in rows {
                let stored = records.as_it_stands(row)?;
                if stored.state == State::Submitted && stored.signed == row.signed {
                    records.save(row)?;
                } else if row.state != State::Paid {
                    *row = stored;
                }
            }
            Ok(())
        })
    }
}

fn submitted(row: &Row) -> Option<Signed> {
    row.signed.clone().filter(|_| row.state == State::Submitted)
}

fn in_flight(rows: &[Row]) -> Vec<Signed> {
    rows.iter().filter_map(submitted).collect()
}
