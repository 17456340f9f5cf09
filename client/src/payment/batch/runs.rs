//! Which run a file's rows without ids are in. Where that is not clear, nothing is paid.

use super::format_1::OldIds;
use super::matching::{self, RunPayment};
use super::rows::Unnamed;
use crate::chain::{Snapshot, timestamp};
use crate::payment::forgotten::BRIEF_READ;
use crate::payment::journal::{BatchFile, Records};
use crate::payment::run_id::RunId;
use crate::payment::{Agent, Draft, Options, explain};
use crate::text::fold;
use crate::{Error, Result};
use purser::state::WINDOW_SECONDS;
use std::collections::HashSet;

/// For how long after its last payment a finished run's file is taken for a retry.
const FINISHED_SECONDS: i64 = WINDOW_SECONDS;
/// The same for a run with rows left, which a limit may hold up for days. It is short of a weekly payroll.
const UNFINISHED_SECONDS: i64 = 6 * WINDOW_SECONDS;

/// The run that a batch is in.
pub(super) struct Run {
    pub file: BatchFile,
    /// Whether any of it was paid or asked for before.
    pub is_continued: bool,
    /// How many batch files the journal had when the run was chosen, unless the caller named it.
    chosen_among: Option<usize>,
}

/// All that is known of earlier runs, and the rows that are held against them.
struct Runs<'a> {
    rows: &'a [Unnamed],
    hashes: Vec<[u8; 8]>,
    file: Option<&'a str>,
    files: Vec<BatchFile>,
    payments: Vec<RunPayment>,
    old_ids: OldIds,
    now: i64,
}

impl Agent {
    /// Finds the run of the rows without ids, and gives each its id in that run.
    pub(super) async fn choose_run(
        &self,
        rows: &[Unnamed],
        drafts: &mut [Draft],
        snapshot: &Snapshot,
        options: &Options,
    ) -> Result<Run> {
        let named = options.given_id()?.map(RunId::named).transpose()?;
        let knows_all = self.recall_forgotten(snapshot, BRIEF_READ).await?;
        let file = options.batch_file.as_deref();
        let runs = self.journal.read(|records| Runs::read(records, snapshot, rows, file, named))?;
        let run = named.map_or_else(|| runs.choose(), Ok)?;

        let payments: Vec<_> = runs.payments_of(run).collect();
        let matches = match run {
            RunId::FORMAT_1 => runs.old_ids.match_rows(rows, &payments, snapshot)?,
            _ => matching::match_rows(run, rows, &payments, snapshot)?,
        };
        if !knows_all && !options.new && matches.iter().any(|matched| !matched.is_known) {
            return Err(explain::history_incomplete("this file's rows were"));
        }
        let is_continued = matches.iter().any(|matched| matched.is_known);
        for (row, matched) in rows.iter().zip(matches) {
            drafts[row.place].terms.id = matched.id;
        }
        let name = options.id.as_deref().map(str::trim).filter(|name| is_plain(name));
        let file = BatchFile {
            run,
            name: name.map_or_else(|| runs.name_of(run), str::to_owned),
            file: file.map(str::to_owned),
            at: runs.now,
            rows: runs.hashes,
        };
        Ok(Run { file, is_continued, chosen_among: named.is_none().then_some(runs.files.len()) })
    }
}

impl Run {
    /// Notes the file before any of it is sent. Another like it may have been paid since it was checked.
    pub fn begin(&self, records: &Records) -> rusqlite::Result<Result<()>> {
        let (own, files) = (&self.file, records.batch_files()?);
        let mut since = files.iter().skip(self.chosen_among.unwrap_or(files.len()));
        let is_rival = |other: &&BatchFile| {
            other.run != own.run && other.overlaps(own.file.as_deref(), &own.rows)
        };
        if let Some(other) = since.find(is_rival) {
            return Ok(Err(unclear(PARTLY, &other.name, other.at)));
        }
        let last = files.iter().rfind(|other| other.file == own.file);
        if last.is_none_or(|last| (last.run, &last.rows) != (own.run, &own.rows)) {
            records.add_batch_file(own)?;
        }
        Ok(Ok(()))
    }
}

const PARTLY: &str = "This file has the name, or some of the rows, of";

impl BatchFile {
    fn overlaps(&self, file: Option<&str>, rows: &[[u8; 8]]) -> bool {
        (file.is_some() && self.file.as_deref() == file)
            || self.rows.iter().any(|row| rows.binary_search(row).is_ok())
    }
}

impl<'a> Runs<'a> {
    /// A run that is named needs only its own payments.
    fn read(
        records: &Records,
        snapshot: &Snapshot,
        rows: &'a [Unnamed],
        file: Option<&'a str>,
        named: Option<RunId>,
    ) -> rusqlite::Result<Self> {
        let only = named.filter(|run| *run != RunId::FORMAT_1);
        let old_ids = OldIds::read(records, if only.is_some() { &[] } else { rows })?;
        let payments = RunPayment::all(records, snapshot, only, &old_ids)?;
        let mut hashes: Vec<_> = rows.iter().map(Unnamed::hash).collect();
        hashes.sort_unstable();
        let (files, now) = (records.batch_files()?, snapshot.now());
        Ok(Self { rows, hashes, file, files, payments, old_ids, now })
    }

