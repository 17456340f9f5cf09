//! Many payments from one file: checked whole, paid concurrently, and safe to run again.

mod earlier_runs;
mod format_1;
mod matching;
mod rows;
mod run;

pub use rows::BatchRow;

use super::journal::State;
use super::vet::Keep;
use super::{Agent, Draft, FRESH, Options, Receipt, Status, deadline, explain};
use crate::amount::Amount;
use crate::chain::{Asset, Snapshot};
use crate::{Error, Result};
use purser::errors::PurserError;
use rows::Payees;
use run::Run;
use std::collections::HashSet;
use std::time::{Duration, Instant};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);
/// Payments under one blockhash. Few enough that a rate-limited node takes most before it expires.
const WAVE: usize = 256;

/// A batch that has been checked, and of which nothing has been sent.
pub struct Batch<'a> {
    agent: &'a Agent,
    snapshot: Snapshot,
    checked_at: Instant,
    /// The rows that a yes would send, each with its place in `receipts`.
    payable: Vec<(usize, Draft)>,
    /// The places of the rows that only this check has set waiting for approval.
    proposed: Vec<usize>,
    /// That of the rows without ids, if there are any.
    run: Option<Run>,
    receipts: Vec<Receipt>,
    timeout: Duration,
}

impl Agent {
    /// Checks every row. A row that could never be paid as written fails the whole batch; one that
    /// a limit refuses is only left out.
    ///
    /// The rows without ids are a run, which `options.id` names: a new name pays them all, and an old
    /// one what is missing. With no name, a batch that may be an earlier run is refused.
    pub async fn plan_batch(&self, rows: &[BatchRow], options: &Options) -> Result<Batch<'_>> {
        if options.again {
            return Err(Error::usage("A batch takes no --again, since running it twice cannot be told from meaning it twice")
                .hint("name the run, as in --id 2030-05: a new name pays every row, and an old one only what is missing"));
        }
        let earlier = self.snapshot(&[]).await?;
        let payees = Payees::new(self.journal.read(|records| records.payees())?);
        let (mut drafts, unnamed) = rows::draft(rows, &earlier, &payees, options)?;
        let keep = if options.dry_run { Keep::Nothing } else { Keep::Outcomes };
        self.settle_abandoned(&[], keep, deadline(options.timeout)).await?;
        let run = self.choose_run(rows, &unnamed, &mut drafts, &earlier, options).await?;
        rows::refuse_repeated_ids(rows, &drafts)?;

        let waiting = self.journal.read(|records| records.in_state(State::Waiting))?;
        let waiting: HashSet<_> = waiting.into_iter().map(|row| row.number).collect();
        let vetted = self.vet(&mut drafts, &earlier, keep).await?;
        let (mut payable, mut proposed, mut receipts) = (Vec::new(), Vec::new(), Vec::new());
        for (place, (draft, verdict)) in drafts.into_iter().zip(&vetted.verdicts).enumerate() {
            let typos =
                [PurserError::AmountInvalid, PurserError::AmountPrecision].map(PurserError::code);
            if let Some(refusal) = verdict
                .row
                .refusal
                .as_ref()
                .filter(|refusal| typos.contains(&&*refusal.reason.code))
            {
                return Err(refusal.reason.clone().at(format_args!("Line {}", rows[place].line)));
            }
            receipts.push(self.preview(&draft, verdict, &vetted.snapshot));
            if verdict.can_send() {
                payable.push((place, draft));
            } else if verdict.row.state == State::Waiting && !waiting.contains(&verdict.row.number)
            {
                proposed.push(place);
            }
        }
        Ok(Batch {
            agent: self,
            snapshot: vetted.snapshot,
            checked_at: Instant::now(),
            payable,
            proposed,
            run,
            receipts,
            timeout: options.timeout,
        })
    }
}

