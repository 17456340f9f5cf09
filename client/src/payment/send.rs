//! After the yes: sign, record the signature, send, and sign again if the transaction expires.

use super::journal::{Row, State};
use super::settle::Look;
use super::vet::{Keep, Vetted};
use super::{Agent, Draft, Receipt};
use crate::chain::{Signed, Snapshot};
use crate::{Error, Result};
use tokio::time::Instant;

/// How long a reservation lasts when no person has to answer first.
pub(super) const BRIEF_SECONDS: i64 = 5;
/// For how long other processes leave a payment that was just sent to the one that sent it.
const SENDER_SECONDS: i64 = 3;

impl Agent {
    /// Pays drafts that were shown and agreed to, and gives a receipt for each. An error means that
    /// this call sent nothing.
    pub(super) async fn send(
        &self,
        mut drafts: Vec<Draft>,
        earlier: &Snapshot,
        mut vetted: Option<Vetted>,
        deadline: Instant,
    ) -> Result<Vec<Receipt>> {
        let mut places: Vec<usize> = (0..drafts.len()).collect();
        let mut receipts = Vec::new();
        while !drafts.is_empty() {
            let round = match self.round(&mut drafts, earlier, vetted.take(), deadline).await {
                Err(error) if receipts.is_empty() => return Err(error),
                Err(_) => break,
                Ok(round) => round,
            };
            let mut again = (Vec::new(), Vec::new());
            for ((place, draft), (receipt, try_again)) in places.into_iter().zip(drafts).zip(round)
            {
                match receipts.get_mut(place) {
                    Some(earlier) => *earlier = receipt,
                    None => receipts.push(receipt),
                }
                if try_again && Instant::now() < deadline {
                    again.extend([(place, draft)]);
                }
            }
            (places, drafts) = again;
        }
        Ok(receipts)
    }

    /// One signature for each draft. Gives each one's receipt, and whether to sign it anew.
    async fn round(
        &self,
        drafts: &mut [Draft],
        earlier: &Snapshot,
        vetted: Option<Vetted>,
        deadline: Instant,
    ) -> Result<Vec<(Receipt, bool)>> {
        let vetted = match vetted {
            Some(vetted) => vetted,
            None => {
                self.within(deadline, self.vet(drafts, earlier, Keep::Reservations(BRIEF_SECONDS)))
                    .await?
            }
        };
        let signed = self.sign(drafts, &vetted)?;
        let mut rows = self.record(&vetted, &signed)?;
        let is_ours =
            |row: &Row, signed: &Option<Signed>| signed.is_some() && row.signed == *signed;
        let inherited: Vec<bool> = rows
            .iter()
            .zip(&signed)
            .map(|(row, signed)| row.state == State::Submitted && !is_ours(row, signed))
            .collect();

        let first_look = if inherited.contains(&true) { Look::Thorough } else { Look::Quick };
        let trouble = self.follow(&mut rows, first_look, deadline).await;
        self.let_go(&rows);

        // A payment that was counted and then not made leaves more than was foreseen.
        let missed = rows
            .iter()
            .zip(&vetted.verdicts)
            .any(|(row, verdict)| verdict.can_send() && row.refusal.is_some());
        let recounted =
            if missed { self.within(deadline, self.remaining()).await.ok() } else { None };

        let outcomes = rows.iter().zip(&vetted.verdicts).zip(signed).zip(inherited).map(
            |(((row, verdict), signed), inherited)| {
                let paid_by = row.paid.and_then(|paid| paid.signature);
                let by_us = signed.is_some_and(|signed| {
                    paid_by.is_none_or(|signature| signature == signed.signature)
                });
                let mut receipt = self.unsettled_because(row, trouble.as_ref());
                receipt.remaining =
                    Some(vetted.snapshot.asset.decimal(recounted.unwrap_or(verdict.remaining)));
                // An inherited try may have failed for a reason that has since gone away.
                let try_again = row.state == State::NotPaid || (inherited && row.refusal.is_some());
                (if by_us { receipt } else { receipt.not_by_this_call() }, try_again)
            },
        );
        Ok(outcomes.collect())
    }

    /// Builds each message afresh and has the guard compare it with what was shown.
    fn sign(&self, drafts: &[Draft], vetted: &Vetted) -> Result<Vec<Option<Signed>>> {
        let route = self.route(&vetted.snapshot);
        let sign = |(draft, verdict): (&Draft, &super::vet::Verdict)| {
            let (Some(spend), Some(shown), Some(checked)) =
                (verdict.spend, draft.shown, verdict.row.checked)
            else {
                return Ok(None);
            };
            let transaction = self.guard.sign(
                &route,
                route.message(&spend, &vetted.quote.blockhash),
                &shown,
                checked.through,
            )?;
            Ok(Some(Signed::new(&transaction, &vetted.quote)))
        };
        drafts.iter().zip(&vetted.verdicts).map(sign).collect()
    }

    /// Puts the signatures on disk. Where another process has moved a row on, ours is dropped unsent.
    fn record(&self, vetted: &Vetted, signed: &[Option<Signed>]) -> Result<Vec<Row>> {
        self.journal.write(|records| {
            let record = |(verdict, signed): (&super::vet::Verdict, &Option<Signed>)| {
                if signed.is_none() {
                    return Ok(verdict.row.clone());
                }
                let mut row = records.reread(&verdict.row)?;
                if row.state == State::Reserved {
                    row.state = State::Authorised;
                    records.save(&mut row)?;
                    row.state = State::Submitted;
                    (row.signed, row.checked) = (signed.clone(), verdict.row.checked);
                    row.held_until = records.now + SENDER_SECONDS;
                    records.save(&mut row)?;
                }
                Ok(row)
            };
            vetted.verdicts.iter().zip(signed).map(record).collect()
        })
    }

    /// Leaves unsettled rows to whoever comes next. If this fails, their lease runs out by itself.
    fn let_go(&self, rows: &[Row]) {
        for row in rows.iter().filter(|row| row.state == State::Submitted) {
            let released = self.journal.write(|records| match records.reread(row)? {
                stored if stored.state == State::Submitted && stored.held_until > records.now => {
                    records.save(&mut Row { held_until: 0, ..stored })
                }
                _ => Ok(()),
            });
            if released.is_err() {
                return;
            }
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