    fn choose(&self) -> Result<RunId> {
        let Some(latest) = self.latest_overlap() else { return Ok(RunId::of_rows(&self.hashes)) };
        let run = self.same_run().ok_or_else(|| self.unclear(PARTLY, latest))?;

        let own: Vec<_> = self.payments_of(run).filter(|payment| payment.is_current).collect();
        let missing = matching::rows_without(self.rows, own.iter().copied());
        let started_at = self.started_at(run);
        let last_paid_at = own.iter().filter_map(|payment| payment.paid_at).max();
        let is_finished = missing.is_empty() && own.iter().all(|payment| payment.paid_at.is_some());
        let patience = if is_finished { FINISHED_SECONDS } else { UNFINISHED_SECONDS };
        if last_paid_at.unwrap_or(started_at) + patience < self.now {
            return Err(
                self.unclear("This file may be a retry, or a new run with the rows of", run)
            );
        }

        let later = self.payments.iter().filter(|payment| {
            payment.run != run && payment.paid_at.is_some_and(|at| at > started_at)
        });
        let later: HashSet<_> = later.map(|payment| (payment.recipient, payment.amount)).collect();
        match missing.iter().find(|row| later.contains(&(row.recipient, row.amount))) {
            Some(Unnamed { line, .. }) => Err(self.unclear(
                &format!("A later run has paid a row like line {line}, which is missing from"),
                run,
            )),
            None => Ok(run),
        }
    }

    /// The last run that had this file's name or one of its rows.
    fn latest_overlap(&self) -> Option<RunId> {
        let terms: HashSet<_> = self.rows.iter().map(|row| (row.recipient, row.amount)).collect();
        let names: HashSet<_> = self.rows.iter().map(|row| (fold(&row.name), row.amount)).collect();
        let payments = self.payments.iter().filter(|payment| {
            terms.contains(&(payment.recipient, payment.amount))
                || payment
                    .name
                    .as_ref()
                    .is_some_and(|name| names.contains(&(fold(name), payment.amount)))
        });
        let files = self.files.iter().filter(|file| file.overlaps(self.file, &self.hashes));
        let paid = payments.map(|payment| (payment.paid_at.unwrap_or(self.now), payment.run));
        let all = paid.chain(files.map(|file| (file.at, file.run)));
        all.max_by_key(|(at, _)| *at).map(|(_, run)| run)
    }

    /// The run of this very file. Of one from another machine, or from format 1, only the rows are known.
    fn same_run(&self) -> Option<RunId> {
        let has_its_name = |file: &&BatchFile| {
            file.file.as_deref() == self.file && (self.file.is_some() || file.rows == self.hashes)
        };
        if let Some(last) = self.files.iter().rfind(has_its_name) {
            return (last.rows == self.hashes).then_some(last.run);
        }
        let unnamed = RunId::of_rows(&self.hashes);
        let run = match self.payments_of(unnamed).next() {
            Some(_) => unnamed,
            None if self.old_ids.were_all_asked_for(self.payments_of(RunId::FORMAT_1)) => {
                RunId::FORMAT_1
            }
            None => return None,
        };
        let had_another_name =
            |file: &BatchFile| file.run == run && file.overlaps(None, &self.hashes);
        (!self.files.iter().any(had_another_name)).then_some(run)
    }

    fn payments_of(&self, run: RunId) -> impl Iterator<Item = &RunPayment> {
        self.payments.iter().filter(move |payment| payment.run == run)
    }

    fn started_at(&self, run: RunId) -> i64 {
        let files = self.files.iter().filter(|file| file.run == run && run != RunId::FORMAT_1);
        let paid = || {
            self.payments_of(run).filter_map(|payment| Some((payment.is_current, payment.paid_at?)))
        };
        let first = paid().filter(|(is_current, _)| *is_current).map(|(_, at)| at);
        let start = first.chain(files.map(|file| file.at)).min();
        start.or_else(|| paid().map(|(_, at)| at).max()).unwrap_or(self.now)
    }

    fn name_of(&self, run: RunId) -> String {
        let file = self.files.iter().find(|file| file.run == run);
        file.map_or_else(|| run.to_string(), |file| file.name.clone())
    }

    fn unclear(&self, cause: &str, run: RunId) -> Error {
        unclear(cause, &self.name_of(run), self.started_at(run))
    }
}

fn unclear(cause: &str, run: &str, started_at: i64) -> Error {
    let date = timestamp(started_at);
    Error::refused("RUN_UNCLEAR", format!("{cause} the run of {date}. Nothing was paid"))
        .hint(format!(
            "to pay only what that run lacks, pass --id {run}. To pay every row, pass --id with a new name"
        ))
        .fact("run", run)
        .fact("run_at", date)
}

/// Whether a name can be pasted into a shell as it is.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.:/".contains(c))
}