impl Batch<'_> {
    /// How each row stands, in the file's order.
    pub fn receipts(&self) -> &[Receipt] {
        &self.receipts
    }

    /// How many payments a yes would send.
    pub fn count(&self) -> usize {
        self.payable.len()
    }

    /// What those payments come to, as decoded from their messages.
    pub fn total(&self) -> Amount {
        let amounts = self.payable.iter().filter_map(|(_, draft)| Some(draft.shown?.amount));
        Amount::from_base_units(amounts.fold(0, u64::saturating_add), self.asset().decimals)
    }

    /// The id that goes on with this run of the rows without ids, on any machine.
    pub fn run(&self) -> Option<&str> {
        self.run.as_ref().map(|run| &*run.file.name)
    }

    /// Whether some of that run was paid or asked for before.
    pub fn continues_a_run(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.is_continued)
    }

    pub fn asset(&self) -> &Asset {
        &self.snapshot.asset
    }

    /// Sends nothing, withdraws the proposals that the check made, and gives every row's receipt.
    pub fn decline(mut self) -> Result<Vec<Receipt>> {
        for place in self.proposed {
            self.receipts[place] = self.agent.cancel(&self.receipts[place].id)?;
        }
        for receipt in &mut self.receipts {
            leave_unsent(receipt, Status::Declined, &explain::declined());
        }
        Ok(self.receipts)
    }

    /// Sends the rows that were shown, telling `progress` how many are done, and gives every row's receipt.
    pub async fn pay(mut self, progress: impl Fn(usize)) -> Result<Vec<Receipt>> {
        // A file of which every row is refused can be corrected without ado.
        if let Some(run) = &self.run
            && self.receipts.iter().any(|receipt| receipt.status != Status::Refused)
        {
            // Another machine may have paid under this run while a person was asked.
            if self.checked_at.elapsed() > FRESH && !self.payable.is_empty() {
                self.snapshot = self.agent.snapshot(&[]).await?;
            }
            self.agent.journal.write(|records| run.begin(records, &self.snapshot))??;
        }
        let mut failure: Option<Error> = None;
        for (index, wave) in self.payable.chunks(WAVE).enumerate() {
            let (places, drafts): (Vec<usize>, Vec<Draft>) = wave.iter().cloned().unzip();
            let sent = match failure.take().or_else(|| self.require_same_run().err()) {
                None => tokio::select! {
                    sent = self.agent.send(drafts, &self.snapshot, None, deadline(self.timeout)) => sent,
                    never = self.count_paid(wave, |paid| progress(index * WAVE + paid)) => never,
                },
                Some(error) => Err(error),
            };
            match sent {
                Ok(receipts) => places
                    .into_iter()
                    .zip(receipts)
                    .for_each(|(place, receipt)| self.receipts[place] = receipt),
                Err(error) => {
                    places.into_iter().for_each(|place| {
                        leave_unsent(&mut self.receipts[place], Status::Error, &error)
                    });
                    failure = Some(error);
                }
            }
            progress(index * WAVE + wave.len());
        }
        Ok(self.receipts)
    }

    fn require_same_run(&self) -> Result<()> {
        let Some(run) = &self.run else { return Ok(()) };
        self.agent.journal.read(|records| run.require_unchanged(records, &self.snapshot))?
    }

    /// Keeps telling `progress` how many of these rows the journal has as paid. It never returns.
    async fn count_paid<T>(&self, wave: &[(usize, Draft)], progress: impl Fn(usize)) -> T {
        loop {
            tokio::time::sleep(PROGRESS_INTERVAL).await;
            let paid = self.agent.journal.read(|records| {
                let rows = wave.iter().map(|(_, draft)| records.current(&draft.terms.id.key));
                Ok(rows.flatten().flatten().filter(|row| row.paid.is_some()).count())
            });
            progress(paid.unwrap_or_default());
        }
    }
}

/// A row that an earlier run sent stays pending.
fn leave_unsent(receipt: &mut Receipt, status: Status, reason: &Error) {
    if receipt.status == Status::WouldPay {
        *receipt =
            Receipt { status, remaining: None, fee: None, ..receipt.clone() }.because(reason);
    }
}
