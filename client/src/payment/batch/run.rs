//! The run that a batch is paid as: giving its rows their ids, and holding to those while it is sent.

use super::earlier_runs::{EarlierRuns, PARTLY, UNFINISHED_SECONDS, unclear};
use super::format_1;
use super::matching::{self, RunPayment, is_taken};
use super::rows::{BatchRow, Unnamed, hash};
use crate::chain::Snapshot;
use crate::payment::forgotten::BRIEF_READ;
use crate::payment::journal::{BatchFile, Records};
use crate::payment::run_id::RunId;
use crate::payment::{Agent, Draft, Options, explain};
use crate::{Error, Result};
use purser::errors::PurserError;
use purser::state::PaymentId;
use std::collections::{HashMap, HashSet};

pub(super) struct Run {
    pub file: BatchFile,
    /// Whether any of it was paid or asked for before.
    pub is_continued: bool,
    /// How many batch files and payments there were when the run was chosen, unless the caller named it.
    chosen_among: Option<(usize, u64)>,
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
        let file = options.batch_file.as_deref();
        // Every row may have been given an id since the file was last paid.
        let is_inferred = named.is_none() && rows.is_empty();
        let named = match named {
            None if is_inferred => {
                let Some(run) = self.recent_run_of(file, snapshot)? else { return Ok(None) };
                Some(run)
            }
            named => named,
        };
        let knows_all = self.recall_forgotten(snapshot, BRIEF_READ).await?;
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
        let mut spare = payments.clone();
        spare.retain(|payment| expected.insert((payment.key, payment.amount)));
        if run == RunId::FORMAT_1 {
            let recipients = drafts.iter().map(|draft| draft.terms.recipient).collect();
            spare = format_1::spare(&recipients, &payments, snapshot.now());
        }
        // A file's name alone is weak evidence, so an amount must agree too.
        if is_inferred {
            let terms: HashSet<_> =
                drafts.iter().map(|draft| (draft.terms.recipient, draft.terms.amount)).collect();
            spare.retain(|payment| terms.contains(&(payment.recipient, payment.amount)));
        }
        self.refuse_new_ids_for(&spare, all_rows, drafts, snapshot)?;

        let name = options.id.as_deref().map(str::trim).filter(|name| is_plain(name));
        let count = snapshot.policy.header().ring.count;
        let chosen_among = named.is_none().then_some((earlier.files.len(), count));
        let file = BatchFile {
            run,
            name: name.map_or_else(|| earlier.name_of(run), str::to_owned),
            file: file.map(str::to_owned),
            at: snapshot.now(),
            rows: earlier.hashes,
        };
        Ok((!rows.is_empty()).then_some(Run { file, is_continued, chosen_among, expected }))
    }

    fn recent_run_of(&self, file: Option<&str>, snapshot: &Snapshot) -> Result<Option<RunId>> {
        let files = self.journal.read(|records| records.batch_files())?;
        let last = files.iter().rfind(|last| file.is_some() && last.file.as_deref() == file);
        Ok(last.filter(|last| snapshot.now() < last.at + UNFINISHED_SECONDS).map(|last| last.run))
    }

    /// Fails if a row that the run has paid seems to have been given an id of its own since.
    fn refuse_new_ids_for(
        &self,
        spare: &[&RunPayment],
        rows: &[BatchRow],
        drafts: &[Draft],
        snapshot: &Snapshot,
    ) -> Result<()> {
        let amounts: HashMap<_, _> =
            spare.iter().map(|payment| (payment.recipient, payment.amount)).collect();
        for (row, Draft { terms, .. }) in rows.iter().zip(drafts) {
            if row.intent.id.is_some()
                && let Some(&amount) = amounts.get(&terms.recipient)
                && !self.journal.read(|records| is_taken(records, snapshot, &terms.id))?
            {
                let what = snapshot.policy.payment(&terms.recipient, amount);
                let message =
                    format!("this file's run already has {what}, in a row that had no id");
                return Err(Error::ruled(PurserError::IdConflict, message)
                    .at(format_args!("Line {}", row.line))
                    .hint("put that row back as it was, or take the line out. For a new run, pass --id with a new name"));
            }
        }
        Ok(())
    }
}

impl Run {
    /// Notes the file before any of it is sent. Another like it may have been paid since it was checked.
    pub fn begin(&self, records: &Records, snapshot: &Snapshot) -> rusqlite::Result<Result<()>> {
        let (own, files) = (&self.file, records.batch_files()?);
        let count = snapshot.policy.header().ring.count;
        let (files_then, count_then) = self.chosen_among.unwrap_or((files.len(), count));
        let mut since = files.iter().skip(files_then);
        let is_own = |other: &BatchFile| {
            (other.run, &other.file, &other.rows) == (own.run, &own.file, &own.rows)
        };
        if let Some(other) =
            since.find(|other| !is_own(other) && other.overlaps(own.file.as_deref(), &own.rows))
        {
            return Ok(Err(unclear(PARTLY, &other.name, other.at)));
        }
        let newest = snapshot.policy.read().ledger.iter().rev();
        for entry in newest.take(count.saturating_sub(count_then) as usize) {
            if let Some(other) = RunId::of_payment(&entry.id, &entry.recipient)
                && other != own.run
                && own.rows.binary_search(&hash(&entry.recipient, entry.amount)).is_ok()
            {
                return Ok(Err(unclear(PARTLY, &other.to_string(), entry.paid_at)));
            }
        }
        let unchanged = self.require_unchanged(records, snapshot)?;
        if unchanged.is_ok()
            && !files.iter().rfind(|other| other.file == own.file).is_some_and(is_own)
        {
            records.add_batch_file(own)?;
        }
        Ok(unchanged)
    }

    /// Fails if another process has paid other rows under this run, which may be these under other ids.
    pub fn require_unchanged(
        &self,
        records: &Records,
        snapshot: &Snapshot,
    ) -> rusqlite::Result<Result<()>> {
        let (run, own) = (self.file.run, records.known_payments(&self.file.run.0)?);
        let ledger = snapshot.policy.read().ledger.iter();
        let on_chain =
            ledger.filter(|entry| RunId::of_payment(&entry.id, &entry.recipient) == Some(run));
        let own = own.iter().map(|payment| (payment.key, payment.amount));
        if own
            .chain(on_chain.map(|entry| (entry.id, entry.amount)))
            .all(|each| self.expected.contains(&each))
        {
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
