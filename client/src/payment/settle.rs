//! Following signed payments until the chain has decided them. A timeout decides nothing.

use super::explain::{self, explain};
use super::journal::{Paid, Row, State};
use super::search::{Past, Query};
use super::vet::{bare, state_after};
use super::{Agent, Draft};
use crate::chain::{Landing, Signed, Snapshot, poll_interval};
use crate::{Error, ErrorKind, Result};
use futures::future::try_join_all;
use purser::errors::PurserError;
use std::collections::HashMap;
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
                trouble = self.settle(rows, look).await.err();
                if look == Look::Thorough {
                    next_thorough = Instant::now() + THOROUGH_INTERVAL;
                }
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
        let mut open: Vec<(&mut Row, Signed)> =
            rows.iter_mut().filter_map(|row| submitted(row).map(|signed| (row, signed))).collect();
        // Expiry is judged first, so that every read after it comes from after the last chance to land.
        let expired = match look {
            Look::Thorough => {
                self.expired(open.iter().map(|(_, signed)| signed)).await.unwrap_or_default()
            }
            Look::Quick => HashMap::new(),
        };
        let signatures: Vec<_> = open.iter().map(|(_, signed)| signed.signature).collect();
        let landings = match self.chain.landings(&signatures, look == Look::Thorough).await {
            Err(_) if look == Look::Thorough => vec![None; open.len()],
            landings => landings?,
        };

        let mut doubtful = Vec::new();
        let mut paid = Vec::new();
        for ((row, signed), landing) in open.drain(..).zip(landings) {
            match landing {
                Some(landing) if landing.error().is_none() => {
                    let (recipient, amount, at) =
                        (row.terms.recipient, row.terms.amount, chrono::Utc::now().timestamp());
                    *row = row.clone().paid(Paid {
                        recipient,
                        amount,
                        at,
                        slot: landing.slot,
                        signature: Some(signed.signature),
                    });
                    paid.push(row);
                }
                None if look == Look::Quick => {}
                landing => {
                    doubtful.push((row, landing, expired.get(&signed.blockhash) == Some(&true)))
                }
            }
        }
        self.conclude(paid)?;
        if doubtful.is_empty() { Ok(()) } else { self.settle_by_ledger(doubtful).await }
    }

    /// Settles rows whose own signature has not succeeded. The id may be paid all the same, so none
    /// is called unpaid before the ledger has been searched for it.
    async fn settle_by_ledger(
        &self,
        doubtful: Vec<(&mut Row, Option<Landing>, bool)>,
    ) -> Result<()> {
        let mut snapshot = self.snapshot(&[]).await?;
        let draft = |row: &Row, snapshot: &Snapshot| {
            Draft::new(row.terms.clone(), snapshot.asset.account_of(&row.terms.recipient))
        };
        let failed: Vec<_> = doubtful
            .iter()
            .filter(|(_, landing, _)| landing.is_some())
            .map(|(row, ..)| draft(row, &snapshot))
            .collect();
        if !failed.is_empty() {
            snapshot = self.snapshot(&self.accounts_for(&failed, &snapshot)?).await?;
        }
        let queries = doubtful.iter().map(|(row, ..)| Query {
            id: row.terms.id.key,
            known: row.checked.map_or(Past::Unknown, Past::Unpaid),
            signature: row.signed.as_ref().map(|signed| signed.signature),
        });
        let pasts = self.ask_chain(&snapshot, queries.collect()).await?;

        let (mut settled, mut trouble) = (Vec::new(), Ok(()));
        for ((row, landing, expired), past) in doubtful.into_iter().zip(pasts) {
            let old = row.clone();
            *row = match (past, landing) {
                (Past::Paid(paid), _) if old.terms.are(&paid.recipient, paid.amount) => {
                    old.paid(paid)
                }
                (Past::Paid(paid), _) => old
                    .stopped(State::Refused, explain::paid_otherwise(&snapshot, &row.terms, &paid)),
                (Past::Unpaid(checked), Some(landing)) => {
                    let draft = draft(&old, &snapshot);
                    self.failed(Row { checked: Some(checked), ..old }, &draft, &landing, &snapshot)
                }
                (Past::Unpaid(checked), None) if expired => Row { checked: Some(checked), ..old }
                    .stopped(State::NotPaid, explain::expired()),
                (Past::Unpaid(_), None) => continue,
                (Past::Unknown, _) => {
                    trouble = Err(explain::history_incomplete(&old.terms)
                        .hint("run `purser reconcile` with a --url that has full history"));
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
            (Some(PurserError::RequestTooOld), _) | (None, None) => {
                row.stopped(State::NotPaid, explain::expired())
            }
            (Some(error), _) => {
                let spend = bare(draft);
                let accounts = self.route(snapshot).accounts(&spend, draft.destination.0);
                let refusal = explain(error, snapshot, &draft.terms, &accounts, &spend.request, 0);
                row.stopped(state_after(&refusal), refusal)
            }
            (None, Some(error)) => {
                row.stopped(State::Refused, Error { kind: ErrorKind::Refused, ..error })
            }
        }
    }

    async fn expired<'a>(
        &self,
        signed: impl Iterator<Item = &'a Signed>,
    ) -> Result<HashMap<anchor_client::Hash, bool>> {
        let distinct: HashMap<_, _> = signed.map(|signed| (signed.blockhash, signed)).collect();
        let answers =
            try_join_all(distinct.values().map(|signed| self.chain.has_expired(signed))).await?;
        Ok(distinct.into_keys().zip(answers).collect())
    }

    /// Records settled rows, unless another process got there first. If the journal fails, the rows
    /// still tell the caller the truth, and a later run settles them again.
    fn conclude(&self, rows: Vec<&mut Row>) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        self.journal.write(|records| {
            for row in rows {
                let stored = records.reread(row)?;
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
