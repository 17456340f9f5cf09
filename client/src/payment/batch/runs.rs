//! The ids of rows that have none: their terms, and which time round the file is being paid.

use crate::chain::{Snapshot, timestamp};
use crate::payment::journal::Records;
use crate::payment::search::Past;
use crate::payment::{Agent, Draft, Id, Options};
use crate::{Error, Pubkey, Result};
use purser::state::WINDOW_SECONDS;

/// For how long after a run's last payment `again` is still taken for a retry of that run.
const RETRY_SECONDS: i64 = WINDOW_SECONDS;

/// A row without an id.
pub(super) struct Run {
    /// In the batch.
    pub place: usize,
    line: u64,
    pub stem: String,
    /// The stems that it had while its name led to other addresses.
    former_stems: Vec<String>,
    /// How many runs came before this one.
    pub number: u32,
    /// An earlier call started this run with `again`, and did not pay all of it.
    pub unfinished: bool,
}

impl Run {
    pub fn new(place: usize, line: u64, stem: String, former_stems: Vec<String>) -> Self {
        Self { place, line, stem, former_stems, number: 0, unfinished: false }
    }

    /// The note is left out, so that correcting one does not make a second payment.
    pub fn stem(recipient: &Pubkey, amount: u64, nth: u32) -> String {
        let terms = solana_program::hash::hashv(&[recipient.as_ref(), &amount.to_le_bytes()]);
        format!("row-{}-{nth}", hex::encode(&terms.as_ref()[..10]))
    }

    pub fn id(&self) -> Result<Id> {
        id(&self.stem, self.number)
    }

    /// Finds the run that the row is in. A row that was paid to its name's former address keeps that
    /// id, and so is refused, until a new run starts.
    fn recall(&mut self, records: &Records, again: bool) -> rusqlite::Result<()> {
        let is_taken = |stem: &str| -> rusqlite::Result<bool> {
            let Ok(id) = id(stem, records.run(stem)?.0) else { return Ok(false) };
            Ok(records.current(&id.key)?.is_some())
        };
        for former in std::mem::take(&mut self.former_stems) {
            if (!again || records.run(&former)?.1) && is_taken(&former)? && !is_taken(&self.stem)? {
                self.stem = former;
            }
        }
        (self.number, self.unfinished) = records.run(&self.stem)?;
        Ok(())
    }

    fn paid_at(&self, drafts: &[Draft]) -> Option<i64> {
        match drafts[self.place].past {
            Past::Paid(paid) => Some(paid.at),
            _ => None,
        }
    }
}

impl Agent {
    /// Gives each row without an id the id of its current run, or with `again` of its next.
    pub(super) async fn number_runs(
        &self,
        drafts: &mut [Draft],
        runs: &mut [Run],
        snapshot: &Snapshot,
        options: &Options,
    ) -> Result<()> {
        self.journal.read(|records| {
            runs.iter_mut().try_for_each(|run| run.recall(records, options.again))
        })?;
        for run in runs.iter() {
            drafts[run.place].terms.id = run.id()?;
        }
        if !options.again && !runs.iter().any(|run| run.unfinished) {
            return Ok(());
        }
        self.search(snapshot, drafts).await?;
        // Its last rows may have been paid by `reconcile`, or by a process that was then killed.
        let is_old = |at| at + RETRY_SECONDS <= snapshot.now();
        if runs.iter().all(|run| !run.unfinished || run.paid_at(drafts).is_some_and(is_old)) {
            runs.iter_mut().for_each(|run| run.unfinished = false);
        }
        if options.again {
            self.advance(drafts, runs, snapshot, options.new).await
        } else {
            require_one_run(drafts, runs)
        }
    }

    /// Moves each row on to its first unpaid run. After a failure the same command is run again,
    /// `again` and all, so the rows of an unfinished run stay where they are.
    async fn advance(
        &self,
        drafts: &mut [Draft],
        runs: &mut [Run],
        snapshot: &Snapshot,
        is_vouched: bool,
    ) -> Result<()> {
        let mut moving: Vec<_> = runs.iter_mut().filter(|run| !run.unfinished).collect();
        for step in 0.. {
            let (paid, unpaid): (Vec<_>, Vec<_>) =
                moving.into_iter().partition(|run| run.paid_at(drafts).is_some());
            match (paid.first(), unpaid.first()) {
                (None, _) => break,
                // Only runs that another machine made take more than one step.
                (Some(ahead), Some(behind)) if step > 0 && !is_vouched => {
                    return Err(uneven(ahead, behind));
                }
                _ => moving = paid,
            }
            for run in &mut moving {
                run.number += 1;
                (drafts[run.place].terms.id, drafts[run.place].past) = (run.id()?, Past::Unknown);
            }
            self.search(snapshot, drafts).await?;
        }
        Ok(())
    }
}

fn id(stem: &str, earlier_runs: u32) -> Result<Id> {
    Id::new(&format!("{stem}-{}", earlier_runs + 1))
}

/// A row that was corrected back to last month's terms must not pass for paid this month.
fn require_one_run(drafts: &[Draft], runs: &[Run]) -> Result<()> {
    let left_out = runs.iter().filter(|run| !run.unfinished);
    match left_out.filter_map(|run| Some((run.line, run.paid_at(drafts)?))).next() {
        Some((line, at)) if runs.iter().any(|run| run.unfinished) => {
            let message = format!(
                "Other rows are in a new run that is not finished, but line {line} was paid outside \
                 it, at {}",
                timestamp(at)
            );
            Err(Error::refused("RUN_UNCLEAR", message)
                .hint("pass --again to finish that run with every row of this file"))
        }
        _ => Ok(()),
    }
}

fn uneven(ahead: &Run, behind: &Run) -> Error {
    let message = format!(
        "Another machine has paid line {} in more runs than line {}, so its last may be unfinished",
        ahead.line, behind.line
    );
    Error::refused("RUN_UNCLEAR", message).hint(
        "`purser history --chain` shows what was paid. Put any missing rows in a file of their own, \
         or pass --new to start a new run of all of them",
    )
}
