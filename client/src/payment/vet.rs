//! The check before a payment is shown or signed: one read of the chain, then one journal
//! transaction in which each draft is judged and reserved.

use super::journal::{Records, Row, State};
use super::outlook::{Judge, Outlook, Verdict};
use super::search::Past;
use super::{Agent, Draft, Receipt, Status, Terms, explain};
use crate::chain::{Asset, Quote, Snapshot};
use crate::{Pubkey, Result};
use purser::state::{Limits, MAX_DAILY_COUNT};
use std::collections::HashSet;

/// What a check leaves in the journal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    Nothing,
    /// Refusals, proposals and payments found on chain.
    Outcomes,
    /// Those, and for what may be paid a reservation of so many seconds.
    Reservations(i64),
}

pub(super) struct Vetted {
    pub snapshot: Snapshot,
    pub quote: Quote,
    pub verdicts: Vec<Verdict>,
}

impl Agent {
    /// Reads the chain in one round trip and judges each draft in turn. An `earlier` snapshot lets
    /// old ids be looked up during that trip.
    pub(super) async fn vet(
        &self,
        drafts: &mut [Draft],
        earlier: &Snapshot,
        keep: Keep,
    ) -> Result<Vetted> {
        let extra = self.accounts_for(drafts, earlier)?;
        let writes = [self.journal.setup.policy, self.journal.setup.vault];
        let quote = async {
            match keep {
                Keep::Outcomes => Ok(Quote::default()),
                _ => self.chain.quote(&writes).await,
            }
        };
        let (snapshot, quote, ()) =
            futures::try_join!(self.snapshot(&extra), quote, self.search(earlier, drafts))?;
        self.search(&snapshot, drafts).await?;

        let judge = |records: &Records| self.judge_all(records, &snapshot, quote, drafts, keep);
        let verdicts = match keep {
            Keep::Nothing => self.journal.read(judge),
            _ => self.journal.write(judge),
        }?;

        let route = self.route(&snapshot);
        for (draft, verdict) in drafts.iter_mut().zip(&verdicts) {
            if verdict.can_send() && draft.shown.is_none() {
                let spend = verdict.spend.unwrap_or_else(|| draft.bare_spend());
                let message = route.message(&spend, &quote.blockhash);
                draft.shown = Some(route.terms(&route.decode(&message)?));
            }
        }
        Ok(Vetted { snapshot, quote, verdicts })
    }

    /// What a verdict tells the caller before anything is sent.
    pub(super) fn preview(&self, draft: &Draft, verdict: &Verdict, snapshot: &Snapshot) -> Receipt {
        let receipt = match (verdict.spend, draft.shown) {
            (Some(spend), Some(shown)) => {
                let (recipient, amount) = (shown.recipient, shown.amount);
                let name = snapshot.policy.label(&recipient);
                let terms = Terms { recipient, amount, name, ..draft.terms.clone() };
                Receipt {
                    fee: Some(Asset::sol().decimal(spend.fee())),
                    ..Receipt::new(Status::WouldPay, &terms, &snapshot.asset, self.journal.vault())
                }
            }
            _ => self.receipt_at(&verdict.row, snapshot).not_by_this_call(),
        };
        Receipt { remaining: Some(snapshot.asset.decimal(verdict.remaining)), ..receipt }
    }

    /// The destinations, orders and approvals that the drafts depend on.
    pub(super) fn accounts_for(
        &self,
        drafts: &[Draft],
        snapshot: &Snapshot,
    ) -> Result<Vec<Pubkey>> {
        let mut accounts: Vec<_> = drafts.iter().map(|draft| draft.destination.0).collect();
        let ids = drafts.iter().map(|draft| &draft.terms.id);
        accounts.extend(
            ids.clone().filter(|id| id.is_refund()).map(|id| snapshot.order_address(&id.key)),
        );
        if snapshot.policy.header().limits.approval_above != Limits::NONE {
            // However long a batch is, only so many of its unpaid rows can be paid today.
            let unpaid = self.journal.read(|records| {
                let is_paid = |key| {
                    records.current(key).is_ok_and(|row| row.is_some_and(|row| row.paid.is_some()))
                };
                let unpaid = ids.filter(|id| !is_paid(&id.key));
                Ok(unpaid.take(2 * usize::from(MAX_DAILY_COUNT)).collect::<Vec<_>>())
            })?;
            accounts.extend(unpaid.into_iter().map(|id| snapshot.approval_address(&id.key)));
        }
        Ok(accounts)
    }

    fn judge_all(
        &self,
        records: &Records,
        snapshot: &Snapshot,
        quote: Quote,
        drafts: &mut [Draft],
        keep: Keep,
    ) -> rusqlite::Result<Vec<Verdict>> {
        if keep != Keep::Nothing {
            expire_reservations(records)?;
        }
        // Again, now that no other process can add one.
        drafts.iter_mut().try_for_each(|draft| draft.join_open_payment(records))?;
        let own: HashSet<_> = drafts.iter().map(|draft| draft.terms.id.key).collect();
        let is_retaken =
            |row: &Row| row.state == State::Reserved && own.contains(&row.terms.id.key);
        let outlook = Outlook::new(records, snapshot, is_retaken)?;
        let mut judge = Judge::new(outlook, snapshot, self.route(snapshot), quote);

        let judge_one = |draft: &mut Draft| {
            let mut current = records.current(&draft.terms.id.key)?;
            if current.is_none() && draft.row.is_some() && !matches!(draft.past, Past::Paid(_)) {
                current =
                    Some(records.numbered(draft.row)?).filter(|row| row.state == State::Declined);
            }
            if let Some(old) = current.take_if(|row| is_superseded(row, draft))
                && keep != Keep::Nothing
            {
                records.save(&mut old.refused(explain::superseded()))?;
            }
            let before = current.as_ref().map(|row| row.state);
            let mut verdict = judge.verdict(records, draft, current)?;
            keep.save(records, &mut verdict.row, before)?;
            draft.row = verdict.row.number;
            Ok(verdict)
        };
        drafts.iter_mut().map(judge_one).collect()
    }
}

impl Keep {
    fn save(self, records: &Records, row: &mut Row, before: Option<State>) -> rusqlite::Result<()> {
        match (self, row.state) {
            (Self::Nothing, _) | (Self::Outcomes, State::Reserved) => Ok(()),
            (_, State::Submitted | State::Paid | State::Declined) if before == Some(row.state) => {
                Ok(())
            }
            (Self::Reservations(seconds), State::Reserved) => {
                row.held_until = records.now + seconds;
                records.save(row)
            }
            _ => records.save(row),
        }
    }
}

/// Whether an open try under other terms gives way: because the chain shows its id paid otherwise,
/// or because it waits as a refund, whose amount cannot be corrected under a new id.
fn is_superseded(row: &Row, draft: &Draft) -> bool {
    let gives_way = match draft.past {
        Past::Paid(paid) => row.paid.is_none() && !row.terms.are(&paid.recipient, paid.amount),
        _ => row.state == State::Waiting && draft.flaw.is_none() && draft.terms.id.is_refund(),
    };
    gives_way && !draft.terms.are(&row.terms.recipient, row.terms.amount)
}

/// Ends the reservations whose time has run out.
pub(super) fn expire_reservations(records: &Records) -> rusqlite::Result<()> {
    let mut dead = records.in_state(State::Reserved)?;
    dead.retain(|row| !records.is_held(row));
    dead.into_iter().try_for_each(|row| records.save(&mut row.expired(explain::never_signed())))
}
