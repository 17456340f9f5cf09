//! Picking up after crashes and timeouts: one payment's status, and settling them all.

use super::journal::{Records, Row, State};
use super::search::Past;
use super::settle::Look;
use super::vet::{Keep, expire_reservations};
use super::{Agent, Draft, Id, Receipt, Terms, explain};
use crate::chain::Snapshot;
use crate::{Error, ErrorKind, Result};
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// How long a new payment waits for earlier ones. Any still open then count against its budget.
const EARLIER_PAYMENTS_WAIT: Duration = Duration::from_secs(5);
const RESERVATION_POLL: Duration = Duration::from_millis(250);

impl Agent {
    /// Where a payment stands, by the journal and the chain. Nothing is sent.
    pub async fn status(&self, id: &str) -> Result<Receipt> {
        let id = Id::parse(self.journal.vault(), id)?;
        let row = self.journal.read(|records| {
            records.current(&id.key)?.map_or_else(|| records.latest(&id.key), |row| Ok(Some(row)))
        })?;
        let snapshot = match self.snapshot_with_approvals(row.as_slice()).await {
            Ok(snapshot) => snapshot,
            Err(error) => return self.in_flight_despite(error, |row| row.terms.id == id),
        };
        let receipt = match row {
            Some(row) if row.state == State::Submitted => {
                let mut rows = [row];
                let trouble = self.settle(&mut rows, Look::Thorough).await.err();
                self.unsettled_because(&rows[0], trouble.as_ref())
            }
            row => self.receipt_at(&self.by_the_chain(id, row, &snapshot).await?, &snapshot),
        };
        let remaining = self.with_holds(&snapshot)?.budget().remaining;
        Ok(Receipt { remaining: Some(snapshot.asset.decimal(remaining)), ..receipt })
    }

    /// Settles every payment that was reserved or sent, waiting up to `timeout` for each to land or
    /// expire, and pays those that have been approved. Gives a receipt for each payment that was open.
    ///
    /// It also reads what history the journal lacks, as [`Self::read_history`] does.
    pub async fn reconcile(&self, timeout: Duration) -> Result<Vec<Receipt>> {
        let deadline = super::deadline(timeout);
        self.within(deadline, self.chain.check_cluster()).await?;
        let mut rows = self.journal.read(|records| {
            Ok([records.in_state(State::Submitted)?, records.in_state(State::Reserved)?].concat())
        })?;
        let mut trouble = self.follow(&mut rows, Look::Thorough, deadline).await;
        if self.outwait_reservations(&mut rows, deadline).await.is_ok() {
            trouble = self.follow(&mut rows, Look::Thorough, deadline).await.or(trouble);
        }
        rows.retain(|row| row.state != State::Waiting);
        let mut receipts: Vec<_> =
            rows.iter().map(|row| self.unsettled_because(row, trouble.as_ref())).collect();
        // A payment that needs the history and lacks it says so itself.
        self.within(deadline, self.read_history(timeout)).await.ok();
        match self.complete_approved(timeout).await {
            Ok(completed) => receipts.extend(completed),
            Err(error) if receipts.is_empty() => return Err(error),
            Err(_) => receipts.extend(self.journal.proposals()?),
        }
        Ok(receipts)
    }

    /// Drops a payment that waits for an approver or a yes. One that was signed cannot be dropped.
    pub fn cancel(&self, id: &str) -> Result<Receipt> {
        let id = Id::parse(self.journal.vault(), id)?;
        let row = self.journal.write(|records| {
            let Some(row) = records.current(&id.key)? else { return Ok(None) };
            if !matches!(row.state, State::Waiting | State::Reserved) {
                return Ok(Some(row));
            }
            let mut row = row.stopped(State::Declined, explain::declined());
            records.save(&mut row).map(|()| Some(row))
        })?;
        row.map(|row| self.journal.receipt(&row).not_by_this_call()).ok_or_else(|| unknown(&id))
    }

