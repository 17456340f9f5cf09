//! After the yes: sign, record the signature, send, and sign again if the transaction expires.

use super::journal::{Records, Row, State};
use super::outlook::Verdict;
use super::settle::Look;
use super::vet::{Keep, Vetted};
use super::{Agent, Draft, Receipt};
use crate::chain::{Signed, Snapshot};
use crate::{Error, Result, Signature};
use tokio::time::Instant;

/// How long a reservation lasts when no person has to answer first.
pub(super) const BRIEF_SECONDS: i64 = 5;
/// For how long other processes leave a payment that was just sent to the one that sent it.
const SENDER_SECONDS: i64 = 3;

/// How a draft stands after a round.
struct Outcome {
    receipt: Receipt,
    needs_another_round: bool,
}

/// This call's part in a row.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// There was nothing to send.
    Bystander,
    Signer(Signature),
    /// Another call signed it, or took it over first.
    Follower,
}

impl Agent {
    /// Pays drafts that were shown and agreed to, and gives a receipt for each. An error means that
    /// this call sent nothing.
    pub(super) async fn send(
        &self,
        mut drafts: Vec<Draft>,
        earlier: &Snapshot,
        vetted: Option<Vetted>,
        deadline: Instant,
    ) -> Result<Vec<Receipt>> {
        let mut outcomes = self.round(&mut drafts, earlier, vetted, deadline).await?;
        loop {
            let unfinished = outcomes.iter_mut().zip(&drafts);
            let (unfinished, mut drafts): (Vec<_>, Vec<_>) = unfinished
                .filter(|(outcome, _)| outcome.needs_another_round)
                .map(|(outcome, draft)| (outcome, draft.clone()))
                .unzip();
            if drafts.is_empty() || Instant::now() >= deadline {
                break;
            }
            // A round that fails has sent nothing, so the last one's outcomes still hold.
            let Ok(round) = self.round(&mut drafts, earlier, None, deadline).await else { break };
            unfinished.into_iter().zip(round).for_each(|(outcome, new)| *outcome = new);
        }
        Ok(outcomes.into_iter().map(|outcome| outcome.receipt).collect())
    }

    /// At most one signature for each draft, followed until it is settled.
    async fn round(
        &self,
        drafts: &mut [Draft],
        earlier: &Snapshot,
        vetted: Option<Vetted>,
        deadline: Instant,
    ) -> Result<Vec<Outcome>> {
        let keep = Keep::Reservations(BRIEF_SECONDS);
        let vetted = match vetted {
            Some(vetted) => vetted,
            None => self.within(deadline, self.vet(drafts, earlier, keep)).await?,
        };
        let signed = self.sign(drafts, &vetted)?;
        let (mut rows, parts): (Vec<Row>, Vec<Part>) = self.journal.write(|records| {
            let all = vetted.verdicts.iter().zip(signed);
            all.map(|(verdict, signed)| record(records, verdict, signed)).collect()
        })?;

        let look = if parts.contains(&Part::Follower) { Look::Thorough } else { Look::Quick };
        let trouble = self.follow(&mut rows, look, deadline).await;
        self.let_go(&rows);

        // A payment that was counted and then not made leaves more than was foreseen.
        let was_missed =
            |(row, part): (&Row, &Part)| *part != Part::Bystander && row.refusal.is_some();
        let recounted = if rows.iter().zip(&parts).any(was_missed) {
            self.within(deadline, self.remaining()).await.ok()
        } else {
            None
        };

        let outcome = |((row, part), verdict): ((&Row, Part), &Verdict)| {
            let remaining = vetted.snapshot.asset.decimal(recounted.unwrap_or(verdict.remaining));
            let receipt = match row.state {
                State::Waiting => self.receipt_at(row, &vetted.snapshot),
                _ => self.unsettled_because(row, trouble.as_ref()),
            };
            let receipt = if part.paid(row) { receipt } else { receipt.not_by_this_call() };
            Outcome {
                receipt: Receipt { remaining: Some(remaining), ..receipt },
                needs_another_round: part.needs_another_round(row),
            }
        };
        Ok(rows.iter().zip(parts).zip(&vetted.verdicts).map(outcome).collect())
    }

    /// Builds each message afresh and has the guard compare it with what was shown.
    fn sign(&self, drafts: &[Draft], vetted: &Vetted) -> Result<Vec<Option<Signed>>> {
        let route = self.route(&vetted.snapshot);
        let sign = |(draft, verdict): (&Draft, &Verdict)| {
            let (Some(spend), Some(shown), Some(checked)) =
                (verdict.spend, draft.shown, verdict.row.checked)
            else {
                return Ok(None);
            };
            let message = route.message(&spend, &vetted.quote.blockhash);
            let transaction = self.guard.sign(&route, message, &shown, checked.through)?;
            Ok(Some(Signed::new(&transaction, &vetted.quote)))
        };
        drafts.iter().zip(&vetted.verdicts).map(sign).collect()
    }

    /// Leaves unsettled rows to whoever comes next. If this fails, their lease runs out by itself.
    fn let_go(&self, rows: &[Row]) {
        let mut unsettled = rows.iter().filter(|row| row.state == State::Submitted).peekable();
        if unsettled.peek().is_some() {
            self.journal.write(|records| unsettled.try_for_each(|row| records.lease(row, 0))).ok();
        }
    }

    /// A row's receipt, with what keeps it from being settled if it is not.
    pub(super) fn unsettled_because(&self, row: &Row, trouble: Option<&Error>) -> Receipt {
        let mut receipt = self.journal.receipt(row);
        if let (State::Submitted, Some(trouble), Some(message)) =
            (row.state, trouble, &mut receipt.message)
        {
            *message = format!("{message}. {trouble}");
        }
        receipt
    }
}

impl Part {
    fn signed(self, row: &Row) -> bool {
        row.signed.as_ref().is_some_and(|signed| self == Self::Signer(signed.signature))
    }

    /// Whether this call made the payment, if it was made.
    fn paid(self, row: &Row) -> bool {
        let paid_by = row.paid.and_then(|paid| paid.signature);
        paid_by.map_or(self.signed(row), |signature| self == Self::Signer(signature))
    }

    fn needs_another_round(self, row: &Row) -> bool {
        match row.state {
            _ if self == Self::Bystander => false,
            State::Reserved => true,
            _ if row.has_expired() => true,
            // Another call's transaction may have failed for a reason that has since gone away.
            State::Refused | State::Waiting => row.signed.is_some() && !self.signed(row),
            _ => false,
        }
    }
}

/// Puts a signature on disk. Where another process has moved the payment on, it is dropped unsent.
fn record(
    records: &Records,
    verdict: &Verdict,
    signed: Option<Signed>,
) -> rusqlite::Result<(Row, Part)> {
    if !verdict.can_send() {
        return Ok((verdict.row.clone(), Part::Bystander));
    }
    let mut row = records.as_it_stands(&verdict.row)?;
    let (State::Reserved, Some(signed)) = (row.state, signed) else {
        return Ok((row, Part::Follower));
    };
    let part = Part::Signer(signed.signature);
    row.state = State::Authorised;
    records.save(&mut row)?;
    row.state = State::Submitted;
    (row.signed, row.checked) = (Some(signed), verdict.row.checked);
    row.held_until = records.now + SENDER_SECONDS;
    records.save(&mut row)?;
    Ok((row, part))
}
