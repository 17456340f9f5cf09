//! Which run a file that names none is. Where that is not clear, nothing is paid.

use super::format_1::{self, OldIds};
use super::matching::{self, RunPayment};
use super::rows::{self, Unnamed};
use crate::chain::{Snapshot, timestamp};
use crate::payment::journal::{BatchFile, Records};
use crate::payment::run_id::RunId;
use crate::text::fold;
use crate::{Error, Result};
use purser::state::WINDOW_SECONDS;
use std::collections::{HashMap, HashSet};

/// For how long after its last payment a finished run's file is taken for a retry.
const FINISHED_SECONDS: i64 = WINDOW_SECONDS;
/// The same for a run with rows left, which a limit may hold up for days. It is short of a weekly payroll.
pub(super) const UNFINISHED_SECONDS: i64 = 6 * WINDOW_SECONDS;

pub(super) const PARTLY: &str = "This file has the name, or some of the rows, of";

/// All that is known of earlier runs, and the rows that are held against them.
pub(super) struct EarlierRuns<'a> {
    rows: &'a [Unnamed],
    /// Of the rows, sorted.
    pub hashes: Vec<[u8; 8]>,
    file: Option<&'a str>,
    pub files: Vec<BatchFile>,
    payments: Vec<RunPayment>,
    pub old_ids: OldIds,
    now: i64,
}

/// What one earlier run has in common with the file.
#[derive(Default)]
struct Likeness {
    shared: HashSet<[u8; 8]>,
    has_its_name: bool,
    last_at: i64,
}

impl Likeness {
    fn add(&mut self, rows: impl IntoIterator<Item = [u8; 8]>, at: i64) {
        self.shared.extend(rows);
        self.last_at = self.last_at.max(at);
    }
}

impl BatchFile {
    pub(super) fn overlaps(&self, file: Option<&str>, rows: &[[u8; 8]]) -> bool {
        (file.is_some() && self.file.as_deref() == file)
            || self.rows.iter().any(|row| rows.binary_search(row).is_ok())
    }
}

impl<'a> EarlierRuns<'a> {
    /// A run that is named needs only its own payments.
    pub fn read(
        records: &Records,
        snapshot: &Snapshot,
        rows: &'a [Unnamed],
        file: Option<&'a str>,
        named: Option<RunId>,
    ) -> rusqlite::Result<Self> {
        let only = named.filter(|run| *run != RunId::FORMAT_1);
        let old_ids = OldIds::read(records, snapshot, if only.is_some() { &[] } else { rows })?;
        let payments = RunPayment::all(records, snapshot, only, &old_ids)?;
        let mut hashes: Vec<_> = rows.iter().map(Unnamed::hash).collect();
        hashes.sort_unstable();
        let (files, now) = (records.batch_files()?, snapshot.now());
        Ok(Self { rows, hashes, file, files, payments, old_ids, now })
    }

    pub fn choose(&self) -> Result<RunId> {
        let Some(likeliest) = self.likeliest() else { return Ok(RunId::of_rows(&self.hashes)) };
        let run = self.same_run().ok_or_else(|| self.unclear(PARTLY, likeliest))?;

        let own: Vec<_> = self.payments_of(run).filter(|payment| payment.is_current).collect();
        let missing = matching::rows_without(self.rows, own.iter().copied());
        let started_at = self.started_at(run);
        let last_paid_at = own.iter().filter_map(|payment| payment.paid_at).max();
        let is_finished = missing.is_empty() && own.iter().all(|payment| payment.paid_at.is_some());
        let patience = if is_finished { FINISHED_SECONDS } else { UNFINISHED_SECONDS };
        if last_paid_at.unwrap_or(started_at) + patience < self.now {
            let cause = if likeliest == run {
                "This file may be a retry, or a new run with the rows of"
            } else {
                PARTLY
            };
            return Err(self.unclear(cause, likeliest));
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

    /// The run that this file most likely is: the last of those that had its name, or nearly as
    /// many of its rows as any. To go on with a run that shares only a stray row would pay the rest again.
    fn likeliest(&self) -> Option<RunId> {
        let by_name: HashMap<_, _> =
            self.rows.iter().map(|row| ((fold(&row.name), row.amount), row.hash())).collect();
        let recipients: HashSet<_> = self.rows.iter().map(|row| row.recipient).collect();
        let is_shared = |hash: &[u8; 8]| self.hashes.binary_search(hash).is_ok();
        let mut likenesses: HashMap<RunId, Likeness> = HashMap::new();
        for payment in &self.payments {
            let moved = || by_name.get(&(fold(payment.name.as_ref()?), payment.amount)).copied();
            let row = Some(rows::hash(&payment.recipient, payment.amount))
                .filter(is_shared)
                .or_else(moved);
            // Format 1 kept no names, by which a file whose every amount was corrected would be known.
            let may_be_renamed = payment.run == RunId::FORMAT_1
                && recipients.contains(&payment.recipient)
                && format_1::is_from_about(payment, self.now);
            if row.is_some() || may_be_renamed {
                likenesses
                    .entry(payment.run)
                    .or_default()
                    .add(row, payment.paid_at.unwrap_or(self.now));
            }
        }
        for file in self.files.iter().filter(|file| file.overlaps(self.file, &self.hashes)) {
            let likeness = likenesses.entry(file.run).or_default();
            likeness.add(file.rows.iter().copied().filter(is_shared), file.at);
            likeness.has_its_name |= self.file.is_some() && file.file.as_deref() == self.file;
        }
        let most = likenesses.values().map(|likeness| likeness.shared.len()).max()?;
        // Beside a recent run with both the name and the most rows, others must be more alike to count.
        let has_both = |likeness: &Likeness| {
            likeness.has_its_name
                && likeness.shared.len() == most
                && self.now < likeness.last_at + UNFINISHED_SECONDS
        };
        let has_favourite = likenesses.values().any(has_both);
        let likely = likenesses.iter().filter(|(_, likeness)| match likeness.shared.len() {
            shared if likeness.has_its_name => !has_favourite || 2 * shared >= most,
            shared if has_favourite => shared == most,
            shared => 4 * shared >= 3 * most,
        });
        let place = |run: &RunId| self.files.iter().rposition(|file| file.run == *run);
        likely
            .max_by_key(|(run, likeness)| (likeness.last_at, place(run), run.0))
            .map(|(run, _)| *run)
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
            None if self
                .old_ids
                .are_one_file(&Vec::from_iter(self.payments_of(RunId::FORMAT_1))) =>
            {
                RunId::FORMAT_1
            }
            None => return None,
        };
        let had_another_name =
            |file: &BatchFile| file.run == run && file.overlaps(None, &self.hashes);
        (!self.files.iter().any(had_another_name)).then_some(run)
    }

    pub fn payments_of(&self, run: RunId) -> impl Iterator<Item = &RunPayment> {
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

    pub fn name_of(&self, run: RunId) -> String {
        let file = self.files.iter().find(|file| file.run == run);
        file.map_or_else(|| run.to_string(), |file| file.name.clone())
    }

    fn unclear(&self, cause: &str, run: RunId) -> Error {
        unclear(cause, &self.name_of(run), self.started_at(run))
    }
}

pub(super) fn unclear(cause: &str, run: &str, started_at: i64) -> Error {
    let date = timestamp(started_at);
    Error::refused("RUN_UNCLEAR", format!("{cause} the run of {date}. Nothing was paid"))
        .hint(format!(
            "to pay only what that run lacks, pass --id {run}. To pay every row, pass --id with a new name"
        ))
        .fact("run", run)
        .fact("run_at", date)
}