    /// Gives payments that their senders left unsettled a moment to settle, before a new one is made.
    pub(super) async fn settle_abandoned(
        &self,
        except: &[Draft],
        keep: Keep,
        deadline: Instant,
    ) -> Result<()> {
        let abandoned = |records: &Records| {
            let mut rows = records.in_state(State::Submitted)?;
            rows.retain(|row| {
                !records.is_held(row) && !matches!(except, [own] if own.terms.id == row.terms.id)
            });
            Ok(rows)
        };
        if keep == Keep::Nothing || self.journal.read(abandoned)?.is_empty() {
            return Ok(());
        }
        // Under a lease, or every new payment would send and follow all of them.
        let wait = EARLIER_PAYMENTS_WAIT.min(deadline.duration_since(Instant::now()) / 3);
        let mut rows = self.journal.write(|records| {
            let (rows, until) = (abandoned(records)?, records.now + wait.as_secs().cast_signed());
            rows.iter().try_for_each(|row| records.lease(row, until)).map(|()| rows)
        })?;
        self.follow(&mut rows, Look::Thorough, Instant::now() + wait).await;
        Ok(())
    }

    /// A payment in flight stays pending whatever fails: an error would say that it is not. Only on
    /// another cluster does the journal say nothing.
    pub(super) fn in_flight_despite(
        &self,
        error: Error,
        is_it: impl Fn(&Row) -> bool,
    ) -> Result<Receipt> {
        if error.kind == ErrorKind::Usage || error.is_wrong_cluster() {
            return Err(error);
        }
        let in_flight = self.journal.read(|records| records.in_state(State::Submitted));
        match in_flight.unwrap_or_default().into_iter().find(is_it) {
            Some(row) => Ok(self.unsettled_because(&row, Some(&error))),
            None => Err(error),
        }
    }

    /// Waits until each reserved row has been signed or given up by its process, or has expired.
    async fn outwait_reservations(&self, rows: &mut [Row], deadline: Instant) -> Result<()> {
        let is_reserved = |row: &Row| row.state == State::Reserved;
        while rows.iter().any(is_reserved) && Instant::now() < deadline {
            sleep(RESERVATION_POLL).await;
            self.journal.write(|records| {
                expire_reservations(records)?;
                for row in rows.iter_mut().filter(|row| is_reserved(row)) {
                    *row = records.as_it_stands(row)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// The journal's row, unless the chain shows that the id was paid from elsewhere.
    async fn by_the_chain(&self, id: Id, row: Option<Row>, snapshot: &Snapshot) -> Result<Row> {
        let vault = *self.journal.vault();
        let nameless = Terms { id, recipient: vault, name: String::new(), amount: 0, note: None };
        let mut drafts = [Draft::new(nameless, (vault, 0))];
        self.search(snapshot, &mut drafts).await?;
        let [Draft { terms, past, .. }] = drafts;
        match (past, row) {
            (_, Some(row)) if row.state == State::Paid => Ok(row),
            (Past::Paid(paid), _) => {
                let name = snapshot.policy.label(&paid.recipient);
                let terms = Terms { recipient: paid.recipient, amount: paid.amount, name, ..terms };
                Ok(Row::proposed(&terms, &snapshot.asset).paid(paid))
            }
            (Past::Unknown, _) => Err(Error {
                kind: ErrorKind::Failed,
                ..explain::id_unknown(&terms.id)
            }
            .hint(
                "run `purser reconcile`, which reads all of it, or use a --url with full history",
            )),
            (Past::Unpaid(_), Some(row))
                if row.state == State::Reserved
                    && !self.journal.read(|records| Ok(records.is_held(&row)))? =>
            {
                Ok(row.expired(explain::never_signed()))
            }
            (Past::Unpaid(_), row) => row.ok_or_else(|| unknown(&terms.id)),
        }
    }
}

fn unknown(id: &Id) -> Error {
    Error::failed("UNKNOWN_ID", format!("No payment under this policy has the id \"{id}\""))
        .hint("`purser history` lists recent ids")
}
