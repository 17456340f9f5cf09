//! The run that a batch is paid as: giving its rows their ids, and holding to those while it is sent.

use super::earlier_runs::{EarlierRuns, PARTLY, unclear};
use super::matching;
use super::rows::{BatchRow, Unnamed};
use crate::chain::Snapshot;
use crate::payment::forgotten::BRIEF_READ;
use crate::payment::journal::{BatchFile, Records};
use crate::payment::run_id::RunId;
use crate::payment::{Agent, Draft, Options, explain};
use crate::{Error, Pubkey, Result};
use purser::errors::PurserError;
use purser::state::PaymentId;
use std::collections::HashSet;

pub(super) struct Run {
    pub file: BatchFile,
    /// Whether any of it was paid or asked for before.
    pub is_continued: bool,
    /// How many batch files the journal had when the run was chosen, unless the caller named it.
    chosen_among: Option<usize>,
    /// The ids and amounts that the run had then, and those that its rows were given.
    expected: HashSet<(PaymentId, u64)>,
}

impl Agent {
    /// Finds the run of the rows without ids, if there are any, and gives each its id in that run.
    pub(super) async fn choose_run(
        &self,
        all_rows: &[BatchRow],
        rows: &[Unnamed],
        drafts: &mut [Draft],
        snapshot: &Snapshot,
        options: &Options,
    ) -> Result<Option<Run>> {
        let named = options.given_id()?.map(RunId::named).transpose()?;
        if rows.is_empty() && named.is_none() {
            return Ok(None);
        }
        let knows_all = self.recall_forgotten(snapshot, BRIEF_READ).await?;
        let file = options.batch_file.as_deref();
        let earlier =
            self.journal.read(|records| EarlierRuns::read(records, snapshot, rows, file, named))?;
        let run = named.map_or_else(|| earlier.choose(), Ok)?;

        let payments: Vec<_> = earlier.payments_of(run).collect();
        let matches = match run {
            RunId::FORMAT_1 => earlier.old_ids.match_rows(rows, &payments, snapshot)?,
            _ => matching::match_rows(run, rows, &payments, snapshot)?,
        };
        if !knows_all && !options.new && matches.iter().any(|matched| !matched.is_known) {
            return Err(explain::history_incomplete("this file's rows were"));
        }
        let is_continued = matches.iter().any(|matched| matched.is_known);
        for (row, matched) in rows.iter().zip(matches) {
            drafts[row.place].terms.id = matched.id;
        }

        let mut expected: HashSet<_> =
            drafts.iter().map(|draft| (draft.terms.id.key, draft.terms.amount)).collect();
        let spare = payments
            .iter()
            .filter(|payment| expected.insert((payment.key, payment.amount)) && payment.is_current);
        let spare = spare.map(|payment| (payment.recipient, payment.amount)).collect();
        self.refuse_new_ids_for(&spare, all_rows, drafts, snapshot)?;

        let name = options.id.as_deref().map(str::trim).filter(|name| is_plain(name));
        let chosen_among = named.is_none().then_some(earlier.files.len());
        let file = BatchFile {
            run,
            name: name.map_or_else(|| earlier.name_of(run), str::to_owned),
            file: file.map(str::to_owned),
            at: snapshot.now(),
            rows: earlier.hashes,
        };
        Ok((!rows.is_empty()).then_some(Run { file, is_continued, chosen_among, expected }))
    }

    /// Fails if a row that the run has paid seems to have been given an id of its own since.
    fn refuse_new_ids_for(
        &self,
        spare: &HashSet<(Pubkey, u64)>,
        rows: &[BatchRow],
        drafts: &[Draft],
        snapshot: &Snapshot,
    ) -> Result<()> {
        for (row, Draft { terms, .. }) in rows.iter().zip(drafts) {
            let is_known = |records: &Records| {
                let key = &terms.id.key;
                Ok(snapshot.policy.read().ledger.find(key).is_some()
                    || records.current(key)?.is_some()
                    || records.found(key)?.is_some())
            };
            if row.intent.id.is_some()
                && spare.contains(&(terms.recipient, terms.amount))
                && !self.journal.read(is_known)?
            {
                let what = snapshot.policy.payment(&terms.recipient, terms.amount);
                let message = format!(
                    "Line {}: this run already has {what}, in a row that had no id",
                    row.line
                );
                return Err(Error::ruled(PurserError::IdConflict, message)
                    .hint("empty that line's id, or take the line out"));
            }
        }
        Ok(())
    }
}

impl Run {
    /// Notes the file before any of it is sent. Another like it may have been paid since it was checked.
    pub fn begin(&self, records: &Records) -> rusqlite::Result<Result<()>> {
        let (own, files) = (&self.file, records.batch_files()?);
        let mut since = files.iter().skip(self.chosen_among.unwrap_or(files.len()));
        let is_own = |other: &BatchFile| {
            (other.run, &other.file, &other.rows) == (own.run, &own.file, &own.rows)
        };
        if let Some(other) =
            since.find(|other| !is_own(other) && other.overlaps(own.file.as_deref(), &own.rows))
        {
            return Ok(Err(unclear(PARTLY, &other.name, other.at)));
        }
        let unchanged = self.require_unchanged(records)?;
        if unchanged.is_ok()
            && !files.iter().rfind(|other| other.file == own.file).is_some_and(is_own)
        {
            records.add_batch_file(own)?;
        }
        Ok(unchanged)
    }

    /// Fails if another process has paid other rows under this run, which may be these under other ids.
    pub fn require_unchanged(&self, records: &Records) -> rusqlite::Result<Result<()>> {
        let payments = records.known_payments(&self.file.run.0)?;
        if payments.iter().all(|payment| self.expected.contains(&(payment.key, payment.amount))) {
            return Ok(Ok(()));
        }
        let message = "Another file has been paid under this run since this one was checked";
        let error = Error::refused("RUN_UNCLEAR", message).fact("run", &self.file.name);
        Ok(Err(error.hint("run the same command again, to check it afresh")))
    }
}

/// Whether a name can be pasted into a shell as it is.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.:/".contains(c))
}
